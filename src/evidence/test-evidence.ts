import type { Change } from "../change/change";
import { EXIT, type ExitCode } from "../core/errors";
import { type Finding, reaches, type Threshold } from "../core/finding";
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
  /** Those of `integrity`, and the gate's own. */
  findings: Finding[];
}

export interface TestEvidenceOptions {
  reports: readonly string[];
  /** With these, tests are re-run and replayed. Without, no repository code runs. */
  trials?: Trials;
}

export async function gatherTestEvidence(
  change: Change,
  policy: Policy,
  { reports, trials }: TestEvidenceOptions,
): Promise<TestEvidence> {
  async function passedSignal(): Promise<Pick<TestEvidence, "passed" | "rerun">> {
    const harvest = await checkPassed(change, policy.config, { reports });
    if (!trials) return { passed: harvest, rerun: null };
    return (await import("./passed/assurance")).assure(harvest, change, policy.config, trials);
  }
  const [signal, integrity] = await Promise.all([passedSignal(), checkIntegrity(change, policy, { trials })]);
  return { ...signal, integrity, findings: [...integrity.findings, ...policy.findings] };
}

export interface Gate {
  failOn: Threshold;
  requirePassed: boolean;
}

export function exitCodeOf({ passed, findings }: TestEvidence, { failOn, requirePassed }: Gate): ExitCode {
  if (passed.status === "failed" || findings.some(({ severity }) => reaches(severity, failOn))) return EXIT.gate;
  return requirePassed && passed.status !== "passed" ? EXIT.inconclusive : EXIT.pass;
}
