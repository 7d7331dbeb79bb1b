// Finds the helper, fixture or constant that a name in test code stands for. Production code is never followed.

import { lazy, memo } from "../../../core/memo";
import { folderOf, foldersAbove, inFolder, nameOf } from "../../../core/paths";
import type { Expr, Step, Test } from "../../../languages/code";
import type { Facts, FunctionFact } from "../../../languages/facts";
import type { Project } from "../../../languages/project";
import { contains } from "../../../languages/spans";
import { isTestCode } from "../../../languages/test-code";
import { allSteps } from "../../../languages/walk";
import { unstableNames } from "./stability";

export interface Helper {
  kind: "helper";
  path: string;
  fn: FunctionFact;
  steps(): Step[];
}

export interface Constant {
  kind: "constant";
  path: string;
  value: Expr;
  /** Nothing else in its file assigns to it. */
  settled(): boolean;
}

export type Definition = Helper | Constant;

export interface Definitions {
  /** `arity` chooses among overloads. */
  find(path: string, name: string, arity?: number): Definition | undefined;
  /** A method of the test's own class, or of one that it extends. */
  method(path: string, owner: string | undefined, name: string, arity?: number): Helper | undefined;
  /** The file's only method of this name, if it makes checks: what a call on one of the tests' own objects must be. */
  checkingMethod(path: string, name: string): Helper | undefined;
  /** What the groups around a test declare, as in a `describe` callback. */
  around(test: Test, name: string): Constant | undefined;
  /** The top-level assignments to other objects' functions that hold for all of a file's tests. */
  patches(path: string): Step[];
  fixture(path: string, name: string): Helper | undefined;
  /** The fixtures that run for every test of a file without being asked for. */
  automaticFixtures(path: string): Helper[];
}

const MAX_HOPS = 4;

const isFixture = ({ decorators }: FunctionFact): boolean => decorators.some((name) => name.endsWith("fixture"));

const withConftests = (path: string): string[] =>
  path.endsWith(".py") ? [path, ...foldersAbove(path).map((folder) => inFolder(folder, "conftest.py"))] : [path];

function isPatch(step: Step, facts: Facts | null): boolean {
  if (step.kind !== "assign" || step.value.kind !== "function") return false;
  const [owner, member] = step.targets.join().split(".");
  return member !== undefined && !facts?.declarations.some(({ kind, name }) => kind === "class" && name === owner);
}

export const definitionsOf = memo((project: Project): Definitions => {
  const helpersIn = memo((path: string) => {
    const isHelper = (fn: FunctionFact) =>
      fn.name && fn.body && fn.parent === null && (fn.testOnly || isTestCode(path));
    return (project.facts(path)?.functions.filter(isHelper) ?? []).map(
      (fn): Helper => ({ kind: "helper", path, fn, steps: lazy(() => project.code(path)?.steps(fn) ?? []) }),
    );
  });

  const topLevelOf = (path: string): Step[] => project.code(path)?.topLevel() ?? [];
  const assignmentsIn = memo((path: string) => {
    const assigns = topLevelOf(path).filter((step) => step.kind === "assign");
    return new Map(assigns.map((step) => [step.targets.join(), step]));
  });

  function constantIn(facts: Facts, name: string): Constant | undefined {
    const declared = facts.declarations.find((each) => each.kind === "value" && each.qualifiedName === name);
    const { path } = facts;
    if (!(declared || name === "default") || !(isTestCode(path) || declared?.testOnly)) return undefined;
    const assignment = assignmentsIn(path).get(name);
    return (
      assignment && {
        kind: "constant",
        path,
        value: assignment.value,
        settled: () => isSettled(facts, declared?.name ?? name),
      }
    );
  }

  function isSettled({ path, source, functions }: Facts, name: string): boolean {
    const users = functions.filter(
      ({ parent, span }) => parent === null && source.slice(span.start, span.end).includes(name),
    );
    const later = users.flatMap((fn): Step[] => project.code(path)?.steps(fn) ?? []);
    const assigned = [...allSteps(later)].flatMap((step) => (step.kind === "assign" ? step.targets : []));
    const changes = unstableNames([...topLevelOf(path), ...later], []).has(name);
    return !changes && !assigned.some((target) => target.split(".").at(-1) === name);
  }

  function functionIn(path: string, name: string, owner: string | null, arity?: number): Helper | undefined {
    const all = helpersIn(path).filter(({ fn }) => fn.name === name && fn.owner === owner && !isFixture(fn));
    return all.findLast(({ fn }) => fn.parameters.length === arity) ?? all.at(-1);
  }

  function definedIn(path: string, name: string, arity?: number): Definition | undefined {
    const facts = project.facts(path);
    if (!facts) return undefined;
    const [first = "", second] = name.split(".");
    const helper = second ? functionIn(path, second, first, arity) : functionIn(path, first, null, arity);
    return helper ?? constantIn(facts, name);
  }

  const testFilesNamed = memo((name: string) =>
    [...project.snapshot.entries().keys()].filter((path) => path.endsWith(`/${name}`) && isTestCode(path)),
  );

  /** The other files that may define a name, each with what it is called there. */
  function sourcesOf(facts: Facts, name: string): [string, string][] {
    const [first = "", ...rest] = name.split(".");
    const { path, imports, language } = facts;
    if (language === "java") return javaSources(facts, name);
    if (language === "rust") {
      const modules = [name, ...imports.map(({ specifier }) => specifier)].flatMap((each) => each.split(/\.|::/));
      const files = [...new Set(modules)].flatMap((module) => [`${module}.rs`, `${module}/mod.rs`]);
      return files.map((file) => [inFolder(folderOf(path), file), rest.at(-1) ?? first]);
    }
    const imported = imports.flatMap((each): [string, string][] => {
      const taken = each.names.find(({ local }) => local === first);
      const whole = (each.alias ?? nameOf(each.specifier)) === first && rest.length > 0;
      if (!taken && !whole && !each.star) return [];
      const inner = (taken ? [taken.name, ...rest] : whole ? rest : [name]).join(".");
      const resolved = project.resolve(path, each);
      if (resolved.status !== "found" || resolved.origin !== "project") return [];
      return resolved.paths.flatMap((file): [string, string][] => {
        // `from tests import helpers` takes a module, and not a name, from the package.
        const module =
          taken && rest.length > 0 && nameOf(file) === "__init__.py" && `${folderOf(file)}/${taken.name}.py`;
        return module
          ? [
              [file, inner],
              [module, rest.join(".")],
            ]
          : [[file, inner]];
      });
    });
    if (language !== "go") return imported;
    const siblings = [...(project.snapshot.children(folderOf(path)) ?? [])].map((file) =>
      inFolder(folderOf(path), file),
    );
    return [...imported, ...siblings.map((file): [string, string] => [file, name])];
  }

  function javaSources({ imports }: Facts, name: string): [string, string][] {
    const classes = imports.flatMap(({ specifier, names, star }) => {
      const parts = specifier.split(".");
      const takes = star || parts.at(-1) === name || names.some((each) => each.name === name);
      return takes ? (parts.findLast((part) => /^[A-Z]/.test(part) && part !== name) ?? []) : [];
    });
    const qualified = name.includes(".") ? [name] : classes.map((owner) => `${owner}.${name}`);
    return qualified.flatMap((each) =>
      testFilesNamed(`${each.split(".")[0]}.java`).map((file): [string, string] => [file, each]),
    );
  }

  const textOf = memo((path: string) => project.snapshot.text(path) ?? "");

  function search(path: string, name: string, arity: number | undefined, hops: number): Definition | undefined {
    const facts = project.facts(path);
    const own = definedIn(path, name, arity);
    if (own || !facts || hops === 0) return own;
    for (const [file, inner] of sourcesOf(facts, name)) {
      if (file === path || !isTestCode(file) || !textOf(file).includes(inner.split(".")[0] as string)) continue;
      // Only Python and JavaScript modules pass names on.
      const found = search(file, inner, arity, /\.(go|rs|java)$/.test(file) ? 0 : hops - 1);
      if (found) return found;
    }
    return undefined;
  }

  function method(
    path: string,
    owner: string | undefined,
    name: string,
    arity?: number,
    hops = MAX_HOPS,
  ): Helper | undefined {
    const facts = project.facts(path);
    const own = functionIn(path, name, owner ?? null, arity);
    if (own || !facts || hops === 0) return own;
    const declared = facts.declarations.find((each) => each.name === owner);
    const outer = declared?.qualifiedName.split(".").slice(0, -1) ?? [];
    for (const base of [...(declared?.bases ?? []), ...outer]) {
      const found = method(path, base, name, arity, hops - 1) ?? search(path, `${base}.${name}`, arity, hops);
      if (found?.kind === "helper") return found;
    }
    return undefined;
  }

  const declaredIn = memo((path: string) =>
    memo((group: FunctionFact) => {
      const steps = project.code(path)?.steps(group) ?? [];
      const unstable = lazy(() => unstableNames(steps, []));
      const assigns = steps.filter((step) => step.kind === "assign").filter(({ targets }) => targets.length === 1);
      return new Map(
        assigns.map(({ targets: [name = ""], value }): [string, Constant] => [
          name,
          { kind: "constant", path, value, settled: () => !unstable().has(name) },
        ]),
      );
    }),
  );

  const groupsOf = memo(({ path, span }: Test) => {
    const functions = project.facts(path)?.functions ?? [];
    return functions.filter((fn) => fn.body && contains(fn.body, span)).reverse();
  });

  const fixturesFor = memo((path: string) =>
    withConftests(path)
      .flatMap(helpersIn)
      .filter(({ fn }) => isFixture(fn)),
  );

  const isAutomatic = ({ path, fn }: Helper): boolean =>
    !fn.owner && /autouse\s*=\s*True/.test(textOf(path).slice(fn.span.start, fn.body?.start));

  const found = memo((key: string) => {
    const [path = "", name = "", arity] = key.split("\0");
    return search(path, name, arity ? Number(arity) : undefined, MAX_HOPS);
  });

  return {
    find: (path, name, arity) => found([path, name, arity].join("\0")),
    method,
    checkingMethod(path, name) {
      const [only, another] = helpersIn(path).filter(({ fn }) => fn.owner && fn.name === name);
      return only && !another && [...allSteps(only.steps())].some(({ kind }) => kind === "check") ? only : undefined;
    },
    patches: memo((path: string) =>
      withConftests(path).flatMap((file) => topLevelOf(file).filter((step) => isPatch(step, project.facts(file)))),
    ),
    around: (test, name) =>
      groupsOf(test)
        .map((group) => declaredIn(test.path)(group).get(name))
        .find(Boolean),
    fixture: (path, name) => fixturesFor(path).find(({ fn }) => fn.name === name),
    automaticFixtures: memo((path: string) => fixturesFor(path).filter(isAutomatic)),
  };
});
