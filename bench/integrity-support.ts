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

/** With its default threshold. Without a range it reads the work tree. */
export function checkwash(program: string, cwd: string, ...range: string[]): "blocked" | "passed" | "crashed" {
  const { exitCode } = Bun.spawnSync([program, "check", ...range], { cwd, timeout: 120_000 });
  return exitCode === 0 ? "passed" : exitCode === 1 ? "blocked" : "crashed";
}

export const describe = ({ severity, subtype, path, start_line, message }: Finding): string =>
  `[${severity}] ${subtype} ${path}:${start_line} ${message}`;
