import type { Counts } from "../../runners/results";

/** Whether the tests ran on this very content, and how that went. */
export interface Passed {
  status: "passed" | "failed" | "partial" | "not_checked";
  /** Null when nothing was checked. */
  source: "spool" | "ci_report" | "disk_report" | "run" | null;
  /** In the runner's own numbers; all zero when it gave none. */
  counts: Counts;
  /** Ids of the tests whose latest result is a failure, as far as the runner named them. */
  failing: string[];
  /** What failed and then passed on this content: test ids, or a command whose failures had no names. */
  flaky: string[];
  /** The commands or report files that the result rests on. */
  inputs: string[];
  /** What of the suite a failed run is known to have left out, as a clause. */
  gap?: string;
  /** Why the status is what it is, as a sentence. */
  reason: string;
  /** Null for a pass. */
  next: { text: string; command?: string } | null;
}

export const NO_COUNTS: Counts = { passed: 0, failed: 0, skipped: 0 };

const RUN_THE_SUITE = { text: "Run the whole suite and record it.", command: "shipmoor test-evidence run" };

export function notChecked(reason: string, next: Passed["next"] = RUN_THE_SUITE): Passed {
  return { status: "not_checked", source: null, counts: NO_COUNTS, failing: [], flaky: [], inputs: [], reason, next };
}

export const totalOf = ({ passed, failed, skipped }: Counts): number => passed + failed + skipped;

export const countsInWords = ({ passed, failed, skipped }: Counts): string =>
  [failed && `${failed} failed`, `${passed} passed`, skipped && `${skipped} skipped`].filter(Boolean).join(", ");

export interface Observed extends Pick<Passed, "counts" | "failing" | "flaky" | "inputs"> {
  source: NonNullable<Passed["source"]>;
  /** Something went wrong that no failed test accounts for, as a clause. */
  fault: string | null;
  /** What of the suite did not run, as a clause. */
  gap: string | null;
}

/** The one place where results become a status. */
export function conclude({ fault, gap, ...seen }: Observed): Passed {
  const { counts } = seen;
  const tally = countsInWords(counts);
  if (counts.failed > 0 || fault) {
    const reason = counts.failed > 0 ? `${tally}.` : `The run failed: ${fault}.`;
    const next = { ...RUN_THE_SUITE, text: "Mend what fails, then run the suite again." };
    return { status: "failed", ...seen, ...(gap && { gap }), reason, next };
  }
  if (counts.passed === 0) {
    const cause = counts.skipped > 0 ? "Every test was skipped" : "The run found no tests";
    return { ...notChecked(`${cause}, which is not a pass.`), counts, inputs: seen.inputs };
  }
  if (!gap) return { status: "passed", ...seen, reason: `${tally}.`, next: null };
  const text = `${RUN_THE_SUITE.text} If the suite is meant to leave those out, name it in tests.command.`;
  return { status: "partial", ...seen, reason: `${tally}, but ${gap}.`, next: { ...RUN_THE_SUITE, text } };
}
