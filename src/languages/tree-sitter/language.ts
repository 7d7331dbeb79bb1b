// What every language that is read with tree-sitter has in common.

import type { Rule } from "@ast-grep/napi";
import { memo } from "../../core/memo";
import type { Code } from "../code";
import { blankFacts, type Comment, type Facts, type FunctionFact, type LanguageId } from "../facts";
import type { Language } from "../language";
import { type Grammar, parseTree, parseTreeAsync } from "./grammar";
import { type Lower, lowering, type Rules } from "./lowering";
import { kindOf, type Node, nodeAround, spanOf } from "./nodes";
import { describeFault, FAULT_RULES, hasUnpairedBrackets, isFault } from "./syntax-error";
import { type Atom, tokensOf } from "./tokens";

export interface Dialect {
  id: LanguageId & Grammar;
  /** The kinds of node that `gather` wants, and the kinds of comment. The tree is searched once. */
  kinds: readonly string[];
  /** Further conditions on some of `kinds`. Checking them natively is much quicker than fetching every such node. */
  conditions?(source: string): Record<string, Rule>;
  /** What can mark a parse failure. The default fits any grammar, but naming kinds makes the search much quicker. */
  faults?: Rule[];
  /** Fills in `facts`, which has its comments and syntax error already. `nodes` are in source order. */
  gather(facts: Facts, nodes: Node[], root: Node): void;
  /** Whether a parse failure is surely the file's fault. By default, only when its brackets do not pair up. */
  isCertain?(fault: Node, root: Node): boolean;
  /** Respells what the grammar cannot read, leaving every offset as it was. */
  respell?(source: string): string;
  atom: Atom;
  rules(facts: Facts, root: Node): Rules;
  /** `steps` and `tokens` are supplied unless given. */
  code(file: ParsedFile): Omit<Code, "steps" | "tokens"> & Partial<Code>;
}

export interface ParsedFile {
  facts: Facts;
  root: Node;
  lower: Lower;
  /** The node of a function's body. Its parent is the function's node. */
  bodyOf(fn: FunctionFact): Node | null;
}

/** The last few trees, since a closer look usually follows soon. Older ones are parsed again: they are large. */
const recent = new Map<Facts, Node>();
const KEPT_TREES = 16;

const readable = (dialect: Dialect, source: string): string => dialect.respell?.(source) ?? source;

function commentOf(node: Node): Comment {
  const written = node.text();
  const text = written.startsWith("/*") ? written.slice(2, -2) : written.replace(/^(#|\/\/)/, "");
  return { text: text.trim(), span: spanOf(node) };
}

/** A node is tried against each rule of a group that names its kind, so common kinds are best kept in small groups. */
function searchFor({ kinds, conditions, faults = FAULT_RULES }: Dialect, source: string): Rule {
  const further = conditions?.(source);
  const rules: Rule[] = kinds.map((kind) => ({ kind, ...further?.[kind] }));
  const groups = Map.groupBy(rules, (rule) => rule.regex === undefined);
  return { any: [...groups.values(), faults].map((any) => ({ any })) };
}

function factsOf(dialect: Dialect, path: string, source: string, root: Node): Facts {
  const facts: Facts = { ...blankFacts(path, source), language: dialect.id };
  const wanted = new Set(dialect.kinds);
  const nodes: Node[] = [];
  let fault: Node | undefined;
  for (const node of root.findAll({ rule: searchFor(dialect, source) })) {
    const kind = kindOf(node);
    if (!wanted.has(kind)) fault ??= isFault(node, kind) ? node : undefined;
    else if (kind.endsWith("comment")) facts.comments.push(commentOf(node));
    else nodes.push(node);
  }
  if (fault) facts.syntaxError = describeFault(fault, dialect.isCertain?.(fault, root) ?? hasUnpairedBrackets(root));
  dialect.gather(facts, nodes, root);
  recent.set(facts, root);
  if (recent.size > KEPT_TREES) recent.delete(recent.keys().next().value as Facts);
  return facts;
}

export function parsedFile(dialect: Dialect, facts: Facts): ParsedFile {
  const root = recent.get(facts) ?? parseTree(dialect.id, readable(dialect, facts.source));
  const bodyAt = memo((start: number) => {
    const isBody = (node: Node) => spanOf(node).start === start && node.parent()?.field("body")?.id() === node.id();
    return nodeAround(root, { start, end: start + 1 }, isBody);
  });
  return {
    facts,
    root,
    lower: lowering(dialect.rules(facts, root), dialect.atom),
    bodyOf: ({ body }) => body && bodyAt(body.start),
  };
}

function codeOf(dialect: Dialect, facts: Facts): Code {
  const file = parsedFile(dialect, facts);
  return {
    steps: memo((fn: FunctionFact) => file.lower.steps(file.bodyOf(fn))),
    tokens: (span, except) => tokensOf(file.root, dialect.atom, span, except),
    ...dialect.code(file),
  };
}

export const treeSitterLanguage = (dialect: Dialect): Language => ({
  facts: (path, source) => factsOf(dialect, path, source, parseTree(dialect.id, readable(dialect, source))),
  factsAsync: async (path, source) =>
    factsOf(dialect, path, source, await parseTreeAsync(dialect.id, readable(dialect, source))),
  code: (facts) => codeOf(dialect, facts),
});
