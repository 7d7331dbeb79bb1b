// Test frameworks are used through chains such as `it.skip.each(rows)("title", body)`. This spells a chain out with
// imports and aliases resolved, so that it reads the same however the framework was brought in.

import { boundNames, isFunction, keyOf, type Node, type NodeOf, propertyOf, unwrap } from "../ast";
import { loadedSpecifier } from "../facts/imports";
import type { Tree } from "../tree";

export interface Link {
  /** Empty for a call of the previous call's result, and for a start that has no name. */
  name: string;
  /** Null when it is not called. A tagged template is a call with the template as its argument. */
  args: Node[] | null;
}

const link = (name: string, args: Node[] | null = null): Link => ({ name, args });

/** Modules that are known by their own name, under whatever name they are imported. */
const NAMED_MODULES = /^(?:node:|power-|uvu\/)?(assert|fs|process)(?:\/strict|\/promises|-extra)?$|^node:(test)$/;
const RUNNER_MODULES = /^(vitest|chai|mocha|bun:test|@jest\/globals)$/;
const FRAMEWORK_WORD = /^([xf]?(it|test|describe)|suite|context|expect|assert)$/;
const MAX_ALIAS_DEPTH = 6;

function moduleChain(specifier: string, local = ""): Link[] {
  const named = NAMED_MODULES.exec(specifier);
  return [link(named?.[1] ?? named?.[2] ?? (RUNNER_MODULES.test(specifier) ? "" : local))];
}

/** What any other module exports is known by its name alone. */
function memberChain(object: Link[], name: string): Link[] {
  const [{ name: holder, args } = link("")] = object;
  const isMereHolder = object.length === 1 && !args && /^(|chai|globalThis|global|Deno)$/.test(holder);
  return isMereHolder ? [link(name)] : [...object, link(name)];
}

function calledChain(callee: Link[], args: Node[]): Link[] {
  const last = callee.at(-1);
  return last && !last.args ? [...callee.slice(0, -1), link(last.name, args)] : [...callee, link("", args)];
}

const UNKNOWN = [link("?")];

export function chainOf(tree: Tree, expression: Node, depth = 0): Link[] {
  const node = unwrap(expression);
  const specifier = loadedSpecifier(node);
  if (specifier !== undefined) return moduleChain(specifier);
  switch (node.type) {
    case "Identifier":
      return variableChain(tree, node, depth);
    case "ThisExpression":
      return [link("this")];
    case "MemberExpression":
      return memberChain(chainOf(tree, node.object, depth), propertyOf(node) ?? "?");
    case "CallExpression":
      return calledChain(chainOf(tree, node.callee, depth), node.arguments);
    case "TaggedTemplateExpression":
      return calledChain(chainOf(tree, node.tag, depth), [node.quasi]);
    case "ConditionalExpression":
      return conditionalChain(tree, node, depth);
    default:
      return UNKNOWN;
  }
}

/** `ready ? it : it.skip` is `it.runIf(ready)`. */
function conditionalChain(tree: Tree, node: NodeOf<"ConditionalExpression">, depth: number): Link[] {
  const [then, otherwise] = [chainOf(tree, node.consequent, depth), chainOf(tree, node.alternate, depth)];
  const skips = (chain: Link[]) => chain.some(({ name }) => /^(skip|todo|x(it|test|describe))$/.test(name));
  if (skips(then) === skips(otherwise)) return then;
  return skips(then) ? [...otherwise, link("skipIf", [node.test])] : [...then, link("runIf", [node.test])];
}

function variableChain(tree: Tree, variable: Node & { name: string }, depth: number): Link[] {
  const { name } = variable;
  const binding = tree.bindingOf(name, variable);
  if (!binding || binding.isParameter || depth > MAX_ALIAS_DEPTH) return [link(name)];
  const { node } = binding;
  if (node.parent?.type === "ImportDeclaration") {
    const specifier = node.parent.source.value;
    const imported = node.type === "ImportSpecifier" ? keyOf(node.imported) : "default";
    return imported === "default"
      ? moduleChain(specifier, name)
      : memberChain(moduleChain(specifier), imported ?? name);
  }
  if (node.type === "TSImportEqualsDeclaration") return [link(name)];
  const value = node.type === "VariableDeclarator" ? node.init && unwrap(node.init) : node;
  if (!value) return [link(name)];
  // The file's own `expect` or `it` is not the framework's.
  if (isFunction(value) || value.type === "ObjectExpression" || node.type !== "VariableDeclarator") return UNKNOWN;
  const aliased = patternChain(node.id, name, chainOf(tree, value, depth + 1));
  const isFramework = FRAMEWORK_WORD.test(aliased[0]?.name ?? "");
  return !aliased[0]?.name || (FRAMEWORK_WORD.test(name) && !isFramework) ? [link(name)] : aliased;
}

function patternChain(pattern: Node, name: string, value: Link[]): Link[] {
  if (pattern.type === "Identifier") return value;
  for (const part of pattern.type === "ObjectPattern" ? pattern.properties : []) {
    if (part.type !== "Property" || !boundNames(part.value).includes(name)) continue;
    return patternChain(part.value, name, memberChain(value, keyOf(part.key, part.computed) ?? "?"));
  }
  return UNKNOWN;
}

export const dottedChain = (chain: readonly Link[]): string => chain.map(({ name }) => name).join(".");
