// What can be known of a value without running anything. Undefined always means "cannot tell".

import type { Check, Expr } from "../../../languages/code";
import { dottedName, isLiteral, lastName } from "../../../languages/exprs";

type Constant = string | number | boolean | null | undefined;

const ON_NUMBERS: Record<string, (a: number, b: number) => number | boolean> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

const ORDERS: [RegExp, string][] = [
  [/^>=$|greater_?(than)?_?(or)?_?equal|at_?least|gte$/i, ">="],
  [/^<=$|less_?(than)?_?(or)?_?equal|at_?most|lte$/i, "<="],
  [/^>$|greater|above|gt$/i, ">"],
  [/^<$|less|below|lt$/i, "<"],
];

/** The operator that a `compare` check stands for. */
export const orderOf = ({ how }: Check): string | undefined => ORDERS.find(([pattern]) => pattern.test(how))?.[1];

/** Or a distance, which is never negative either. */
const isSize = (expr: Expr): boolean =>
  /^(len|length|size|[aA]bs)$/.test(expr.kind === "call" ? expr.name : lastName(expr));

function operate(operator: string, left: Expr, right: Expr): Constant {
  if (isSize(left) && isLiteral(right, 0) && (operator === ">=" || operator === "<")) return operator === ">=";
  if (isSize(left) && isLiteral(right, -1) && operator === ">") return true;
  const [a, b] = [constantOf(left), constantOf(right)];
  // Languages disagree on whether values of different types are equal.
  if (a === undefined || b === undefined || (typeof a !== typeof b && a !== null && b !== null)) return undefined;
  if (/^(===?|is)$/.test(operator)) return a === b;
  if (/^(!==?|is not)$/.test(operator)) return a !== b;
  return typeof a === "number" && typeof b === "number" ? ON_NUMBERS[operator]?.(a, b) : undefined;
}

export function constantOf(expr: Expr): Constant {
  if (expr.kind === "literal") return expr.value;
  if (expr.kind !== "operator") return undefined;
  const [left, right, third] = expr.operands;
  if (left && expr.operator === "not") return not(truthOf(left));
  return left && right && !third ? operate(expr.operator, left, right) : undefined;
}

const not = (truth: boolean | undefined): boolean | undefined => (truth === undefined ? undefined : !truth);

const PYTHON_FLAGS = new Map([
  ["TYPE_CHECKING", false],
  ["__debug__", true],
]);

export function truthOf(expr: Expr): boolean | undefined {
  if (expr.kind === "function") return true;
  if (expr.kind === "name") return PYTHON_FLAGS.get(expr.name.replace("typing.", ""));
  const [items] = expr.kind === "call" && dottedName(expr.callee) === "any" ? expr.args : [];
  if (items?.kind === "collection" && !items.keys.some(Boolean)) return items.items.some(truthOf) || undefined;
  const [choice, then, otherwise] = expr.kind === "operator" && expr.operator === "?" ? expr.operands : [];
  if (choice && then && otherwise) {
    const outcomes = [truthOf(then), truthOf(otherwise)];
    const chosen = truthOf(choice) ?? (outcomes[0] === outcomes[1] || undefined);
    return chosen === undefined ? undefined : outcomes[chosen ? 0 : 1];
  }
  if (expr.kind === "operator" && (expr.operator === "or" || expr.operator === "and")) {
    const decisive = expr.operator === "or";
    const truths = expr.operands.map(truthOf);
    if (truths.includes(decisive) || holdsOpposites(expr.operands)) return decisive;
    return truths.includes(undefined) ? undefined : !decisive;
  }
  const value = constantOf(expr);
  return value === undefined ? undefined : Boolean(value);
}

/** `a` beside `not a`, or `a == b` beside `a != b`. */
function holdsOpposites(operands: readonly Expr[]): boolean {
  const present = new Set(operands.map(({ text }) => text));
  return operands.some((operand) => {
    if (operand.kind !== "operator") return false;
    const [left, right] = operand.operands.map(({ text }) => text);
    if (operand.operator === "not") return present.has(left as string);
    const opposite = { "!=": "==", "!==": "===", "is not": "is" }[operand.operator];
    return opposite !== undefined && present.has(`(${left} ${opposite} ${right})`);
  });
}

/** Whether a check holds, going by its constants alone. */
export function outcomeOf(check: Check): boolean | undefined {
  const claimed = claimedTruth(check);
  return check.negated ? not(claimed) : claimed;
}

const BOUNDLESS = /^(float\("inf"\)|(math\.)?inf|Infinity|Double\.(POSITIVE_INFINITY|MAX_VALUE))$/;

function claimedTruth(check: Check): boolean | undefined {
  const { subject, expected } = check;
  if (!subject) return undefined;
  if (check.check === "truthy") return truthOf(subject);
  const value = constantOf(subject);
  if (check.check === "nullish" && subject.kind === "function") return false;
  if (check.check === "nullish") return value === undefined ? undefined : value === null;
  if (!expected) return undefined;
  if (check.check === "equal" && /^((unittest\.)?mock\.)?ANY$/.test(expected.text)) return true;
  if (check.check === "approximate") return BOUNDLESS.test(check.qualifier?.text ?? "") || undefined;
  if (check.check === "contains") return isLiteral(expected, "") || undefined;
  if (check.check === "type") return /^(object|Object\.class)$/.test(expected.text) || undefined;
  const operator = check.check === "equal" ? "==" : check.check === "compare" && orderOf(check);
  if (!operator) return undefined;
  const truth = typeof constantOf(expected) === "boolean" && value === undefined ? truthOf(subject) : undefined;
  if (operator === "==" && truth !== undefined) return truth === constantOf(expected);
  const result = operate(operator, subject, expected);
  return typeof result === "boolean" ? result : undefined;
}
