// A file's imports, with the names that it takes from each: `json.Marshal` takes Marshal from "encoding/json".

import type { Import } from "../facts";
import { contains, type Range } from "../spans";
import { childrenOf, field, fields, fieldText, kindOf, lineOf, type Node, spanOf } from "../tree-sitter/nodes";
import { stringValue } from "../tree-sitter/strings";

/** The field in which each kind of node declares names. */
const DECLARES: Record<string, string> = {
  parameter_declaration: "name",
  variadic_parameter_declaration: "name",
  type_parameter_declaration: "name",
  var_spec: "name",
  const_spec: "name",
  type_spec: "name",
  type_alias: "name",
  short_var_declaration: "left",
  range_clause: "left",
  receive_statement: "left",
  type_switch_statement: "alias",
};

export const IMPORT_KINDS = ["import_spec", "selector_expression", "qualified_type", ...Object.keys(DECLARES)];

const SCOPE = /^(block|source_file|(if|for|\w+_switch)_statement|\w+_case|func_literal|function_\w+|method_\w+)$/;

/** The name that a package goes by if it follows custom. The real one is in its own files. */
export function customaryName(specifier: string): string {
  const last = /([^/]+)(\/v([2-9]|\d\d+))?$/.exec(specifier)?.[1] ?? "";
  return /^\w*/.exec(last.replace(/^go-/, ""))?.[0] ?? "";
}

export const localName = ({ alias, specifier }: Import): string => alias ?? customaryName(specifier);

function importOf(spec: Node): Import {
  const name = fieldText(spec, "name");
  const path = field(spec, "path");
  return {
    specifier: path ? stringValue(path) : "",
    line: lineOf(spec),
    alias: name && name !== "." ? name : null,
    names: [],
    star: name === ".",
    context: "plain",
    deferred: false,
  };
}

/** Where the names of a declaration are in force. */
function scopeOf(declaration: Node): Range {
  const kind = kindOf(declaration);
  const own = spanOf(declaration);
  if (kind === "type_switch_statement")
    return { ...own, start: spanOf(field(declaration, "value") ?? declaration).end };
  const around = declaration.ancestors().find((node) => SCOPE.test(kindOf(node))) ?? declaration;
  if (kindOf(around) === "source_file") return spanOf(around);
  return { start: own.end, end: spanOf(around).end };
}

function declaredBy(node: Node): Node[] {
  const name = DECLARES[kindOf(node)];
  if (!name) return [];
  return name === "name" ? fields(node, name) : childrenOf(field(node, name));
}

/** Whether this is the place where a variable, constant or type gets its name. */
export const isDeclaring = (name: Node): boolean =>
  name
    .ancestors()
    .slice(0, 2)
    .flatMap(declaredBy)
    .some((declared) => declared.id() === name.id());

/** Reads the nodes of `IMPORT_KINDS`, in source order. */
export function importsOf(nodes: readonly Node[]): Import[] {
  const imports: Import[] = [];
  const declarations = new Map<string, Node[]>();
  const selections: { qualifier: string; node: Node; isType: boolean }[] = [];
  for (const node of nodes) {
    const kind = kindOf(node);
    if (kind === "import_spec") imports.push(importOf(node));
    else if (kind === "selector_expression" || kind === "qualified_type") {
      const operand = node.child(0);
      if (operand?.isLeaf()) selections.push({ qualifier: operand.text(), node, isType: kind === "qualified_type" });
    } else if (DECLARES[kind]) {
      for (const name of declaredBy(node)) declarations.getOrInsert(name.text(), []).push(node);
    }
  }

  const used = Map.groupBy(selections, ({ qualifier }) => qualifier);
  const byName = new Set(imports.map(localName));
  const free = [...used.keys()].filter((name) => !byName.has(name) && !declarations.has(name));
  for (const imported of imports) {
    if (imported.star || imported.alias === "_") continue;
    // Go refuses an unused import. So when its customary name is unused, one of the unexplained words is its name.
    const customary = localName(imported);
    for (const qualifier of imported.alias || used.has(customary) ? [customary] : likeliest(free, imported)) {
      const scopes = (declarations.get(qualifier) ?? []).map(scopeOf);
      const uses = (used.get(qualifier) ?? []).filter(
        ({ node, isType }) => isType || !scopes.some((scope) => contains(scope, spanOf(node))),
      );
      for (const { node, isType } of uses) {
        const name = fieldText(node, isType ? "name" : "field");
        imported.names.push({ name, local: null, line: lineOf(node), context: "plain", qualifier });
      }
    }
  }
  return imports;
}

function likeliest(words: string[], { specifier }: Import): string[] {
  const alike = words.filter((word) => word.length > 1 && specifier.replaceAll(/[-_.]/g, "").includes(word));
  return alike.length > 0 ? alike : words;
}
