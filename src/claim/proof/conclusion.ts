import type { Outcome } from "../../runners/results";
import type { Binding } from "../binding";
import type { Result } from "../verdict";
import { failedInBoth, type Observation, type Trial } from "./observation";

export type Proof = "failed_at_base" | "needs_change";

/** What some evidence shows about a criterion. */
export interface Conclusion {
  result: Result;
  proof?: Proof;
  reason: string;
  /** What to do about anything but `satisfied`. */
  remedy?: string;
  /** The words of the runner or command. */
  output?: string;
  /** Its test gave different results on the same code. */
  flaky?: boolean;
}

export interface TestConclusion extends Conclusion {
  binding: Binding;
  observations: Observation[];
}

export const cannotCheck = (reason: string, remedy: string, output?: string): Conclusion => ({
  result: "cannot_check",
  reason,
  remedy,
  output,
});

export const unsatisfied = (reason: string, remedy: string, output?: string): Conclusion => ({
  result: "unsatisfied",
  reason,
  remedy,
  output,
});

export type Observe = (trial: Trial) => Promise<Observation>;

/** Reaches a conclusion about one test, keeping a record of each trial that it looks at. */
export async function conclude(
  binding: Binding,
  reason: (observe: Observe) => Promise<Conclusion>,
): Promise<TestConclusion> {
  const observations: Observation[] = [];
  const conclusion = await reason(async (trial) => {
    const observation = await trial(binding);
    if (!observations.some(({ trial }) => trial === observation.trial)) observations.push(observation);
    return observation;
  });
  return { ...conclusion, reason: `${binding.test.id} ${conclusion.reason}`, binding, observations };
}

const NO_RESULT: Record<Exclude<Outcome, "passed" | "failed">, [what: string, remedy: string]> = {
  skipped: ["is skipped", "Let the test run here, or bind one that does."],
  absent: ["did not run", "See that the runner is installed and collects this test."],
  load_error: ["cannot load", "Mend what keeps the test from loading, or install what it needs."],
  timed_out: ["timed out", "Mend the hang, or raise tests.timeout in .shipmoor.yaml."],
};

export const flaky = (where: string, output?: string): Conclusion => ({
  ...cannotCheck(`is flaky ${where}`, "Make the test give the same result every time.", output),
  flaky: true,
});

/** For an observation that is neither a pass nor a failure. */
export function noResult({ outcome, message, advice }: Observation, where: string): Conclusion {
  const [what, remedy] = NO_RESULT[outcome as keyof typeof NO_RESULT];
  return cannotCheck(`${what} ${where}`, advice ?? remedy, message);
}

/** Null if the test passed. A failure counts only when it happens again. */
export async function unlessPassed(
  first: Observation,
  again: () => Promise<Observation>,
  where: string,
  remedy: string,
): Promise<Conclusion | null> {
  if (first.outcome === "passed") return first.flaky ? flaky(where) : null;
  if (first.outcome !== "failed") return noResult(first, where);
  const repeats = failedInBoth(first, await again()).size > 0;
  return repeats ? unsatisfied(`fails ${where}`, remedy, first.message) : flaky(where, first.message);
}
