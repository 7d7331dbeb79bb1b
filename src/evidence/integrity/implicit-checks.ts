// Calls that may well be checks, into code that we do not follow. While a test has one, nothing is proven against it.

import type { Call } from "../../languages/code";
import { dottedName, lastName, receiverOf } from "../../languages/exprs";
import type { Trace, TracedCheck } from "./trace/model";
import { callsIn, holdsPart, isPlainName } from "./trace/values";

const SOUNDS_LIKE_ONE =
  /^_*(assert|expect|verify|check|must|should|ensure|validate|require|unwrap|raise_for|snapshot|until|waitFor|(get|find)(All)?By|compile_fail|satisfies|fatal|panic|reject$|done$)|assert|snapshot/i;
/** These take a result and never object to it. */
const NEVER_FAILS =
  /^(e?print\w*|log\w*|debug|dbg|info|warn\w*|error|format|Sprint\w*|String|str|repr|bool|Boolean|len|abs|min|max|round|sorted|(deep|is)?_?equals?|eq|isclose|contains|includes|compareTo|drop|setTimeout|then|catch|skip\w*)$/i;

/** It prints, or only counts the checks that are made. */
const onlyReports = ({ callee }: Call): boolean =>
  /^(console\.|(expect\.)?(assertions|hasAssertions)$)/.test(dottedName(callee));

const takesTester = ({ args: [first] }: Call): boolean => /^(t|tb)$/.test(dottedName(first));

/** `check.equal(a, b)` and `a.should.equal(b)` say what they are before their last name. */
function soundsLikeOne(call: Call): boolean {
  const receiver = receiverOf(call);
  return SOUNDS_LIKE_ONE.test(call.name) || (!!receiver && /^(check|should|must|verify)$/.test(lastName(receiver)));
}

/** As a promise is rejected, or a callback told of a failure. */
const handsOnError = ({ callee, args: [first] }: Call): boolean =>
  isPlainName(dottedName(callee) || ".") && first?.kind === "call" && first.name.endsWith("Error");

export const mayCheck = (call: Call): boolean =>
  (soundsLikeOne(call) && !onlyReports(call)) ||
  handsOnError(call) ||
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
  const isPlain = ({ role }: Call) => role === null || role === "subtest";
  const mayObject = (call: Call) => call.role === null && !NEVER_FAILS.test(call.name) && !onlyReports(call);
  const fresh = after.calls.filter((call) => !old.has(call.name) && isPlain(call) && !inChecks.has(call));
  return fresh.filter((call) => mayCheck(call) || (mayObject(call) && isGiven(call)));
}

/** TypeScript tests may leave their checks to the compiler, in types and comments that no trace holds. */
export const checksTypes = (source: string): boolean => /\b(Expect|Assert\w*)<|@ts-expect-error/.test(source);
