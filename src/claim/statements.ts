import { rmSync } from "node:fs";
import { writeStatement } from "../attest/statement";
import type { Change } from "../change/change";
import { contentDigest } from "../change/digest";
import { STATE_FOLDER, statePath } from "../core/state";
import { testEvidenceStatement } from "../evidence/passed/statement";
import type { Claim } from "./claim-check";
import { vsaOf } from "./vsa";

const VSA_NAME = "claim-check.vsa.json";
const TEST_EVIDENCE_NAME = "claim-check.test-evidence.json";

/**
 * Call before the check, and call the result after it. The content is named as it was when the check began, and a run
 * that dies leaves no earlier pass behind.
 */
export async function prepareStatements(
  change: Change,
  vsaOut: string | undefined,
): Promise<(claim: Claim) => Promise<string>> {
  const { root } = change.repo;
  const [usualPath, evidencePath] = [statePath(root, VSA_NAME), statePath(root, TEST_EVIDENCE_NAME)];
  rmSync(usualPath, { force: true });
  const digest = await contentDigest(change.head);

  return async (claim) => {
    const evidence =
      claim.testEvidence && (await testEvidenceStatement(change, { ...claim.testEvidence, failOn: "high" }));
    const inputs = evidence
      ? [
          {
            uri: `${STATE_FOLDER}/${TEST_EVIDENCE_NAME}`,
            digest: { sha256: await writeStatement(evidencePath, evidence) },
          },
        ]
      : [];
    await writeStatement(vsaOut ?? usualPath, vsaOf(claim, digest, inputs));
    return vsaOut ?? `${STATE_FOLDER}/${VSA_NAME}`;
  };
}
