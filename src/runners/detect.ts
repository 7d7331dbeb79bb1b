// Which runner runs a project's tests, from where, and with which options.

import type { Snapshot } from "../change/snapshot";
import { memo } from "../core/memo";
import { inFolder, isWithin } from "../core/paths";
import { shellQuote } from "../core/text";
import type { Project } from "../languages/project";
import { invocationOf } from "./index";
import { manifestIn } from "./javascript/shared";
import type { Invocation, Runner } from "./runner";
import { readShellLine, type ShellStep } from "./shell-line";
import { filesOfSnapshot } from "./shell-line/scripts/workspaces";
import { manifestFolders, runnersFor, testFilesOf } from "./suite-files";

/** A runner's command, in a form that we can add to. */
export interface RunnerCommand {
  runner: Runner;
  invocation: Invocation;
  /** From the repository root. */
  folder: string;
  env: Record<string, string>;
}

/** One shell line of a project's suite. */
export interface SuiteCommand {
  line: string;
  folder: string;
  /** The runners that it can be seen to start. */
  runs: RunnerCommand[];
  /** What else it does. `more` may be building, or running other tests. */
  besides: "nothing" | "linting" | "more";
  /** A failure in one of its runs keeps a later one from starting, as in `a && b`. */
  stopsAtFailure?: boolean;
}

const LINTER = /^(eslint|oxlint|biome|prettier|standard|xo|stylelint|knip|publint|attw|(vue-)?tsc|tsgo|tsd|echo)$/;
const RUNS_EACH_PACKAGE = /\b(turbo|nx|lerna|workspaces|pnpm\b.* (-r|--recursive|--filter))\b/;

/** Launchers that give tests their variables, display or packages. */
const NEEDED_LAUNCHER = /^(dotenv|xvfb-run|uvx|pixi|conda|(micro)?mamba)$/;
const INTERPRETER = /(^|\/)(node|python[\d.]*|pypy[\d.]*)$/;

/** The words that start a runner, less launchers such as `npx` and `uv run`: in a copy they would install things. */
function launcherOf({ argv, program, written }: ShellStep): string[] {
  const before = written.slice(0, written.length - argv.length + 1);
  const addsToRun = before.some((word) => /^--(with|env-file)/.test(word));
  const needed = before.findIndex((word) => NEEDED_LAUNCHER.test(word) || (word === "uv" && addsToRun));
  const start = needed >= 0 ? needed : before.findLastIndex((word) => INTERPRETER.test(word));
  return start < 0 ? [program] : before.slice(start);
}

/** What a package manager tells a script about itself. */
function scriptVariables(snapshot: Snapshot, { via, folder }: ShellStep): Record<string, string> {
  const [, script] = /^(?:npm|pnpm|yarn|bun|turbo|nx) (?:run )?(\S+)/.exec(via.at(-1) ?? "") ?? [];
  const { name = "", version = "" } = manifestIn(snapshot, folder ?? "");
  return script ? { npm_lifecycle_event: script, npm_package_name: name, npm_package_version: version } : {};
}

function runnerCommand(snapshot: Snapshot, step: ShellStep): RunnerCommand[] {
  const { argv, env, folder, exact } = step;
  const found = exact && folder !== null && !/^(\/|\.\.)/.test(folder) ? invocationOf(argv, env) : null;
  if (!found || found.invocation.scope === "none") return [];
  const invocation = { ...found.invocation, program: [...launcherOf(step), ...found.invocation.program.slice(1)] };
  return [
    {
      runner: found.runner,
      invocation,
      env: { ...scriptVariables(snapshot, step), ...env },
      folder: folder === "." ? "" : (folder ?? ""),
    },
  ];
}

function readCommand(snapshot: Snapshot, line: string, folder: string): SuiteCommand {
  const { steps, complete } = readShellLine(line, { folder, ...filesOfSnapshot(snapshot), variables: process.env });
  const found = steps.map((step) => runnerCommand(snapshot, step));
  const runs = found.flat();
  const others = steps.filter((_, at) => found[at]?.length === 0);
  const isKnown = complete && runs.length > 0 && others.every(({ argv }) => LINTER.test(argv[0] ?? ""));
  const besides = isKnown ? (others.length > 0 ? "linting" : "nothing") : "more";
  const beforeLast = steps.filter((step) => !others.includes(step)).slice(0, -1);
  return { line, folder, runs, besides, stopsAtFailure: beforeLast.some(({ masked }) => !masked) };
}

function usualCommand(snapshot: Snapshot, runner: Runner, folder: string): SuiteCommand {
  const argv = runner.usualCommand(snapshot, folder);
  const invocation = runner.invocation(argv) as Invocation;
  const line = [...(runner.launcher?.(snapshot.repo.root, folder) ?? []), ...argv].map(shellQuote).join(" ");
  return { line, folder, runs: [{ runner, invocation, folder, env: {} }], besides: "nothing" };
}

const packageScript = memo((snapshot: Snapshot) =>
  memo((folder: string): SuiteCommand | null => {
    const script = manifestIn(snapshot, folder).scripts?.test;
    return typeof script === "string" && !/no test specified/i.test(script)
      ? readCommand(snapshot, "npm test", folder)
      : null;
  }),
);

const detected = memo((snapshot: Snapshot) =>
  memo((runner: Runner) => memo((folder: string) => runner.detect(snapshot, folder))),
);

/** The folders of the packages that hold a file, nearest first, with the root standing in where no manifest marks a package. */
function packagesOf(snapshot: Snapshot, path: string, runners: readonly Runner[]): string[] {
  const folders = manifestFolders(snapshot, path, runners);
  return folders.length > 0 ? folders : [""];
}

/** How the package that holds a test file runs its tests: by its script, or else by the runner that it shows signs of. */
function packageCommand(snapshot: Snapshot, path: string, runners: readonly Runner[]): SuiteCommand | null {
  const packages = packagesOf(snapshot, path, runners);
  const scripts = runners[0]?.manifests.includes("package.json")
    ? packages.flatMap((folder) => packageScript(snapshot)(folder) ?? [])
    : [];
  if (scripts[0]) return scripts[0];
  for (const folder of packages) {
    const runner = runners.find((one) => detected(snapshot)(one)(folder));
    if (runner)
      return usualCommand(
        snapshot,
        runner,
        packages.findLast((above) => runner.isWorkspace?.(snapshot, above)) ?? folder,
      );
  }
  return null;
}

/** The runner that a file names among its imports. */
function importedRunner(project: Project, path: string, runners: readonly Runner[]): Runner | undefined {
  if (!runners.some(({ modules }) => modules)) return undefined;
  const imports = project.facts(path)?.imports ?? [];
  return runners.find(({ modules }) => imports.some(({ specifier }) => modules?.includes(specifier)));
}

/** How to run chosen tests of a file. `tests.command` comes first, where it starts a runner that could run them. */
export function commandFor(project: Project, path: string, testCommand?: string): RunnerCommand | null {
  const { snapshot } = project;
  const family = runnersFor(path);
  const imported = importedRunner(project, path, family);
  const fits = ({ runner, folder }: RunnerCommand): boolean =>
    family.includes(runner) &&
    isWithin(folder, path) &&
    (!imported || runner === imported || runner.runsOthers === true);
  const choose = (command: SuiteCommand | null): RunnerCommand | undefined => {
    const fitting = command?.runs.filter(fits).sort((a, b) => b.folder.length - a.folder.length) ?? [];
    const isAimedAt = ({ folder, invocation }: RunnerCommand): boolean =>
      invocation.targets.some((target) =>
        isWithin(inFolder(folder, target.replace(/^\.\/|\/?[^/]*\*.*$|\/$/g, "")), path),
      );
    return fitting.find(isAimedAt) ?? fitting[0];
  };
  const named =
    choose(testCommand ? readCommand(snapshot, testCommand, "") : null) ??
    choose(packageCommand(snapshot, path, family));
  if (named || family.length === 0) return named ?? null;
  const packages = packagesOf(snapshot, path, family);
  const runner =
    imported ??
    family.find((one) => packages.some(detected(snapshot)(one))) ??
    family.find(({ isDefault }) => isDefault);
  return runner ? (usualCommand(snapshot, runner, packages[0] ?? "").runs[0] ?? null) : null;
}

/** The commands that run a project's whole suite: `tests.command`, or one for each package that has tests. */
export function suiteCommands(project: Project, testCommand?: string): SuiteCommand[] {
  const { snapshot } = project;
  if (testCommand) return [readCommand(snapshot, testCommand, "")];
  const commands = new Map<string, SuiteCommand>();
  for (const path of testFilesOf(snapshot)) {
    const own = packageCommand(snapshot, path, runnersFor(path));
    const guessed = own ? null : commandFor(project, path);
    const command = own ?? (guessed && usualCommand(snapshot, guessed.runner, guessed.folder));
    if (command) commands.set(`${command.folder}\0${command.line}`, command);
  }
  const all = [...commands.values()];
  // A root script that hands on to the packages' own would run their tests again.
  const handsOn = ({ folder, runs }: SuiteCommand): boolean =>
    folder === "" &&
    runs.every((run) => run.folder !== "") &&
    RUNS_EACH_PACKAGE.test(String(manifestIn(snapshot, "").scripts?.test));
  return all.some(({ folder, line }) => folder !== "" && line === "npm test")
    ? all.filter((command) => !handsOn(command))
    : all;
}
