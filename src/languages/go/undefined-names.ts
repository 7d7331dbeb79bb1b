// Names that a file uses bare, and that neither it nor its package declares: https://go.dev/ref/spec#Declarations_and_scope

import type { Facts } from "../facts";
import type { NameUse } from "../language";
import { parseTree } from "../tree-sitter/grammar";
import { recentTree } from "../tree-sitter/language";
import { field, findNames, kindOf, lineOf, type Node } from "../tree-sitter/nodes";
import { respell } from "./grammar-gaps";
import { declarationOf, localName } from "./imports";

const PREDECLARED =
  /^(any|bool|byte|comparable|complex(64|128)?|error|float(32|64)|u?int(8|16|32|64)?|rune|string|uintptr|true|false|iota|nil|append|cap|clear|close|copy|delete|imag|len|make|max|min|new|panic|print|println|real|recover|_)$/;

/** Whether a file gives its package this name, exported or not. */
export const declares = ({ declarations, functions }: Facts, name: string): boolean =>
  declarations.some((declared) => declared.name === name) ||
  functions.some((fn) => fn.name === name && fn.owner === null && fn.parent === null);

/** Whether neither the language nor an import can be what supplies the name. */
export const mustBeDeclared = ({ imports }: Facts, name: string): boolean =>
  !PREDECLARED.test(name) &&
  !imports.some((each) => each.star || localName(each) === name || each.names.some((use) => use.qualifier === name));

/** The `T` of `func (s *Stack[T]) Pop()` is declared right there. */
function isReceiverParameter(node: Node): boolean {
  const receiver = node.ancestors().at(-3);
  const isReceiver = !!receiver && field(receiver.parent(), "receiver")?.id() === receiver.id();
  return isReceiver && kindOf(node.parent()?.parent()) === "type_arguments";
}

/** A key in a struct literal names a field, and `a.B` takes B from another package. */
function isOthersName(node: Node): boolean {
  const parent = node.parent();
  return kindOf(parent) === "qualified_type" || field(parent?.parent(), "key")?.id() === parent?.id();
}

/** The first use of each of the names, less those that some function of the file declares for itself. */
export function bareUses(facts: Facts, names: readonly string[]): NameUse[] {
  if (names.length === 0) return [];
  const root = recentTree(facts) ?? parseTree("go", respell(facts.source));
  const byName = Map.groupBy(findNames(root, ["identifier", "type_identifier"], names), (node) => node.text());
  return [...byName].flatMap(([name, nodes]) => {
    const isLocal = nodes.some((node) => declarationOf(node) || isReceiverParameter(node));
    const use = isLocal ? undefined : nodes.find((node) => !isOthersName(node));
    return use ? { name, line: lineOf(use) } : [];
  });
}
