import type { Declaration, Facts, FunctionFact, Mark } from "../facts";
import { addFunction } from "../functions";
import type { Reading } from "../tree-sitter/language";
import { childrenOf, field, fieldText, isComment, kindOf, lineOf, type Node, spanOf } from "../tree-sitter/nodes";
import { type Found, hintedAt, ofKinds, type Sought } from "../tree-sitter/search";
import { admitsUnfinished } from "../unfinished";
import { importsOf } from "./imports";
import { calleeOf, namesOf, parametersOf, receiverTypeOf, specsOf, statementsOf, typeName } from "./syntax";

type Gatherer = (facts: Facts, node: Node) => void;

const FUNCTIONS = ["function_declaration", "method_declaration", "func_literal"];

const MARKS: (Sought & { gather: Gatherer })[] = [
  {
    kind: "if_statement",
    where: { has: { field: "consequence", regex: String.raw`^\{\s*[}_/]` } },
    gather: markSwallowed,
  },
  {
    kind: "return_statement",
    where: { precedes: { not: { kind: "comment" }, stopBy: "end" } },
    gather: markUnreachable,
  },
  {
    kind: "expression_statement",
    hint: /panic|print|Dump|Breakpoint/,
    where: { regex: String.raw`^(panic|print|spew\.|runtime\.)` },
    gather: markCall,
  },
];

const TOP_LEVEL = /^(package_clause|(import|const|var|type|function|method)_declaration|comment)$/;

export const read = (facts: Facts): Reading => ({
  text: facts.source,
  sought: [...ofKinds(["comment", "import_spec", ...FUNCTIONS]), ...hintedAt(facts.source, MARKS)],
  gather(found, root) {
    gatherTopLevel(facts, root());
    const specs = found.flatMap(({ node, kind }) => (kind === "import_spec" ? node : []));
    facts.imports = importsOf(facts.source, root(), specs);
    for (const { node, kind } of found) {
      if (FUNCTIONS.includes(kind)) gatherFunction(facts, node, kind);
      else MARKS.find((mark) => mark.kind === kind)?.gather(facts, node);
    }
    addExports(facts);
  },
});

/** For a text that holds declarations alone. */
export const readOutline = (facts: Facts): Reading => ({
  text: facts.source,
  sought: ofKinds(["function_declaration"]),
  gather(found, root) {
    gatherTopLevel(facts, root());
    for (const { node } of found) {
      const { name } = addFunction(facts, {
        name: fieldText(node, "name"),
        span: spanOf(node),
        body: null,
        shape: "code",
      });
      facts.exports.names.push(name);
    }
    addExports(facts);
  },
});

function gatherTopLevel(facts: Facts, root: Node): void {
  const parts = root.namedChildren().map((node) => ({ node, kind: kindOf(node) }));
  facts.package = childrenOf(parts.find(({ kind }) => kind === "package_clause")?.node)[0]?.text();
  // The grammar takes statements outside functions too, as an early closing brace leaves them.
  const stray = facts.package && parts.find(({ kind }) => !TOP_LEVEL.test(kind));
  if (stray)
    facts.syntaxError ??= { line: lineOf(stray.node), message: "a statement outside a function", certain: true };
  facts.declarations = parts.flatMap(declarationsOf);
}

function addExports(facts: Facts): void {
  const names = new Set([...facts.exports.names, ...facts.declarations.map(({ name }) => name)]);
  facts.exports.names = [...names].filter((name) => /^\p{Lu}/u.test(name));
}

function declarationsOf({ node, kind }: Found): Declaration[] {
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

/** Most bodies show at once that they are code, which saves fetching their statements. */
const MAY_BE_STUB = /^\{\s*([}/]|return|panic)/;

function gatherFunction(facts: Facts, node: Node, kind: string): void {
  const body = field(node, "body");
  const bodySpan = body && spanOf(body);
  const span = spanOf(node);
  const before = node.prev();
  const name = kind === "func_literal" ? nameGivenTo(node) : fieldText(node, "name");
  if (kind === "function_declaration") facts.exports.names.push(name);
  addFunction(facts, {
    name,
    owner: kind === "method_declaration" ? receiverTypeOf(node) : null,
    span,
    body: bodySpan,
    parameters: parametersOf(node),
    documented: !!before && isComment(before) && spanOf(before).endLine === span.line - 1,
    shape:
      body && bodySpan && MAY_BE_STUB.test(facts.source.slice(bodySpan.start, bodySpan.end)) ? shapeOf(body) : "code",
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
