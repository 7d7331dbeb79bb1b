import { checksOf, type Predicates } from "./checks";
import type { Step } from "./code";

/** The failure that these steps reach before anything could lead them elsewhere. */
function certainFailure(steps: readonly Step[]): Step | undefined {
  const isPlain = (step: Step) => step.kind === "assign" || (step.kind === "call" && step.call.role === null);
  const first = steps.find((step) => !isPlain(step));
  return first?.kind === "check" && first.check === "fail" ? first : undefined;
}

/**
 * Reads `if bad { fail() }` and `if good { … } else { fail() }` as the checks that they are, down a chain of `else if`.
 * What only runs on the way to failing is dropped.
 */
export function guardsAsChecks(step: Step, predicates: Predicates): Step[] {
  if (step.kind !== "branch") return [step];
  const { condition, line, steps } = step;
  const assertion = { line, how: "if", predicates };
  const otherwise = step.otherwise.flatMap((next) => guardsAsChecks(next, predicates));
  const [failsIfTrue, failsIfFalse] = [certainFailure(steps), certainFailure(otherwise)];
  if (failsIfTrue) return [...checksOf(condition, false, assertion), ...otherwise];
  return failsIfFalse ? [...checksOf(condition, true, assertion), ...steps] : [{ ...step, otherwise }];
}
