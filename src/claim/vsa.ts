import { type Descriptor, type Statement, statementAbout } from "../attest/statement";
import { sha256 } from "../core/hash";
import { VERSION } from "../core/version";
import { hashesOf } from "./acceptance/criteria";
import type { Claim } from "./claim-check";

export const VSA_PREDICATE = "https://slsa.dev/verification_summary/v1";
const VERIFIER = "urn:shipmoor:claim-check";

/** The SLSA verification summary of a claim about the content with this digest. */
export function vsaOf(claim: Claim, digest: string, inputAttestations: Descriptor[]): Statement {
  const { verdict, acceptance, change, criteria, cells, gaps } = claim;
  const passed = verdict === "READY" || verdict === "READY_WITH_GAPS";
  const hashes = acceptance.set && hashesOf(acceptance.set);
  return statementAbout(digest, VSA_PREDICATE, {
    verifier: { id: VERIFIER, version: { shipmoor: VERSION } },
    timeVerified: new Date().toISOString(),
    resourceUri: `urn:shipmoor:content:sha256:${digest}`,
    policy: {
      uri: `urn:shipmoor:acceptance:${acceptance.path === null ? "none" : encodeURIComponent(acceptance.path)}`,
      ...(hashes && { digest: { sha256: sha256(`${hashes.goal}\n${hashes.criteria}`) } }),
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
