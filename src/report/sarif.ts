import { type Finding, type Severity, sortFindings } from "../core/finding";
import { clip } from "../core/text";
import { VERSION } from "../core/version";
import type { Report, RuleInfo } from "./model";

const LEVELS: Record<Severity, string> = { critical: "error", high: "error", medium: "warning", low: "note" };
/** GitHub refuses a run with more. */
const MOST_RESULTS = 25_000;

function ruleEntry(worst: Finding, info: RuleInfo | undefined): object {
  return {
    id: worst.rule_id,
    name: worst.rule_id,
    shortDescription: { text: clip(info?.summary ?? worst.rule_id.replace(/[._]/g, " "), 1024) },
    fullDescription: { text: clip(info?.why ?? worst.message, 1024) },
    help: { text: info?.help ?? worst.recommendation },
    defaultConfiguration: { level: LEVELS[worst.severity] },
    ...(worst.severity === "critical" && { properties: { tags: ["security"], "security-severity": "9.0" } }),
  };
}

function resultEntry(finding: Finding, ruleIndex: number): object {
  const { rule_id, severity, path, start_line, message, recommendation, fingerprint, subtype } = finding;
  return {
    ruleId: rule_id,
    ruleIndex,
    level: LEVELS[severity],
    // In a SARIF message, square brackets make a link.
    message: { text: `${message} ${recommendation}`.replace(/[[\]]/g, "\\$&") },
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri: path.toWellFormed().split("/").map(encodeURIComponent).join("/") },
          region: { startLine: start_line, startColumn: 1, endLine: start_line },
        },
      },
    ],
    partialFingerprints: { primaryLocationLineHash: `${fingerprint}:1`, "shipmoor/v1": fingerprint },
    baselineState: finding.change_status === "introduced" ? "new" : "unchanged",
    properties: { severity, subtype },
  };
}

export function sarifOf(report: Report): object {
  const findings = sortFindings(report.findings).slice(0, MOST_RESULTS);
  const byRule = Map.groupBy(findings, ({ rule_id }) => rule_id);
  const ruleIds = [...byRule.keys()];
  const described = new Map(report.rules?.map((rule) => [rule.id, rule]));
  const rules = [...byRule].map(([id, [worst]]) => ruleEntry(worst as Finding, described.get(id)));
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "shipmoor", version: VERSION, semanticVersion: VERSION, rules } },
        automationDetails: { id: `shipmoor/${report.command}/` },
        results: findings.map((finding) => resultEntry(finding, ruleIds.indexOf(finding.rule_id))),
        properties: { verdict: report.verdict, base: report.change.base.label, head: report.change.head.label },
      },
    ],
  };
}
