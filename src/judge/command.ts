import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { AGENTS } from "../agents";
import type { JudgePreset } from "../agents/headless";
import { onExit } from "../core/cleanup";
import { usageError } from "../core/errors";
import { writeAtomic } from "../core/files";
import { childEnv, type RunOptions, type RunResult, run, runToolSync, shellArgv } from "../core/process";
import { shellQuote } from "../core/text";
import { ANSWER_SCHEMA } from "./answer";

/** Starts the judge once. */
export type Launch = (options: Omit<RunOptions, "cwd">) => Promise<RunResult>;

const which = (program: string): string | null => Bun.which(program, { PATH: process.env.PATH ?? "" });

/** How to start the judge that `agent` names. A relative path is taken from `cwd`. Throws if it cannot start. */
export function launcherFor(agent: string, cwd: string): Launch {
  if (/[\s/]/.test(agent)) return rawCommand(agent, cwd);
  const preset = AGENTS.find(({ name }) => name === agent.toLowerCase())?.judge;
  if (!preset) {
    throw usageError(
      `the judge agent preset '${agent}' has no built-in headless-JSON command`,
      `Use ${AGENTS.map(({ name }) => name).join(", ")}, or a command with a space or a path in it, such as ./judge.sh.`,
    );
  }
  const program = preset.programs.map(which).find((path) => path !== null);
  if (!program) throw notFound(preset.programs.join(" or "), "Install it and sign in, or name another judge.");
  return (options) => runPreset(program, preset, options);
}

const notFound = (program: string, fix: string): Error => usageError(`judge agent not found: ${program}`, fix);

/** An empty folder keeps the project's instructions, hooks and files away from the agent. */
async function runPreset(program: string, preset: JudgePreset, options: Parameters<Launch>[0]): Promise<RunResult> {
  const cwd = mkdtempSync(join(tmpdir(), "shipmoor-judge-"));
  const remove = (): void => rmSync(cwd, { recursive: true, force: true });
  const withdraw = onExit(remove);
  try {
    const { args, files = {} } = preset.invocation(ANSWER_SCHEMA);
    for (const [name, content] of Object.entries(files)) writeAtomic(join(cwd, name), content);
    return await run([program, ...args], { ...options, cwd });
  } finally {
    remove();
    withdraw();
  }
}

function rawCommand(command: string, cwd: string): Launch {
  // The path of a program needs no quoting, whatever is in it.
  const file = which(resolve(cwd, command));
  const word = file ? undefined : PROGRAM_WORD.exec(command)?.[1];
  if (word !== undefined && !shellFinds(word, cwd)) {
    throw notFound(word, "Check the path, and that the file is executable.");
  }
  return (options) => run(shellArgv(file ? shellQuote(file) : command), { ...options, cwd });
}

/** A line's first word after any assignments, when expanding it runs nothing. Other lines are left to fail on use. */
const PROGRAM_WORD = /^(?:(?!PATH=)\w+=[^\s'"`(\\]*\s+)*((?:[^\s'"`()<>|&;=\\]|'[^']*'|"[^"`(\\]*")+)(?:\s|$)/;

/** The shell itself expands quotes, variables and "~", and knows its own built-ins. */
function shellFinds(word: string, cwd: string): boolean {
  const probe = `found=$(command -v -- ${word}) && case $found in */*) test -f "$found" && test -x "$found";; esac`;
  return runToolSync(shellArgv(probe), { cwd, env: childEnv() }).exitCode === 0;
}
