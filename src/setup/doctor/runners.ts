import { join, resolve } from "node:path";
import type { Repository } from "../../change/git";
import { readWorkTree } from "../../change/worktree";
import { type Check, failed, passed, warning } from "../../core/check";
import { foldersAbove, inFolder } from "../../core/paths";
import { run } from "../../core/process";
import { projectOf } from "../../languages/project";
import { pythonEnvironment } from "../../languages/python/environment";
import type { Config } from "../../policy/schema";
import { type RunnerCommand, type SuiteCommand, suiteCommands } from "../../runners/detect";

const FIND_MODULE = "import importlib.util, sys; sys.exit(importlib.util.find_spec(sys.argv[1]) is None)";

export async function checkRunners(repo: Repository, config: Config): Promise<Check | Check[]> {
  const { snapshot } = await readWorkTree(repo);
  const commands = suiteCommands(projectOf(snapshot), config.tests.command);
  if (commands.length === 0) return warning("no tests were found", "If there are some, set tests.command.");
  return Promise.all(commands.map((command) => checkCommand(repo.root, command)));
}

async function checkCommand(root: string, { line, folder, runs }: SuiteCommand): Promise<Check> {
  const command = `\`${line}\`${folder && ` in ${folder}`}`;
  if (runs.length === 0) {
    return warning(
      `${command} starts no runner that can be recognised`,
      "Have it write JUnit XML, and name the files in tests.reports.",
    );
  }
  for (const each of runs) {
    const { name, install } = each.runner;
    if (!(await isInstalled(root, each))) return failed(`${name} is not installed, for ${command}`, install);
  }
  return passed(`${[...new Set(runs.map(({ runner }) => runner.name))].join(", ")}, by ${command}`);
}

async function isInstalled(root: string, command: RunnerCommand): Promise<boolean> {
  const { runner, invocation, folder } = command;
  const [program = "", subcommand] = invocation.program;
  const folders = foldersAbove(inFolder(folder, "-")).map((above) => join(root, above));
  const PATH = [...folders.map((above) => join(above, "node_modules/.bin")), process.env.PATH].join(":");
  const isFound = (name: string): boolean => Bun.which(name, { PATH }) !== null;
  if (program.includes("/")) return isFound(resolve(root, folder, program));
  if (runner.languages.includes("python")) return hasPythonModule(root, command, isFound(runner.name));
  if (subcommand === "nextest") return isFound("cargo-nextest");
  // Maven's and Gradle's wrappers fetch the tool themselves.
  return isFound(program) || folders.some((above) => isFound(join(above, `${program}w`)));
}

async function hasPythonModule(root: string, { runner, folder }: RunnerCommand, isOnPath: boolean): Promise<boolean> {
  const python = pythonEnvironment(root, folder);
  if (!python) return false;
  // A tool installed on its own, as pipx does it, brings its own Python.
  if (python.source === "PATH" && isOnPath) return true;
  // Away from the repository, whose files Python would import first.
  const probe = await run([python.interpreter, "-c", FIND_MODULE, runner.name], { cwd: "/", timeoutMs: 30_000 });
  return probe.exitCode === 0;
}
