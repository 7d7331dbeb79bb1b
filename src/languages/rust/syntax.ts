// Small readers of Rust's tree.

import { childrenOf, field, fieldText, kindOf, type Node } from "../tree-sitter/nodes";

/** The last name of a type, or of the type that an `impl` is for: "Map" for `&a::Map<K>`. */
export function typeName(node: Node | null): string {
  if (!node) return "";
  const inner = field(node, "name") ?? field(node, "type");
  return inner ? typeName(inner) : node.text();
}

/** The names that a pattern or a parameter list binds. Variants and constants start with a capital. */
export function bindingsOf(pattern: Node | null | undefined): string[] {
  const kind = kindOf(pattern);
  if (!pattern || kind === "attribute_item" || kind === "scoped_identifier") return [];
  if (kind === "parameter") return bindingsOf(field(pattern, "pattern"));
  if (!/^(shorthand_field_)?identifier$/.test(kind)) return childrenOf(pattern).flatMap(bindingsOf);
  return /^[A-Z]/.test(pattern.text()) ? [] : [pattern.text()];
}

export interface Use {
  node: Node;
  path: string[];
  /** The name that it binds, or "*". */
  local: string;
}

function usesUnder(node: Node | null, prefix: string[]): Use[] {
  if (!node) return [];
  const kind = kindOf(node);
  const extended = (path: string) => [...prefix, ...path.split("::").filter(Boolean)];
  if (kind === "use_list") return childrenOf(node).flatMap((child) => usesUnder(child, prefix));
  if (kind === "scoped_use_list") return usesUnder(field(node, "list"), extended(fieldText(node, "path")));
  if (kind === "use_as_clause")
    return [{ node, path: extended(fieldText(node, "path")), local: fieldText(node, "alias") }];
  const path = kind === "self" ? prefix : extended(node.text());
  return [{ node, path, local: path.at(-1) ?? "" }];
}

/** Each leaf of a `use` declaration. */
export const usesIn = (declaration: Node): Use[] => usesUnder(field(declaration, "argument"), []);
