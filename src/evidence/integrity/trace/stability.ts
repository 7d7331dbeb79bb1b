import type { Expr, Step } from "../../../languages/code";
import { dottedName } from "../../../languages/exprs";
import { allSteps, exprsIn, partsOf } from "../../../languages/walk";

const CHANGES_OPERAND = /^(&|&mut|\+\+|--|:=|[-+*/|&?]*=)$/;

function changedBy(expr: Expr): string[] {
  if (expr.kind !== "operator" || !CHANGES_OPERAND.test(expr.operator)) return [];
  return expr.operator === "&" && expr.operands.length > 1 ? [] : [dottedName(expr.operands[0])];
}

/** The names whose value, at some point, need not be the one last assigned on the way there. */
export function unstableNames(steps: readonly Step[], parameters: readonly string[]): Set<string> {
  const unstable = new Set([...exprsIn(steps)].flatMap(changedBy));
  const [assigned, straight] = [new Set(parameters), new Set(steps)];
  const [twice, aside] = [new Set<string>(), new Set<string>()];
  for (const step of allSteps(steps)) {
    // A statement that we know nothing about, such as `n++` or `global n`, may change what it names.
    const opaque = step.kind === "other" && step.steps.length === 0 && step.label !== "unstarted" ? step.values : [];
    for (const value of opaque) for (const part of [value, ...partsOf(value)]) unstable.add(dottedName(part));
    if (step.kind !== "assign") continue;
    for (const target of step.targets) {
      (assigned.has(target) ? twice : assigned).add(target);
      if (!straight.has(step)) aside.add(target);
    }
  }
  return unstable.union(twice.intersection(aside));
}
