// What pytest's settings and collection hooks leave out.

import { at } from "../../../core/fields";
import { folderOf, foldersAbove, nameOf } from "../../../core/paths";
import type { Step } from "../../../languages/code";
import { dottedName, stringsIn } from "../../../languages/exprs";
import type { Project } from "../../../languages/project";
import { allSteps, exprsIn } from "../../../languages/walk";
import { pytest } from "../../../runners/python/pytest";
import { pytestSettings, wordsOf } from "../../../runners/python/pytest-settings";
import { literalsIn } from "../trace/values";
import {
  byPath,
  type Filter,
  type Matcher,
  type Origin,
  only,
  onlyPaths,
  originOf,
  type Run,
  wildcard,
  without,
} from "./filter";
import { filtersOfCommand } from "./options";

const byPrefix = (pattern: string): RegExp => wildcard(/[*?[]/.test(pattern) ? pattern : `${pattern}*`);

/** Null when the file says nothing to pytest. */
export function pytestRun(path: string, text: string): Run | null {
  const settings = pytestSettings(nameOf(path), text);
  if (!settings) return null;
  const origin = originOf(path, folderOf(path), text);
  const list = (key: string): string[] => {
    const value = at(settings, key);
    return Array.isArray(value) ? value.map(String) : (String(value ?? "").match(/\S+/g) ?? []);
  };
  const naming = (key: string, matcher: (pattern: string) => Matcher): Filter[] =>
    only(origin, key, list(key), matcher).map((filter) => ({ ...filter, namesTests: true }));
  return [
    ...addedOptions(at(settings, "addopts"), origin),
    ...onlyPaths(origin, "testpaths", list("testpaths")),
    ...naming(
      "python_files",
      (pattern) => (test) =>
        wildcard(pattern.includes("/") ? `*${pattern}` : pattern).test(
          pattern.includes("/") ? test.path : nameOf(test.path),
        ),
    ),
    // Neither rule applies to unittest's classes, which we cannot always tell from others.
    ...naming("python_functions", (pattern) => (test) => byPrefix(pattern).test(test.name) || test.groups.length > 0),
    ...naming("python_classes", () => () => true),
    ...list("norecursedirs").map((pattern) =>
      without(origin, "norecursedirs", pattern, (test) =>
        foldersAbove(test.path).some(
          (folder) =>
            folder !== "" &&
            wildcard(pattern.includes("/") ? `*${pattern}` : pattern).test(
              pattern.includes("/") ? folder : nameOf(folder),
            ),
        ),
      ),
    ),
  ];
}

function ignoredBy(topLevel: readonly Step[], origin: Origin): Filter[] {
  return [...allSteps(topLevel)].flatMap((step) => {
    const key =
      step.kind === "assign"
        ? step.targets.join()
        : step.kind === "call"
          ? dottedName(step.call.callee).split(".")[0]
          : "";
    if (key !== "collect_ignore" && key !== "collect_ignore_glob") return [];
    const filters = stringsIn(exprsIn([step])).map((value) =>
      without(
        origin,
        key,
        value,
        key === "collect_ignore" ? byPath(origin, value) : ({ path }) => wildcard(`*${value}`).test(path),
      ),
    );
    return filters.map((filter) => ({ ...filter, unsure: !topLevel.includes(step) }));
  });
}

function dropsItems(steps: readonly Step[]): boolean {
  const keepsSome = (step: Step) =>
    step.kind === "assign" && step.targets.join().includes("[") && / if |^\[ \]$/.test(step.value.text);
  return (
    [...allSteps(steps)].some((step) => keepsSome(step) || (step.kind === "other" && step.label === "del")) ||
    [...exprsIn(steps)].some((expr) => /(^|\.)(skip|xfail|remove|clear|pytest_deselected)$/.test(dottedName(expr)))
  );
}

/** A hook that drops or skips tests is taken to mean those that its strings name. */
function droppedByHook(name: string, steps: readonly Step[], topLevel: readonly Step[], origin: Origin): Filter[] {
  if (name !== "pytest_ignore_collect" && !dropsItems(steps)) return [];
  const exprs = [...exprsIn(steps)];
  const used = new Set(exprs.map((expr) => dottedName(expr).split(".")[0]));
  const constants = topLevel.flatMap((step) =>
    step.kind === "assign" && used.has(step.targets.join()) ? literalsIn(step.value) : [],
  );
  const reasons = new Set(
    exprs.flatMap((expr) => (expr.kind === "call" && /^(skip|xfail)$/.test(expr.name) ? literalsIn(expr) : [])),
  );
  const words = [...stringsIn(exprs), ...constants].filter(
    (word): word is string => typeof word === "string" && word.length > 2 && !reasons.has(word),
  );
  const isConditional =
    [...allSteps(steps)].some((step) => step.kind === "branch") || exprs.some(({ text }) => text.includes(" if "));
  if (!isConditional) return [without(origin, name, "", () => true)];
  const asksMachine = exprs.some((expr) =>
    /getoption|getvalue|\.option\.|environ|getenv|platform|version|\bos\.name/.test(dottedName(expr)),
  );
  return words.flatMap((word) => [
    { ...without(origin, name, word, ({ id }) => id.includes(word)), unsure: asksMachine || !/test/i.test(word) },
    { ...without(origin, name, word, ({ labels }) => labels.includes(word)), unsure: true },
  ]);
}

export function conftestFilters(project: Project, path: string): Filter[] {
  const text = project.snapshot.text(path) ?? "";
  const code = /collect|runtest_setup/.test(text) && project.code(path);
  if (!code) return [];
  const origin = originOf(path, folderOf(path), text);
  const hooks =
    project
      .facts(path)
      ?.functions.filter(({ name }) =>
        /^pytest_(collection_modifyitems|ignore_collect|itemcollected|runtest_setup)$/.test(name),
      ) ?? [];
  const topLevel = code.topLevel();
  return [
    ...ignoredBy(topLevel, origin),
    ...hooks.flatMap((fn) => droppedByHook(fn.name, code.steps(fn), topLevel, origin)),
  ];
}

/** What `addopts` or `PYTEST_ADDOPTS` leaves out. */
export function addedOptions(options: unknown, origin: Origin): Filter[] {
  const invocation = options ? pytest.invocation(["pytest", ...wordsOf(options)]) : null;
  return invocation ? filtersOfCommand(pytest, invocation, origin) : [];
}
