// Small readers of Go's tree.

import { childrenOf, field, fields, fieldText, kindOf, type Node } from "../tree-sitter/nodes";

/** A block's statements. */
export const statementsOf = (block: Node | null): Node[] => childrenOf(childrenOf(block)[0]);

export const namesOf = (declaration: Node): string[] => fields(declaration, "name").map((name) => name.text());

export const parametersOf = (fn: Node): string[] => childrenOf(field(fn, "parameters")).flatMap(namesOf);

/** A type's name without pointer or type arguments: "Tree" for `*Tree[K]`. */
export function typeName(type: Node | null | undefined): string {
  const kind = kindOf(type);
  if (kind === "pointer_type" || kind === "parenthesized_type") return typeName(childrenOf(type)[0]);
  return kind === "generic_type" ? typeName(field(type, "type")) : (type?.text() ?? "");
}

export const receiverTypeOf = (fn: Node): string => typeName(field(childrenOf(field(fn, "receiver"))[0], "type"));

/** The specs of an `import`, `type`, `const` or `var` declaration, grouped or not. */
export const specsOf = (declaration: Node): Node[] =>
  childrenOf(declaration).flatMap((child) => (kindOf(child).endsWith("_list") ? childrenOf(child) : child));

/** "os.Exit" for the statement `os.Exit(1)`; empty for a statement that is not a call. */
export function calleeOf(statement: Node): string {
  return kindOf(statement) === "expression_statement" ? fieldText(childrenOf(statement)[0], "function") : "";
}
