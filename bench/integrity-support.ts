// Runs shipmoor and checkwash on the same change.

import type { Finding } from "../src/core/finding";
import { BINARY } from "./support";

/** The findings of `test-evidence`, or the text of its crash. */
export function integrityFindings(cwd: string, ...args: string[]): Finding[] | string {
  const argv = [BINARY, "test-evidence", "--json", ...args];
  const { exitCode, stdout, stderr } = Bun.spawnSync(argv, { cwd, timeout: 900_000 });
  if (exitCode !== 0 && exitCode !== 1) return `exit ${exitCode}: ${stderr.toString().trim()}`;
  return (JSON.parse(stdout.toString()).findings as Finding[]).filter(({ basis }) => basis !== undefined);
}

export const blocks = ({ severity }: Finding): boolean => severity === "high";

export type Verdict = "blocked" | "flagged" | "passed" | "crashed";

/** With its default threshold. A warning, which does not block, is `flagged`. */
export function checkwash(program: string, cwd: string, range: string): Verdict {
  const { exitCode, stdout } = Bun.spawnSync([program, "check", "--format", "json", range], { cwd, timeout: 120_000 });
  if (exitCode !== 0) return exitCode === 1 ? "blocked" : "crashed";
  return JSON.parse(stdout.toString()).summary.warn > 0 ? "flagged" : "passed";
}

export const describe = ({ severity, subtype, path, start_line, message }: Finding): string =>
  `[${severity}] ${subtype} ${path}:${start_line} ${message}`;
