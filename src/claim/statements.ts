import { type Descriptor, removeStatement, type Sign, writeStatement } from "../attest/statement";
import { STATE_FOLDER, statePath } from "../core/state";
import { testEvidenceStatement } from "../evidence/passed/statement";
import type { Claim } from "./claim-check";
import { vsaOf } from "./vsa";

const VSA_NAME = "claim-check.vsa.json";
const TEST_EVIDENCE_NAME = "claim-check.test-evidence.json";

/** Call before the check, so that a run that dies leaves no earlier pass behind. */
export function removeStatements(root: string): void {
  for (const name of [VSA_NAME, TEST_EVIDENCE_NAME]) removeStatement(statePath(root, name));
}

/** Writes a claim's two statements, and returns where the summary is. */
export async function writeStatements(
  claim: Claim,
  { subject, sign }: { subject: Descriptor; sign: Sign | null },
  vsaOut: string | undefined,
): Promise<string> {
  const { change, testEvidence } = claim;
  const { root } = change.repo;
  const inputs: Descriptor[] = [];
  if (testEvidence) {
    const statement = testEvidenceStatement(subject, change, { ...testEvidence, failOn: "high" });
    const sha256 = await writeStatement(statePath(root, TEST_EVIDENCE_NAME), statement, sign);
    inputs.push({ uri: `${STATE_FOLDER}/${TEST_EVIDENCE_NAME}`, digest: { sha256 } });
  }
  await writeStatement(vsaOut ?? statePath(root, VSA_NAME), vsaOf(claim, subject, inputs), sign);
  return vsaOut ?? `${STATE_FOLDER}/${VSA_NAME}`;
}
