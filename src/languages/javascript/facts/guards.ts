// Signs that the author expects a module or a name to be absent.

import { ancestorsOf, calledName, callOn, callTaking, dottedName, type Node, withCasts } from "../ast";
import type { Tree } from "../tree";

const PLATFORM_CHECK =
  /\btypeof\b|\b(process|Deno|Bun)\b|import\.meta|platform|version|exists|__DEV__|\bis(Node|Bun|Deno|Win|Mac|Linux|Browser)/i;
const EXPECTS_FAILURE = /^(expect|throws|throwsAsync|rejects|allSettled)$/;

function conditionOver(node: Node, parent: Node): Node | undefined {
  if (parent.type === "IfStatement" || parent.type === "ConditionalExpression") return parent.test;
  if (parent.type === "SwitchStatement") return parent.discriminant;
  return parent.type === "LogicalExpression" && parent.right === node ? parent.left : undefined;
}

function catchesRejection(promise: Node): boolean {
  const call = callOn(promise);
  return call !== undefined && (calledName(call) === "catch" || call.arguments.length > 1 || catchesRejection(call));
}

/** The type checker is told that this line is wrong. */
export function followsExpectedError({ source }: Tree, { start }: Node): boolean {
  const lineStart = source.lastIndexOf("\n", start);
  return source.slice(source.lastIndexOf("\n", lineStart - 1) + 1, lineStart + 1).includes("@ts-expect-error");
}

/** Whether a `require` or `import()` may fail without harm, or runs only on some platforms. */
export function isGuardedLoad(tree: Tree, load: Node): boolean {
  if (load.type === "ImportExpression" && catchesRejection(load)) return true;
  return [load, ...ancestorsOf(load)].some((node) => {
    const { parent } = node;
    if (!parent) return false;
    if (parent.type === "TryStatement") return parent.block === node && parent.handler !== null;
    if (parent.type === "CallExpression") return EXPECTS_FAILURE.test(calledName(parent));
    const condition = conditionOver(node, parent);
    return condition !== undefined && PLATFORM_CHECK.test(tree.slice(condition));
  });
}

/** Whether `module.name` is tested for, given a fallback or assigned, and not simply used. */
export function isProbed(member: Node): boolean {
  const node = withCasts(member);
  const { parent } = node;
  // A cast is how a name that the types lack is reached on purpose.
  if (member.type === "MemberExpression" && member.object.type === "TSAsExpression") return true;
  switch (parent?.type) {
    case "UnaryExpression":
    case "LogicalExpression":
    case "IfStatement":
    case "ConditionalExpression":
      return true;
    case "BinaryExpression":
      return /^[!=]==?$/.test(parent.operator) && /^(undefined|null)$/.test(dottedName(parent.right) ?? "null");
    case "AssignmentExpression":
      return parent.left === node;
    case "MemberExpression":
      return parent.optional;
    case "CallExpression":
      return parent.optional || /^(expect|assert|Boolean)\b/.test(dottedName(callTaking(node)?.callee ?? parent) ?? "");
    default:
      return false;
  }
}
