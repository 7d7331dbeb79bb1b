// Runs one process in a copy, and gives back what it reported in the repository's own terms.

import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { isWithin } from "../core/paths";
import { type Env, outputOf, type RunResult, run, shellArgv } from "../core/process";
import { shellQuote } from "../core/text";
import type { RunnerCommand } from "../runners/detect";
import { identify, testNamed } from "../runners/identify";
import type { CaseResult } from "../runners/results";
import type { Reported, Site, Wanted } from "../runners/runner";
import { asHosted } from "../runners/shared-suites";
import { failedInSetUp } from "../runners/traceback";
import { divertedInstalls, environmentFor } from "./environment";
import type { Execution } from "./trial";

export type Case = Omit<CaseResult, "outcome"> & Pick<Reported, "outcome">;

export interface Ran {
  execution: Execution;
  ending: RunResult["ending"];
  cases: Case[];
}

export const isFinished = (one: Case): one is CaseResult => one.outcome !== "unfinished";

export const wasStopped = ({ ending }: Ran): boolean => ending === "timed_out" || ending === "flooded";

const CLOCK_TICK_MS = 10;
const KEPT_OUTPUT = 8000;
const KEPT_MESSAGE = 8000;
const NOT_INSTALLED =
  /^\S*python[\d.]*: No module named \w+$|^pyenv: .*(command not found|is not installed)|^error: no such command: |^(\/bin\/)?sh: .*not found$/m;

/** The start of a long message and its end: Python puts the cause last, and most others put it first. */
const shortened = (text: string): string =>
  text.length <= KEPT_MESSAGE
    ? text
    : `${text.slice(0, KEPT_MESSAGE / 2)}\n…\n${text.slice(-KEPT_MESSAGE / 2)}`.toWellFormed();

/** Text with its paths from the repository root, and so the same from any copy. */
function portable({ root, scratch, cache, project }: Site, text: string): string {
  const folders = [root, scratch, cache, project.snapshot.repo.root];
  const spellings = folders.flatMap((folder) => [pathToFileURL(folder).href, folder]);
  return spellings
    .reduce((rest, spelled) => rest.replaceAll(`${spelled}/`, ""), Bun.stripANSI(text))
    .replaceAll(root, ".")
    .trim();
}

function troubleOf(result: RunResult, output: string, timeoutMs: number): string | null {
  if (result.ending === "timed_out") return `timed out after ${Math.round(timeoutMs / 100) / 10} s`;
  if (result.ending === "flooded") return "was stopped for flooding its output";
  if (result.ending === "signalled") return "was killed by a signal";
  return isMissing(result, output) ? "could not start" : null;
}

const isMissing = ({ ending, exitCode }: RunResult, output: string): boolean =>
  ending === "not_started" || (exitCode !== 0 && output.length < 1000 && NOT_INSTALLED.test(output));

async function spawn(
  site: Site,
  argv: string[],
  env: Env,
  timeoutMs: number,
  shown: Pick<Execution, "command" | "runner">,
) {
  const cwd = join(site.root, site.folder);
  // A package that the change adds has no folder at base.
  const result = await run(argv, { cwd: existsSync(cwd) ? cwd : site.root, env, timeoutMs });
  const output = outputOf(result);
  const trouble = troubleOf(result, output, timeoutMs);
  const execution: Execution = {
    ...shown,
    folder: site.folder,
    exitCode: trouble ? null : result.exitCode,
    trouble,
    durationMs: result.durationMs,
    output: portable(site, output.slice(-2 * KEPT_OUTPUT))
      .slice(-KEPT_OUTPUT)
      .toWellFormed(),
  };
  return { execution, ending: isMissing(result, output) ? ("not_started" as const) : result.ending, result, output };
}

export function casesOf(site: Site, reported: readonly Reported[], wanted: readonly Wanted[] = []): Case[] {
  const { root, folder, project } = site;
  const cwd = join(root, folder);
  const shared = wanted.filter(({ path, files }) => files.some((file) => file !== path));
  return reported.map(({ outcome, message: said = "", flaky = false, ...name }) => {
    const file = name.file && isWithin(root, name.file) ? relative(cwd, name.file) || "." : name.file;
    const message = said && shortened(portable(site, said));
    const { id, row } = asHosted(project, shared, identify(project, folder, { ...name, file }));
    const test = outcome === "failed" && testNamed(project, id);
    return { id, row, outcome: test && failedInSetUp(project, test, message) ? "load_error" : outcome, message, flaky };
  });
}

/** Runs a shell line as it is. `output` is all that it printed. */
export async function runLine(
  site: Site,
  line: string,
  timeoutMs: number,
): Promise<Omit<Ran, "cases"> & { output: string }> {
  // A shell is quick enough to edit a file within the clock tick in which we stamped it, and the edit would not show.
  await Bun.sleep(CLOCK_TICK_MS);
  const env = { ...environmentFor(site), ...divertedInstalls(site, line) };
  return spawn(site, shellArgv(line), env, timeoutMs, { command: line, runner: null });
}

/** Runs chosen tests, or with null all that the command runs, so that the runner reports each. */
export async function runRunner(
  copy: Site,
  command: RunnerCommand,
  tests: readonly Wanted[] | null,
  timeoutMs: number,
): Promise<Ran> {
  const { runner, invocation, folder } = command;
  const site = { ...copy, folder };
  const env = environmentFor(site, command.env);
  const launch = runner.launch({ ...site, invocation, env: { ...process.env, ...env }, tests });
  const shown = { command: launch.argv.map((word) => shellQuote(portable(site, word))).join(" "), runner: runner.name };
  const { execution, ending, result } = await spawn(site, launch.argv, { ...env, ...launch.env }, timeoutMs, shown);
  return { execution, ending, cases: casesOf(site, launch.read(result), tests ?? []) };
}
