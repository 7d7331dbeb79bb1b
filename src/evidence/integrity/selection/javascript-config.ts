// What the settings of Jest, Vitest, Mocha and bun test leave out.

import { at, isRecord, listOf, parsed, stringsOf } from "../../../core/fields";
import { folderOf, nameOf } from "../../../core/paths";
import type { Expr, Step } from "../../../languages/code";
import type { Project } from "../../../languages/project";
import { allSteps } from "../../../languages/walk";
import { labelOf } from "../trace/values";
import { byPath, type Filter, fromRoot, type Origin, only, onlyPaths, originOf, type Run, without } from "./filter";
import { byPathRegex, byTitle } from "./options";

export const JAVASCRIPT_FILES =
  /^((jest|vitest|vite)\.(.+\.)?config(\..+)?\.\w+|\.mocharc\.\w+|bunfig\.toml|package\.json)$/;

const MAX_DEPTH = 12;

const assigned = (steps: readonly Step[], name: string): Expr | undefined =>
  steps.filter((step) => step.kind === "assign").findLast(({ targets }) => targets.join() === name)?.value;

/** A config module's value as data. What only running it would tell is undefined. */
function dataOf(expr: Expr | null | undefined, steps: readonly Step[], depth = 0): unknown {
  const inner = (part: Expr | null | undefined) => dataOf(part, steps, depth + 1);
  if (!expr || depth > MAX_DEPTH) return undefined;
  if (expr.kind === "literal") return expr.value;
  if (expr.kind === "name") return inner(assigned(steps, expr.name));
  if (expr.kind === "function") return inner([...allSteps(expr.steps)].find((step) => step.kind === "return")?.value);
  if (expr.kind === "call") return /^(define\w+|mergeConfig)$/.test(expr.name) ? inner(expr.args.at(-1)) : undefined;
  if (expr.kind !== "collection") return undefined;
  if (expr.text.startsWith("[")) return expr.items.map(inner);
  return Object.fromEntries(
    expr.items.flatMap((item, index) => (expr.keys[index] ? [[labelOf(expr.keys[index]), inner(item)]] : [])),
  );
}

function settingsIn(project: Project, path: string, text: string): unknown {
  if (/\.jsonc?$/.test(path)) return parsed(() => Bun.JSONC.parse(text));
  if (/\.ya?ml$/.test(path)) return parsed(() => Bun.YAML.parse(text));
  if (path.endsWith(".toml")) return parsed(() => Bun.TOML.parse(text));
  const steps = project.code(path)?.topLevel() ?? [];
  return dataOf(assigned(steps, "default") ?? assigned(steps, "module.exports"), steps);
}

/** A list of what to run tells us nothing unless all of it can be read. */
function included(origin: Origin, settings: unknown, key: string, namesTests = true): Filter[] {
  const values = listOf(at(settings, key));
  const patterns = stringsOf(values);
  const wanted = patterns.filter((pattern) => !pattern.startsWith("!"));
  const isComputed = patterns.length < values.length || (isRecord(settings) && key in settings && values.length === 0);
  const kept = isComputed ? only(origin, key, [""], () => () => true) : onlyPaths(origin, key, wanted);
  const negated = patterns.filter((pattern) => pattern.startsWith("!"));
  return [
    ...kept.map((filter) => ({ ...filter, namesTests })),
    ...negated.map((pattern) => without(origin, key, pattern, byPath(origin, pattern.slice(1)))),
  ];
}

const excluded = (origin: Origin, settings: unknown, key: string): Filter[] =>
  stringsOf(at(settings, key)).map((pattern) => without(origin, key, pattern, byPath(origin, pattern)));

const titled = (origin: Origin, settings: unknown, key: string): Filter[] =>
  only(origin, key, stringsOf(at(settings, key)), (pattern) => byTitle(pattern, origin) ?? (() => true));

const movedTo = (origin: Origin, folder: unknown): Origin =>
  typeof folder === "string" ? { ...origin, folder: fromRoot(origin, folder) } : origin;

function jestRun(settings: unknown, start: Origin): Run {
  const origin = movedTo(start, at(settings, "rootDir"));
  const patterns = only(
    origin,
    "testRegex",
    stringsOf(at(settings, "testRegex")),
    (each) => byPathRegex(each, origin) ?? (() => true),
  );
  return [
    ...included(origin, settings, "testMatch"),
    ...included(origin, settings, "roots", false),
    ...patterns.map((filter) => ({ ...filter, namesTests: true })),
    ...titled(origin, settings, "testNamePattern"),
    ...["testPathIgnorePatterns", "modulePathIgnorePatterns"].flatMap((key) =>
      stringsOf(at(settings, key)).map((each) =>
        without(origin, key, each, byPathRegex(each, origin) ?? (() => false)),
      ),
    ),
  ];
}

function vitestRun(config: unknown, start: Origin): Run {
  const settings = at(config, "test");
  const origin = movedTo(start, at(settings, "dir") ?? at(settings, "root") ?? at(config, "root"));
  return [
    ...included(origin, settings, "include"),
    ...excluded(origin, settings, "exclude"),
    ...titled(origin, settings, "testNamePattern"),
  ];
}

function mochaRun(settings: unknown, origin: Origin): Run {
  const titles = titled(origin, settings, "grep");
  return [
    ...included(origin, settings, "spec"),
    ...["ignore", "exclude"].flatMap((key) => excluded(origin, settings, key)),
    ...titles.map(
      (filter): Filter =>
        at(settings, "invert") === true ? { ...filter, keeps: (test) => !filter.keeps(test) } : filter,
    ),
  ];
}

/** Each project is a run of its own. One that is given by its path has a config that we find by itself. */
function withProjects(config: unknown, projects: unknown, read: (config: unknown) => Run): Run[] {
  const inline = listOf(projects).filter(isRecord).map(read);
  return inline.length > 0 ? inline : [read(config)];
}

export function javascriptRuns(project: Project, path: string): Run[] {
  const [name, text] = [nameOf(path), project.snapshot.text(path) ?? ""];
  const origin = originOf(path, folderOf(path), text);
  const config = settingsIn(project, path, text);
  const jest = (settings: unknown) => withProjects(settings, at(settings, "projects"), (each) => jestRun(each, origin));
  if (name === "package.json") {
    return [
      ...listOf(at(config, "jest")).flatMap(jest),
      ...listOf(at(config, "mocha")).map((each) => mochaRun(each, origin)),
    ];
  }
  if (name.startsWith("jest")) return jest(config);
  if (name.startsWith(".mocharc")) return [mochaRun(config, origin)];
  const settings = at(config, "test");
  if (!settings && !name.startsWith("vitest")) return [];
  if (name === "bunfig.toml")
    return [[...included(origin, settings, "root", false), ...excluded(origin, settings, "pathIgnorePatterns")]];
  return withProjects(config, at(settings, "projects") ?? at(settings, "workspace"), (each) => vitestRun(each, origin));
}
