import type { Change } from "../change/change";
import type { Finding, Skipped } from "../core/finding";
import type { Policy } from "../policy/policy";

export interface ScanOptions {
  /** Report on these repository paths only. */
  paths?: readonly string[];
  /** The change is still being made, so what a half-done move causes is left for later. */
  unfinished?: boolean;
}

export interface SkippedFile extends Skipped {
  /** The file is new, or could be scanned before this change. */
  introduced: boolean;
}

/** A `shipmoor: ignore[rule] reason` comment. */
export interface Suppression {
  path: string;
  line: number;
  rule_id: string;
  reason: string;
}

export interface ScanResult {
  /** With the policy applied, worst first. The policy's own `gate.loosened` findings are not among them. */
  findings: Finding[];
  skipped: SkippedFile[];
  /** Those that the change adds. */
  suppressions: Suppression[];
  /** How many changed source files were read. */
  scanned: number;
}

export async function scan(_change: Change, _policy: Policy, _options: ScanOptions = {}): Promise<ScanResult> {
  throw new Error("the scan engine has no rules yet");
}
