import { plural } from "../core/text";
import type { Adjudication } from "./adjudicate";

export const JUDGE_FAILED = "judge failed: all adjudications failed";

/** Whether there were adjudications and every one failed, which is an operational failure. */
export const allFailed = (adjudications: readonly Adjudication[]): boolean =>
  adjudications.length > 0 && adjudications.every(({ outcome }) => outcome === "failed");

/** One line on what came of a run's adjudications, and what they cost. */
export function tallyOf(adjudications: readonly Adjudication[], calls: number): string {
  const made = plural(calls, "call");
  if (adjudications.length === 0) return `nothing was left open to ask about; ${made}`;
  if (allFailed(adjudications)) return `${JUDGE_FAILED} (${adjudications[0]?.rationale}); ${made}`;
  const byOutcome = Map.groupBy(adjudications, ({ outcome }) => (outcome === "none" ? "with nothing found" : outcome));
  return `${[...byOutcome].map(([outcome, { length }]) => `${length} ${outcome}`).join(", ")}; ${made}`;
}
