// Attributes, and the conditions of `cfg`.

import type { Expr } from "../code";
import { dottedName, literalExpr, nameExpr, operatorExpr } from "../exprs";
import type { Span } from "../facts";
import { childrenOf, field, isComment, kindOf, lineOf, type Node } from "../tree-sitter/nodes";
import { leading, spanFrom } from "../tree-sitter/parts";

export interface Attribute {
  /** Dotted: "tokio.test". */
  name: string;
  /** The token tree in its brackets. */
  args: Node | null;
  /** The condition of the `cfg_attr` that applies it. */
  when: Expr | null;
  line: number;
}

/** A token tree's tokens between its commas. */
export function argumentsIn(tree: Node | null | undefined): Node[][] {
  const groups: Node[][] = [[]];
  for (const token of tree?.children().slice(1, -1) ?? []) {
    if (kindOf(token) === ",") groups.push([]);
    else if (!isComment(token)) groups.at(-1)?.push(token);
  }
  return groups.filter((group) => group.length > 0);
}

const isTree = (node: Node): boolean => kindOf(node) === "token_tree";
const spelled = (tokens: readonly Node[]): string => tokens.map((token) => token.text()).join("");
const CONNECTIVES: Record<string, string> = { all: "and", any: "or", not: "not" };

function conditionOf(tokens: readonly Node[]): Expr {
  const [head, tree] = tokens;
  const operator = tree && isTree(tree) && CONNECTIVES[head?.text() ?? ""];
  if (!operator) return nameExpr(spelled(tokens));
  const operands = argumentsIn(tree).map(conditionOf);
  return operands.length > 0 ? operatorExpr(operator, ...operands) : literalExpr(operator === "and");
}

function read(item: Node): Attribute[] {
  const attribute = childrenOf(item)[0];
  const dotted = (path: string) => path.replaceAll("::", ".");
  const own = {
    name: dotted(attribute?.child(0)?.text() ?? ""),
    args: field(attribute, "arguments"),
    when: null,
    line: lineOf(item),
  };
  if (own.name !== "cfg_attr") return [own];
  const [condition = [], ...applied] = argumentsIn(own.args);
  return applied.map((tokens) => {
    const path = spelled(tokens.filter((token) => !isTree(token))).split("=")[0] ?? "";
    return { name: dotted(path), args: tokens.find(isTree) ?? null, when: conditionOf(condition), line: own.line };
  });
}

const isAttribute = (node: Node): boolean => kindOf(node) === "attribute_item";

/** The attributes and comments before an item. */
export const preambleOf = (item: Node): Node[] => leading(item, (node) => isAttribute(node) || isComment(node));

export const isDoc = (node: Node): boolean => isComment(node) && !!field(node, "outer");

/** An item with its attributes. `withDocs` is for cutting it: a doc comment cannot stand alone. */
export const extentOf = (item: Node, withDocs = false): Span =>
  spanFrom(
    preambleOf(item).find((node) => isAttribute(node) || (withDocs && isDoc(node))),
    item,
  );

/** Those before an item, and for a module or a file those at the top of its body. */
export function attributesOf(item: Node): Attribute[] {
  const kind = kindOf(item);
  const body = kind === "source_file" ? item : kind === "mod_item" ? field(item, "body") : null;
  const inner = childrenOf(body).filter((child) => kindOf(child) === "inner_attribute_item");
  return [...preambleOf(item).filter(isAttribute), ...inner].flatMap(read);
}

export const conditionsIn = (attributes: readonly Attribute[]): { condition: Expr; line: number }[] =>
  attributes
    .filter(({ name, when }) => name === "cfg" && !when)
    .map(({ args, line }) => ({ condition: conditionOf(argumentsIn(args)[0] ?? []), line }));

/** Names that people write to switch code off, knowing that no build sets them. */
const NEVER_SET = /^(false|never|ignore|disabled?|skip)$/i;

/** A condition's value in a test build or another; undefined when it hangs on features or the platform. */
export function evaluate(condition: Expr, testing: boolean): boolean | undefined {
  if (condition.kind === "literal") return condition.value === true;
  if (condition.kind !== "operator") {
    const name = dottedName(condition);
    if (name === "test" || name === "true") return testing || name === "true";
    return NEVER_SET.test(name) ? false : undefined;
  }
  const values = condition.operands.map((operand) => evaluate(operand, testing));
  if (condition.operator === "not") return values[0] === undefined ? undefined : !values[0];
  const decisive = condition.operator === "or";
  if (values.includes(decisive)) return decisive;
  return values.includes(undefined) ? undefined : !decisive;
}

export const isTestMark = ({ name }: Attribute): boolean =>
  /(^|\.)(test|rstest|test_case|test_matrix|quickcheck|proptest|wasm_bindgen_test|googletest|gtest)$/.test(name);

/** Whether these attributes keep an item out of every build but a test's. */
export const marksTestOnly = (attributes: readonly Attribute[]): boolean =>
  attributes.some(isTestMark) || conditionsIn(attributes).some(({ condition }) => evaluate(condition, false) === false);
