// Questions about single nodes, shared by everything that reads a tree.

import { type ArrowFunctionExpression, type Function as FunctionSyntax, type Node, visitorKeys } from "oxc-parser";

export type { Node };

type Typed<N, T> = N extends { type: infer Own } ? (T extends Own ? N : never) : never;
export type NodeOf<T extends Node["type"]> = Typed<Node, T>;
export type FunctionNode = FunctionSyntax | ArrowFunctionExpression;
export type CallNode = NodeOf<"CallExpression">;

export const FUNCTION_TYPES = [
  "FunctionDeclaration",
  "FunctionExpression",
  "ArrowFunctionExpression",
  "TSDeclareFunction",
  "TSEmptyBodyFunctionExpression",
] as const;

const functionTypes = new Set<string>(FUNCTION_TYPES);

export const isFunction = (node: Node | null | undefined): node is FunctionNode => functionTypes.has(node?.type ?? "");

export const isClass = (node: Node | null | undefined): node is NodeOf<"ClassDeclaration"> =>
  node?.type === "ClassDeclaration" || node?.type === "ClassExpression";

export const childKeysOf = ({ type }: Node): readonly string[] => visitorKeys[type] ?? [];

export function eachChild(node: Node, visit: (child: Node, parent: Node) => void, keys = childKeysOf(node)): void {
  for (const key of keys) {
    const held = (node as unknown as Record<string, Node | (Node | null)[] | null>)[key];
    if (!held) continue;
    if (!Array.isArray(held)) visit(held, node);
    else for (const child of held) if (child) visit(child, node);
  }
}

export function childrenOf(node: Node): Node[] {
  const children: Node[] = [];
  eachChild(node, (child) => children.push(child));
  return children;
}

/** The nodes around this one, nearest first. */
export function ancestorsOf(node: Node): Node[] {
  const ancestors: Node[] = [];
  for (let at = node.parent; at; at = at.parent) ancestors.push(at);
  return ancestors;
}

export function functionAround(node: Node): FunctionNode | undefined {
  let at = node.parent;
  while (at && !isFunction(at)) at = at.parent;
  return at ?? undefined;
}

/** What a cast, `!` or optional chain is wrapped around. */
function wrapped(node: Node): Node | undefined {
  switch (node.type) {
    case "TSAsExpression":
    case "TSSatisfiesExpression":
    case "TSTypeAssertion":
    case "TSNonNullExpression":
    case "TSInstantiationExpression":
    case "ChainExpression":
      return node.expression;
    default:
      return undefined;
  }
}

/** The expression under casts and `await`. */
export function unwrap(node: Node): Node {
  const inner = node.type === "AwaitExpression" ? node.argument : wrapped(node);
  return inner ? unwrap(inner) : node;
}

/** The expression with the casts around it. */
export const withCasts = (node: Node): Node =>
  node.parent && wrapped(node.parent) === node ? withCasts(node.parent) : node;

/** The text of a string, or of a template with nothing to fill in. */
export function stringOf(node: Node | null | undefined): string | undefined {
  if (node?.type === "Literal") return typeof node.value === "string" ? node.value : undefined;
  if (node?.type !== "TemplateLiteral" || node.expressions.length > 0) return undefined;
  return node.quasis[0]?.value.cooked ?? undefined;
}

/** The name of a property, method or member, unless it is computed at run time. */
export function keyOf(key: Node, computed = false): string | undefined {
  if (key.type === "PrivateIdentifier") return `#${key.name}`;
  if (key.type === "Identifier") return computed ? undefined : key.name;
  return key.type === "Literal" ? String(key.value) : stringOf(key);
}

export const propertyOf = (node: Node | null | undefined): string | undefined =>
  node?.type === "MemberExpression" ? keyOf(node.property, node.computed) : undefined;

/** The value that an object literal gives to `name`. */
export function fieldOf(object: Node | undefined, name: string): Node | undefined {
  if (object?.type !== "ObjectExpression") return undefined;
  const properties = object.properties.filter((property) => property.type === "Property");
  return properties.findLast(({ key, computed }) => keyOf(key, computed) === name)?.value;
}

/** "a.b.c" for a path of plain names. */
export function dottedName(expression: Node): string | undefined {
  const node = unwrap(expression);
  if (node.type === "Identifier") return node.name;
  if (node.type === "ThisExpression") return "this";
  if (node.type === "Super") return "super";
  if (node.type === "MetaProperty") return `${node.meta.name}.${node.property.name}`;
  if (node.type !== "MemberExpression" || node.computed) return undefined;
  const object = dottedName(node.object);
  return object && `${object}.${propertyOf(node)}`;
}

/** The last name of what a call calls: "then" in `load().then(f)`. */
export function calledName({ callee }: { callee: Node }): string {
  const node = unwrap(callee);
  return propertyOf(node) ?? dottedName(node) ?? "";
}

/** The call that is given this node as an argument. */
export function callTaking(argument: Node): CallNode | undefined {
  const node = withCasts(argument);
  return node.parent?.type === "CallExpression" && node.parent.callee !== node ? node.parent : undefined;
}

/** The call in `node.method(…)`. */
export function callOn(receiver: Node): CallNode | undefined {
  const node = withCasts(receiver);
  if (node.parent?.type !== "MemberExpression" || node.parent.object !== node) return undefined;
  const call = node.parent.parent;
  return call?.type === "CallExpression" && call.callee === node.parent ? call : undefined;
}

/** The names that a parameter, pattern or assignment target gives a value to. */
export function boundNames(pattern: Node | null): string[] {
  switch (pattern?.type) {
    case undefined:
      return [];
    case "ObjectPattern":
      return pattern.properties.flatMap((part) => boundNames(part.type === "Property" ? part.value : part));
    case "ArrayPattern":
      return pattern.elements.flatMap(boundNames);
    case "AssignmentPattern":
      return boundNames(pattern.left);
    case "RestElement":
      return boundNames(pattern.argument);
    case "TSParameterProperty":
      return boundNames(pattern.parameter);
    case "VariableDeclaration":
      return pattern.declarations.flatMap(({ id }) => boundNames(id));
    default: {
      const name = pattern && dottedName(pattern);
      return name ? [name] : [];
    }
  }
}

export const parametersOf = (fn: FunctionNode): string[] => fn.params.flatMap(boundNames);

export const isDirective = (node: Node): boolean => node.type === "ExpressionStatement" && Boolean(node.directive);

/** A block's statements that do something. */
export const statementsOf = (block: { body: readonly Node[] }): Node[] =>
  block.body.filter((node) => node.type !== "EmptyStatement" && !isDirective(node));

/** A statement without the `export` before it. */
export function withoutExport(node: Node): Node {
  const exported = node.type === "ExportNamedDeclaration" || node.type === "ExportDefaultDeclaration";
  return (exported && node.declaration) || node;
}

/** The names that a declaration adds to its scope. */
export function declaredNames(node: Node): string[] {
  if (node.type === "VariableDeclaration") return boundNames(node);
  return "id" in node && node.id?.type === "Identifier" ? [node.id.name] : [];
}

/** Whether an identifier stands for a variable, and is not the name of a property or label. */
export function isVariable(node: Node): boolean {
  const { parent } = node;
  if (!parent) return false;
  if (parent.type === "MemberExpression" || parent.type === "JSXMemberExpression") {
    return parent.object === node || ("computed" in parent && parent.computed);
  }
  if ("key" in parent && parent.key === node) return "computed" in parent && parent.computed;
  if (parent.type === "TSQualifiedName") return parent.left === node;
  if (parent.type === "ExportSpecifier") return parent.local === node;
  return (
    !("label" in parent && parent.label === node) && parent.type !== "JSXAttribute" && parent.type !== "MetaProperty"
  );
}
