// Whether a project's own settings let a test run.

import { memo } from "../../../core/memo";
import { folderOf, foldersAbove, inFolder, nameOf } from "../../../core/paths";
import type { Test } from "../../../languages/code";
import type { LanguageId } from "../../../languages/facts";
import type { Project } from "../../../languages/project";
import { languageIdOf } from "../../../languages/registry";
import { PYTEST_FILES } from "../../../runners/python/pytest-settings";
import {
  cargoRun,
  gradleRun,
  isMavenConfig,
  MAVEN_CONFIG,
  mavenConfigRun,
  mavenRun,
  moduleFilters,
} from "./build-config";
import { commandsIn, type TestCommand } from "./commands";
import type { Filter, Run } from "./filter";
import { JAVASCRIPT_FILES, javascriptRuns } from "./javascript-config";
import { filtersOfCommand } from "./options";
import { addedOptions, conftestFilters, pytestRun } from "./pytest-config";

const BUILD_FILES = /^(Cargo\.toml|pom\.xml|build\.gradle(\.kts)?)$/;

/** The languages whose tests a file may select. */
export function languagesSetBy(path: string): LanguageId[] {
  const name = nameOf(path);
  if (name === "conftest.py" || PYTEST_FILES.includes(name)) return ["python"];
  if (JAVASCRIPT_FILES.test(name)) return ["javascript", "typescript"];
  if (BUILD_FILES.test(name)) return [name === "Cargo.toml" ? "rust" : "java"];
  return isMavenConfig(path) ? ["java"] : [];
}

/** The folder whose tests those are. */
export const folderSetBy = (path: string): string => folderOf(isMavenConfig(path) ? folderOf(path) : path);

const runsOf = memo((project: Project) =>
  memo((path: string): Run[] => {
    const [name, text] = [nameOf(path), project.snapshot.text(path) ?? ""];
    if (name === "conftest.py") return [conftestFilters(project, path)];
    if (JAVASCRIPT_FILES.test(name)) return javascriptRuns(project, path);
    if (name === "Cargo.toml") return [cargoRun(project.snapshot, path)];
    if (BUILD_FILES.test(name)) return [(name === "pom.xml" ? mavenRun : gradleRun)(path, text)];
    if (isMavenConfig(path)) return [mavenConfigRun(path, text)];
    const run = pytestRun(path, text);
    return run ? [run] : [];
  }),
);

export const runOfCommand = ({ known, origin, step }: TestCommand): Run => [
  ...(known ? filtersOfCommand(known.runner, known.invocation, origin) : []),
  ...(known?.runner.name === "pytest" ? addedOptions(step.env.PYTEST_ADDOPTS, origin) : []),
];

const scriptsOf = memo((project: Project) => memo((path: string) => commandsIn(project.snapshot, path).tests));

/** A test runs if, in each layer, one of the runs keeps it. */
const layersOf = memo((project: Project) =>
  memo((path: string): Run[][] => {
    const language = languageIdOf(path) as LanguageId;
    const settings = foldersAbove(path).map((folder) => {
      const names = [...(project.snapshot.children(folder) ?? [])].filter((name) =>
        languagesSetBy(name).includes(language),
      );
      return names
        .sort((a, b) => PYTEST_FILES.indexOf(a) - PYTEST_FILES.indexOf(b))
        .map((name) => inFolder(folder, name));
    });
    const isHook = (file: string) => nameOf(file) === "conftest.py";
    const nearest =
      settings
        .map((files) => files.filter((file) => !isHook(file)).flatMap(runsOf(project)))
        .find((runs) => runs.length > 0) ?? [];
    if (language === "python") return [nearest.slice(0, 1), ...settings.flat().filter(isHook).map(runsOf(project))];
    if (language === "rust") return [nearest, [moduleFilters(project, path)]];
    if (language !== "java") return [nearest];
    const config = foldersAbove(path)
      .map((folder) => inFolder(folder, MAVEN_CONFIG))
      .find(project.snapshot.has);
    return [nearest, config ? runsOf(project)(config) : []];
  }),
);

/** JavaScript's tests are chosen by file name, by rules that the package's scripts can replace. */
function scriptLayerOf(project: Project, { path }: Test): Run[] {
  const manifest = foldersAbove(path)
    .map((folder) => inFolder(folder, "package.json"))
    .find(project.snapshot.has);
  const isNamed = layersOf(project)(path)
    .flat(2)
    .some(({ namesTests }) => namesTests);
  return (manifest && /\.[cm]?[jt]sx?$/.test(path) ? scriptsOf(project)(manifest) : []).map((command) => {
    const run = runOfCommand(command);
    const { known, origin, line } = command;
    if (!known || isNamed || run.some(({ namesTests }) => namesTests)) return run;
    const keeps = (test: Test) => known.runner.testFiles.test(test.path);
    return [
      ...run,
      { path: origin.path, line, text: `${known.runner.name}'s rule for the names of test files`, keeps },
    ];
  });
}

/** The setting that keeps a test out of every one of some runs. */
export function leftOutBy(runs: readonly Run[], test: Test): Filter | null {
  const reasons = runs.map((run) => run.filter(({ keeps }) => !keeps(test)));
  if (reasons.some((filters) => filters.length === 0)) return null;
  return reasons[0]?.find(({ unsure, namesRows }) => !unsure && !namesRows) ?? reasons[0]?.[0] ?? null;
}

export function whyDeselected(project: Project, test: Test, withScripts: boolean): Filter | null {
  const layers = [...layersOf(project)(test.path), withScripts ? scriptLayerOf(project, test) : []];
  return layers.map((runs) => leftOutBy(runs, test)).find(Boolean) ?? null;
}

/** The project has its own rule for what tests are called, so the runner's usual one says nothing. */
export const namesTestsItself = (project: Project, { path }: Test): boolean =>
  path.endsWith(".py") &&
  layersOf(project)(path)
    .flat(2)
    .some(({ namesTests }) => namesTests);

/** The runs that one settings file describes. */
export const runsIn = (project: Project, path: string): Run[] => runsOf(project)(path);
