// What a CommonJS module exports, where that can be known without running it.

import type { Exports } from "../../facts";
import { dottedName, isClass, isFunction, isVariable, keyOf, type Node, propertyOf, unwrap } from "../ast";
import type { Tree } from "../tree";

/** Undefined where there could be any. */
type Names = string[] | undefined;

const OF_EVERY_FUNCTION = ["name", "length", "prototype", "call", "apply", "bind"];

const joined = (all: Names[]): Names => (all.includes(undefined) ? undefined : all.flatMap((names) => names ?? []));

const assignedValue = (node: Node): Node | undefined =>
  node.parent?.type === "AssignmentExpression" && node.parent.left === node ? unwrap(node.parent.right) : undefined;

const usesOf = (tree: Tree, name: string): Node[] =>
  tree.all("Identifier").filter((node) => node.name === name && isVariable(node));

function keysOf(members: readonly Node[]): Names {
  return joined(
    members.map((member) => {
      const key = "key" in member && "computed" in member ? keyOf(member.key, member.computed) : undefined;
      return key === undefined ? undefined : [key];
    }),
  );
}

/** The names that `object.name = …` adds, and `object.name` does not. Any other use could add anything. */
function namesSetOn(object: Node): Names {
  const { parent } = object;
  if (parent?.type !== "MemberExpression" || parent.object !== object) return undefined;
  const name = propertyOf(parent);
  return assignedValue(parent) ? (name === undefined ? undefined : [name]) : [];
}

function namesOfLiteral(value: Node): Names {
  if (isFunction(value)) return OF_EVERY_FUNCTION;
  if (isClass(value)) return value.superClass ? undefined : joined([OF_EVERY_FUNCTION, keysOf(value.body.body)]);
  // An empty object is there for other files to fill.
  return value.type === "ObjectExpression" && value.properties.length > 0 ? keysOf(value.properties) : undefined;
}

/** Declaring, calling or exporting a value adds nothing to it. */
function leavesAlone(use: Node): boolean {
  const { parent } = use;
  if (parent?.type === "AssignmentExpression") {
    return parent.right === use && /^(module\.)?exports\b/.test(dottedName(parent.left) ?? "");
  }
  if (parent?.type === "BinaryExpression") return true;
  return parent != null && (("callee" in parent && parent.callee === use) || ("id" in parent && parent.id === use));
}

function namesOfValue(tree: Tree, value: Node): Names {
  if (value.type !== "Identifier") return namesOfLiteral(value);
  const binding = tree.bindingOf(value.name, value);
  const defined = binding?.node.type === "VariableDeclarator" ? binding.node.init : binding?.node;
  if (!defined || binding?.isParameter) return undefined;
  return joined([
    namesOfLiteral(defined),
    ...usesOf(tree, value.name)
      .filter((use) => tree.bindingOf(value.name, use) === binding && !leavesAlone(use))
      .map(namesSetOn),
  ]);
}

/** The names that one mention of the exports object adds to it. */
function namesAddedAt(tree: Tree, exportsObject: Node): Names {
  const value = assignedValue(exportsObject);
  if (!value) return namesSetOn(exportsObject);
  // Held under a second name, as in `const api = (module.exports = {…})`, it can be added to anywhere.
  return exportsObject.parent?.parent?.type === "ExpressionStatement" ? namesOfValue(tree, value) : undefined;
}

function namesAddedThrough(tree: Tree, variable: Node): Names {
  const { parent } = variable;
  if (dottedName(variable) === "exports") return namesAddedAt(tree, variable);
  if (parent && propertyOf(parent) === "exports") return namesAddedAt(tree, parent);
  return parent?.type === "MemberExpression" || parent?.type === "BinaryExpression" ? [] : undefined;
}

export function commonJsExports(tree: Tree, isModule: boolean): Exports {
  // In an ES module, a variable that is declared with one of these names is an ordinary one.
  const mentions = ["exports", "module"].flatMap((name) =>
    usesOf(tree, name).filter((use) => !isModule || !tree.bindingOf(name, use)),
  );
  // A script that never mentions its exports may be AMD, UMD or a dialect; only an empty file provably has none.
  if (mentions.length === 0) return { names: [], open: !isModule && tree.program.body.length > 0 };
  const added = mentions.map((mention) => namesAddedThrough(tree, mention));
  const setOnThis = tree.all("ThisExpression").map(namesSetOn);
  return {
    names: ["default", ...[...added, ...setOnThis].flatMap((names) => names ?? [])],
    open: added.includes(undefined),
  };
}
