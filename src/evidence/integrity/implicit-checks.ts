// Calls that may well be checks, into code that we do not follow. While a test has one, nothing is proven against it.

import type { Call } from "../../languages/code";
import { dottedName } from "../../languages/exprs";
import type { Trace, TracedCheck } from "./trace/model";
import { callsIn, holdsPart } from "./trace/values";

const SOUNDS_LIKE_ONE =
  /^_*(assert|expect|verify|check|must|should|ensure|validate|require|unwrap|raise_for|snapshot|until|waitFor|(get|find)(All)?By|compile_fail|satisfies|reject$|done$)|assert|snapshot/i;
/** These take a result and never object to it. */
const NEVER_FAILS =
  /^(e?print\w*|log\w*|debug|dbg|info|warn\w*|error|format|Sprint\w*|String|str|repr|bool|Boolean|len|abs|min|max|round|sorted|(deep|is)?_?equals?|eq|isclose|contains|includes|compareTo|drop|setTimeout|then|catch|skip\w*)$/i;

/** It prints, or only counts the checks that are made. */
const onlyReports = ({ callee }: Call): boolean =>
  /^(console\.|(expect\.)?(assertions|hasAssertions)$)/.test(dottedName(callee));

const takesTester = ({ args: [first] }: Call): boolean => /^(t|tb)$/.test(dottedName(first));

export const mayCheck = (call: Call): boolean =>
  (SOUNDS_LIKE_ONE.test(call.name) && !onlyReports(call)) ||
  takesTester(call) ||
  (call.role === "subtest" && call.args.at(-1)?.kind !== "function");

/** The calls that are new to a test and may be making `lost` for it. */
export function unfollowedChecks(before: Trace, after: Trace, lost: TracedCheck): Call[] {
  const old = new Set(before.calls.map(({ name }) => name));
  const inChecks = new Set(
    after.checks.flatMap(({ subject, expected }) => [...callsIn(subject), ...callsIn(expected)]),
  );
  const isGiven = (call: Call): boolean =>
    [...call.args, ...Object.values(call.keywords)].some((argument) =>
      [lost.subject, lost.expected].some((part) => part && holdsPart(argument, part)),
    );
  const fresh = after.calls.filter((call) => !old.has(call.name) && call.role === null && !inChecks.has(call));
  return fresh.filter(
    (call) => mayCheck(call) || (!NEVER_FAILS.test(call.name) && !onlyReports(call) && isGiven(call)),
  );
}

/** TypeScript tests may leave their checks to the compiler, in types and comments that no trace holds. */
export const checksTypes = (source: string): boolean => /\b(Expect|Assert\w*)<|@ts-expect-error/.test(source);
