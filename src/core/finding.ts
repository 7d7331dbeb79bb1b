import { sha256 } from "./hash";
import { byPath } from "./paths";

/** Worst first. */
export const SEVERITIES = ["critical", "high", "medium", "low"] as const;
export type Severity = (typeof SEVERITIES)[number];
export type Threshold = Severity | "none";

export interface Finding {
  id: string;
  rule_id: string;
  subtype: string | null;
  severity: Severity;
  path: string;
  start_line: number;
  message: string;
  recommendation: string;
  evidence: Record<string, unknown>;
  change_status: "introduced" | "preexisting";
  fingerprint: string;
  /** How a weakened test was found out. */
  basis?: "static" | "replay" | "judge";
}

type Optional = "subtype" | "evidence" | "change_status";

export interface FindingDraft extends Omit<Finding, "id" | "fingerprint" | Optional>, Partial<Pick<Finding, Optional>> {
  /** What the finding is about, with no line number or path in it, so that the fingerprint survives moves. */
  identity: string;
}

export function makeFinding({ identity, ...draft }: FindingDraft): Finding {
  const fingerprint = sha256([draft.rule_id, draft.subtype, identity].join("\0")).slice(0, 16);
  const id = sha256([fingerprint, draft.path, draft.start_line].join("\0")).slice(0, 12);
  return { id, subtype: null, evidence: {}, change_status: "introduced", ...draft, fingerprint };
}

export const reaches = (severity: Severity, threshold: Threshold): boolean =>
  threshold !== "none" && SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(threshold);

/** Worst first, then by place. */
export function sortFindings(findings: readonly Finding[]): Finding[] {
  return findings.toSorted(
    (a, b) =>
      SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) || byPath(a, b) || a.start_line - b.start_line,
  );
}

/** A file that could not be analysed. */
export interface Skipped {
  path: string;
  reason: string;
}
