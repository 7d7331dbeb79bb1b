import type { SgNode } from "@ast-grep/napi";
import { kindOf } from "../tree-sitter/nodes";
import type { Assignment, Body, Joiner, Part, Script, Statement, Word } from "./script";

const MAX_CHARACTERS = 256 << 10;
const MAX_DEPTH = 400;

const JOINERS: Record<string, Joiner> = { "&&": "&&", "||": "||", "|": "|", "|&": "|" };
/** Nodes that only arrange statements. The grammar nests them against the shell's precedence, so they are flattened. */
const SEQUENCES = /^(program|list|pipeline|redirected_statement|do_group|else_clause|elif_clause|case_item|ERROR)$/;
const BRANCHES = /^(if|case|for|c_style_for|while)_statement$/;
const COMMANDS = /^(command|declaration_command|unset_command|variable_assignments?)$/;

const text = (value: string): Part => ({ kind: "text", text: value });

export function parseShell(source: string): Script {
  if (source.length > MAX_CHARACTERS) return { statements: [], wellFormed: false };
  // Many commands import the reader, and few of their runs need the native parser.
  const { parseTree } = require("../tree-sitter/grammar") as typeof import("../tree-sitter/grammar");
  const root = parseTree("bash", source);
  if (nestsTooDeeply(root)) return { statements: [], wellFormed: false };
  return { statements: statementsOf([root]), wellFormed: root.find({ rule: { kind: "ERROR" } }) === null };
}

function nestsTooDeeply(root: SgNode): boolean {
  let level = [root];
  for (let depth = 0; depth < MAX_DEPTH && level.length > 0; depth++) level = level.flatMap((node) => node.children());
  return level.length > 0;
}

function statementsOf(nodes: SgNode[]): Statement[] {
  const statements: Statement[] = [];
  let joiner: Joiner = ";";
  let negated = false;

  function add(body: Body, node: SgNode): Statement {
    const statement = { joiner, body, redirects: [], negated, background: false, line: node.range().start.line + 1 };
    statements.push(statement);
    [joiner, negated] = [";", false];
    return statement;
  }

  function visit(node: SgNode): void {
    const kind = kindOf(node);
    const last = statements.at(-1);
    if (Object.hasOwn(JOINERS, kind)) {
      joiner = JOINERS[kind] as Joiner;
      if (kind === "|&") last?.redirects.push({ descriptor: 2, operator: ">&", target: [text("1")] });
    } else if (kind === "&" && last) last.background = true;
    else if (kind === "!") negated = true;
    else if (kind.endsWith("_redirect") && last) {
      addRedirect(last, node);
      // What follows `<<EOF` on its line is parsed as part of the here-document.
      if (kind === "heredoc_redirect") node.children().forEach(visit);
    } else if (SEQUENCES.test(kind) || kind === "negated_command") {
      const children = node.children();
      if (kindOf(children[0] ?? node).endsWith("_redirect")) add({ kind: "command", assignments: [], words: [] }, node);
      children.forEach(visit);
    } else {
      const body = bodyOf(node);
      const statement = body && add(body, node);
      if (statement && kind === "command") {
        for (const child of node.children().filter(isRedirect)) addRedirect(statement, child);
      }
    }
  }

  nodes.forEach(visit);
  return statements;
}

const isRedirect = (node: SgNode): boolean => kindOf(node).endsWith("_redirect");

function addRedirect({ redirects, body }: Statement, node: SgNode): void {
  const children = node.children();
  const descriptor = children[0]?.kind() === "file_descriptor" ? Number(children.shift()?.text()) : null;
  const [operator, ...rest] = children;
  const isHereDocument = node.kind() === "heredoc_redirect";
  const [target = [], ...words] = wordsOf(rest.filter((child) => !isHereDocument || child.kind() === "heredoc_body"));
  redirects.push({ descriptor, operator: operator?.text() ?? "", target });
  // The grammar takes arguments that follow a redirection for more targets.
  if (body.kind === "command") body.words.push(...words);
}

function bodyOf(node: SgNode): Body | null {
  const kind = kindOf(node);
  const children = node.children();
  if (COMMANDS.test(kind)) return commandOf(kind === "variable_assignment" ? [node] : children);
  if (kind === "test_command") return { kind: "command", assignments: [], words: [[text("test")], [computed(node)]] };
  if (kind === "subshell") return { kind: "subshell", statements: statementsOf(children) };
  if (kind === "compound_statement") return { kind: "group", statements: statementsOf(children) };
  if (kind === "function_definition") {
    const name = children.find((child) => child.kind() === "word")?.text() ?? "";
    return { kind: "function", name, statements: statementsOf(children.slice(-1)) };
  }
  if (!BRANCHES.test(kind)) return null;
  const opening = children.findIndex((child) => /^(then|do_group|case_item)$/.test(kindOf(child)));
  const heading = children.slice(0, Math.max(0, opening));
  const conditions = /^(if|while)/.test(kind) ? statementsOf(heading) : heading.flatMap(substitutionsIn);
  return { kind: "branch", conditions, statements: statementsOf(children.slice(heading.length)) };
}

function commandOf(children: SgNode[]): Body {
  const nodes = children.filter((child) => !isRedirect(child));
  const firstWord = nodes.findIndex((child) => child.kind() !== "variable_assignment");
  const leading = firstWord < 0 ? nodes : nodes.slice(0, firstWord);
  return { kind: "command", assignments: leading.map(assignmentOf), words: wordsOf(nodes.slice(leading.length)) };
}

function assignmentOf(node: SgNode): Assignment {
  const [name, operator, ...rest] = node.children();
  const value = rest.flatMap((child) => partsOf(child, true));
  const before: Word = [{ kind: "variable", name: name?.text() ?? "", fallback: [], quoted: true }];
  return { name: name?.text() ?? "", value: operator?.text() === "+=" ? [...before, ...value] : value };
}

const wordsOf = (nodes: SgNode[]): Word[] =>
  nodes.filter((node) => node.kind() !== "comment").map((node) => partsOf(node, false));

function partsOf(node: SgNode, quoted: boolean): Word {
  const source = node.text();
  switch (kindOf(node)) {
    case "word": {
      const plain = source.replace(/\\(.)/gs, (_, char: string) => (char === "\n" ? "" : char));
      if (!/^~(\/|$)/.test(source)) return [text(plain)];
      return [{ kind: "variable", name: "HOME", fallback: null, quoted: true }, text(plain.slice(1))];
    }
    case "raw_string":
      return [text(source.slice(1, -1))];
    case "string":
      return stringParts(node);
    case "command_name":
    case "concatenation":
    case "variable_assignment":
      return node.children().flatMap((child) => partsOf(child, quoted || node.kind() === "variable_assignment"));
    case "simple_expansion":
    case "expansion":
      return [expansionOf(node, quoted)];
    case "ansi_c_string":
      return [computed(node)];
    default:
      return [node.isLeaf() ? text(source) : computed(node)];
  }
}

/** The text between the expansions is cut from the source, because the grammar's own nodes drop line feeds. */
function stringParts(node: SgNode): Word {
  const source = node.text();
  const offset = node.range().start.index;
  const literal = (from: number, to: number): Part =>
    text(source.slice(from, to).replace(/\\([$`"\\])|\\\n/g, (_, char?: string) => char ?? ""));
  const parts: Word = [];
  let at = 1;
  for (const child of node.children().filter((other) => other.isNamed() && other.kind() !== "string_content")) {
    const { start, end } = child.range();
    const blank = child.text().length - child.text().trimStart().length;
    parts.push(literal(at, start.index - offset + blank), ...partsOf(child, true));
    at = end.index - offset;
  }
  return [...parts, literal(at, -1)];
}

function expansionOf(node: SgNode, quoted: boolean): Part {
  const inner = node.children().slice(1, node.kind() === "expansion" ? -1 : undefined);
  const [name, operator, ...rest] = inner;
  const isPlain = name && kindOf(name).endsWith("variable_name") && (!operator || /^:?-$/.test(operator.text()));
  if (!isPlain) return computed(node);
  const fallback = operator ? rest.flatMap((child) => partsOf(child, quoted)) : null;
  return { kind: "variable", name: name.text(), fallback, quoted };
}

const computed = (node: SgNode): Part => ({
  kind: "computed",
  source: node.text().trim(),
  statements: substitutionsIn(node),
});

function substitutionsIn(node: SgNode): Statement[] {
  const children = node.children();
  return kindOf(node).endsWith("_substitution") ? statementsOf(children) : children.flatMap(substitutionsIn);
}
