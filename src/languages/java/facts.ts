import type { Facts, FunctionFact, Import } from "../facts";
import { addFunction } from "../functions";
import {
  childOfKind,
  childrenOf,
  field,
  fields,
  fieldText,
  kindOf,
  lineOf,
  type Node,
  spanOf,
} from "../tree-sitter/nodes";
import { admitsUnfinished } from "../unfinished";
import { annotationName, annotationsOf, CLASS_KINDS, hasModifier, parametersOf, pathTo, typeName } from "./syntax";

const FUNCTION_KINDS = ["method_declaration", "constructor_declaration", "compact_constructor_declaration"];
const FIELD_KINDS = ["field_declaration", "constant_declaration"];

export const FACT_KINDS = [
  "line_comment",
  "block_comment",
  "import_declaration",
  "enum_constant",
  "annotation_type_declaration",
  ...CLASS_KINDS,
  ...FUNCTION_KINDS,
  ...FIELD_KINDS,
];

/**
 * A lambda counts as a function only when it is a field's value. Any other is part of the method around it: its type
 * is inferred from its body, so it could not be knocked out by itself.
 */
export function gather(facts: Facts, nodes: Node[]): void {
  for (const node of nodes) {
    const kind = kindOf(node);
    if (kind === "import_declaration") facts.imports.push(importOf(node));
    else if (FUNCTION_KINDS.includes(kind)) gatherFunction(facts, node, fieldText(node, "name"), node);
    else if (!FIELD_KINDS.includes(kind)) declare(facts, node, fieldText(node, "name"));
    else {
      for (const declarator of fields(node, "declarator")) {
        const [name, value] = [fieldText(declarator, "name"), field(declarator, "value")];
        if (value && kindOf(value) === "lambda_expression") gatherFunction(facts, value, name, declarator);
        else declare(facts, node, name);
      }
    }
  }
}

export function importOf(node: Node): Import {
  const path = childrenOf(node)[0];
  const [line, star, name] = [lineOf(node), !!childOfKind(node, "asterisk"), fieldText(path, "name")];
  const specifier = star ? (path?.text() ?? "") : fieldText(path, "scope");
  const names = star ? [] : [{ name, local: name, line, context: "plain" as const }];
  return { specifier, line, alias: null, names, star, context: "plain", deferred: false };
}

function declare(facts: Facts, node: Node, name: string): void {
  const around = pathTo(node);
  const extended = childrenOf(field(node, "superclass"));
  const implemented = childrenOf(childrenOf(childOfKind(node, "super_interfaces", "extends_interfaces"))[0]);
  if (around.length === 0) facts.exports.names.push(name);
  facts.declarations.push({
    kind: CLASS_KINDS.includes(kindOf(node)) ? "class" : "value",
    name,
    qualifiedName: [...around, name].join("."),
    span: spanOf(node),
    // An annotation stands for those that it bears, much as a class does for its bases.
    bases:
      kindOf(node) === "annotation_type_declaration"
        ? annotationsOf(node).map(annotationName)
        : [...extended, ...implemented].map(typeName),
  });
}

function gatherFunction(facts: Facts, node: Node, name: string, whole: Node): void {
  const body = field(node, "body");
  const around = pathTo(node);
  const fn = addFunction(facts, {
    name,
    owner: around.at(-1) ?? null,
    span: spanOf(whole),
    body: body && spanOf(body),
    parameters: parametersOf(node),
    decorators: annotationsOf(node).map((annotation) => fieldText(annotation, "name")),
    abstract: !body && !hasModifier(node, "native"),
    documented: !!node.prev()?.text().startsWith("/**"),
    shape: body ? shapeOf(body) : "code",
  });
  const outer = facts.functions[fn.parent ?? -1];
  fn.qualifiedName = [...(outer ? [outer.qualifiedName] : around), name].join(".");
}

function shapeOf(body: Node): FunctionFact["shape"] {
  if (!/^(block|constructor_body)$/.test(kindOf(body))) return "code";
  const [only, second] = childrenOf(body);
  if (!only) return "empty";
  const kind = second ? "" : kindOf(only);
  if (kind === "throw_statement" && (admitsUnfinished(only.text()) || only.text().includes("NotImplemented")))
    return "not_implemented";
  return kind === "return_statement" && /_literal$|^(true|false)$/.test(kindOf(childrenOf(only)[0]))
    ? "constant"
    : "code";
}
