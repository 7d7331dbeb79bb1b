import type { Change } from "../change/change";
import type { Test } from "../languages/code";
import type { LanguageId } from "../languages/facts";
import { languageIdOf } from "../languages/registry";
import type { Criterion } from "./acceptance/criteria";
import { sharedTerms, wordsOf } from "./intent/words";

/** What an agent needs to bind a test to a criterion. */
export interface FixPacket {
  tag: string;
  /** In the project's own style. */
  test_name: string;
  /** The change's new tests, likeliest first. */
  candidates: string[];
  instructions: string;
}

const MOST_CANDIDATES = 10;
const MOST_WORDS = 7;

const capitalised = (words: string[]): string =>
  words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join("");

function testName({ text, tag }: Criterion, language: LanguageId | undefined): string {
  const words = wordsOf(text)
    .filter((word) => /^\w+$/.test(word) && !/^(an?|the)$/.test(word))
    .slice(0, MOST_WORDS);
  switch (language) {
    case "typescript":
    case "javascript":
      return `${text.replace(/\.$/, "")} ${tag}`;
    case "go":
      return `Test${capitalised(words)}_${tag}`;
    case "java":
      return `test${capitalised(words)}_${tag}`;
    default:
      return ["test", ...words, tag].join("_");
  }
}

/** The language of the change's tests, else of its source, else of the project. */
function languageOfWork({ files, head }: Change, newTests: readonly Test[]): LanguageId | undefined {
  const pools = [newTests.map(({ path }) => path), files.map(({ path }) => path), [...head.entries().keys()]];
  const languages = pools
    .map((paths) => paths.flatMap((path) => languageIdOf(path) ?? []))
    .find(({ length }) => length > 0);
  return [...Map.groupBy(languages ?? [], (id) => id)].sort(([, a], [, b]) => b.length - a.length)[0]?.[0];
}

export function fixPacket(criterion: Criterion, change: Change, newTests: readonly Test[]): FixPacket {
  const { tag, text, check } = criterion;
  const candidates = newTests
    .map(({ id, name }) => ({ id, likeness: sharedTerms(name, text) }))
    .sort((a, b) => b.likeness - a.likeness)
    .slice(0, MOST_CANDIDATES)
    .map(({ id }) => id);
  const wanted = check === "preserved" ? "passes with and without the change" : "fails without the change";
  return {
    tag,
    test_name: testName(criterion, languageOfWork(change, newTests)),
    candidates,
    instructions: `Put ${tag} in the name of a test that checks this and ${wanted}.`,
  };
}
