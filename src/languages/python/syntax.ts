// Small readers of Python's tree.

import { childrenOf, field, fieldText, kindOf, type Node } from "../tree-sitter/nodes";
import { headIn, namesBoundBy, namesOf, takeParameters } from "./text/statements";
import { cursorAt, take } from "./text/tokens";

const isString = (node: Node | null | undefined): boolean => kindOf(node).endsWith("string");

/** A string that stands alone does nothing, wherever it is. */
export const isDocstring = (node: Node | null | undefined): boolean =>
  kindOf(node) === "expression_statement" && isString(node?.child(0));

/** The `def` or `class` of a statement, under any decorators. */
export const undecorated = (node: Node): Node =>
  (kindOf(node) === "decorated_definition" && field(node, "definition")) || node;

/** The expressions after each `@`. */
export const decoratorsOf = (statement: Node): Node[] =>
  kindOf(statement) === "decorated_definition"
    ? childrenOf(statement)
        .slice(0, -1)
        .flatMap((decorator) => childrenOf(decorator))
    : [];

export const headOf = (node: Node): string => headIn(node.text());

export const basesOf = (definition: Node): Node[] =>
  childrenOf(field(definition, "superclasses")).filter((base) => kindOf(base) !== "keyword_argument");

export function parametersOf(definition: Node): string[] {
  const at = cursorAt(fieldText(definition, "parameters"));
  take(at, "(");
  return namesOf(takeParameters(at));
}

const UNPACKING =
  /^(pattern_list|expression_list|(tuple|list|list_splat)(_pattern)?|as_pattern_target|parenthesized_expression)$/;

/** The names, attributes and subscripts that an assignment to `node` sets. */
export function targetsOf(node: Node | null | undefined): Node[] {
  if (!node) return [];
  return UNPACKING.test(kindOf(node)) ? childrenOf(node).flatMap(targetsOf) : [node];
}

/** The two sides of `a = b = value`. An annotation alone has no value. */
export function sidesOf(assignment: Node): { targets: Node[]; value: Node | null } {
  const targets = targetsOf(field(assignment, "left"));
  const value = field(assignment, "right");
  if (!value || kindOf(value) !== "assignment") return { targets, value };
  const inner = sidesOf(value);
  return { targets: [...targets, ...inner.targets], value: inner.value };
}

/** `value as target`, in `with` and `except`, or a value alone. */
function aliased(node: Node): { value: Node; target: Node | null } {
  const inner = childrenOf(node)[0];
  if (inner && kindOf(node) === "parenthesized_expression") return aliased(inner);
  if (inner && kindOf(node) === "as_pattern") return { value: inner, target: field(node, "alias") };
  return { value: node, target: null };
}

export const withItemsOf = (statement: Node): ReturnType<typeof aliased>[] =>
  childrenOf(childrenOf(statement)[0]).map((item) => aliased(field(item, "value") ?? item));

/** The exception types of an `except` clause, as written. */
export function caughtBy(clause: Node): string[] {
  const types = childrenOf(clause).slice(0, -1);
  return types.flatMap((type) => targetsOf(aliased(type).value)).map((type) => type.text());
}

/** The block of a clause such as `except` or `else`. */
export const blockOf = (clause: Node): Node | undefined => childrenOf(clause).at(-1);

/** The name that one item of an import statement binds. */
export const boundByImport = (item: Node): string =>
  kindOf(item) === "aliased_import" ? fieldText(item, "alias") : (item.text().split(".", 1)[0] as string);

export interface Binding {
  name: string;
  kind: "function" | "class" | "value" | "other";
  /** The statement or clause that binds it, with any decorators. */
  statement: Node;
}

const NESTING = /^(block|(if|for|while|try|with|match)_statement|(elif|else|except|finally|case)_clause)$/;
const BINDING = /^((expression|type_alias|for|with)_statement|(except|case)_clause)$/;

/** The names that a block's statements bind in its own scope, in source order. Imports are left to the caller. */
export function bindingsIn(block: Node | null | undefined, found: Binding[] = []): Binding[] {
  for (const statement of block?.namedChildren() ?? []) {
    const kind = kindOf(statement);
    if (kind.endsWith("_definition")) {
      const definition = kind === "decorated_definition" ? undecorated(statement) : statement;
      const isClass = (definition === statement ? kind : kindOf(definition)) === "class_definition";
      found.push({ name: fieldText(definition, "name"), kind: isClass ? "class" : "function", statement });
      continue;
    }
    const nests = NESTING.test(kind);
    const names = BINDING.test(kind) ? namesBoundBy(statement.text(), kind === "case_clause") : [];
    for (const name of names) found.push({ name, kind: nests ? "other" : "value", statement });
    if (nests) bindingsIn(statement, found);
  }
  return found;
}
