// A file's imports, with the names that it takes from each: `json.Marshal` takes Marshal from "encoding/json".

import { lazy } from "../../core/memo";
import type { Import, Span } from "../facts";
import { contains, type Range } from "../spans";
import {
  childrenOf,
  field,
  fields,
  fieldText,
  findNames,
  kindOf,
  lineOf,
  type Node,
  spanOf,
} from "../tree-sitter/nodes";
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

const MEMBER = /\s*\.\s*([\p{L}_][\p{L}\p{N}_]*)/uy;
const BEFORE_DOT = /[\p{L}_][\p{L}\p{N}_]*(?=\.)/gu;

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

/** The declaration, if this is the place where a variable, constant or type gets its name. */
export function declarationOf(name: Node): Node | undefined {
  const parent = name.parent();
  const holders = [parent, kindOf(parent) === "expression_list" ? parent?.parent() : null];
  return holders
    .filter((holder) => !!holder)
    .find((holder) => declaredBy(holder).some((declared) => declared.id() === name.id()));
}

interface Selection {
  member: string;
  span: Span;
  isType: boolean;
}

/** What a file does with one word. */
interface Uses {
  selections: Selection[];
  declarations: Node[];
}

/** By word, in the order of their first use. */
function usesOf(source: string, root: Node, words: string[]): Map<string, Uses> {
  const uses = new Map<string, Uses>();
  for (const node of findNames(root, ["identifier", "package_identifier", "type_identifier"], words)) {
    const span = spanOf(node);
    const { selections, declarations } = uses.getOrInsert(source.slice(span.start, span.end), {
      selections: [],
      declarations: [],
    });
    MEMBER.lastIndex = span.end;
    const member = MEMBER.exec(source)?.[1];
    const declaration = member ? undefined : declarationOf(node);
    if (member) selections.push({ member, span, isType: kindOf(node) === "package_identifier" });
    else if (declaration) declarations.push(declaration);
  }
  return uses;
}

/** `specs` are the file's `import_spec` nodes. */
export function importsOf(source: string, root: Node, specs: Node[]): Import[] {
  const imports = specs.map(importOf);
  const named = imports.filter(({ star, alias }) => !star && alias !== "_");
  const customary = usesOf(source, root, named.map(localName));
  const unexplained = lazy(() => {
    const words = new Set(source.match(BEFORE_DOT)).difference(new Set(imports.map(localName)));
    const uses = [...usesOf(source, root, [...words])];
    return new Map(
      uses.filter(([, { selections, declarations }]) => selections.length > 0 && declarations.length === 0),
    );
  });
  for (const imported of named) {
    // Go refuses an unused import. So when its customary name is unused, one of the unexplained words is its name.
    const isCustomary = imported.alias !== null || !!customary.get(localName(imported))?.selections.length;
    const uses = isCustomary ? customary : unexplained();
    for (const qualifier of isCustomary ? [localName(imported)] : likeliest([...uses.keys()], imported)) {
      const { selections = [], declarations = [] } = uses.get(qualifier) ?? {};
      const scopes = declarations.map(scopeOf);
      for (const { member, span, isType } of selections) {
        if (!isType && scopes.some((scope) => contains(scope, span))) continue;
        imported.names.push({ name: member, local: null, line: span.line, context: "plain", qualifier });
      }
    }
  }
  return imports;
}

function likeliest(words: string[], { specifier }: Import): string[] {
  const alike = words.filter((word) => word.length > 1 && specifier.replaceAll(/[-_.]/g, "").includes(word));
  return alike.length > 0 ? alike : words;
}
