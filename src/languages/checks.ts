// Assertions in any style, as normalised checks.

import type { Call, Check, CheckKind, Expr } from "./code";
import { isLiteral } from "./exprs";

export type CheckStep = Check & { line: number };
export type CheckParts = { [K in "subject" | "expected" | "qualifier"]?: Expr | null } & {
  negated?: boolean;
  awaited?: boolean;
};

/**
 * Builds a check, so that the same claim gives the same value: `equal` has a literal on its expected side, and
 * equality with null is `nullish`. For `contains`, the subject is the container and `expected` the item.
 */
export function makeCheck(check: CheckKind, how: string, line: number, parts: CheckParts = {}): CheckStep {
  const { subject = null, expected = null, qualifier = null, negated = false, awaited = true } = parts;
  const made: CheckStep = { kind: "check", line, check, how, negated, subject, expected, qualifier, awaited };
  if (check !== "equal" || !subject || !expected) return made;
  if (subject.kind === "literal" && expected.kind !== "literal") {
    return makeCheck(check, how, line, { ...parts, subject: expected, expected: subject });
  }
  return isLiteral(expected, null) ? { ...made, check: "nullish", expected: null } : made;
}

/** What a true result of a call means: `isinstance(a, T)` is `{ check: "type", subject: a, expected: T }`. */
export type Predicates = (call: Call) => (CheckParts & { check: CheckKind }) | null | undefined;

export interface Assertion {
  line: number;
  /** How it was written, for a condition with no operator or predicate of its own: "assert", "assertTrue". */
  how: string;
  predicates?: Predicates;
}

const EQUAL = new Set(["==", "===", "is"]);
const UNEQUAL = new Set(["!=", "!==", "is not"]);
const ORDER = new Set(["<", "<=", ">", ">="]);

/** The checks made by asserting that a condition is true (`holds`) or false. */
export function checksOf(condition: Expr, holds: boolean, assertion: Assertion): CheckStep[] {
  const { line, how, predicates } = assertion;
  if (condition.kind === "operator") {
    const { operator, operands } = condition;
    if (operator === "not") return operands.flatMap((operand) => checksOf(operand, !holds, assertion));
    if (operator === (holds ? "and" : "or")) return operands.flatMap((operand) => checksOf(operand, holds, assertion));
    const [left, right] = operands;
    const compared = left && right && operands.length === 2 && comparison(operator, left, right, holds, line);
    if (compared) return [compared];
  }
  if (condition.kind === "call") {
    const meant = predicates?.(condition);
    if (meant) return [makeCheck(meant.check, condition.name, line, { ...meant, negated: holds === !!meant.negated })];
  }
  if (isLiteral(condition, !holds)) return [makeCheck("fail", how, line)];
  return [makeCheck("truthy", how, line, { subject: condition, negated: !holds })];
}

function comparison(operator: string, left: Expr, right: Expr, holds: boolean, line: number): CheckStep | null {
  const make = (check: CheckKind, parts: CheckParts) =>
    makeCheck(check, operator, line, { subject: left, expected: right, negated: !holds, ...parts });
  if (EQUAL.has(operator)) return make("equal", {});
  if (UNEQUAL.has(operator)) return make("equal", { negated: holds });
  if (operator === "instanceof") return make("type", {});
  if (operator === "in") return make("contains", { subject: right, expected: left });
  if (operator === "not in") return make("contains", { subject: right, expected: left, negated: holds });
  if (!ORDER.has(operator)) return null;
  const [subject, expected] = distanceBetween(left);
  if (!subject || !expected) return make("compare", {});
  return make("approximate", { subject, expected, qualifier: right, negated: operator.startsWith("<") !== holds });
}

/** The two sides of `abs(a - b)` or `(a - b).abs()`. */
function distanceBetween(expr: Expr): Expr[] {
  if (expr.kind !== "call" || !/^f?abs$/i.test(expr.name)) return [];
  const inner = expr.args[0] ?? (expr.callee.kind === "member" ? expr.callee.object : null);
  return inner?.kind === "operator" && inner.operator === "-" ? inner.operands : [];
}
