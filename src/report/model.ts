import type { Change } from "../change/change";
import type { Snapshot } from "../change/snapshot";
import type { ExitCode } from "../core/errors";
import { type Finding, reaches, type Skipped, sortFindings } from "../core/finding";

/** What a command has to say, in no particular format. Its strings are raw: each format makes them safe. */
export interface Report {
  command: string;
  /** A word or two, such as "READY". */
  verdict: string;
  tone: Tone;
  summary: string;
  change: Pick<Change, "base" | "head">;
  /** Those with no rows are left out. */
  sections: Section[];
  /** What to do now, most useful first. */
  next: NextStep[];
  findings: Finding[];
  /** Descriptions of the rules behind the findings, for SARIF. */
  rules?: RuleInfo[];
  /** `schema_version` and the command's own fields. `base`, `head` and `findings` are added to it. */
  json: { schema_version: string } & Record<string, unknown>;
  exitCode: ExitCode;
}

export type Tone = "pass" | "fail" | "open" | "plain";

export interface Section {
  /** Null for lines that stand alone, without marks. */
  title: string | null;
  rows: Row[];
}

export interface Row {
  tone: Tone;
  text: string;
  /** A few words after the text. */
  note?: string;
  /** Lines below it. Terse output keeps only the first. */
  details?: string[];
  /** A program's output or a piece of code, shown as it is. */
  quote?: string;
}

export interface NextStep {
  text: string;
  /** Something to paste. */
  command?: string;
}

export interface RuleInfo {
  id: string;
  summary: string;
  why: string;
  help: string;
}

export function findingsSection(title: string, findings: readonly Finding[]): Section {
  const rows = sortFindings(findings).map(
    (finding): Row => ({
      tone: reaches(finding.severity, "high") ? "fail" : "open",
      text: `[${finding.severity}] ${finding.path}:${finding.start_line} ${finding.rule_id}`,
      note: finding.change_status === "preexisting" ? "was there before" : undefined,
      details: [finding.message, `→ ${finding.recommendation}`],
    }),
  );
  return { title, rows };
}

export const skippedSection = (skipped: readonly Skipped[]): Section => ({
  title: "Skipped",
  rows: skipped.map(({ path, reason }) => ({ tone: "plain", text: path, note: reason })),
});

export const rangeOf = ({ change }: Report): string => `${change.base.label} → ${change.head.label}`;

const side = ({ kind, label, commit }: Snapshot): object => ({ kind, label, commit });

export function jsonOf({ json, change, findings }: Report): object {
  return { ...json, base: side(change.base), head: side(change.head), findings: sortFindings(findings) };
}
