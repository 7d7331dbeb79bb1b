// Words joined by `and`, `or`, `not` and brackets: pytest's `-k` and `-m`, and Go's build constraints.

import type { Expr } from "./code";
import { dottedName, nameExpr, operatorExpr } from "./exprs";

const MAX_WORDS = 1000;

/** Null when it is malformed. An empty one holds for everything. */
export function parseCondition(text: string): Expr | null {
  const words = text.match(/[()]|[^\s()]+/g)?.reverse() ?? [];
  const take = (word: string): boolean => words.at(-1) === word && !!words.pop();

  function series(operator: "and" | "or", operand: () => Expr | null): Expr | null {
    let left = operand();
    while (left && take(operator)) {
      const right = operand();
      left = right && operatorExpr(operator, left, right);
    }
    return left;
  }

  const whole = (): Expr | null => series("or", () => series("and", single));

  function single(): Expr | null {
    if (take("not")) {
      const inner = single();
      return inner && operatorExpr("not", inner);
    }
    if (take("(")) {
      const inner = whole();
      return take(")") ? inner : null;
    }
    const word = words.pop();
    return word === undefined || /^(and|or|\))$/.test(word) ? null : nameExpr(word);
  }

  if (words.length === 0) return operatorExpr("and");
  const condition = words.length > MAX_WORDS ? null : whole();
  return words.length === 0 ? condition : null;
}

export function holds(condition: Expr, isSet: (word: string) => boolean): boolean {
  if (condition.kind !== "operator") return isSet(dottedName(condition));
  const results = condition.operands.map((operand) => holds(operand, isSet));
  if (condition.operator === "or") return results.includes(true);
  return condition.operator === "not" ? !results[0] : !results.includes(false);
}
