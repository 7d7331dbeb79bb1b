// Tests that a helper, a macro or a data file declares. We cannot list them, only see that they are made.

import { memo } from "../../../core/memo";
import { nameOf } from "../../../core/paths";
import type { Test } from "../../../languages/code";
import type { Project } from "../../../languages/project";
import { languageIdOf } from "../../../languages/registry";
import { isTestCode, mayHoldTests } from "../../../languages/test-code";
import type { Comparison } from "../comparison";
import { ownChecks } from "../fates";
import { filesOf, sourceOf } from "../test-text";
import { definitionsOf } from "../trace/definitions";
import { traceOf } from "../trace/trace";
import { literalsIn } from "../trace/values";
import { macroIn, tokensOutside, wordsIn } from "../words";

const DECLARES_TEST =
  /(?<!\. )\b((it|test) (\(|\. (each|concurrent)\b)|(it|test|base\w*) \. extend\b)|# \[ (\w+ :: )?test\b/;

const looseTokens = (project: Project, path: string | null): string[] =>
  path ? tokensOutside(project, path, project.tests(path)) : [];

/** Each name that is called, with its calls. */
const callsAmong = (tokens: readonly string[]): Map<string, string[]> =>
  Map.groupBy(
    tokens.filter((token, at) => /^[\w$]+$/.test(token) && /^[(!]$/.test(tokens[at + 1] ?? "")),
    String,
  );

function definitionText(project: Project, path: string, name: string): string {
  const found = definitionsOf(project).find(path, name);
  if (found?.kind === "constant") return found.value.text;
  const own = found ? project.code(found.path)?.tokens(found.fn.span) : macroIn(project, path, name);
  return (own ?? exportersOf(project, path, name).flatMap((file) => tokensOutside(project, file, []))).join(" ");
}

/** Fixtures are often kept in a file that is not named as test code. */
function exportersOf(project: Project, path: string, name: string): string[] {
  const taken = project.facts(path)?.imports.find(({ names }) => names.some(({ local }) => local === name));
  const files = taken ? filesOf(project, path, taken) : [];
  return files.filter((file) => project.facts(file)?.imports.some(({ specifier }) => /test|jest/.test(specifier)));
}

/** For each file that makes more tests in such a way than it did, the words that go into them. */
const generatedIn = memo(({ change, base, head }: Comparison): Set<string>[] =>
  change.files.flatMap(({ path, basePath }) => {
    if (!mayHoldTests(path) || !/\.(rs|[cm]?[jt]sx?)$/.test(path)) return [];
    const tokens = looseTokens(head, path);
    const before = callsAmong(looseTokens(base, basePath));
    const makers = [...callsAmong(tokens)]
      .filter(([name, calls]) => calls.length > (before.get(name)?.length ?? 0))
      .map(([name]) => definitionText(head, path, name))
      .filter((text) => DECLARES_TEST.test(text));
    return makers.length > 0 ? [new Set(wordsIn([...tokens, ...makers].join(" ")))] : [];
  }),
);

/** For each data file that a test file names, the words of the lines that the change adds to it. */
const addedDataIn = memo(({ change }: Comparison) =>
  memo((testFile: string): Set<string>[] =>
    change.files.flatMap(({ path, basePath }) => {
      if (!isTestCode(path) || languageIdOf(path) || !change.head.text(testFile)?.includes(nameOf(path))) return [];
      const old = new Set((basePath && change.base.text(basePath))?.split("\n"));
      const added = (change.head.text(path) ?? "").split("\n").filter((line) => !old.has(line));
      return [new Set(wordsIn(added.join(" ")))];
    }),
  ),
);

/** The values that it tried and expected, and not those in its helpers or fixtures. */
function ownWords(project: Project, test: Test): Set<string> {
  const checks = ownChecks(traceOf(project, test));
  const values = checks.flatMap(({ subject, expected }) => [subject, expected].flatMap(literalsIn));
  const written = new Set([sourceOf(project, test), ...checks.flatMap(({ row }) => row ?? [])].flatMap(wordsIn));
  const words = new Set(wordsIn(values.join(" "))).intersection(written);
  return words.size > 0 ? words : new Set(wordsIn(values.length > 0 ? values.join(" ") : test.name));
}

/** All the values that a removed test tried and expected now go into generated ones. */
export function isNowGenerated(comparison: Comparison, test: Test): boolean {
  const needed = ownWords(comparison.base, test);
  return [...generatedIn(comparison), ...addedDataIn(comparison)(test.path)].some((words) => needed.isSubsetOf(words));
}
