import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Descriptor, removeStatement, type Sign, writeStatement } from "../attest/statement";
import { canWrite, isStream, readAtMost } from "../core/files";
import { sha256 } from "../core/hash";
import { cacheFolder, STATE_FOLDER, statePath } from "../core/state";
import { testEvidenceStatement } from "../evidence/passed/statement";
import type { Claim } from "./claim-check";
import { VSA_PREDICATE, vsaOf } from "./vsa";

const VSA_NAME = "claim-check.vsa.json";
const TEST_EVIDENCE_NAME = "claim-check.test-evidence.json";
const MOST_READ = 1 << 20;

export const isStateReadOnly = (root: string): boolean => !canWrite(join(root, STATE_FOLDER, VSA_NAME));

/** A read-only checkout still gets its verdict. Its statements go to the per-user folder. */
function placeOf(root: string, name: string): { path: string; shown: string } {
  if (!isStateReadOnly(root)) return { path: statePath(root, name), shown: `${STATE_FOLDER}/${name}` };
  const path = join(cacheFolder("statements"), sha256(root).slice(0, 12), name);
  return { path, shown: path };
}

/** Call before the check, so that a run that dies leaves no earlier pass behind. */
export function removeStatements(root: string): void {
  for (const name of [VSA_NAME, TEST_EVIDENCE_NAME]) removeStatement(placeOf(root, name).path);
}

/** The same for `--vsa-out`. Any other kind of file there stays until there is a result to put in its place. */
export function removeSummary(path: string | undefined): void {
  if (!path || isStream(path) || !existsSync(path) || !canWrite(path)) return;
  if (Buffer.from(readAtMost(path, MOST_READ)).includes(VSA_PREDICATE)) removeStatement(path);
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
    const { path, shown } = placeOf(root, TEST_EVIDENCE_NAME);
    inputs.push({ uri: shown, digest: { sha256: await writeStatement(path, statement, sign) } });
  }
  const { path, shown } = vsaOut ? { path: vsaOut, shown: vsaOut } : placeOf(root, VSA_NAME);
  await writeStatement(path, vsaOf(claim, subject, inputs), sign);
  return shown;
}
