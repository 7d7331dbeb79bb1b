import type { Citation } from "./citations";

export interface Sample {
  /** `divergence` has a citation that resolved; `uncited` is a divergence without one. */
  decision: "divergence" | "uncited" | "abstain" | "none" | "failed";
  /** The judge's reason or, for a failed call, ours. */
  rationale: string;
  citations: Citation[];
}

/** None of these is a pass: `none` and `failed` leave the question as open as it was. */
export type Outcome = "upheld" | "abstained" | "none" | "failed";

export interface Quorum {
  samples: number;
  quorum: number;
}

const votesIn = (taken: Sample[]): number => taken.filter(({ decision }) => decision === "divergence").length;

/** The fewest further samples that could settle the question one way or the other; none once it is settled. */
function stillNeeded(taken: Sample[], { samples, quorum }: Quorum): number {
  const votes = votesIn(taken);
  const toUphold = quorum - votes;
  const toRuleOut = samples - quorum + 1 - (taken.length - votes);
  return Math.min(toUphold, toRuleOut);
}

/** Samples in waves, side by side, and never makes a call that the ones before it could have spared. */
export async function sampleUntilSettled(draw: () => Promise<Sample>, rule: Quorum): Promise<Sample[]> {
  const taken: Sample[] = [];
  for (let length = stillNeeded(taken, rule); length > 0; length = stillNeeded(taken, rule)) {
    taken.push(...(await Promise.all(Array.from({ length }, draw))));
  }
  return taken;
}

export function outcomeOf(taken: Sample[], { quorum }: Quorum): Outcome {
  if (votesIn(taken) >= quorum) return "upheld";
  const answered = taken.filter(({ decision }) => decision !== "failed");
  if (answered.length === 0) return "failed";
  return answered.every(({ decision }) => decision === "none") ? "none" : "abstained";
}
