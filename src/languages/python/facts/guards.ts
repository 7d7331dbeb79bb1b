// Whether code expects that a module or a name may not be there.

import type { Facts, Import } from "../../facts";
import { childrenOf, field, fieldText, kindOf, type Node } from "../../tree-sitter/nodes";
import { type Ancestor, caughtBy } from "../syntax";

type Context = Import["context"];
type Use = "import" | "member";

/** A broad handler excuses an import, but around `json.parse` it only hides the fault. */
const EXPECTED: Record<Use, RegExp> = {
  import: /\b(ImportError|ModuleNotFoundError|Exception|BaseException)\b/,
  member: /\b(AttributeError|ImportError)\b/,
};
const NEVER_RUNS = /^(\w+\.)?(TYPE_CHECKING|MYPY|False|0)( and |$)/;
const ASKS_ABOUT_PLATFORM =
  /version|platform|implementation|\bos\.name|\bsys\.modules|py(thon)?_?[23]|pypy|jython|(\b|_)(win(dows|32)?|linux|darwin|mac(os)?|posix|frozen)(\b|_)/i;
const ASKS_ABOUT_PRESENCE = /find_spec|import_module|hasattr|(\b|_)(has|have)_|available|installed/i;

export function contextOf(node: Node, ancestors: Ancestor[], use: Use): Context {
  const contexts = ancestors.map((ancestor, at) => contextIn(ancestor, ancestors[at - 1]?.node ?? node, use));
  return contexts.includes("type") ? "type" : contexts.includes("guarded") ? "guarded" : "plain";
}

function contextIn({ node: parent, kind }: Ancestor, child: Node, use: Use): Context {
  switch (kind) {
    case "try_statement": {
      const handlers = childrenOf(parent).filter((clause) => kindOf(clause) === "except_clause");
      const caught = handlers.map((clause) => caughtBy(clause).join() || "BaseException");
      return EXPECTED[use].test(caught.join()) ? "guarded" : "plain";
    }
    case "with_statement": {
      const managers = childrenOf(parent)[0]?.text() ?? "";
      return EXPECTED[use].test(managers) || /import|optional/i.test(managers) ? "guarded" : "plain";
    }
    case "if_statement":
    case "elif_clause":
      if (field(parent, "consequence")?.id() === child.id() && NEVER_RUNS.test(fieldText(parent, "condition")))
        return "type";
      return guardedBy(field(parent, "condition"), child);
    case "conditional_expression":
      return guardedBy(childrenOf(parent)[1], child);
    case "boolean_operator":
      return guardedBy(field(parent, "left"), child);
    default:
      return "plain";
  }
}

function guardedBy(condition: Node | null | undefined, child: Node): Context {
  const text = condition && condition.id() !== child.id() ? condition.text() : "";
  return ASKS_ABOUT_PLATFORM.test(text) || ASKS_ABOUT_PRESENCE.test(text) ? "guarded" : "plain";
}

const PROBE = /\b(?:importorskip|import_module|find_spec|hasattr|setattr)\(\s*(?:[\w.]+,\s*)?["'](\w+)/g;
const probes = new WeakMap<Facts, Set<string | undefined>>();

/** Whether the file asks somewhere if a module or attribute exists, as `importorskip("numpy")` does, or sets it. */
export function isProbedFor(facts: Facts, dotted: string): boolean {
  if (!probes.has(facts)) probes.set(facts, new Set(facts.source.matchAll(PROBE).map((match) => match[1])));
  return probes.get(facts)?.has(dotted.split(".", 1)[0]) ?? false;
}
