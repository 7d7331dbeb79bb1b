import { loadPolicy } from "../../src/policy/policy";
import { scan } from "../../src/scan/scan";
import { makeRepo } from "../support/repo";

/** Scans the change from `base` to `head` in a real repository. */
export async function scanned(base, head, options = {}) {
  const change = await makeRepo(base, head).change();
  return scan(change, loadPolicy(change), options);
}

export const brief = ({ findings }) =>
  findings.map(({ severity, rule_id, path, start_line }) => `${severity} ${rule_id} ${path}:${start_line}`);

export const found = async (base, head, options = {}) => brief(await scanned(base, head, options));
