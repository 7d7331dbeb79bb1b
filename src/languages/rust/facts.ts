import { operatorExpr } from "../exprs";
import type { Declaration, Facts, FunctionFact, Import } from "../facts";
import { addFunction } from "../functions";
import { contains, type Range } from "../spans";
import { childOfKind, childrenOf, field, fieldText, kindOf, lineOf, type Node, spanOf } from "../tree-sitter/nodes";
import { attributesOf, conditionsIn, evaluate, extentOf, isDoc, marksTestOnly, preambleOf } from "./attributes";
import { bindingsOf, typeName, usesIn } from "./syntax";

const DECLARATIONS: Record<string, Declaration["kind"]> = {
  const_item: "value",
  static_item: "value",
  struct_item: "type",
  enum_item: "type",
  union_item: "type",
  type_item: "type",
  trait_item: "class",
  macro_definition: "type",
};

export const FACT_KINDS = [
  ..."line_comment block_comment use_declaration mod_item impl_item".split(" "),
  ..."function_item function_signature_item closure_expression".split(" "),
  ...Object.keys(DECLARATIONS),
];

export function gather(facts: Facts, nodes: Node[], root: Node): void {
  const testRanges: Range[] = marksTestOnly(attributesOf(root)) ? [spanOf(root)] : [];
  for (const node of nodes) {
    const kind = kindOf(node);
    const span = spanOf(node);
    if (marksTestOnly(attributesOf(node))) testRanges.push(span);
    const testOnly = testRanges.some((range) => contains(range, span));
    const name = fieldText(node, "name");
    if (kind === "use_declaration") facts.imports.push(...importsOf(node));
    else if (kind === "mod_item" && !field(node, "body")) gatherModule(facts, node);
    else if (kind.startsWith("function") || kind === "closure_expression") gatherFunction(facts, node, testOnly);
    else if (DECLARATIONS[kind] && kindOf(node.parent()) !== "block") {
      const qualifiedName = [typeName(containerOf(node)), name].filter(Boolean).join(".");
      facts.declarations.push({
        kind: DECLARATIONS[kind],
        name,
        qualifiedName,
        span: extentOf(node),
        bases: [],
        testOnly,
      });
    }
    if (name && kindOf(node.parent()) === "source_file" && isPublic(node)) facts.exports.names.push(name);
  }
}

export const isPublic = (item: Node): boolean => !!childOfKind(item, "visibility_modifier");

/** The `impl` or `trait` that an item stands in. */
function containerOf(item: Node): Node | null {
  const around = item.parent()?.parent();
  return around && /^(impl|trait)_item$/.test(kindOf(around)) ? around : null;
}

const importsOf = (declaration: Node): Import[] =>
  usesIn(declaration).map(({ node, path, local }) => {
    const line = lineOf(node);
    const names = local === "*" ? [] : [{ name: path.at(-1) ?? "", local, line, context: "plain" as const }];
    const specifier = path.slice(0, -1).join("::") || (path[0] ?? "");
    return { specifier, line, alias: null, names, star: local === "*", context: "plain", deferred: false };
  });

function gatherModule(facts: Facts, node: Node): void {
  const conditions = conditionsIn(attributesOf(node)).map(({ condition }) => condition);
  const tested = conditions.length === 0 || evaluate(operatorExpr("and", ...conditions), true);
  facts.modules = [...(facts.modules ?? []), { name: fieldText(node, "name"), tested }];
}

function gatherFunction(facts: Facts, node: Node, testOnly: boolean): void {
  const body = field(node, "body");
  const container = containerOf(node);
  const holder = node.parent();
  const given = kindOf(holder) === "let_declaration" ? fieldText(holder, "pattern") : "";
  addFunction(facts, {
    name: fieldText(node, "name") || given,
    owner: container && typeName(container),
    span: extentOf(node),
    body: body && spanOf(body),
    parameters: bindingsOf(field(node, "parameters")),
    decorators: attributesOf(node).map(({ name }) => name),
    abstract: !body,
    documented: preambleOf(node).some(isDoc),
    testOnly,
    shape: body ? shapeOf(body) : "code",
  });
}

function shapeOf(body: Node): FunctionFact["shape"] {
  const [first, second] = kindOf(body) === "block" ? childrenOf(body) : [body];
  if (!first) return "empty";
  if (second) return "code";
  const value = kindOf(first) === "expression_statement" ? childrenOf(first)[0] : first;
  if (/^(todo|unimplemented)$/.test(fieldText(value, "macro"))) return "not_implemented";
  return kindOf(value).endsWith("_literal") ? "constant" : "code";
}
