// Small readers of Java's tree.

import { childOfKind, childrenOf, field, fieldText, kindOf, type Node } from "../tree-sitter/nodes";

export const CLASS_KINDS = ["class_declaration", "interface_declaration", "enum_declaration", "record_declaration"];

/** The classes around a node, outermost first. */
export const classesAround = (node: Node): Node[] =>
  node
    .ancestors()
    .filter((each) => CLASS_KINDS.includes(kindOf(each)))
    .reverse();

export const pathTo = (node: Node): string[] => classesAround(node).map((each) => fieldText(each, "name"));

export const hasModifier = (node: Node, word: string): boolean => !!childOfKind(childOfKind(node, "modifiers"), word);

export const annotationsOf = (node: Node): Node[] => childrenOf(childOfKind(node, "modifiers"));

/** Without its package. */
export const annotationName = (annotation: Node): string => fieldText(annotation, "name").split(".").at(-1) ?? "";

export const annotationOf = (node: Node, name: string): Node | undefined =>
  annotationsOf(node).find((annotation) => annotationName(annotation) === name);

/** An annotation's element. One given without a key is "value". */
export function elementOf(annotation: Node | undefined, key: string): Node | null {
  for (const element of childrenOf(field(annotation, "arguments"))) {
    const isPair = kindOf(element) === "element_value_pair";
    if ((isPair ? fieldText(element, "key") : "value") === key) return isPair ? field(element, "value") : element;
  }
  return null;
}

export function parametersOf(fn: Node): string[] {
  const list = field(fn, "parameters");
  const parameters = list && kindOf(list) === "identifier" ? [list] : childrenOf(list);
  return parameters.map((each) => fieldText(childOfKind(each, "variable_declarator") ?? each, "name") || each.text());
}

/** A type without its arguments. */
export const typeName = (type: Node | null | undefined): string =>
  (kindOf(type) === "generic_type" ? childrenOf(type)[0] : type)?.text() ?? "";
