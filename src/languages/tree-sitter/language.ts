// What every language that is read with tree-sitter has in common.

import type { Rule } from "@ast-grep/napi";
import { lazy, memo } from "../../core/memo";
import type { Code } from "../code";
import { blankFacts, type Comment, type Facts, type FunctionFact, type LanguageId } from "../facts";
import type { Language } from "../language";
import { type Grammar, parseTree, parseTreeAsync } from "./grammar";
import { type Lower, lowering, type Rules } from "./lowering";
import { kindOf, type Node, nodeAround, spanOf } from "./nodes";
import { type Found, ofKinds, type Sought, search } from "./search";
import { describeFault, FAULT_RULES, hasUnpairedBrackets, isFault } from "./syntax-error";
import { type Atom, tokensOf } from "./tokens";

/** How much of a file the parser is given. `abridged` leaves out only what holds no fact and no fault. */
export type Extent = "whole" | "abridged";

/** How one file is to be read. */
export interface Reading {
  /** For the parser: the source, or the parts of it that need one. */
  text: string;
  /** What `gather` wants, and the kinds of comment. */
  sought: readonly Sought[];
  /** What can mark a parse failure. The default fits any grammar, but naming kinds makes the search much quicker. */
  faults?: Rule[];
  /** Fills in the facts, which by then have any comments and syntax error that the tree shows. */
  gather(found: Found[], root: () => Node): void;
}

export interface Dialect {
  id: LanguageId & Grammar;
  /** `facts` are blank but for the path and the source. */
  read(facts: Facts, extent: Extent): Reading;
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

export const recentTree = (facts: Facts): Node | undefined => recent.get(facts);

const readable = (dialect: Dialect, source: string): string => dialect.respell?.(source) ?? source;

function commentOf(node: Node): Comment {
  const written = node.text();
  const text = written.startsWith("/*") ? written.slice(2, -2) : written.replace(/^(#|\/\/)/, "");
  return { text: text.trim(), span: spanOf(node) };
}

/** The reading of a language that takes each file whole, and wants every node of some kinds. */
export const readingWhole =
  (kinds: readonly string[], gather: (facts: Facts, nodes: Node[], root: Node) => void): Dialect["read"] =>
  (facts) => ({
    text: facts.source,
    sought: ofKinds(kinds),
    gather(found, root) {
      const nodes = found.map(({ node }) => node);
      gather(facts, nodes, root());
    },
  });

function finish(dialect: Dialect, facts: Facts, reading: Reading, root: () => Node): Facts {
  const { path, source } = facts;
  const wanted = new Set(reading.sought.map(({ kind }) => kind));
  const found: Found[] = [];
  let fault: Node | undefined;
  // With nothing to parse, the grammars need not even be loaded.
  for (const node of reading.text ? search(root(), reading.sought, reading.faults ?? FAULT_RULES) : []) {
    const kind = kindOf(node);
    if (!wanted.has(kind)) fault ??= isFault(node, kind) ? node : undefined;
    else if (kind.endsWith("comment")) facts.comments.push(commentOf(node));
    else found.push({ node, kind });
  }
  if (fault)
    facts.syntaxError = describeFault(fault, dialect.isCertain?.(fault, root()) ?? hasUnpairedBrackets(root()));
  reading.gather(found, root);
  // A fault is described, and told from a gap in the grammar, by the text around it.
  if (reading.text !== source) return facts.syntaxError ? readFacts(dialect, path, source, "whole") : facts;
  recent.set(facts, root());
  if (recent.size > KEPT_TREES) recent.delete(recent.keys().next().value as Facts);
  return facts;
}

const blankFor = ({ id }: Dialect, path: string, source: string): Facts => ({
  ...blankFacts(path, source),
  language: id,
});

export function readFacts(dialect: Dialect, path: string, source: string, extent: Extent): Facts {
  const facts = blankFor(dialect, path, source);
  const reading = dialect.read(facts, extent);
  const root = lazy(() => parseTree(dialect.id, readable(dialect, reading.text)));
  return finish(dialect, facts, reading, root);
}

async function readFactsAside(dialect: Dialect, path: string, source: string): Promise<Facts> {
  const facts = blankFor(dialect, path, source);
  const reading = dialect.read(facts, "abridged");
  const root = await parseTreeAsync(dialect.id, readable(dialect, reading.text));
  return finish(dialect, facts, reading, () => root);
}

function parsedFile(dialect: Dialect, facts: Facts): ParsedFile {
  const root = recentTree(facts) ?? parseTree(dialect.id, readable(dialect, facts.source));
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
  facts: (path, source) => readFacts(dialect, path, source, "abridged"),
  factsAsync: (path, source) => readFactsAside(dialect, path, source),
  code: (facts) => codeOf(dialect, facts),
});
