import type { Call, Expr } from "../../code";
import { callExpr, literalExpr, memberExpr, operatorExpr } from "../../exprs";
import {
  constant,
  type ExprRule,
  each,
  identifier,
  indexing,
  type Lower,
  numeral,
  operation,
  through,
} from "../../tree-sitter/lowering";
import { childrenOf, field, fieldText, kindOf, lineOf, type Node } from "../../tree-sitter/nodes";
import { parametersOf } from "../syntax";
import { type Names, roleOf } from "./names";
import { skipOf } from "./test-marks";
import { readString } from "./tokens";

const string: ExprRule = (node, lower) => {
  const { value, fields } = readString(node);
  if (fields.length === 0) return { kind: "literal", value };
  return { kind: "other", parts: fields.map((part) => lower.expr(field(part, "expression"))) };
};

const dictionary: ExprRule = (node, lower) => {
  const entries = childrenOf(node);
  return {
    kind: "collection",
    items: entries.map((entry) => lower.expr(field(entry, "value") ?? entry)),
    keys: entries.map((entry) => (kindOf(entry) === "pair" ? lower.expr(field(entry, "key")) : null)),
  };
};

/** `a < b < c` is `a < b and b < c`. */
const comparison: ExprRule = (node, lower) => {
  const operands = lower.exprs(node);
  const links = node.children().filter((child) => !child.isNamed());
  const pairs = links.map((link, at) => operatorExpr(kindOf(link), ...operands.slice(at, at + 2)));
  return pairs.length === 1 ? (pairs[0] as Expr) : { kind: "operator", operator: "and", operands: pairs };
};

/** `a if test else b`, with the test first as in other languages. */
const conditional: ExprRule = (node, lower) => {
  const operands = lower.exprs(node);
  return { kind: "operator", operator: "?", operands: [1, 0, 2].flatMap((at) => operands[at] ?? []) };
};

/** A slice with a step stays opaque. */
const subscript: ExprRule = (node, lower) => {
  const range = childrenOf(node).at(-1);
  const parts = range && kindOf(range) === "slice" && childrenOf(node).length === 2 ? range.children() : [];
  const colon = parts.findIndex((part) => kindOf(part) === ":");
  if (colon === -1 || parts.slice(colon + 1).some((part) => kindOf(part) === ":")) return indexing(node, lower);
  const bounds = [...(colon === 0 ? [literalExpr(0)] : []), ...lower.exprs(range)];
  return { kind: "operator", operator: "slice", operands: [lower.expr(field(node, "value")), ...bounds] };
};

const lambda: ExprRule = (node, lower) => ({
  kind: "function",
  parameters: parametersOf(node),
  steps: [{ kind: "return", line: lineOf(node), value: lower.expr(field(node, "body")) }],
});

function call(node: Node, lower: Lower, names: Names): Call {
  const callee = lower.expr(field(node, "function"));
  const list = field(node, "arguments");
  const args: Expr[] = [];
  const keywords: Record<string, Expr> = Object.create(null);
  for (const arg of list && kindOf(list) === "generator_expression" ? [list] : childrenOf(list)) {
    if (kindOf(arg) === "keyword_argument") keywords[fieldText(arg, "name")] = lower.expr(field(arg, "value"));
    else args.push(lower.expr(arg));
  }
  return callExpr(callee, args, { text: lower.text(node), keywords: { ...keywords }, role: roleOf(callee, names) });
}

const collection = (items: Expr[]) => ({ kind: "collection" as const, items, keys: items.map(() => null) });

/** `pytest.param(a, b)` is the row `(a, b)`, and no row at all when it is marked never to count. */
function rowsOf(item: Expr, names: Names): Expr[] {
  if (item.kind !== "call" || names.full(item.callee) !== "pytest.param") return [item];
  const { marks } = item.keywords;
  const given = marks?.kind === "collection" ? marks.items : marks ? [marks] : [];
  if (given.some((mark) => skipOf(mark, 0, names)?.condition === null)) return [];
  if (item.args.length === 1) return item.args;
  return [{ ...collection(item.args), text: `( ${item.args.map(({ text }) => text).join(" , ")} )` }];
}

export const expressionRules = (names: Names): Record<string, ExprRule> => ({
  identifier,
  true: constant(true),
  false: constant(false),
  none: constant(null),
  ...each("integer float", numeral),
  ...each("string concatenated_string", string),
  ...each("parenthesized_expression await type", through()),
  named_expression: through("value"),
  attribute: (node, lower) => memberExpr(lower.expr(field(node, "object")), fieldText(node, "attribute")),
  subscript,
  ...each("binary_operator boolean_operator unary_operator not_operator", operation),
  comparison_operator: comparison,
  conditional_expression: conditional,
  ...each<ExprRule>("list tuple set expression_list", (node, lower) =>
    collection(lower.exprs(node).flatMap((item) => rowsOf(item, names))),
  ),
  generator_expression: (node, lower) => ({ kind: "operator", operator: "generator", operands: lower.exprs(node) }),
  dictionary,
  lambda,
  call: (node, lower) => call(node, lower, names),
});
