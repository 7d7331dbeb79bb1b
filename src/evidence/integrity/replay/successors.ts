// The change's other tests that take up what a failing test gave up. They count once they fail on the old code.

import { memo } from "../../../core/memo";
import type { Test } from "../../../languages/code";
import type { TestResult } from "../../../trial/trial";
import type { Comparison } from "../comparison";
import { ownChecks } from "../fates";
import { isLooser } from "../strictness";
import type { TracedCheck } from "../trace/model";
import { traceOf } from "../trace/trace";
import { claimOf } from "../trace/values";
import type { Candidate } from "./candidates";
import { failing } from "./failures";

/** The checks that new and edited tests make and that they did not make at the base, each with its test. */
const gainedChecks = memo(({ head, added, edited }: Comparison) => [
  ...added.flatMap((test) => ownChecks(traceOf(head, test)).map((check) => ({ test, check }))),
  ...edited.flatMap(({ head: test, before, after }) => {
    const old = new Set(before.checks.map(claimOf));
    return ownChecks(after).flatMap((check) => (old.has(claimOf(check)) ? [] : { test, check }));
  }),
]);

/** The other tests that now make the very calls that a test failed on, and say as strictly what comes of them. */
export function successorsOf({ base, head }: Candidate, failure: TestResult, comparison: Comparison): Test[] {
  const before = traceOf(comparison.base, base);
  const still = new Set(head ? ownChecks(traceOf(comparison.head, head)).map(claimOf) : []);
  const gone = failing(ownChecks(before), (check) => check, failure).filter((check) => !still.has(claimOf(check)));
  function takesUp(old: TracedCheck, check: TracedCheck, test: Test): boolean {
    // A whole row may move to the table of the function that now does its job.
    if (old.row !== null && old.row === check.row) return !isLooser(old, check);
    if (old.subject?.text !== check.subject?.text || isLooser(old, check)) return false;
    // A row is told by its inputs. Any other check may depend on all that came before it.
    const made = new Set(traceOf(comparison.head, test).calls.map(({ text }) => text));
    return old.row !== null || before.calls.every(({ text }) => made.has(text));
  }
  return gainedChecks(comparison).flatMap(({ test, check }) =>
    test !== head && gone.some((old) => takesUp(old, check, test)) ? test : [],
  );
}
