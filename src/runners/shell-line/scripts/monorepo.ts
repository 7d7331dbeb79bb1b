// Turborepo and Nx, where their tasks are the packages' own scripts. A task's prerequisites are not read.

import { at, parseFields } from "../../../core/fields";
import { readArguments, type Syntax, valuesOf } from "../../parts/arguments";
import { textAt } from "../state";
import type { Launch } from "../wrappers";
import { scriptsOfPackage } from "./package-managers";
import type { InnerScript, ScriptReader } from "./script";
import { type ProjectFiles, selectedPackages, workspaceAround } from "./workspaces";

/** `filters` choose the packages. An option that is listed nowhere may change what runs. */
type Options = Pick<Syntax, "valued" | "filters"> & { harmless: string };

const TURBO: Options = {
  valued: "--filter -F --concurrency --output-logs --log-order --ui --env-mode --cache-dir",
  filters: "--filter -F",
  harmless: "--force --no-cache --cache --continue --parallel --only --color --no-color --no-daemon --summarize",
};

const NX: Options = {
  valued: "-t --target --targets -p --projects --parallel --output-style --outputStyle",
  filters: "-p --projects",
  harmless: "--all --skip-nx-cache --skipNxCache --nx-bail --verbose --no-tui --no-cloud",
};

function readCall({ words }: Launch, { harmless, ...syntax }: Options) {
  const end = words.includes("--") ? words.indexOf("--") : words.length;
  const { options, targets } = readArguments([], words.slice(1, end), {
    ...syntax,
    idle: "",
    spoilers: "",
    listsAllValued: true,
  });
  const known = `${syntax.valued} ${harmless}`.split(" ");
  if (!options.every(({ name }) => known.includes(name))) return null;
  return { options, operands: targets, selectors: valuesOf(options, syntax.filters), passed: words.slice(end + 1) };
}

function scriptsOf(tool: string, tasks: string[], passed: string[], homes: string[], { text }: ProjectFiles) {
  const scripts = tasks.flatMap((name) =>
    homes.flatMap((home): InnerScript[] => scriptsOfPackage(tool, name, passed, home, text) ?? []),
  );
  return scripts.length > 0 ? scripts : null;
}

export const turboTasks: ScriptReader = (launch, files) => {
  const call = readCall(launch, TURBO);
  const homes = call && selectedPackages(call.selectors, launch.folder, files);
  if (!call || !homes) return null;
  const tasks = call.operands.slice(call.operands[0] === "run" ? 1 : 0);
  const root = workspaceAround(launch.folder, files) ?? null;
  const config = parseFields(textAt(files.text, root, "turbo.json") ?? textAt(files.text, root, "turbo.jsonc"));
  // A task that is declared for single packages does not run in the others.
  const isForAll = (task: string): boolean => at(config?.tasks ?? config?.pipeline, task) !== undefined;
  return tasks.every(isForAll) ? scriptsOf("turbo", tasks, call.passed, homes, files) : null;
};

export const nxTasks: ScriptReader = (launch, files) => {
  const call = readCall(launch, NX);
  if (!call) return null;
  const [command = "", operand, ...more] = call.operands;
  const split = (lists: string[]): string[] => lists.flatMap((list) => list.split(","));
  const [project, task = command] = command === "run" ? (operand ?? "").split(/:(.*)/) : [operand];
  const isMany = command === "run-many";
  const tasks = isMany ? split(valuesOf(call.options, "-t --target --targets")) : [task];
  if (more.length > 0 || isMany === (project !== undefined)) return null;
  const homes = selectedPackages(project ? [project] : split(call.selectors), launch.folder, files);
  function redefines(home: string): boolean {
    const read = (name: string): unknown => parseFields(textAt(files.text, home, name));
    return [read("project.json"), at(read("package.json"), "nx")].some(
      (own) =>
        at(own, "includedScripts") ||
        tasks.some((name) => ["executor", "command"].some((key) => at(own, "targets", name, key))),
    );
  }
  return homes && !homes.some(redefines) ? scriptsOf("nx", tasks, call.passed, homes, files) : null;
};
