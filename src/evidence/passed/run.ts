import { dirname, join, relative, resolve } from "node:path";
import { contentDigest } from "../../change/digest";
import type { Repository } from "../../change/git";
import { readWorkTree, type WorkTree } from "../../change/worktree";
import { operationalError, usageError } from "../../core/errors";
import { type Env, outputOf, type RunOptions, type RunResult, run, shellArgv } from "../../core/process";
import { oneLine } from "../../core/text";
import { projectOf } from "../../languages/project";
import { pythonEnvironment } from "../../languages/python/environment";
import { languageIdOf } from "../../languages/registry";
import type { Config } from "../../policy/schema";
import { suiteCommands } from "../../runners/detect";
import type { ShellLine } from "../../runners/shell-line";
import { NO_TASK_CACHE } from "../../runners/task-output";
import { isRunOutput, testedContent } from "./content";
import { testStepOf } from "./coverage";
import { opaqueSteps, readLineAt } from "./hook";
import { type Observation, observe, refused } from "./observe";
import { passedInRuns, requiredFiles } from "./passed";
import { findReports, usualPlaces } from "./report-files";
import { readReports } from "./reports";
import { notChecked, type Passed } from "./result";
import { EVERYTHING, type Run, record } from "./spool";

/** A shell line, and the absolute folder to run it in. */
export interface TestCommand {
  line: string;
  cwd: string;
}

export interface RunRequest {
  repo: Repository;
  config: Config;
  /** Without one, `tests.command` or else each package's own. */
  command?: TestCommand;
  onStart(command: TestCommand): void;
  onOutput: RunOptions["onOutput"];
}

/** Runs tests in the work tree itself, as the user would, and records what they show. */
export async function runAndRecord(request: RunRequest): Promise<Passed> {
  const { repo, config } = request;
  let tree = await readWorkTree(repo);
  const commands = request.command ? [request.command] : detectedCommands(tree, config);
  const runs: Run[] = [];
  const refusals: string[] = [];
  let failure: string | null = null;
  for (const command of commands) {
    const done = await runOne(command, tree, request);
    tree = done.tree;
    runs.push(...done.runs);
    if (done.refusal) refusals.push(done.refusal);
    if (done.exitCode !== 0 && done.runs.length === 0)
      failure ??= `\`${command.line}\` exited with code ${done.exitCode}.`;
  }
  // Recorded together, so that what a later package's run leaves behind does not outdate an earlier one's.
  const content = await testedContent(tree.snapshot, tree.untracked);
  record(tree, { content, runs, refusal: refusals[0] ?? null });

  const next = { text: "Name the test runner itself, set tests.command, or have it write JUnit XML to tests.reports." };
  const result =
    runs.length > 0
      ? await passedInRuns(runs, tree.snapshot, config, await requiredFiles(tree.snapshot, config))
      : notChecked(refusals[0] ?? "The command started no test runner that shipmoor knows.", next);
  if (failure && result.status !== "failed") return { ...result, status: "failed", reason: failure, next: null };
  return refusals[0] && result.status !== "failed" ? notChecked(refusals[0], next) : result;
}

function detectedCommands({ snapshot }: WorkTree, config: Config): TestCommand[] {
  const commands = suiteCommands(projectOf(snapshot), config.tests.command);
  if (commands.length > 0) return commands.map(({ line, folder }) => ({ line, cwd: join(snapshot.repo.root, folder) }));
  throw usageError(
    "no test command found",
    "Name one: shipmoor test-evidence run -- COMMAND. Or set tests.command in .shipmoor.yaml.",
  );
}

interface Done extends Observation {
  exitCode: number;
  tree: WorkTree;
}

async function runOne(command: TestCommand, before: WorkTree, request: RunRequest): Promise<Done> {
  const { repo, config, onStart, onOutput } = request;
  const line = readLineAt(command.line, command.cwd);
  const content = await testedContent(before.snapshot, before.untracked);
  const places = reportPlaces(line, before, config);
  const oldReports = findReports(before, places);
  onStart(command);
  const timeoutMs = config.tests.timeout * 1000;
  const env = { ...NO_TASK_CACHE, ...(!request.command && projectEnv(repo, command.cwd)) };
  const result = await run(shellArgv(command.line), { cwd: command.cwd, env, timeoutMs, onOutput });
  const exitCode = exitCodeOf(result, command, config);

  const tree = await readWorkTree(repo);
  if (!(await isUnedited(tree, before, content))) {
    return { ...refused(command.line, "the project's files changed while it ran"), exitCode, tree };
  }
  const isConfigured = oneLine(command.line) === oneLine(config.tests.command ?? "");
  const finished = { command: command.line, line, output: outputOf(result), exitCode, placeIsCertain: true };
  const observed = await observe(finished, tree, isConfigured ? opaqueSteps(line) : []);
  const written = findReports(tree, places).filter(
    ({ path, writtenAt }) => !oldReports.some((old) => old.path === path && old.writtenAt === writtenAt),
  );
  if (observed.runs.some(({ counts }) => counts.passed + counts.failed > 0) || written.length === 0) {
    return { ...observed, exitCode, tree };
  }

  const files = await requiredFiles(tree.snapshot, config);
  const { unreadable, ...reported } = await readReports(tree.snapshot, written, files);
  if (unreadable) return { ...refused(command.line, unreadable), exitCode, tree };
  const fault =
    exitCode !== 0 && reported.counts.failed === 0
      ? `it exited with code ${exitCode}, though its report holds no failure`
      : null;
  const fromReports: Run = { command: oneLine(command.line), selection: EVERYTHING, files, fault, ...reported };
  return { runs: [fromReports], refusal: null, exitCode, tree };
}

/** A command that the user did not type here should find the project's Python, activated or not. */
function projectEnv({ root }: Repository, cwd: string): Env {
  const python = pythonEnvironment(root, relative(root, cwd));
  return python && python.source !== "PATH" ? { PATH: `${dirname(python.interpreter)}:${process.env.PATH}` } : {};
}

/** The reports that the line itself asks for, and those that the project's settings or habits may lead to. */
function reportPlaces({ steps }: ShellLine, { snapshot }: WorkTree, { tests }: Config): string[] {
  const asked = steps.flatMap(
    (step) => testStepOf(step)?.invocation.reports.map((path) => resolve(step.folder ?? "", path)) ?? [],
  );
  return [...asked, ...(tests.reports.length > 0 ? tests.reports : usualPlaces(snapshot))];
}

function exitCodeOf({ exitCode, ending }: RunResult, { line }: TestCommand, config: Config): number {
  if (ending === "timed_out") {
    throw operationalError(
      `\`${line}\` timed out after ${config.tests.timeout} s`,
      "Raise tests.timeout in .shipmoor.yaml.",
    );
  }
  if (exitCode === null) {
    const cause = ending === "flooded" ? "was stopped for printing too much" : "was killed";
    throw operationalError(`\`${line}\` ${cause}`, "Run it by itself to see what goes wrong.");
  }
  if (exitCode === 126 || exitCode === 127) {
    throw operationalError(`\`${line}\` could not be started`, "Install the test runner, or put it on PATH.");
  }
  return exitCode;
}

/** A run may leave new files behind, but no new source, and it may not touch what was there. */
async function isUnedited({ snapshot, untracked }: WorkTree, before: WorkTree, content: string): Promise<boolean> {
  const isLeftOver = (path: string): boolean =>
    untracked.has(path) && (isRunOutput(snapshot, path) || (!before.snapshot.has(path) && !languageIdOf(path)));
  return (await contentDigest(snapshot, isLeftOver)) === content;
}
