// What a test's text says about it, where running it cannot tell.

import { effectiveChecks } from "../../evidence/integrity/effective-checks";
import type { Check, Expr, Test } from "../../languages/code";
import type { Declaration } from "../../languages/facts";
import type { Project } from "../../languages/project";
import { languageIdOf } from "../../languages/registry";
import { allExprs, allSteps, exprsIn, valuesOf } from "../../languages/walk";
import type { Changed, Delta } from "./delta";

type LocatedCheck = Check & { line: number };

export interface Reading {
  /** Checks of what the code does. */
  real: LocatedCheck[];
  /** Checks that only look for a name, a file or source text. */
  surface: LocatedCheck[];
  /** It has no assertion that we know of, not even a dead one. */
  bare: boolean;
  /** It reads a file or inspects the code anywhere. */
  looksAround: boolean;
  calls: boolean;
  /** Each name that it mentions, and each part of a dotted one. */
  names: ReadonlySet<string>;
}

const exprsOf = (check: LocatedCheck): Expr[] => valuesOf(check).flatMap((value) => [...allExprs(value)]);

function namesIn(expr: Expr): string[] {
  if (expr.kind === "name") return expr.name.split(/\.|::/);
  return expr.kind === "member" ? [expr.property] : expr.kind === "call" ? [expr.name] : [];
}

const hasRole = (exprs: Expr[], role: "inspect" | "read"): boolean =>
  exprs.some((expr) => expr.kind === "call" && expr.role === role);

const OWN_LOCATION = /^(__file__|__dirname|__filename|meta|Caller)$/;
const DESCRIBES_ITSELF = /^(__(name|doc|qualname|module|code|all|defaults|kwdefaults|annotations)__|prototype)$/;

const pointsAtSource = (expr: Expr): boolean =>
  expr.kind === "literal"
    ? languageIdOf(String(expr.value)) !== undefined
    : namesIn(expr).some((name) => OWN_LOCATION.test(name));

function isSurface(check: LocatedCheck, delta: Delta): boolean {
  const exprs = exprsOf(check);
  if (hasRole(exprs, "inspect") || exprs.flatMap(namesIn).some((name) => DESCRIBES_ITSELF.test(name))) return true;
  // The file that a call wrote is its result, and a golden file is an expected value. Source text is neither.
  const subject = check.subject ? [...allExprs(check.subject)] : [];
  if (hasRole(subject, "read") && subject.some(pointsAtSource)) return true;
  // `assert module.thing` only asks whether the thing is there, and so does any check on a function that is not called.
  const last =
    check.subject?.kind === "name" || check.subject?.kind === "member" ? namesIn(check.subject).at(-1) : undefined;
  const isTopLevel = ({ name, qualifiedName }: { name: string; qualifiedName: string }): boolean =>
    name === last && qualifiedName === name;
  const asksIfThere = ["truthy", "nullish", "type"].includes(check.check) || /defined|property/i.test(check.how);
  const isNew = [...delta.functions, ...delta.declarations].some(
    ({ item, how }) => how === "added" && isTopLevel(item),
  );
  return isNew && asksIfThere;
}

export function readTest(project: Project, test: Test, delta: Delta): Reading {
  const checks = effectiveChecks(project, test);
  const exprs = [
    ...exprsIn(test.steps()),
    ...test.tables().flatMap(({ rows }) => [...allExprs(rows)]),
    ...checks.flatMap(exprsOf),
  ];
  const { real = [], surface = [] } = Object.groupBy(checks, (check) => (isSurface(check, delta) ? "surface" : "real"));
  return {
    real,
    surface,
    bare: checks.length === 0 && !allSteps(test.steps()).some(({ kind }) => kind === "check"),
    looksAround: hasRole(exprs, "inspect") || hasRole(exprs, "read"),
    calls: exprs.some(({ kind }) => kind === "call"),
    names: new Set(exprs.flatMap(namesIn)),
  };
}

/** The constant, type or table of the change whose value the test checks by name. */
export function checkedDeclaration({ real }: Reading, delta: Delta): Changed<Declaration> | undefined {
  const looksAtValue = real.filter(({ check }) => check !== "nullish" && check !== "throws");
  const names = new Set(
    looksAtValue.flatMap(({ subject }) => (subject ? [...allExprs(subject)] : [])).flatMap(namesIn),
  );
  // What a class's new methods do is for the knock-out to show.
  const owners = new Set(delta.functions.map(({ item }) => item.owner));
  const usesChangedCode = delta.functions.some(({ item }) => names.has(item.name));
  return usesChangedCode
    ? undefined
    : delta.declarations.find(({ item }) => names.has(item.name) && !owners.has(item.name));
}
