// What decorators and `pytestmark` say about a test.

import { lazy } from "../../../core/memo";
import type { Expr, Skip, Step, Table } from "../../code";
import { callExpr, lastName, operatorExpr } from "../../exprs";
import type { Names } from "./names";

/** A decorator, or an item of `pytestmark`. */
export interface TestMark {
  value: Expr;
  line: number;
}

/** The value last given to a name at the top level: "pytestmark", "TestCart.__test__". */
export type Values = (name: string) => TestMark | undefined;

export function valuesIn(topLevel: () => readonly Step[]): Values {
  const values = lazy(
    () =>
      new Map(
        topLevel().flatMap((step) => (step.kind === "assign" ? step.targets.map((name) => [name, step] as const) : [])),
      ),
  );
  return (name) => values().get(name);
}

const MAX_ALIAS_DEPTH = 5;

/** Looks through lists and aliases, as in `slow = pytest.mark.skipif(…)`. */
export function expand({ value, line }: TestMark, values: Values, depth = 0): TestMark[] {
  const inner = (expr: Expr) => expand({ value: expr, line }, values, depth + 1);
  if (depth > MAX_ALIAS_DEPTH) return [];
  if (value.kind === "collection") return value.items.flatMap(inner);
  if (value.kind === "operator" && value.operator === "+") return value.operands.flatMap(inner);
  const head = value.kind === "call" ? value.callee : value;
  const meant = head.kind === "name" ? values(head.name)?.value : undefined;
  if (meant && value.kind !== "call") return inner(meant);
  if (meant?.kind === "name" && value.kind === "call") return inner({ ...value, callee: meant });
  return [{ value, line }];
}

/** A mark as a call, under its own last name. */
function partsOf(mark: Expr, names: Names) {
  const { callee, args, keywords } = mark.kind === "call" ? mark : callExpr(mark, []);
  const full = names.full(callee);
  return { full, name: full.split(".").at(-1) || lastName(callee), args, keywords };
}

/** A skip under `condition`. None if that is plainly false; a string is code that pytest evaluates. */
export function skipWhen(
  kind: Skip["kind"],
  condition: Expr | null | undefined,
  line: number,
  holds = true,
): Skip | null {
  if (!condition) return { kind, condition: null, line };
  if (condition.kind === "literal") {
    const { value, text } = condition;
    const isCode = typeof value === "string" && !/^(True|False|)$/.test(value);
    if (isCode) return { kind, condition: { kind: "other", text, parts: [] }, line };
    return (value !== "False" && !!value) === holds ? { kind, condition: null, line } : null;
  }
  return { kind, condition: holds ? condition : operatorExpr("not", condition), line };
}

export function skipOf(mark: Expr, line: number, names: Names): Skip | null {
  const { full, name, args, keywords } = partsOf(mark, names);
  const condition = args[0] ?? keywords.condition;
  switch (name.toLowerCase()) {
    case "skip":
      return skipWhen("skip", null, line);
    case "skipif":
      return skipWhen("skip", condition, line);
    case "skipunless":
      return skipWhen("skip", condition, line, false);
    case "expectedfailure":
      return skipWhen("expected_failure", null, line);
    case "xfail":
      return skipWhen("expected_failure", condition, line);
    default:
      // The project's own `@skip_on_windows`, defined elsewhere.
      return /^(skip|xfail)/i.test(name) && !full.includes("mark.") ? { kind: "skip", condition: mark, line } : null;
  }
}

/** The name of a mark that `-m` can select by. */
export function labelOf(mark: Expr, names: Names): string[] {
  const { full, name } = partsOf(mark, names);
  return /(^|\.)mark\./.test(full) && !/^(skip|skipif|xfail|parametrize|usefixtures)$/.test(name) ? [name] : [];
}

const stringsIn = (exprs: Expr[]): string[] =>
  exprs.flatMap((expr) => (expr.kind === "literal" ? String(expr.value) : []));

export function tableOf(mark: Expr, names: Names): Table[] {
  const { full, name, args, keywords } = partsOf(mark, names);
  if (full.endsWith("parameterized.expand") && args[0]) return [{ names: [], rows: args[0] }];
  const [columns = keywords.argnames, rows = keywords.argvalues] = args;
  if (name !== "parametrize" || !columns || !rows) return [];
  const listed = stringsIn(columns.kind === "collection" ? columns.items : [columns]);
  return [{ names: listed.flatMap((text) => text.split(/[\s,]+/)).filter(Boolean), rows }];
}

export function fixturesOf(mark: Expr, names: Names): string[] {
  const { name, args } = partsOf(mark, names);
  return name === "usefixtures" ? stringsIn(args) : [];
}

/** Skips made by running a module: `pytest.skip(allow_module_level=True)`, or `pytestmark` set in a branch. */
export function skipsOfModule(
  steps: readonly Step[],
  skipsOf: (mark: TestMark) => Skip[],
  when: Expr | null = null,
): Skip[] {
  const within = (inner: Step[], condition: Expr) =>
    skipsOfModule(inner, skipsOf, when ? operatorExpr("and", when, condition) : condition);
  return steps.flatMap((step): Skip[] => {
    if (step.kind === "call" && step.call.role === "skip") return [skipWhen("skip", when, step.line) ?? []].flat();
    if (step.kind === "assign" && when && step.targets.includes("pytestmark")) {
      return skipsOf(step).flatMap((skip) => skipWhen(skip.kind, skip.condition ?? when, skip.line) ?? []);
    }
    if (step.kind === "branch") {
      return [...within(step.steps, step.condition), ...within(step.otherwise, operatorExpr("not", step.condition))];
    }
    if (step.kind !== "try") return [];
    return step.handlers.flatMap(({ catches, steps }) =>
      within(steps, { kind: "other", text: `except ${catches.join(" , ")}`, parts: [] }),
    );
  });
}
