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

export const isFailure = ({ outcome }: { outcome: string }): boolean =>
  outcome === "failed" || outcome === "load_error" || outcome === "timed_out";

export function countCases(cases: readonly Pick<CaseResult, "outcome">[]): Counts {
  const count = (wanted: Outcome): number => cases.filter(({ outcome }) => outcome === wanted).length;
  return { passed: count("passed"), failed: cases.filter(isFailure).length, skipped: count("skipped") };
}

const WORST_FIRST: Outcome[] = ["absent", "failed", "timed_out", "load_error", "passed", "skipped"];

/** The outcome of a test with these rows. */
export const worstOutcome = (cases: readonly CaseResult[]): Outcome | undefined =>
  WORST_FIRST.find((outcome) => cases.some((one) => one.outcome === outcome));

/** Null when there is nothing to add up. */
export function addCounts(all: readonly Counts[]): Counts | null {
  const sum = (kind: keyof Counts): number => all.reduce((total, counts) => total + counts[kind], 0);
  return all.length > 0 ? { passed: sum("passed"), failed: sum("failed"), skipped: sum("skipped") } : null;
}
