import { contains, type Range } from "../spans";
import { isComment, type Node, spanOf } from "./nodes";

/**
 * The one token for a node that must not be split, such as a string in a spelling that hides its quote style. Empty to
 * leave the node out; a list to stand in for its children; undefined for a node with nothing special about it.
 */
export type Atom = (node: Node) => string | Part[] | undefined;
type Part = Node | string;

const CLOSERS = new Set([")", "]", "}"]);

/** A comma before a closing bracket is layout. */
const withoutTrailingCommas = (tokens: string[]): string[] =>
  tokens.filter((token, at) => token !== "" && !(token === "," && CLOSERS.has(tokens[at + 1] ?? "")));

/** A node's one token, or the children that hold its tokens. */
function split(node: Node, atom: Atom): string | Part[] {
  const whole = isComment(node) ? "" : atom(node);
  if (whole !== undefined) return whole;
  return node.isLeaf() ? node.text().trim() : node.children();
}

export function tokensOf(root: Node, atom: Atom, span: Range, except: readonly Range[] = []): string[] {
  const tokens: string[] = [];
  const pending: Part[] = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (typeof node === "string") {
      tokens.push(node);
      continue;
    }
    const at = spanOf(node);
    if (at.end <= span.start || span.end <= at.start || except.some((hole) => contains(hole, at))) continue;
    const parts = split(node, atom);
    if (typeof parts !== "string") for (const part of parts.reverse()) pending.push(part);
    else if (parts) tokens.push(parts);
  }
  return withoutTrailingCommas(tokens);
}

/** Gives a node's tokens joined by spaces, visiting each node of one tree once. */
export function textReader(atom: Atom): (node: Part) => string {
  const known = new Map<number, string>();
  return function text(node): string {
    if (typeof node === "string") return node;
    const id = node.id();
    if (!known.has(id)) {
      const parts = split(node, atom);
      known.set(
        id,
        typeof parts === "string" ? parts : withoutTrailingCommas(parts.map(text).filter(Boolean)).join(" "),
      );
    }
    return known.get(id) as string;
  };
}
