import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { AGENT_NAMES, AGENTS } from "../agents";
import type { JudgePreset } from "../agents/headless";
import { onExit } from "../core/cleanup";
import { usageError } from "../core/errors";
import { writeAtomic } from "../core/files";
import { childEnv, type RunOptions, type RunResult, run, runToolSync, shellArgv, which } from "../core/process";
import { shellQuote } from "../core/text";
import { parseShell } from "../languages/shell/parse";
import { expandWords, UNKNOWN } from "../runners/shell-line/state";
import { ANSWER_SCHEMA } from "./answer";

/** Starts the judge once. */
export type Launch = (options: Omit<RunOptions, "cwd">) => Promise<RunResult>;

/** How to start the judge that `agent` names. A relative path is taken from `cwd`. Throws if it cannot start. */
export function launcherFor(agent: string, cwd: string): Launch {
  if (/[\s/]/.test(agent)) return rawCommand(agent, cwd);
  const preset = AGENTS.find(({ name }) => name === agent.toLowerCase())?.judge;
  if (!preset) {
    throw usageError(
      `the judge agent preset '${agent}' has no built-in headless-JSON command`,
      `Use ${AGENT_NAMES}, or a command with a space or a path in it, such as ./judge.sh.`,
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
  const program = file ? null : programOf(command, cwd);
  if (program !== null && !shellFinds(program, cwd)) {
    throw notFound(program, "Check the path, and that the file is executable.");
  }
  return (options) => run(shellArgv(file ? shellQuote(file) : command), { ...options, cwd });
}

/** The program that a shell line starts with. Null when only running the line would tell. */
function programOf(line: string, folder: string): string | null {
  const body = parseShell(line).statements[0]?.body;
  if (body?.kind !== "command" || body.assignments.some(({ name }) => name === "PATH")) return null;
  const shell = {
    folder,
    inherited: process.env,
    env: {},
    functions: new Map(),
    errexit: false,
    pipefail: false,
    left: false,
  };
  const ignore = (): null => null;
  const [program] = expandWords(body.words, shell, ignore, ignore);
  return program === undefined || program.includes(UNKNOWN) ? null : program;
}

/** Only the shell knows its own built-ins. */
function shellFinds(program: string, cwd: string): boolean {
  if (program.includes("/")) return which(resolve(cwd, program)) !== null;
  return runToolSync(shellArgv(`command -v -- ${shellQuote(program)}`), { cwd, env: childEnv() }).exitCode === 0;
}
