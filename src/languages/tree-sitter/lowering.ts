// Lowers a tree to steps and expressions. A language gives a rule for each kind of node that means something to it.

import type { Expr, Step } from "../code";
import { otherStep, stepOf } from "../exprs";
import { childrenOf, field, fieldText, kindOf, lineOf, type Node } from "./nodes";
import { type Atom, textReader } from "./tokens";

type Untitled<T> = T extends unknown ? Omit<T, "text"> : never;

/** Without a `text` it gets the node's. Return another node's Expr to look through this one. */
export type ExprRule = (node: Node, lower: Lower) => Untitled<Expr> | Expr;
export type StepRule = (node: Node, lower: Lower) => Step[];

export interface Rules {
  /** A kind with no rule is an `other` that holds its children. */
  expressions: Record<string, ExprRule>;
  /** A kind with no rule is lowered as an expression that stands alone. */
  statements: Record<string, StepRule>;
  /** What an expression amounts to when it stands alone, if not itself: usually checks. */
  effects?(value: Expr, line: number): Step[] | null | undefined;
}

/** A missing node, as in code that did not parse, lowers to nothing. */
export interface Lower {
  expr(node: Node | null | undefined): Expr;
  /** Each child of a node, such as an argument list. */
  exprs(node: Node | null | undefined): Expr[];
  steps(node: Node | null | undefined): Step[];
  /** The steps for an expression that stands alone. */
  effects(value: Expr, line: number): Step[];
  text(node: Node): string;
}

export function lowering(rules: Rules, atom: Atom): Lower {
  const lower: Lower = {
    text: textReader(atom),
    expr(node) {
      if (!node) return { kind: "other", text: "", parts: [] };
      const made = (rules.expressions[kindOf(node)] ?? opaque)(node, lower);
      return "text" in made ? made : { ...made, text: lower.text(node) };
    },
    exprs: (node) => childrenOf(node).map(lower.expr),
    steps(node) {
      if (!node) return [];
      return rules.statements[kindOf(node)]?.(node, lower) ?? lower.effects(lower.expr(node), lineOf(node));
    },
    effects: (value, line) => rules.effects?.(value, line) ?? [stepOf(value, line)],
  };
  return lower;
}

/** The same rule for several kinds. */
export const each = <Rule>(kinds: string, rule: Rule): Record<string, Rule> =>
  Object.fromEntries(kinds.split(" ").map((kind) => [kind, rule]));

const SPELLINGS: Record<string, string> = { "&&": "and", "||": "or", "!": "not" };

export const opaque: ExprRule = (node, lower) => ({ kind: "other", parts: lower.exprs(node) });

export const identifier: ExprRule = (node) => ({ kind: "name", name: node.text() });

export const constant =
  (value: boolean | null): ExprRule =>
  () => ({ kind: "literal", value });

/** Parentheses and the like: the named field, or else the first child, stands for the node. */
export const through =
  (name?: string): ExprRule =>
  (node, lower) =>
    lower.expr(name ? field(node, name) : childrenOf(node)[0]);

export const list: ExprRule = (node, lower) => {
  const items = lower.exprs(node);
  return { kind: "collection", items, keys: items.map(() => null) };
};

/** A unary or binary operation. A negative number is a literal. */
export const operation: ExprRule = (node, lower) => {
  const written = fieldText(node, "operator") || kindOf(node.child(0));
  const operands = lower.exprs(node);
  const [only, second] = operands;
  if (written === "-" && !second && only?.kind === "literal" && typeof only.value === "number") {
    return { kind: "literal", value: -only.value };
  }
  return { kind: "operator", operator: SPELLINGS[written] ?? written, operands };
};

export const indexing: ExprRule = (node, lower) => ({
  kind: "operator",
  operator: "index",
  operands: lower.exprs(node),
});

/** A number, whatever its separators and type suffix. One that JavaScript cannot hold exactly stays opaque. */
export const numeral: ExprRule = (node) => {
  const written = node.text().replaceAll("_", "");
  const digits = written.replace(/^0x/i.test(written) ? /(l|[iu](\d+|size))$/i : /([lfd]|[iuf](\d+|size))$/i, "");
  const value = Number(digits);
  return Math.abs(value) <= Number.MAX_SAFE_INTEGER ? { kind: "literal", value } : { kind: "other", parts: [] };
};

export const block: StepRule = (node, lower) => childrenOf(node).flatMap(lower.steps);

export const nothing: StepRule = () => [];

/** An `other` step with the node's children as its values. */
export const labelled =
  (label: string): StepRule =>
  (node, lower) => [otherStep(label, lineOf(node), lower.exprs(node))];

export const leaving =
  (kind: "return" | "throw"): StepRule =>
  (node, lower) => [{ kind, line: lineOf(node), value: lower.exprs(node)[0] ?? null }];

/** An `if` with the fields `condition`, `consequence` and `alternative`. */
export const branch = (node: Node, lower: Lower): Extract<Step, { kind: "branch" }> => ({
  kind: "branch",
  line: lineOf(node),
  condition: lower.expr(field(node, "condition")),
  steps: lower.steps(field(node, "consequence")),
  otherwise: lower.steps(field(node, "alternative")),
});
