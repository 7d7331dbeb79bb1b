import type { Rule } from "@ast-grep/napi";
import type { Mark } from "../../facts";
import { anyKind, childrenOf, field, fieldText, kindOf, type Node } from "../../tree-sitter/nodes";
import type { Sought } from "../../tree-sitter/search";
import { type Line, statementOf } from "../text/lines";
import { doesNothing } from "../text/statements";
import { cursorAt, takeUntil } from "../text/tokens";
import type { File, Placed } from "./file";

const MUTABLE_KINDS = ["list", "dictionary", "set"].flatMap((kind) => [kind, `${kind}_comprehension`]);
const HAS_MUTABLE_VALUE: Rule = { has: { field: "value", ...anyKind(...MUTABLE_KINDS, "call") } };
const EXITS = new Set(["return", "raise", "break", "continue"]);
const MARKED_CALL = /\b(print|breakpoint|cast|set_trace)\(/;
const MAY_BE_MUTABLE = /=\s*([[{]|[\w.]*(list|dict|set|deque)\s*\()/;

/** Whether the parser has to look for a mark in a line. */
export const mayHoldMark = ({ word, text }: Line): boolean =>
  MARKED_CALL.test(text) || (word === "def" && MAY_BE_MUTABLE.test(text));

export const MARKS: Sought[] = [
  {
    kind: "call",
    hint: MARKED_CALL,
    where: {
      regex: String.raw`^(print|breakpoint|([a-z]+\.)?cast|[a-z_.]*db\.set_trace|__import__\(.i?pdb.\)\.set_trace)\(`,
    },
  },
  { kind: "default_parameter", hint: MAY_BE_MUTABLE, where: HAS_MUTABLE_VALUE },
  { kind: "typed_default_parameter", hint: MAY_BE_MUTABLE, where: HAS_MUTABLE_VALUE },
];

/** In source order. */
export function marksIn(file: File, nodes: Placed[]): Mark[] {
  const marks: Mark[] = [];
  for (const { node, kind, span } of nodes) {
    const marked =
      kind === "call" ? kindOfCall(node) : kind.endsWith("parameter") && isMutableDefault(node) && "mutable_default";
    if (marked) marks.push({ kind: marked, span });
  }
  for (const [at, line] of file.lines.entries()) {
    const next = EXITS.has(line.word) ? file.lines[at + 1] : undefined;
    if (next?.parent === line.parent && !isDeliberate(next))
      marks.push({ kind: "unreachable", span: file.spanOf(statementOf(next)) });
    if (line.word === "except" && swallows(line))
      marks.push({ kind: "swallowed_error", span: file.spanOf({ start: line.start, end: line.blockEnd }) });
  }
  return marks.sort((a, b) => a.span.start - b.span.start);
}

function kindOfCall(call: Node): Mark["kind"] | null {
  const callee = fieldText(call, "function");
  const args = childrenOf(field(call, "arguments"));
  if (callee === "print") return args.some((arg) => fieldText(arg, "name") === "file") ? null : "console";
  if (callee.endsWith("cast")) return /^["']?(\w+\.)?Any["']?$/.test(args[0]?.text() ?? "") ? "as_any" : null;
  return /(breakpoint|set_trace)$/.test(callee) ? "debugger" : null;
}

function swallows({ text, block }: Line): boolean {
  const caught = takeUntil(cursorAt(text, "except".length), "as", ":");
  const isBroad = caught === "" || /(^|[(,*])\s*(Base)?Exception\s*($|[,)])/.test(caught);
  return isBroad && block.every((step) => doesNothing(step.text) || step.text === "continue");
}

function isMutableDefault(parameter: Node): boolean {
  // A read-only type promises that the default is not changed.
  if (/^(\w+\.)*(Sequence|Mapping|Iterable|Collection|AbstractSet)\b/.test(fieldText(parameter, "type"))) return false;
  const value = field(parameter, "value");
  return (
    MUTABLE_KINDS.includes(kindOf(value)) ||
    /^(list|dict|set|(collections\.)?(defaultdict|deque))$/.test(fieldText(value, "function"))
  );
}

/** A `yield` makes a generator even where it is never reached, and an `assert` may say that it never is. */
const isDeliberate = ({ word, text }: Line): boolean => doesNothing(text) || word === "assert" || word === "yield";
