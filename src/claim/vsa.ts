import { type Descriptor, type Statement, statementAbout } from "../attest/statement";
import { sha256 } from "../core/hash";
import { VERSION } from "../core/version";
import { type AcceptanceSet, hashesOf } from "./acceptance/criteria";
import type { Claim } from "./claim-check";

export const VSA_PREDICATE = "https://slsa.dev/verification_summary/v1";
export const VERIFIER = "urn:shipmoor:claim-check";
const POLICY = "urn:shipmoor:acceptance:";

/** Names what a set means, whatever its layout. */
export function policyDigest(set: AcceptanceSet): string {
  const { goal, criteria } = hashesOf(set);
  return sha256(`${goal}\n${criteria}`);
}

export const setPathOf = (policyUri: string): string => decodeURIComponent(policyUri.slice(POLICY.length));

/** The SLSA verification summary of a claim. */
export function vsaOf(claim: Claim, subject: Descriptor, inputAttestations: Descriptor[]): Statement {
  const { verdict, acceptance, change, criteria, cells, gaps } = claim;
  const passed = verdict === "READY" || verdict === "READY_WITH_GAPS";
  return statementAbout(subject, VSA_PREDICATE, {
    verifier: { id: VERIFIER, version: { shipmoor: VERSION } },
    timeVerified: new Date().toISOString(),
    resourceUri: `urn:shipmoor:content:sha256:${subject.digest.sha256}`,
    policy: {
      uri: POLICY + encodeURIComponent(acceptance.path ?? "none"),
      ...(acceptance.set && { digest: { sha256: policyDigest(acceptance.set) } }),
    },
    inputAttestations,
    verificationResult: passed ? "PASSED" : "FAILED",
    verifiedLevels: passed ? [`SHIPMOOR_${verdict}`] : ["FAILED"],
    slsaVersion: "1.1",
    // SLSA asks that added fields be named by a URI.
    [VERIFIER]: {
      verdict,
      base: change.base.commit,
      target: change.target,
      criteria: criteria.map(({ criterion: { id, tag, text }, result, proof }) => ({ id, tag, text, result, proof })),
      evidence: Object.fromEntries(Object.entries(cells).map(([name, { status }]) => [name, status])),
      gaps: gaps.map(({ kind }) => kind),
    },
  });
}
