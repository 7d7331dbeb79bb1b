import type { Declaration, Facts, FunctionFact, Mark } from "../facts";
import { addFunction } from "../functions";
import { childOfKind, childrenOf, field, fieldText, isComment, kindOf, type Node, spanOf } from "../tree-sitter/nodes";
import { admitsUnfinished } from "../unfinished";
import { IMPORT_KINDS, importsOf } from "./imports";
import { calleeOf, namesOf, parametersOf, receiverTypeOf, specsOf, statementsOf, typeName } from "./syntax";

type Gatherer = (facts: Facts, node: Node) => void;

const GATHERERS: Record<string, Gatherer> = {
  function_declaration: gatherFunction,
  method_declaration: gatherFunction,
  func_literal: gatherFunction,
  if_statement: markSwallowed,
  return_statement: markUnreachable,
  expression_statement: markCall,
};

const TOP_LEVEL = /^(package_clause|(import|const|var|type|function|method)_declaration)$/;

export const FACT_KINDS = ["comment", ...IMPORT_KINDS, ...Object.keys(GATHERERS)];

export function gather(facts: Facts, nodes: Node[], root: Node): void {
  facts.package = childrenOf(childOfKind(root, "package_clause"))[0]?.text();
  // The grammar takes statements outside functions too, as an early closing brace leaves them.
  const stray = facts.package && childrenOf(root).find((node) => !TOP_LEVEL.test(kindOf(node)));
  if (stray)
    facts.syntaxError ??= { line: spanOf(stray).line, message: "a statement outside a function", certain: true };
  facts.imports = importsOf(nodes);
  facts.declarations = childrenOf(root).flatMap(declarationsOf);
  for (const node of nodes) GATHERERS[kindOf(node)]?.(facts, node);
  const names = [...facts.exports.names, ...facts.declarations.map(({ name }) => name)];
  facts.exports.names = [...new Set(names)].filter((name) => /^\p{Lu}/u.test(name));
}

function declarationsOf(node: Node): Declaration[] {
  const kind = kindOf(node);
  if (!/^(type|const|var)_declaration$/.test(kind)) return [];
  return specsOf(node).flatMap((spec) =>
    namesOf(spec).map((name) => ({
      kind: kind === "type_declaration" ? "type" : "value",
      name,
      qualifiedName: name,
      span: spanOf(spec),
      bases: kind === "type_declaration" ? embeddedIn(field(spec, "type")) : [],
    })),
  );
}

function embeddedIn(type: Node | null): string[] {
  const members = kindOf(type) === "struct_type" ? childrenOf(childrenOf(type)[0]) : [];
  return members.filter((member) => !field(member, "name")).map((member) => typeName(field(member, "type")));
}

function gatherFunction(facts: Facts, node: Node): void {
  const kind = kindOf(node);
  const body = field(node, "body");
  const span = spanOf(node);
  const before = node.prev();
  const name = kind === "func_literal" ? nameGivenTo(node) : fieldText(node, "name");
  if (kind === "function_declaration") facts.exports.names.push(name);
  addFunction(facts, {
    name,
    owner: kind === "method_declaration" ? receiverTypeOf(node) : null,
    span,
    body: body && spanOf(body),
    parameters: parametersOf(node),
    documented: !!before && isComment(before) && spanOf(before).endLine === span.line - 1,
    shape: body ? shapeOf(body) : "code",
  });
}

/** The variable or field that a function literal is the value of. */
function nameGivenTo(literal: Node): string {
  const values = literal.parent();
  const holder = values?.parent();
  if (kindOf(holder) === "keyed_element") return fieldText(holder, "key");
  if (!holder || kindOf(values) !== "expression_list") return "";
  const targets =
    kindOf(holder) === "var_spec" ? namesOf(holder) : childrenOf(field(holder, "left")).map((each) => each.text());
  return targets[childrenOf(values).findIndex((value) => value.id() === literal.id())]?.split(".").at(-1) ?? "";
}

function isConstant(value: Node): boolean {
  const kind = kindOf(value);
  if (kind === "unary_expression") return childrenOf(value).every(isConstant);
  if (kind === "composite_literal") return childrenOf(field(value, "body")).length === 0;
  return /^(nil|true|false|(int|float|rune|\w+_string)_literal)$/.test(kind);
}

/** `panic("not implemented")`, or the making of an error that says so. */
function saysUnfinished(value: Node): boolean {
  const makesError = /^(panic|errors\.New|fmt\.(Errorf|Sprintf))$/.test(fieldText(value, "function"));
  const first = makesError ? childrenOf(field(value, "arguments"))[0] : undefined;
  return !!first && (kindOf(first).endsWith("string_literal") ? admitsUnfinished(first.text()) : saysUnfinished(first));
}

function shapeOf(body: Node): FunctionFact["shape"] {
  const [only, second] = statementsOf(body);
  if (!only) return "empty";
  if (second) return "code";
  if (calleeOf(only) === "panic") return childrenOf(only).some(saysUnfinished) ? "not_implemented" : "code";
  if (kindOf(only) !== "return_statement") return "code";
  const values = childrenOf(childrenOf(only)[0]);
  const computed = values.filter((value) => !isConstant(value));
  if (computed.length === 0) return values.length > 0 ? "constant" : "empty";
  return computed.every(saysUnfinished) ? "not_implemented" : "code";
}

const mark = (facts: Facts, kind: Mark["kind"], node: Node) => facts.marks.push({ kind, span: spanOf(node) });

function markSwallowed(facts: Facts, node: Node): void {
  const condition = field(node, "condition");
  if (fieldText(condition, "operator") !== "!=" || fieldText(condition, "right") !== "nil") return;
  if (!/^err|Err(or)?$/.test(fieldText(condition, "left")) || field(node, "alternative")) return;
  const discards = (statement: Node) =>
    fieldText(statement, "left") === "_" && field(statement, "right")?.child(0)?.isLeaf();
  if (statementsOf(field(node, "consequence")).every(discards)) mark(facts, "swallowed_error", node);
}

function markUnreachable(facts: Facts, node: Node): void {
  let next = node.next();
  while (next && (!next.isNamed() || isComment(next))) next = next.next();
  // A label can be jumped to, and old compilers wanted a closing `return` or `panic`.
  if (!next || /^(labeled|return|empty)_statement$/.test(kindOf(next)) || calleeOf(next) === "panic") return;
  mark(facts, "unreachable", next);
}

function markCall(facts: Facts, node: Node): void {
  const callee = calleeOf(node);
  if (callee === "panic") markUnreachable(facts, node);
  if (callee === "runtime.Breakpoint") mark(facts, "debugger", node);
  // Printing with fmt is how a program talks, so only the debugging printers count.
  const isPrinter = /^(println|print|spew\.Dump)$/.test(callee) && !facts.source.includes(`func ${callee}(`);
  if (isPrinter) mark(facts, "console", node);
}
