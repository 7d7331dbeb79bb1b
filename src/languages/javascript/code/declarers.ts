// What a name that tests are declared with stands for, through the project's own aliases, fixtures and wrappers.

import { memo } from "../../../core/memo";
import type { Expr, Step } from "../../code";
import { dottedName } from "../../exprs";
import type { Project } from "../../project";
import { allSteps, valuesOf } from "../../walk";

export interface Declarer {
  /** Where it was bound to a skip. Null when its tests run. */
  skip: { path: string; line: number } | null;
}

const DECLARES = /^(it|test|describe)$/;
const SKIPS = /^(skip|todo|fixme|x(it|test|describe))$/;
const MAX_HOPS = 6;

/** The names of `base.extend({}).skip`, first to last. */
function linksOf(expr: Expr): string[] {
  if (expr.kind === "call") return linksOf(expr.callee);
  return expr.kind === "member" ? [...linksOf(expr.object), expr.property] : dottedName(expr).split(".");
}

/** The calls to which a function hands its first parameter on, as a title. */
const titledCalls = (steps: readonly Step[], title: string | undefined): Expr[] =>
  [...allSteps(steps)]
    .flatMap(valuesOf)
    .flatMap((value) =>
      value.kind === "call" && value.args[1] && dottedName(value.args[0]) === title ? value.callee : [],
    );

function ofValue(project: Project, path: string, line: number, value: Expr, hops: number): Declarer | null {
  const choices = value.kind === "operator" && value.operator === "?" ? value.operands.slice(1) : null;
  const ways = value.kind === "function" ? titledCalls(value.steps, value.parameters[0]) : choices;
  if (ways) {
    const found = ways.flatMap((way) => ofValue(project, path, line, way, hops) ?? []);
    return found.find(({ skip }) => !skip) ?? found[0] ?? null;
  }
  const [root = "", ...rest] = linksOf(value);
  const start = DECLARES.test(rest[0] ?? "") ? { skip: null } : ofName(project, path, root, hops - 1);
  return start && rest.some((link) => SKIPS.test(link)) ? { skip: { path, line } } : start;
}

function ofImport(project: Project, path: string, local: string, hops: number): Declarer | null {
  const imports = project.facts(path)?.imports ?? [];
  const taken = imports.find(({ names }) => names.some((each) => each.local === local));
  const name = taken?.names.find((each) => each.local === local)?.name ?? local;
  // A runner's own package needs no resolving, and that is nearly every test file's case.
  const own = (taken ? [taken] : imports.filter(({ star }) => star)).filter(({ specifier }) => !isRunner(specifier));
  const files = own.flatMap((each) => {
    const resolved = project.resolve(path, each);
    return resolved.status === "found" && resolved.origin === "project" ? resolved.paths : [];
  });
  const found = files.map((file) => ofName(project, file, name, hops - 1)).find(Boolean);
  return found ?? (DECLARES.test(name) ? { skip: null } : SKIPS.test(name) ? { skip: { path, line: 1 } } : null);
}

const isRunner = (specifier: string): boolean => /^(vitest|mocha|(node|bun):|@(jest|playwright)\/)/.test(specifier);

const bindingsIn = memo((project: Project) =>
  memo((path: string) => (project.code(path)?.topLevel() ?? []).filter((step) => step.kind === "assign")),
);

function ofName(project: Project, path: string, name: string, hops: number): Declarer | null {
  if (hops <= 0) return null;
  const binding = bindingsIn(project)(path).findLast(({ targets }) => targets.join() === name);
  if (binding) return ofValue(project, path, binding.line, binding.value, hops);
  return ofImport(project, path, name, hops);
}

const known = memo((project: Project) =>
  memo((path: string) =>
    memo((name: string) => {
      const isOwn = project.facts(path)?.functions.some((fn) => fn.name === name);
      return (isOwn ? ofName : ofImport)(project, path, name, MAX_HOPS);
    }),
  ),
);

/** Null when calling it declares no test. */
export const declarerOf = (project: Project, path: string, name: string): Declarer | null => known(project)(path)(name);
