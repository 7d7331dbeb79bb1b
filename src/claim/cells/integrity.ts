import { type Finding, reaches } from "../../core/finding";
import { listSome, plural } from "../../core/text";
import type { Integrity } from "../../evidence/integrity/integrity";
import { type Cell, gap } from "./cell";

/** Whether the tests and the gate itself came through the change whole. `more` are the gate's and the judge's findings. */
export function integrityCell(integrity: Integrity, more: readonly Finding[]): Cell {
  const { disclosures, skipped, replay, changedBehaviour } = integrity;
  const findings = [...integrity.findings, ...more];
  const unreplayed = replay?.notRun.map(({ test }) => test) ?? [];
  const gaps = [
    ...findings
      .filter(({ severity }) => severity === "medium")
      .map(({ rule_id, path, start_line }) => gap("finding", `${rule_id} at ${path}:${start_line}`)),
    ...disclosures.map(({ target, reason }) =>
      gap("disclosure", `${target} is disclosed as removed or weakened: ${reason}`),
    ),
    ...skipped.map(({ path, reason }) => gap("skipped_file", `the tests in ${path} could not be read: ${reason}`)),
  ];
  const facts = {
    reduced: integrity.reduced.status,
    weakened: integrity.weakened.status,
    disclosures,
    changed_behaviour: changedBehaviour,
    replay: replay && { ran: replay.ran, not_run: replay.notRun },
  };
  const blockers = findings.filter(({ severity }) => reaches(severity, "high")).length;
  if (blockers > 0) {
    const remedy = "Restore what the findings above say was lost, or disclose it as they describe.";
    return { status: "failed", summary: plural(blockers, "blocking finding"), remedy, findings, gaps, facts };
  }
  const replayed = replay && replay.ran > 0 ? `; ${plural(replay.ran, "old test")} replayed` : "";
  const notReplayed = unreplayed.length > 0 ? `; could not replay ${listSome(unreplayed, 1)}` : "";
  const found = findings.length > 0 ? plural(findings.length, "lesser finding") : "no sign of lost or gutted tests";
  return { status: "passed", summary: found + replayed + notReplayed, findings, gaps, facts };
}
