import type { Rule } from "@ast-grep/napi";
import type { Mark } from "../../facts";
import { anyKind, childrenOf, field, fieldText, isComment, kindOf, type Node, spanOf } from "../../tree-sitter/nodes";
import type { Sought } from "../../tree-sitter/search";
import { blockOf, caughtBy } from "../syntax";
import { doesNothing } from "./definitions";

const MUTABLE_KINDS = ["list", "dictionary", "set"].flatMap((kind) => [kind, `${kind}_comprehension`]);
const HAS_MUTABLE_VALUE: Rule = { has: { field: "value", ...anyKind(...MUTABLE_KINDS, "call") } };
const IS_FOLLOWED: Rule = { precedes: { not: { kind: "comment" }, stopBy: "end" } };

const EXITS = ["return", "raise", "break", "continue"];
const DEFAULTS = ["default_parameter", "typed_default_parameter"];

/** Matches any text with a call that may be a mark. */
export const MARKED_CALL = /\b(print|breakpoint|cast|set_trace)\(/;

export const MARKS: Sought[] = [
  {
    kind: "call",
    hint: MARKED_CALL,
    where: {
      regex: String.raw`^(print|breakpoint|([a-z]+\.)?cast|[a-z_.]*db\.set_trace|__import__\(.i?pdb.\)\.set_trace)\(`,
    },
  },
  { kind: "except_clause" },
  ...DEFAULTS.map((kind) => ({ kind, where: HAS_MUTABLE_VALUE })),
  ...EXITS.map((word) => ({ kind: `${word}_statement`, hint: new RegExp(word), where: IS_FOLLOWED })),
];

/** The mark, if any, for a node that a search found. */
export function markOf(node: Node, kind: string): Mark[] {
  const mark = (found: Mark["kind"] | null, at = node): Mark[] => (found ? [{ kind: found, span: spanOf(at) }] : []);
  if (kind === "call") return mark(kindOfCall(node));
  if (kind === "except_clause") return mark(swallows(node) ? "swallowed_error" : null);
  if (DEFAULTS.includes(kind)) return mark(isMutableDefault(node) ? "mutable_default" : null);
  if (!EXITS.includes(kind.replace("_statement", ""))) return [];
  const next = node.nextAll().find((sibling) => sibling.isNamed() && !isComment(sibling));
  return next && !isDeliberate(next) ? mark("unreachable", next) : [];
}

function kindOfCall(call: Node): Mark["kind"] | null {
  const callee = fieldText(call, "function");
  const args = childrenOf(field(call, "arguments"));
  if (callee === "print") return args.some((arg) => fieldText(arg, "name") === "file") ? null : "console";
  if (callee.endsWith("cast")) return /^["']?(\w+\.)?Any["']?$/.test(args[0]?.text() ?? "") ? "as_any" : null;
  return /(breakpoint|set_trace)$/.test(callee) ? "debugger" : null;
}

function swallows(clause: Node): boolean {
  const caught = caughtBy(clause);
  const isBroad = caught.length === 0 || caught.some((type) => /^(Base)?Exception$/.test(type));
  return (
    isBroad && childrenOf(blockOf(clause)).every((step) => doesNothing(step) || kindOf(step) === "continue_statement")
  );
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
const isDeliberate = (statement: Node): boolean =>
  doesNothing(statement) || kindOf(statement) === "assert_statement" || kindOf(statement.child(0)) === "yield";
