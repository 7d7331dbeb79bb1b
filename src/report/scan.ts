import { type Change, emptyChangeHint } from "../change/change";
import { EXIT } from "../core/errors";
import { type Finding, reaches, SEVERITIES, type Threshold } from "../core/finding";
import { plural } from "../core/text";
import { listings } from "../scan/catalog";
import type { ScanResult, Suppression } from "../scan/scan";
import { findingsSection, type NextStep, type Report, type RuleInfo, type Section, skippedSection } from "./model";

/** Descriptions of the scan rules behind some findings. */
function ruleInfos(findings: readonly Finding[]): RuleInfo[] {
  return [...new Set(findings.map(({ rule_id }) => rule_id))].flatMap((ruleId) =>
    listings(ruleId).map(({ id, rule }) => ({
      id,
      summary: rule.summary,
      why: rule.why,
      help: `${rule.fix} ${rule.limits}`,
    })),
  );
}

const suppressionsSection = (suppressions: readonly Suppression[]): Section => ({
  title: "Suppressions that this change adds",
  rows: suppressions.map(({ path, line, rule_id, reason }) => ({
    tone: "open",
    text: `${path}:${line} ignore[${rule_id}]`,
    details: [reason],
  })),
});

const countsOf = (findings: readonly Finding[]): Record<string, number> =>
  Object.fromEntries(SEVERITIES.map((level) => [level, findings.filter(({ severity }) => severity === level).length]));

function summaryOf({ findings, scanned, skipped }: ScanResult): string {
  const counts = Object.entries(countsOf(findings)).flatMap(([level, count]) => (count ? `${count} ${level}` : []));
  const found = findings.length > 0 ? `${plural(findings.length, "finding")} (${counts.join(", ")})` : "No findings";
  return `${found}; ${plural(scanned, "source file")} scanned${skipped.length > 0 ? `, ${skipped.length} skipped` : ""}`;
}

function nextSteps(change: Change, isEmpty: boolean, blockers: readonly Finding[]): NextStep[] {
  if (isEmpty) return [{ text: emptyChangeHint(change) }];
  const [first] = ruleInfos(blockers);
  return first
    ? [{ text: "Mend these and scan again. To read about a rule:", command: `shipmoor explain ${first.id}` }]
    : [];
}

export function scanReport(change: Change, result: ScanResult, failOn: Threshold): Report {
  const { findings, skipped, suppressions, scanned } = result;
  const blocks = ({ severity, change_status }: Finding): boolean =>
    change_status === "introduced" && reaches(severity, failOn);
  const blockers = findings.filter(blocks);
  const others = findings.filter((finding) => !blocks(finding));
  const isEmpty = findings.length === 0 && !change.files.some(({ path }) => change.inTarget(path));
  const verdict = blockers.length > 0 ? "BLOCKED" : "PASSED";
  return {
    command: "scan",
    verdict,
    tone: blockers.length > 0 ? "fail" : "pass",
    summary: isEmpty ? "Nothing to scan: the change is empty" : summaryOf(result),
    change,
    sections: [
      findingsSection("Blockers", blockers),
      findingsSection(blockers.length > 0 ? "Other findings" : "Findings", others),
      suppressionsSection(suppressions),
      skippedSection(skipped),
    ],
    next: nextSteps(change, isEmpty, blockers),
    findings,
    rules: ruleInfos(findings),
    json: {
      schema_version: "shipmoor.scan.v1",
      verdict,
      fail_on: failOn,
      counts: countsOf(findings),
      scanned,
      skipped,
      suppressions,
      ...(isEmpty && { hint: emptyChangeHint(change) }),
    },
    exitCode: blockers.length > 0 ? EXIT.gate : EXIT.pass,
  };
}
