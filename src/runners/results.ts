export type Outcome = "passed" | "failed" | "load_error" | "skipped" | "absent" | "timed_out";

/** One line of a runner's report: a test, or one row or subtest of it. */
export interface CaseResult {
  /** The test's id, as `Test.id` has it. For a file or package that did not load, its path. */
  id: string;
  /** The table row or subtest, in the runner's words. */
  row: string | null;
  outcome: Outcome;
  /** The runner's account of a failure or a skip, with its traceback. */
  message: string;
  /** It passed, but only on a retry. */
  flaky: boolean;
}

export interface Counts {
  passed: number;
  failed: number;
  skipped: number;
}

/** A case that did not load or timed out counts as failed. */
export function countCases(cases: readonly Pick<CaseResult, "outcome">[]): Counts {
  const count = (...outcomes: Outcome[]): number => cases.filter(({ outcome }) => outcomes.includes(outcome)).length;
  return { passed: count("passed"), failed: count("failed", "load_error", "timed_out"), skipped: count("skipped") };
}

/** Null when there is nothing to add up. */
export function addCounts(all: readonly Counts[]): Counts | null {
  const sum = (kind: keyof Counts): number => all.reduce((total, counts) => total + counts[kind], 0);
  return all.length > 0 ? { passed: sum("passed"), failed: sum("failed"), skipped: sum("skipped") } : null;
}
