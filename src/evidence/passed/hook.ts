import { existsSync, realpathSync, statSync } from "node:fs";
import { posix, resolve } from "node:path";
import type { ShellEvent } from "../../agents/event";
import { gitSync, locate, records } from "../../change/git";
import { readWorkTree } from "../../change/worktree";
import { readAtMost } from "../../core/files";
import { folderOf } from "../../core/paths";
import { decodeText } from "../../core/text";
import { configAt, configOnDisk } from "../../policy/config";
import { readShellLine, type ShellLine, type ShellStep } from "../../runners/shell-line";
import { effectOf } from "../../runners/shell-line/effects";
import { testedContent } from "./content";
import { testStepOf } from "./coverage";
import { observe, refused } from "./observe";
import { record } from "./spool";

const MAX_SCRIPT_BYTES = 1 << 20;
const MAX_OUTPUT_BYTES = 65 << 20;

function textOnDisk(path: string, maxBytes = MAX_SCRIPT_BYTES): string | null {
  try {
    const stat = statSync(path);
    return stat.isFile() && stat.size <= maxBytes ? decodeText(readAtMost(path, stat.size)) : null;
  } catch {
    return null;
  }
}

function packagesBelow(folder: string): string[] {
  try {
    return records(gitSync(folder, ["ls-files", "-zco", "--exclude-standard", ":(glob)**/package.json"])).map(folderOf);
  } catch {
    // Outside git, nothing is recorded.
    return [];
  }
}

/** Reads a line as the shell in `folder` would, with symlinks in its folders resolved as the repository's root is. */
export function readLineAt(command: string, folder: string): ShellLine {
  const line = readShellLine(command, { folder, text: textOnDisk, packagesBelow, variables: process.env });
  for (const step of line.steps) if (step.folder && existsSync(step.folder)) step.folder = realpathSync(step.folder);
  return line;
}

/** The steps of `tests.command` that must be the ones to run the tests, when none of them is a runner that we know. */
export const opaqueSteps = ({ steps }: ShellLine): ShellStep[] =>
  steps.some(testStepOf) ? [] : steps.filter((step) => effectOf(step) === "unknown");

/** Agents give the folder from before or from after the line's own `cd`. Before is tried first. */
function place(command: string, cwd: string): { line: ShellLine; certain: boolean } {
  const line = readLineAt(command, cwd);
  const leadsSomewhere = ({ steps }: ShellLine): boolean => steps.every(({ folder }) => !folder || existsSync(folder));
  if (leadsSomewhere(line)) return { line, certain: !/\bcd\s+["']?\.\./.test(command) };
  for (let above = cwd; above !== "/"; ) {
    above = posix.dirname(above);
    const earlier = readLineAt(command, above);
    if (leadsSomewhere(earlier) && earlier.steps.at(-1)?.folder === cwd) return { line: earlier, certain: true };
  }
  return { line: { ...line, complete: false }, certain: false };
}

export interface HookOptions {
  /** The repository to record in, and where the command ran if the event does not say. */
  dir?: string;
  configPath?: string;
}

/** Records the test runs in an agent's shell command, if it has any. Runs no repository code. */
export async function recordShellEvent(event: ShellEvent, { dir, configPath }: HookOptions = {}): Promise<void> {
  const given = resolve(dir ?? ".", event.cwd ?? ".");
  const cwd = realpathSync(existsSync(given) ? given : (dir ?? given));
  const { line, certain } = place(event.command, cwd);
  const first = line.steps.find(testStepOf) ?? opaqueSteps(line)[0];
  if (!first) return;
  const { repo } = await locate(dir ?? (first.folder && existsSync(first.folder) ? first.folder : cwd));
  if (repo.commonDir === null) return;

  let { command } = event;
  const opaque = opaqueSteps(line);
  if (opaque.length > 0) {
    const configured = (configPath ? configAt(configPath) : configOnDisk(repo.root)).value.tests.command;
    const wording = (steps: ShellStep[]): string =>
      JSON.stringify(steps.map(({ argv, folder, env }) => [argv, folder, env]));
    if (!configured || wording(opaqueSteps(readLineAt(configured, repo.root))) !== wording(opaque)) return;
    command = configured;
  }

  const tree = await readWorkTree(repo);
  const output = (event.outputFile && textOnDisk(event.outputFile, MAX_OUTPUT_BYTES)) || event.output;
  // Without the saved output we have only its start, which may hold the first of several totals.
  const exitCode = event.outputFile && output === event.output ? null : event.exitCode;
  const finished = { command, line, output, exitCode, placeIsCertain: certain && event.ranInCwd };
  const [content, observation] = await Promise.all([
    testedContent(tree.snapshot, tree.untracked),
    event.finished ? observe(finished, tree, opaque) : refused(command, "it had not finished"),
  ]);
  record(tree, { content, ...observation });
}
