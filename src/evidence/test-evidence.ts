import type { Change } from "../change/change";
import { EXIT, type ExitCode } from "../core/errors";
import { type Finding, reaches, type Threshold } from "../core/finding";
import type { Judge } from "../judge/judge";
import { allFailed } from "../judge/tally";
import type { JudgedTests } from "../judge/weakened";
import type { Policy } from "../policy/policy";
import type { Trials } from "../trial/trial";
import { checkIntegrity, type Integrity } from "./integrity/integrity";
import type { Rerun } from "./passed/assurance";
import { checkPassed, type Passed } from "./passed/passed";

/** Three signals about a change's tests. None makes up for another. */
export interface TestEvidence {
  passed: Passed;
  /** Null unless a harvested run was put to the test. */
  rerun: Rerun | null;
  integrity: Integrity;
  /** Null without a judge. */
  judge: (JudgedTests & { agent: string; calls: number }) | null;
  /** Those of `integrity`, and the gate's own. */
  findings: Finding[];
}

export interface TestEvidenceOptions {
  reports: readonly string[];
  /** With these, tests are re-run and replayed. Without, no repository code runs. */
  trials?: Trials;
  judge?: Judge | null;
}

export async function gatherTestEvidence(
  change: Change,
  policy: Policy,
  { reports, trials, judge }: TestEvidenceOptions,
): Promise<TestEvidence> {
  async function passedSignal(): Promise<Pick<TestEvidence, "passed" | "rerun">> {
    const harvest = await checkPassed(change, policy.config, { reports });
    if (!trials) return { passed: harvest, rerun: null };
    return (await import("./passed/assurance")).assure(harvest, change, policy.config, trials);
  }
  async function integritySignals(): Promise<Pick<TestEvidence, "integrity" | "judge">> {
    const floor = await checkIntegrity(change, policy, { trials });
    if (!judge) return { integrity: floor, judge: null };
    const { judgeIntegrity } = await import("./judged");
    const { integrity, ...asked } = await judgeIntegrity(judge, { change, policy, integrity: floor });
    return { integrity, judge: { agent: judge.agent, calls: judge.calls.total, ...asked } };
  }
  const [ofRun, ofTests] = await Promise.all([passedSignal(), integritySignals()]);
  return { ...ofRun, ...ofTests, findings: [...ofTests.integrity.findings, ...policy.findings] };
}

export interface Gate {
  failOn: Threshold;
  requirePassed: boolean;
}

export function exitCodeOf({ passed, findings, judge }: TestEvidence, { failOn, requirePassed }: Gate): ExitCode {
  if (passed.status === "failed" || findings.some(({ severity }) => reaches(severity, failOn))) return EXIT.gate;
  if (judge && allFailed(judge.adjudications)) return EXIT.operational;
  return requirePassed && passed.status !== "passed" ? EXIT.inconclusive : EXIT.pass;
}
