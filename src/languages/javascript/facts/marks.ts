import type { Mark } from "../../facts";
import { type CallNode, dottedName, isFunction, type Node, propertyOf, statementsOf } from "../ast";
import type { Tree } from "../tree";

const PRINTS = new Set(["log", "debug", "dir", "trace"]);

function isPrint({ callee }: CallNode): boolean {
  return (
    callee.type === "MemberExpression" &&
    PRINTS.has(propertyOf(callee) ?? "") &&
    dottedName(callee.object) === "console"
  );
}

const isEmptyBlock = (node: Node | null): boolean => node?.type === "BlockStatement" && statementsOf(node).length === 0;

function dropsRejection({ callee, arguments: [handler] }: CallNode): boolean {
  return isFunction(handler) && propertyOf(callee) === "catch" && isEmptyBlock(handler.body);
}

/** Declarations are hoisted or only types, and a `break` after `return` is a habit. */
function isHarmlessAfterExit(node: Node): boolean {
  if (node.type === "VariableDeclaration") return node.declarations.every(({ init }) => !init);
  return /^(TS|Function|Empty|Break|Export|Import)/.test(node.type);
}

function firstUnreachable(exit: Node): Node | undefined {
  const { parent } = exit;
  const siblings: Node[] =
    parent?.type === "SwitchCase" ? parent.consequent : parent?.type === "BlockStatement" ? parent.body : [];
  return siblings.find((node) => node.start >= exit.end && !isHarmlessAfterExit(node));
}

export function marksIn(tree: Tree): Mark[] {
  const calls = tree.all("CallExpression");
  const exits = tree.all("ReturnStatement", "ThrowStatement", "BreakStatement", "ContinueStatement");
  const casts = tree.all("TSAsExpression", "TSTypeAssertion").map(({ typeAnnotation }) => typeAnnotation);
  const marked = (kind: Mark["kind"], nodes: Node[]): Mark[] => nodes.map((node) => ({ kind, span: tree.span(node) }));
  return [
    ...marked("debugger", tree.all("DebuggerStatement")),
    ...marked("console", calls.filter(isPrint)),
    ...marked(
      "as_any",
      casts.filter(({ type }) => type === "TSAnyKeyword"),
    ),
    ...marked(
      "swallowed_error",
      tree.all("CatchClause").filter(({ body }) => isEmptyBlock(body)),
    ),
    ...marked(
      "swallowed_error",
      calls.filter(dropsRejection).flatMap((call) => call.arguments),
    ),
    ...marked(
      "unreachable",
      exits.flatMap((exit) => firstUnreachable(exit) ?? []),
    ),
  ].sort((a, b) => a.span.start - b.span.start);
}
