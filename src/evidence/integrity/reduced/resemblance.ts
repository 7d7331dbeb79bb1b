// The ways in which one new test can be an old one in another form.

import { pairUp } from "../../../languages/pairing";
import { ownChecks } from "../fates";
import { isLooser } from "../strictness";
import type { Trace, TracedCheck } from "../trace/model";
import { callsIn, literalsIn, shapeOf } from "../trace/values";
import { wordsIn } from "../words";

/** A Go example makes the calls that a test checked, and must print the values that the test expected. */
export function showsTheSame(example: Trace, test: Trace): boolean {
  const output = ownChecks(example).find(({ how }) => how === "Output");
  if (!output) return false;
  const printed = new Set(wordsIn(literalsIn(output.expected).join(" ")));
  const calls = new Set(example.calls.map(({ text }) => text));
  const checks = ownChecks(test);
  const checked = checks.flatMap(({ subject }) => callsIn(subject).filter(({ name }) => name !== "len"));
  const expected = checks.flatMap((check) => literalsIn(check.expected)).filter((value) => value !== null);
  return (
    checked.length > 0 &&
    checked.every(({ text }) => calls.has(text)) &&
    wordsIn(expected.join(" ")).every((word) => printed.has(word))
  );
}

/** It makes the very same calls and looks at the same results, or now expects them to throw. */
export function asksTheSame(heir: Trace, test: Trace): boolean {
  const stepsOf = ({ calls, stores }: Trace) =>
    new Set(
      [...calls.filter(({ args }) => args.every(({ kind }) => kind !== "function")), ...stores].map(({ text }) => text),
    );
  const checks = ownChecks(heir);
  const isLookedAt = (old: TracedCheck) =>
    checks.some(
      (each) => each.check === "throws" || (each.subject?.text === old.subject?.text && !isLooser(old, each)),
    );
  return stepsOf(test).size > 0 && stepsOf(test).isSubsetOf(stepsOf(heir)) && ownChecks(test).every(isLookedAt);
}

/** With other set-up, it gives the same functions all of the same values, and expects the very same. */
export function triesTheSame(heir: Trace, test: Trace): boolean {
  const inputsOf = ({ calls }: Trace) => new Set(calls.flatMap(literalsIn));
  const demandsOf = (trace: Trace) =>
    new Set(
      ownChecks(trace).map(({ check, negated, subject, expected, qualifier }) =>
        [
          check,
          negated,
          subject?.kind === "call" ? subject.name : subject?.text,
          expected?.text,
          qualifier?.text,
        ].join(),
      ),
    );
  const [inputs, demands] = [inputsOf(test), demandsOf(test)];
  return (
    inputs.size > 1 && demands.size > 0 && inputs.isSubsetOf(inputsOf(heir)) && demands.isSubsetOf(demandsOf(heir))
  );
}

/** Its checks with their literals left out, in order. */
export const formOf = (trace: Trace): string[] =>
  ownChecks(trace).map(({ check, subject, expected }) => [check, shapeOf(subject), shapeOf(expected)].join());

/** A long test, written again with other values. Short ones are alike by chance. */
export function isRetold(heir: Trace, test: Trace): boolean {
  const { pairs, removed } = pairUp(formOf(test), formOf(heir), String);
  return pairs.length >= 3 && pairs.length > removed.length;
}
