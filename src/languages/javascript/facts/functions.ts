import type { Comment, FunctionFact } from "../../facts";
import { addFunction } from "../../functions";
import {
  dottedName,
  FUNCTION_TYPES,
  type FunctionNode,
  isClass,
  keyOf,
  type Node,
  parametersOf,
  statementsOf,
  unwrap,
  withCasts,
} from "../ast";
import type { Tree } from "../tree";

/** The method or property that a function is the value of, else the function itself. */
export function definitionOf(fn: Node): Node {
  const { parent } = withCasts(fn);
  return parent && "key" in parent && "value" in parent && parent.value === withCasts(fn) ? parent : fn;
}

/** "a.b" for a value that is assigned to `a.b`, given to that variable or property, or declared under that name. */
function givenName(tree: Tree, value: Node): string {
  const node = withCasts(value);
  const { parent } = node;
  if (parent?.type === "VariableDeclarator") return dottedName(parent.id) ?? "";
  if (parent && "key" in parent && "computed" in parent)
    return keyOf(parent.key, parent.computed) ?? `[${tree.slice(parent.key)}]`;
  if (parent?.type === "AssignmentExpression") {
    const name = (dottedName(parent.left) ?? "").replace(/^((module\.)?exports|this)\./, "");
    if (name !== "module.exports") return name;
  }
  if ("id" in value && value.id?.type === "Identifier") return value.id.name;
  return parent?.type === "ExportDefaultDeclaration" || parent?.type === "AssignmentExpression" ? "default" : "";
}

/** The names of the object literals that hold a member, outermost first. */
function objectsAround(tree: Tree, { parent }: Node): string[] {
  if (parent?.type !== "ObjectExpression") return [];
  const name = givenName(tree, parent);
  return [...objectsAround(tree, definitionOf(parent)), ...(name === "default" ? [] : [name])];
}

function namesOf(
  tree: Tree,
  fn: FunctionNode,
  definition: Node,
): { name: string; owner: string | null; path: string[] } {
  const given = givenName(tree, fn);
  const holder = definition.parent?.parent;
  if (isClass(holder) && definition !== fn) {
    const owner = givenName(tree, holder);
    return { name: given, owner, path: [owner, given] };
  }
  const path = given.startsWith("[") ? [given] : given.split(".");
  const owner = path.at(-2) === "prototype" ? (path.at(-3) ?? null) : null;
  const around = objectsAround(tree, definition);
  return { name: path.at(-1) ?? "", owner, path: [...around, ...path.filter((part) => part !== "prototype")] };
}

const NOT_IMPLEMENTED = /not[\s_-]*(yet[\s_-]*)?implemented|unimplemented|implement me|["'`]TODO\b/i;

function isConstant(value: Node): boolean {
  const node = unwrap(value);
  if (node.type === "ArrayExpression") return node.elements.every((item) => !item || isConstant(item));
  if (node.type === "ObjectExpression")
    return node.properties.every((part) => part.type === "Property" && isConstant(part.value));
  if (node.type === "UnaryExpression") return isConstant(node.argument);
  if (node.type === "TemplateLiteral") return node.expressions.length === 0;
  if (node.type === "CallExpression")
    return dottedName(node.callee) === "Promise.resolve" && node.arguments.every(isConstant);
  return node.type === "Literal" || dottedName(node) === "undefined";
}

function shapeOf(tree: Tree, fn: FunctionNode, definition: Node): FunctionFact["shape"] {
  if (!fn.body) return "empty";
  if (fn.body.type !== "BlockStatement") return isConstant(fn.body) ? "constant" : "code";
  const [only, ...more] = statementsOf(fn.body);
  // An empty constructor still declares parameter properties, or who may call it.
  if (!only) return definition.type === "MethodDefinition" && definition.kind === "constructor" ? "code" : "empty";
  if (more.length > 0) return "code";
  if (only.type === "ThrowStatement") return NOT_IMPLEMENTED.test(tree.slice(only)) ? "not_implemented" : "code";
  return only.type === "ReturnStatement" && (!only.argument || isConstant(only.argument)) ? "constant" : "code";
}

function decoratorsOf(definition: Node): string[] {
  return (("decorators" in definition && definition.decorators) || []).map(
    ({ expression }) => dottedName(expression.type === "CallExpression" ? expression.callee : expression) ?? "",
  );
}

export function functionsIn(tree: Tree, comments: readonly Comment[]): FunctionFact[] {
  const docs = new Map(
    comments.filter(({ text }) => text.startsWith("*")).map((doc) => [doc.span.endLine + 1, doc.text]),
  );
  const functions: FunctionFact[] = [];
  for (const fn of functionNodesIn(tree)) {
    const definition = definitionOf(fn);
    const { name, owner, path } = namesOf(tree, fn, definition);
    const span = tree.span(definition);
    const doc = name ? docs.get(span.line) : undefined;
    const fact = addFunction(
      { functions },
      {
        name,
        owner,
        span,
        body: fn.body && tree.span(fn.body),
        parameters: parametersOf(fn),
        decorators: decoratorsOf(definition),
        abstract: !fn.body || /@(abstract|virtual)\b/.test(doc ?? ""),
        documented: doc !== undefined,
        shape: shapeOf(tree, fn, definition),
      },
    );
    if (path.length > 1)
      fact.qualifiedName = [functions[fact.parent ?? -1]?.qualifiedName, ...path].filter(Boolean).join(".");
  }
  return functions;
}

/** In the order of their definitions, which a decorator or computed key can make differ from their own. */
const functionNodesIn = (tree: Tree): FunctionNode[] =>
  tree.all(...FUNCTION_TYPES).sort((a, b) => definitionOf(a).start - definitionOf(b).start);
