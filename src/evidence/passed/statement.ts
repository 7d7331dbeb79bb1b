import { type Descriptor, type Statement, statementAbout } from "../../attest/statement";
import type { Change } from "../../change/change";
import { type Finding, reaches, type Threshold } from "../../core/finding";
import { VERSION } from "../../core/version";
import type { Integrity } from "../integrity/result";
import type { Passed } from "./result";

/** in-toto's own predicate for test results. Ours adds the three signals to its fields. */
export const TEST_EVIDENCE_PREDICATE = "https://in-toto.io/attestation/test-result/v0.1";

export interface Signals {
  passed: Passed;
  integrity: Pick<Integrity, "reduced" | "weakened" | "findings" | "disclosures">;
  failOn: Threshold;
}

/** The predicate has no word for "not checked", so anything short of a whole, steady pass is `WARNED`. */
function resultOf({ passed, integrity, failOn }: Signals): "PASSED" | "WARNED" | "FAILED" {
  if (passed.status === "failed" || integrity.findings.some(({ severity }) => reaches(severity, failOn)))
    return "FAILED";
  const doubted = passed.flaky.length > 0 || integrity.findings.some(({ severity }) => reaches(severity, "high"));
  return passed.status === "passed" && !doubted ? "PASSED" : "WARNED";
}

/** The TestEvidence statement about a change's head. */
export function testEvidenceStatement(subject: Descriptor, change: Pick<Change, "base">, signals: Signals): Statement {
  const { status, source, counts, inputs, failing, flaky } = signals.passed;
  const { reduced, weakened, disclosures } = signals.integrity;
  const cite = ({ rule_id, subtype, severity, path, fingerprint }: Finding): object => ({
    rule_id,
    subtype,
    severity,
    path,
    fingerprint,
  });
  return statementAbout(subject, TEST_EVIDENCE_PREDICATE, {
    result: resultOf(signals),
    // The runner's configuration is among the files that were tested.
    configuration: [subject],
    warnedTests: flaky,
    failedTests: failing,
    schema_version: "shipmoor.test-evidence.v1",
    tool: { name: "shipmoor", version: VERSION },
    base: change.base.commit,
    passed: { status, source, counts, inputs },
    reduced: { status: reduced.status, findings: reduced.findings.map(cite) },
    weakened: { status: weakened.status, findings: weakened.findings.map(cite) },
    disclosures: disclosures.map(({ target, reason }) => ({ target, reason })),
  });
}
