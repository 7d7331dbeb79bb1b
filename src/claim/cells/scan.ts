import type { Change } from "../../change/change";
import { reaches } from "../../core/finding";
import { plural } from "../../core/text";
import type { Policy } from "../../policy/policy";
import { scan } from "../../scan/scan";
import { type Cell, gap } from "./cell";

export async function scanCell(change: Change, policy: Policy): Promise<Cell> {
  const { findings, skipped, suppressions, scanned } = await scan(change, policy);
  const gaps = [
    ...suppressions.map(({ path, line, rule_id }) => gap("suppression", `${path}:${line} silences ${rule_id}`)),
    ...skipped
      .filter(({ introduced }) => introduced)
      .map(({ path, reason }) => gap("skipped_file", `${path} was not scanned: ${reason}`)),
  ];
  const shared = { findings, gaps, facts: { skipped, suppressions } };
  const blockers = findings.filter(({ severity }) => reaches(severity, policy.config.thresholds.fail_on)).length;
  if (blockers > 0) {
    return {
      status: "failed",
      summary: plural(blockers, "blocking finding"),
      remedy: "Mend the scan findings above.",
      ...shared,
    };
  }
  const noted = findings.length > 0 ? plural(findings.length, "lesser finding") : "no findings";
  return { status: "passed", summary: `${plural(scanned, "file")}, ${noted}`, ...shared };
}
