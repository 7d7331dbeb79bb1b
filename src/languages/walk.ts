import type { Expr, Step } from "./code";

const present = (...exprs: (Expr | null)[]): Expr[] => exprs.filter((expr) => expr !== null);

/** The expressions that a step holds directly. */
export function valuesOf(step: Step): Expr[] {
  switch (step.kind) {
    case "call":
      return [step.call];
    case "check":
      return present(step.subject, step.expected, step.qualifier);
    case "assign":
    case "return":
    case "throw":
      return present(step.value);
    case "branch":
      return [step.condition];
    case "loop":
      return present(step.over);
    case "try":
      return [];
    case "other":
      return step.values;
  }
}

/** The steps that a step holds directly, functions aside. */
export function blocksOf(step: Step): Step[] {
  if (step.kind === "branch") return [...step.steps, ...step.otherwise];
  if (step.kind === "try") return [...step.steps, ...step.handlers.flatMap(({ steps }) => steps), ...step.always];
  return step.kind === "loop" || step.kind === "other" ? step.steps : [];
}

/** The expressions that an expression holds directly, function bodies aside. */
export function partsOf(expr: Expr): Expr[] {
  switch (expr.kind) {
    case "member":
      return [expr.object];
    case "call":
      return [expr.callee, ...expr.args, ...Object.values(expr.keywords)];
    case "collection":
      return present(...expr.keys).concat(expr.items);
    case "operator":
      return expr.operands;
    case "other":
      return expr.parts;
    default:
      return [];
  }
}

function* functionSteps(expr: Expr): Generator<Step> {
  if (expr.kind === "function") yield* allSteps(expr.steps);
  for (const part of partsOf(expr)) yield* functionSteps(part);
}

/** Every step at any depth, those inside callbacks too. */
export function* allSteps(steps: readonly Step[]): Generator<Step> {
  for (const step of steps) {
    yield step;
    for (const value of valuesOf(step)) yield* functionSteps(value);
    yield* allSteps(blocksOf(step));
  }
}

/** An expression and every one inside it, those inside callbacks too. */
export function* allExprs(expr: Expr): Generator<Expr> {
  yield expr;
  if (expr.kind === "function") yield* exprsIn(expr.steps);
  for (const part of partsOf(expr)) yield* allExprs(part);
}

/** Every expression in some steps. */
export function* exprsIn(steps: readonly Step[]): Generator<Expr> {
  for (const step of steps) {
    for (const value of valuesOf(step)) yield* allExprs(value);
    yield* exprsIn(blocksOf(step));
  }
}
