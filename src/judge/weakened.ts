import type { Change } from "../change/change";
import type { Test } from "../languages/code";
import { projectOf } from "../languages/project";
import { type Adjudication, adjudicate, type Question } from "./adjudicate";
import type { Citation } from "./citations";
import { diffOf } from "./diff";
import type { Judge } from "./judge";
import { TEST_TASK } from "./prompts";

/** A test that the change kept and edited. */
export interface KeptTest {
  base: Test;
  head: Test;
}

export interface JudgedTests {
  /** Each under the id that its test has at head. */
  adjudications: Adjudication[];
  /** The ids of the tests past the limit. */
  not_judged: string[];
}

/** Each costs the user two calls or more, and a sweeping edit can touch hundreds. */
const MOST_TESTS = 25;

export const spans = ({ span }: Test, line: number): boolean => span.line <= line && line <= span.endLine;
const placeOf = ({ path, span }: Test): string => `${path}, lines ${span.line} to ${span.endLine}`;
const shrinkage = ({ base, head }: KeptTest): number =>
  base.span.end - base.span.start - (head.span.end - head.span.start);

/** A line of a helper or of the code may weaken any test, but a line of another test does not weaken this one. */
function isAbout(change: Change, kept: KeptTest, { path, side, line }: Citation): boolean {
  const own = kept[side];
  const pathThen = side === "head" ? path : (change.files.find((file) => file.path === path)?.basePath ?? path);
  if (pathThen === own.path && spans(own, line)) return true;
  const others = projectOf(change[side]).tests(pathThen);
  return !others.some((other) => spans(other, line));
}

function questionOf(change: Change, kept: KeptTest, intent: string): Question {
  const { base, head } = kept;
  const body = change.head.text(head.path)?.slice(head.span.start, head.span.end) ?? "";
  return {
    id: head.id,
    task: TEST_TASK,
    facts: { INTENT: intent, TEST: `${head.id}\nBefore: ${placeOf(base)}\nNow: ${placeOf(head)}` },
    question: "Does the change weaken the TEST? Reply with the JSON object.",
    focus: { about: `${head.id}\n${body}`, background: intent, paths: [head.path, base.path] },
    sides: ["head", "base"],
    concerns: (citation) => isAbout(change, kept, citation),
  };
}

/** Asks whether each test was weakened, starting with those that shrank most. */
export async function judgeTests(
  judge: Judge,
  change: Change,
  tests: readonly KeptTest[],
  intent = "",
): Promise<JudgedTests> {
  if (tests.length === 0) return { adjudications: [], not_judged: [] };
  const ordered = tests.toSorted((a, b) => shrinkage(b) - shrinkage(a));
  const questions = ordered.slice(0, MOST_TESTS).map((kept) => questionOf(change, kept, intent));
  const adjudications = await adjudicate(judge, "tests", await diffOf(change), questions);
  return { adjudications, not_judged: ordered.slice(MOST_TESTS).map(({ head }) => head.id) };
}
