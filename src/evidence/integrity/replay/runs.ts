// The runs that replay is made of.

import type { Snapshot } from "../../../change/snapshot";
import type { Test } from "../../../languages/code";
import type { Contents, TestResult, Trials } from "../../../trial/trial";

export type Results = (test: Test) => TestResult;

/** One version's tests, with their helpers, data and settings, on another version's code. */
export const crossed = (testsFrom: Snapshot, code: Snapshot): Contents => ({ code, testsFrom, withRunnerConfig: true });

export async function run(
  trials: Trials,
  contents: Contents,
  tests: readonly Test[],
  attempt?: number,
): Promise<Results> {
  const select = [...new Set(tests.map(({ id }) => id))];
  const isolate = contents.testsFrom !== undefined;
  const result = select.length > 0 ? await trials.tests({ ...contents, select, isolate, attempt }) : null;
  return ({ id }) => result?.tests.get(id) as TestResult;
}
