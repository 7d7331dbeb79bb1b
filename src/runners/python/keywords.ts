// pytest's `-k` and `-m` expressions: words joined by `and`, `or`, `not` and brackets.

type Expression = (holds: (word: string) => boolean) => boolean;

/** Null when it is malformed. An empty one holds for everything. */
export function parseKeywords(text: string): Expression | null {
  const tokens = text.match(/[()]|[^\s()]+/g) ?? [];
  let at = 0;
  const take = (token: string): boolean => tokens[at] === token && ++at > 0;

  function joined(operator: "and" | "or", operand: () => Expression | null): Expression | null {
    const parts = [operand()];
    while (take(operator)) parts.push(operand());
    const all = parts.filter((part) => part !== null);
    if (all.length < parts.length) return null;
    return (holds) => all[operator === "and" ? "every" : "some"]((part) => part(holds));
  }

  const either = (): Expression | null => joined("or", () => joined("and", single));

  function single(): Expression | null {
    if (take("not")) {
      const inner = single();
      return inner && ((holds) => !inner(holds));
    }
    if (take("(")) {
      const inner = either();
      return take(")") ? inner : null;
    }
    const word = tokens[at++];
    return word === undefined || /^(and|or|\))$/.test(word) ? null : (holds) => holds(word);
  }

  if (tokens.length === 0) return () => true;
  const whole = tokens.length > 1000 ? null : either();
  return at === tokens.length ? whole : null;
}
