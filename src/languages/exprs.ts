// Ways to make and read the values of the lowered tree.

import type { Call, Expr, Step } from "./code";

export type Literal = Extract<Expr, { kind: "literal" }>;

export const literalExpr = (value: Literal["value"], text = JSON.stringify(value)): Expr => ({
  kind: "literal",
  text,
  value,
});

export const nameExpr = (name: string): Expr => ({ kind: "name", text: name.replaceAll(".", " . "), name });

/** `object.property`: a longer name when the object is a name. */
export function memberExpr(object: Expr, property: string): Expr {
  const text = `${object.text} . ${property}`;
  if (object.kind === "name") return { kind: "name", text, name: `${object.name}.${property}` };
  return { kind: "member", text, object, property };
}

/** For an operation that the source implies but does not spell out, such as a `case` label's comparison. */
export function operatorExpr(operator: string, ...operands: Expr[]): Expr {
  const texts = operands.map(({ text }) => text);
  const text = texts.length === 1 ? `${operator} ${texts[0]}` : texts.join(` ${operator} `);
  return { kind: "operator", text, operator, operands };
}

/** The code that a `throws` check runs. */
export const functionExpr = (steps: Step[], text: string): Expr => ({ kind: "function", text, parameters: [], steps });

export function callExpr(callee: Expr, args: Expr[], rest: Partial<Call> = {}): Call {
  const text = rest.text ?? [callee.text, "(", args.map(({ text }) => text).join(" , "), ")"].filter(Boolean).join(" ");
  return { kind: "call", text, callee, name: lastName(callee), args, keywords: {}, role: null, ...rest };
}

/** "a.b.c" for a name; empty for anything else. */
export const dottedName = (expr: Expr | null | undefined): string => (expr?.kind === "name" ? expr.name : "");

/** "c" in `a.b.c` and in `f().c`. */
export function lastName(expr: Expr): string {
  if (expr.kind === "member") return expr.property;
  return expr.kind === "name" ? expr.name.slice(expr.name.lastIndexOf(".") + 1) : "";
}

/** What a method is called on: `a.b` in `a.b.c()`, and `f()` in `f().c()`. */
export function receiverOf({ callee }: Call): Expr | null {
  if (callee.kind === "member") return callee.object;
  const dot = dottedName(callee).lastIndexOf(".");
  return dot === -1 ? null : nameExpr(dottedName(callee).slice(0, dot));
}

/** The calls of `a(x).b().c(y)`, first to last. */
export function chainOf(call: Call): Call[] {
  const receiver = receiverOf(call);
  return receiver?.kind === "call" ? [...chainOf(receiver), call] : [call];
}

export const isLiteral = (expr: Expr | null | undefined, value: Literal["value"]): boolean =>
  expr?.kind === "literal" && expr.value === value;

/** The step for an expression that stands alone. */
export const stepOf = (value: Expr, line: number): Step =>
  value.kind === "call" ? { kind: "call", line, call: value } : otherStep("", line, [value]);

export function otherStep(label: string, line: number, values: Expr[] = [], steps: Step[] = []): Step {
  return { kind: "other", line, label, values, steps };
}

/** One arm of a `switch` or `match`. The default has no condition. */
export interface Arm {
  line: number;
  condition: Expr | null;
  steps: Step[];
}

/** Arms as a chain of branches. */
export function branchesOf(arms: readonly Arm[]): Step[] {
  const fallback = arms.find(({ condition }) => !condition)?.steps ?? [];
  return arms.reduceRight<Step[]>(
    (otherwise, { line, condition, steps }) =>
      condition ? [{ kind: "branch", line, condition, steps, otherwise }] : otherwise,
    fallback,
  );
}

export function collectionOf(items: Expr[]): Expr {
  return {
    kind: "collection",
    text: `[ ${items.map(({ text }) => text).join(" , ")} ]`,
    items,
    keys: items.map(() => null),
  };
}

/** The values of the string literals among some expressions. */
export const stringsIn = (exprs: Iterable<Expr>): string[] =>
  [...exprs].flatMap((expr) => (expr.kind === "literal" && typeof expr.value === "string" && expr.value) || []);
