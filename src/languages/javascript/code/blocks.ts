// Recognises the calls that declare tests, groups and hooks.

import { memo } from "../../../core/memo";
import {
  type CallNode,
  callTaking,
  type FunctionNode,
  functionAround,
  isFunction,
  type Node,
  stringOf,
  unwrap,
} from "../ast";
import type { Tree } from "../tree";
import { chainOf, type Link } from "./chains";

export interface Block {
  kind: "test" | "group" | "hook";
  call: CallNode;
  /** `.skip`, `.each(rows)` and the like. `xit` and `fit` are spelled out as `skip` and `only`. */
  modifiers: Link[];
  title: Node | undefined;
  options: Node | undefined;
  /** A function, or the expression that makes one. */
  body: Node | undefined;
  /** The project's own function that it is declared with, where the name does not say that it declares tests. */
  through?: string;
}

const KINDS: [RegExp, Block["kind"]][] = [
  [/^([xf]?it|x?test|x?specify)$/, "test"],
  [/^([xf]?describe|x?context|suite)$/, "group"],
  [/^((before|after)(Each|All)?|around(Each|All)|setup|teardown|suiteSetup|suiteTeardown)$/, "hook"],
];
const FLAG =
  /^(|skip|todo|only|fails|failing|fail|fixme|expectFailure|ignore|concurrent|sequential|serial|parallel|shuffle)$/;
/** Modifiers that take arguments of their own, and return the function that declares. */
const FACTORY = /^(each|for|skipIf|runIf|if|todoIf|failingIf|concurrentIf|serialIf|extend|prop)$/;

const kindOf = (name: string): Block["kind"] | undefined => KINDS.find(([pattern]) => pattern.test(name))?.[1];

function prefixModifiers(name: string): Link[] {
  if (name.startsWith("x")) return [{ name: "skip", args: null }];
  return name.startsWith("f") ? [{ name: "only", args: null }] : [];
}

/** The function that an argument is, or names. */
export function functionOf(tree: Tree, argument: Node | undefined): FunctionNode | undefined {
  const node = argument && unwrap(argument);
  if (node?.type !== "Identifier") return isFunction(node) ? node : undefined;
  const binding = tree.bindingOf(node.name, node);
  const value = binding?.node.type === "VariableDeclarator" ? binding.node.init : binding?.node;
  return isFunction(value) && !binding?.isParameter ? value : undefined;
}

/** `a` in `a.b().c`. */
export function rootOf(expression: Node): Node {
  const node = unwrap(expression);
  if (node.type === "CallExpression") return rootOf(node.callee);
  return node.type === "MemberExpression" ? rootOf(node.object) : node;
}

function holdsBlock(tree: Tree, { body }: FunctionNode): boolean {
  const statements = body?.type === "BlockStatement" ? body.body : [];
  return statements.some(
    (each) =>
      each.type === "ExpressionStatement" &&
      each.expression.type === "CallExpression" &&
      kindOf(chainOf(tree, each.expression)[0]?.name ?? ""),
  );
}

/** The imported or top-level function in a call that has a test's form and place: `dbTest("saves", () => {})`. */
function ownDeclarer(tree: Tree, call: CallNode): string | undefined {
  const [title, body] = [call.arguments[0], call.arguments.find(isFunction)];
  const isTitled = stringOf(title) !== undefined || title?.type === "TemplateLiteral";
  if (!isTitled || !body || call.parent?.type !== "ExpressionStatement" || holdsBlock(tree, body)) return undefined;
  const around = functionAround(call);
  const group = around && callTaking(around);
  if (around && (!group || blockOf(tree, group)?.kind !== "group")) return undefined;
  const root = rootOf(call);
  const binding = root.type === "Identifier" ? tree.bindingOf(root.name, root) : undefined;
  return root.type === "Identifier" && binding && !binding.isParameter ? root.name : undefined;
}

function blockOf(tree: Tree, call: CallNode): Block | undefined {
  const chain = chainOf(tree, call);
  // node:test and Playwright hang everything on `test`.
  const [head, ...rest] = chain[0]?.name === "test" && kindOf(chain[1]?.name ?? "") ? chain.slice(1) : chain;
  const through = head && !kindOf(head.name) ? ownDeclarer(tree, call) : undefined;
  const kind = through ? "test" : head && kindOf(head.name);
  if (!head || !kind || !chain.at(-1)?.args || (head.args && rest.length > 0) || FACTORY.test(rest.at(-1)?.name ?? ""))
    return undefined;
  if (!rest.every(({ name }) => FLAG.test(name) || FACTORY.test(name))) return undefined;

  const args = call.arguments.map(unwrap);
  const title = kind === "hook" || isFunction(args[0]) || args[0]?.type === "ObjectExpression" ? undefined : args[0];
  const others = args.filter((arg) => arg !== title);
  const options = others.find(({ type }) => type === "ObjectExpression");
  const body =
    others.find((arg) => functionOf(tree, arg)) ?? others.find((arg) => arg !== options && arg.type !== "Literal");
  if (!body && stringOf(title) === undefined && title?.type !== "TemplateLiteral") return undefined;
  if (kind !== "test" && !body) return undefined;
  return {
    kind,
    call,
    modifiers: [...(through ? [] : prefixModifiers(head.name)), ...rest],
    title,
    options,
    body,
    through,
  };
}

export type Blocks = (node: Node | null | undefined) => Block | undefined;

export const blocksIn = (tree: Tree): Blocks =>
  memo((node: Node | null | undefined) => (node?.type === "CallExpression" ? blockOf(tree, node) : undefined));
