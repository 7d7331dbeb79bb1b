import type { Rule, SgNode } from "@ast-grep/napi";
import type { Span } from "../facts";

export type Node = SgNode;

export const kindOf = (node: Node | null | undefined): string => (node ? String(node.kind()) : "");

export function spanOf(node: Node): Span {
  const { start, end } = node.range();
  // A node that takes in its line feed ends on the line that the feed closes.
  const endLine = end.column === 0 && end.line > start.line ? end.line : end.line + 1;
  return { start: start.index, end: end.index, line: start.line + 1, endLine };
}

export const lineOf = (node: Node): number => node.range().start.line + 1;

export const isComment = (node: Node): boolean => kindOf(node).endsWith("comment");

/** The named children, less those that can stand anywhere: comments, and backslashes that join lines. */
export const childrenOf = (node: Node | null | undefined): Node[] =>
  node?.namedChildren().filter((child) => !/comment$|^line_continuation$/.test(kindOf(child))) ?? [];

export const childOfKind = (node: Node | null | undefined, ...kinds: string[]): Node | undefined =>
  node?.children().find((child) => kinds.includes(kindOf(child)));

export const field = (node: Node | null | undefined, name: string): Node | null => node?.field(name) ?? null;

/** The named nodes of a field that repeats. Some grammars count the commas between them in. */
export const fields = (node: Node, name: string): Node[] => node.fieldChildren(name).filter((child) => child.isNamed());

export const fieldText = (node: Node | null | undefined, name: string): string => field(node, name)?.text() ?? "";

export const anyKind = (...kinds: string[]): Rule => ({ any: kinds.map((kind) => ({ kind })) });

/** The nodes of these kinds at or below `node`, in source order. Each call walks the whole subtree. */
export const findKinds = (node: Node, kinds: readonly string[]): Node[] => node.findAll({ rule: anyKind(...kinds) });

/** The same, for those whose text is one of these names. */
export const findNames = (node: Node, kinds: readonly string[], names: readonly string[]): Node[] =>
  names.length > 0 ? node.findAll({ rule: { ...anyKind(...kinds), regex: `^(${names.join("|")})$` } }) : [];

/** The innermost node that holds the span and that `wanted` accepts. */
export function nodeAround(
  root: Node,
  span: Pick<Span, "start" | "end">,
  wanted: (node: Node) => boolean,
): Node | null {
  const inner = root.namedChildren().find((child) => {
    const { start, end } = child.range();
    return start.index <= span.start && span.end <= end.index;
  });
  return (inner && nodeAround(inner, span, wanted)) ?? (wanted(root) ? root : null);
}
