// Whether code expects that a module or a name may not be there.

import type { Facts, Import } from "../../facts";
import { childrenOf, field, kindOf, type Node } from "../../tree-sitter/nodes";
import type { Line } from "../text/lines";

type Context = Import["context"];
type Use = "import" | "member";

/** A broad handler excuses an import, but around `json.parse` it only hides the fault. */
const EXPECTED: Record<Use, RegExp> = {
  import: /\b(ImportError|ModuleNotFoundError|Exception|BaseException)\b/,
  member: /\b(AttributeError|ImportError)\b/,
};
const NEVER_RUNS = /^(el)?if\s+(\w+\.)?(TYPE_CHECKING|MYPY|False|0)( and |\s*:$)/;
const ASKS_ABOUT_PLATFORM =
  /version|platform|implementation|\bos\.name|\bsys\.modules|py(thon)?_?[23]|pypy|jython|(\b|_)(win(dows|32)?|linux|darwin|mac(os)?|posix|frozen)(\b|_)/i;
const ASKS_ABOUT_PRESENCE = /find_spec|import_module|hasattr|(\b|_)(has|have)_|available|installed/i;

const asks = (code: string): boolean => ASKS_ABOUT_PLATFORM.test(code) || ASKS_ABOUT_PRESENCE.test(code);

/** What the statements around a line, and the one that it is a part of, make of it. */
export function contextOf(line: Line, use: Use): Context {
  let isGuarded = false;
  for (let clause: Line | null = line; clause; clause = clause.parent) {
    if (clause !== line && NEVER_RUNS.test(clause.text)) return "type";
    isGuarded ||= guards(clause, clause !== line, use);
  }
  return isGuarded ? "guarded" : "plain";
}

/** Whether a clause's statement guards what is in that clause's block, or else in its header. */
function guards(clause: Line, isInBlock: boolean, use: Use): boolean {
  const first = clause.clauses[0] as Line;
  switch (first.word) {
    case "try":
      return clause.clauses.some(
        ({ word, text }) => word === "except" && EXPECTED[use].test(text === "except:" ? "BaseException" : text),
      );
    case "with":
      return EXPECTED[use].test(first.text) || /import|optional/i.test(first.text);
    case "if":
      return (clause !== first && asks(first.text)) || (isInBlock && asks(clause.text));
    default:
      return false;
  }
}

/** Whether a part of a line may be guarded by another, or may be in the scope of a comprehension. */
export const mayGuard = ({ text }: Line): boolean => /.\b(if|and|or|for)\b/s.test(text);

/** Whether a conditional expression, an `and` or an `or` guards a node. `ancestors` are innermost first. */
export function isGuardedWithinLine(node: Node, ancestors: Node[]): boolean {
  return ancestors.some((parent, at) => {
    const kind = kindOf(parent);
    const condition =
      kind === "boolean_operator"
        ? field(parent, "left")
        : kind === "conditional_expression"
          ? childrenOf(parent)[1]
          : null;
    return !!condition && condition.id() !== (ancestors[at - 1] ?? node).id() && asks(condition.text());
  });
}

const PROBE = /\b(?:importorskip|import_module|find_spec|hasattr|setattr)\(\s*(?:[\w.]+,\s*)?["'](\w+)/g;
const probes = new WeakMap<Facts, Set<string | undefined>>();

/** Whether the file asks somewhere if a module or attribute exists, as `importorskip("numpy")` does, or sets it. */
export function isProbedFor(facts: Facts, dotted: string): boolean {
  if (!probes.has(facts)) probes.set(facts, new Set(facts.source.matchAll(PROBE).map((match) => match[1])));
  return probes.get(facts)?.has(dotted.split(".", 1)[0]) ?? false;
}
