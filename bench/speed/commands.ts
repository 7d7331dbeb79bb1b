// The command lines that are timed, and the shape of a benchmark.

import { rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { BINARY, git } from "../support";
import type { Command } from "./timing";

/** Commands that are timed on one state of a repository. */
export interface Stage {
  /** Goes on from the state that the stage before left. */
  setUp?(): void | Promise<void>;
  yardstick: Command;
  commands: Command[];
}

export interface Benchmark {
  repository: string;
  cwd: string;
  stages: Stage[];
}

export const shipmoor = (title: string, ...args: string[]): Command => ({ title, argv: [BINARY, ...args] });

/** For a checker that may find something. */
export const gaveVerdict = (exitCode: number): boolean => exitCode === 0 || exitCode === 1;

export const remove = (path: string) => (): void => rmSync(path, { recursive: true, force: true });

export const GIT_STATUS: Command = { title: "git status", argv: ["git", "status"] };

export function harnessHook(title: string, cwd: string, event: string, fields: object): Command {
  return {
    ...shipmoor(title, "harness", "hook", "claude-code", event),
    stdin: JSON.stringify({ session_id: "bench", cwd, ...fields }),
    // A hook exits 0 whatever befalls it, so `speed.ts` also asks `harness status`.
    succeeded: (exitCode, stdout) => exitCode === 0 && stdout === "",
  };
}

export const editHook = (title: string, cwd: string, file: string): Command =>
  harnessHook(title, cwd, "post-tool-use", { tool_name: "Edit", tool_input: { file_path: join(cwd, file) } });

/** `file` is touched each time, since a stop checks nothing when nothing has changed since the last. */
export const stopHook = (title: string, cwd: string, file: string): Command => ({
  ...harnessHook(title, cwd, "stop", { last_assistant_message: "I have added the helper." }),
  before: () => utimesSync(join(cwd, file), new Date(), new Date()),
});

export function shellHook(title: string, cwd: string, command: string, stdout: string): Command {
  const event = { hook_event_name: "PostToolUse", cwd, tool_name: "Bash", tool_input: { command } };
  return {
    ...shipmoor(title, "test-evidence", "hook"),
    stdin: JSON.stringify({ ...event, tool_response: { stdout } }),
  };
}

/** Git reads in full every file that is as new as its index, which no repository in daily use has. */
export function settle(cwd: string): void {
  Bun.sleepSync(1100);
  git(cwd, "status", "--short");
}
