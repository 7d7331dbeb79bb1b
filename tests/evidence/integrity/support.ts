import { checkIntegrity } from "../../../src/evidence/integrity/integrity";
import { loadPolicy } from "../../../src/policy/policy";
import { makeRepo } from "../../support/repo";

export async function integrityOf(base, head, options = {}) {
  const change = await makeRepo(base, head).change();
  return checkIntegrity(change, loadPolicy(change), options);
}

/** Each different finding, as "high skipped". */
export const summaryOf = ({ findings }) => [
  ...new Set(findings.map(({ severity, subtype }) => `${severity} ${subtype}`)),
];
