import { lazy } from "../../../core/memo";
import type { Expr } from "../../code";
import { callExpr, literalExpr, memberExpr, nameExpr } from "../../exprs";
import {
  childrenOf,
  dottedName,
  type FunctionNode,
  isFunction,
  keyOf,
  type Node,
  type NodeOf,
  parametersOf,
  propertyOf,
  stringOf,
  unwrap,
} from "../ast";
import { isAssertion } from "./claims";
import type { Reader } from "./reader";
import { roleOf } from "./roles";
import { lowerBody } from "./statements";

const SPELLINGS: Record<string, string> = { "&&": "and", "||": "or", "!": "not", "===": "==", "!==": "!=" };

export function listExpr(items: Expr[], text = `[ ${items.map((item) => item.text).join(" , ")} ]`): Expr {
  return { kind: "collection", text, items, keys: items.map(() => null) };
}

function lowerObject(reader: Reader, node: NodeOf<"ObjectExpression">, text: string): Expr {
  const items = node.properties.map((part) => lowerExpr(reader, part.type === "Property" ? part.value : part));
  const keys = node.properties.map((part) => {
    if (part.type !== "Property") return null;
    const name = keyOf(part.key, part.computed);
    return name === undefined ? lowerExpr(reader, part.key) : literalExpr(name);
  });
  return { kind: "collection", text, items, keys };
}

/** A `describe` callback holds a whole file, so a body is lowered only when it is looked into. */
function lowerFunction(reader: Reader, node: FunctionNode, text: string): Expr {
  const steps = lazy(() => lowerBody(reader, node));
  return {
    kind: "function",
    text,
    parameters: parametersOf(node),
    get steps() {
      return steps();
    },
  };
}

function lowerUnary(reader: Reader, node: NodeOf<"UnaryExpression">, text: string): Expr {
  const operand = lowerExpr(reader, node.argument);
  if (node.operator === "typeof") return callExpr(nameExpr("typeof"), [operand], { text, role: "inspect" });
  if (operand.kind === "literal" && node.operator === "void") return literalExpr(null, text);
  if (operand.kind === "literal" && node.operator === "-" && typeof operand.value === "number") {
    return literalExpr(-operand.value, text);
  }
  return { kind: "operator", text, operator: SPELLINGS[node.operator] ?? node.operator, operands: [operand] };
}

function literalOf(node: NodeOf<"Literal">, text: string): Expr {
  // Patterns and big integers have no plain value, so they stand for themselves.
  return literalExpr("regex" in node || "bigint" in node ? text : node.value, text);
}

export function lowerExpr(reader: Reader, expression: Node): Expr {
  const node = unwrap(expression);
  const text = reader.text(node);
  const lower = (part: Node) => lowerExpr(reader, part);
  const operator = (name: string, ...operands: Node[]): Expr => ({
    kind: "operator",
    text,
    operator: SPELLINGS[name] ?? name,
    operands: operands.map(lower),
  });

  // An assertion is a step of its own, wherever it stands.
  if (isAssertion(reader, node)) return { kind: "other", text, parts: [] };
  if (isFunction(node)) return lowerFunction(reader, node, text);
  const [name, string] = [dottedName(node), stringOf(node)];
  if (name !== undefined) return name === "undefined" ? literalExpr(null, text) : nameExpr(name);
  if (string !== undefined) return literalExpr(string);
  switch (node.type) {
    case "Literal":
      return literalOf(node, text);
    case "JSXIdentifier":
      return nameExpr(node.name);
    case "MemberExpression":
      return node.computed
        ? operator("index", node.object, node.property)
        : memberExpr(lower(node.object), propertyOf(node) ?? "");
    case "CallExpression":
      return callExpr(lower(node.callee), node.arguments.map(lower), { text, role: roleOf(reader, node) });
    case "NewExpression":
      return callExpr(lower(node.callee), node.arguments.map(lower), { text });
    case "TaggedTemplateExpression":
      return callExpr(lower(node.tag), [lower(node.quasi)], { text });
    case "ImportExpression":
      return callExpr(nameExpr("import"), [lower(node.source)], { text });
    case "ArrayExpression":
      return listExpr(
        node.elements.map((item) => (item ? lower(item) : literalExpr(null))),
        text,
      );
    case "ObjectExpression":
      return lowerObject(reader, node, text);
    case "UnaryExpression":
      return lowerUnary(reader, node, text);
    case "BinaryExpression":
    case "LogicalExpression":
      return operator(node.operator, node.left, node.right);
    case "ConditionalExpression":
      return operator("?", node.test, node.consequent, node.alternate);
    default:
      return { kind: "other", text, parts: childrenOf(node).filter(isValue).map(lower) };
  }
}

const isValue = ({ type }: Node): boolean =>
  !/^(TSType|TemplateElement|JSXClosing|JSXText)/.test(type) || type === "TSTypeAssertion";
