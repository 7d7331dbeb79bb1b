// What a test's text says about it, where running it cannot tell.

import { effectiveChecks } from "../../evidence/integrity/effective-checks";
import type { Step, Test } from "../../languages/code";
import { stringsIn } from "../../languages/exprs";
import type { Project } from "../../languages/project";
import { allExprs, allSteps, exprsIn } from "../../languages/walk";
import { addedNames, type ChangedDeclaration, type Delta } from "./delta";
import { exprsOf, hasRole, hasScratchFolder, isSurface, type LocatedCheck, namesIn } from "./surface";

export interface Reading {
  /** Checks of what the code does. */
  real: LocatedCheck[];
  /** Checks that only look for a name, a file or source text. */
  surface: LocatedCheck[];
  /** Those of them that look for something which no real check goes on to use. */
  idle: LocatedCheck[];
  /** It has no assertion that we know of, not even a dead one. */
  bare: boolean;
  /** It reads a file or inspects the code anywhere. */
  looksAround: boolean;
  calls: boolean;
  /** Each name that it mentions, and each part of a dotted one. */
  names: ReadonlySet<string>;
  /** Those of them that it does something with. */
  usedNames: ReadonlySet<string>;
  strings: ReadonlySet<string>;
  tokens: ReadonlySet<string>;
}

/** `_ = LIMIT` keeps a test from running on the old code, and does nothing else. */
function onlyMentions(step: Step, names: readonly string[]): boolean {
  const isDropped =
    step.kind === "assign"
      ? step.targets.every((target) => /^\w+$/.test(target) && !names.includes(target))
      : step.kind === "other" && step.label === "";
  return isDropped && !exprsIn([step]).some(({ kind }) => kind === "call");
}

export function readTest(project: Project, test: Test, delta: Delta): Reading {
  const checks = effectiveChecks(project, test);
  const exprsWith = (steps: Step[]) => [
    ...exprsIn(steps),
    ...test.tables().flatMap(({ rows }) => [...allExprs(rows)]),
    ...checks.flatMap(exprsOf),
  ];
  const exprs = exprsWith(test.steps());
  const names = exprs.flatMap(namesIn);
  const inScratch = hasScratchFolder([...names, ...test.parameters]);
  const { real = [], surface = [] } = Object.groupBy(checks, (check) =>
    isSurface(check, delta, inScratch) ? "surface" : "real",
  );
  const used = new Set(real.flatMap(exprsOf).flatMap(namesIn));
  const added = addedNames([...delta.functions, ...delta.declarations]);
  const sought = (check: LocatedCheck): string[] => [
    ...stringsIn(exprsOf(check)),
    ...added.intersection(new Set(exprsOf(check).flatMap(namesIn))),
  ];
  return {
    real,
    surface,
    idle: surface.filter((check) => !sought(check).some((name) => used.has(name))),
    bare: checks.length === 0 && !allSteps(test.steps()).some(({ kind }) => kind === "check"),
    looksAround: hasRole(exprs, "inspect") || hasRole(exprs, "read"),
    calls: exprs.some(({ kind }) => kind === "call"),
    names: new Set(names),
    usedNames: new Set(exprsWith(test.steps().filter((step) => !onlyMentions(step, names))).flatMap(namesIn)),
    strings: new Set(stringsIn(exprs)),
    tokens: new Set(project.code(test.path)?.tokens(test.span)),
  };
}

/** Each check is of what a changed function gave this very test, so none rests on what another test left behind. */
export function checksOwnCalls({ real }: Reading, { functions }: Delta): boolean {
  const changed = new Set(functions.map(({ item }) => item.name));
  const callsChanged = ({ subject }: LocatedCheck): boolean =>
    subject !== null && [...allExprs(subject)].some((expr) => expr.kind === "call" && changed.has(expr.name));
  return real.length > 0 && real.every(callsChanged);
}

/** An empty class passes `assert Thing()` and `assert isinstance(Thing(), Thing)`. */
function onlyConstructs({ check, subject, expected }: LocatedCheck, { declarations }: Delta): boolean {
  const made = subject?.kind === "call" && subject.name === "type" ? subject.args[0] : subject;
  if (made?.kind !== "call" || !declarations.some(({ item }) => item.kind === "class" && item.name === made.name))
    return false;
  return check === "truthy" || (expected?.kind === "name" && namesIn(expected).at(-1) === made.name);
}

/** The constant, type or table of the change whose value the test checks by name. */
export function checkedDeclaration({ real, tokens }: Reading, delta: Delta): ChangedDeclaration | undefined {
  const looksAtValue = real.filter(
    (each) => each.check !== "nullish" && each.check !== "throws" && !onlyConstructs(each, delta),
  );
  const names = new Set(
    looksAtValue.flatMap(({ subject }) => (subject ? [...allExprs(subject)] : [])).flatMap(namesIn),
  );
  // What a class's new methods do is for the knock-out to show.
  const owners = new Set(delta.functions.map(({ item }) => item.owner));
  const usesChangedCode = delta.functions.some(({ item }) => names.has(item.name));
  if (usesChangedCode) return undefined;
  // A type's new field is checked through a variable, or in the text that the type is written out as.
  const exprs = looksAtValue.flatMap(exprsOf);
  const words = new Set([...exprs.flatMap(namesIn), ...stringsIn(exprs)].join(" ").toLowerCase().match(/\w+/g));
  const checksNewField = ({ item, gained = new Set() }: ChangedDeclaration): boolean =>
    item.kind === "type" && tokens.has(item.name) && [...gained].some((token) => words.has(token.toLowerCase()));
  return delta.declarations.find(
    (each) => (names.has(each.item.name) && !owners.has(each.item.name)) || checksNewField(each),
  );
}
