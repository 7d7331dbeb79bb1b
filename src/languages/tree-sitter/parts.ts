// Finding and cutting the named parts of a file.

import type { Code } from "../code";
import { applyEdits } from "../edits";
import type { Span } from "../facts";
import { contains, joinSpans, type Range } from "../spans";
import { findKinds, kindOf, type Node, spanOf } from "./nodes";

/** The names of the kinds in `names`, but none inside a node of the kinds in `outside`. */
export function referencesIn(root: Node, names: string[], outside: string[]): ReturnType<Code["references"]> {
  let skipped: Range = { start: 0, end: 0 };
  return findKinds(root, [...names, ...outside]).flatMap((node) => {
    const span = spanOf(node);
    if (contains(skipped, span)) return [];
    if (!outside.includes(kindOf(node))) return [{ name: node.text(), at: span.start }];
    skipped = span;
    return [];
  });
}

/** The run of siblings just before a node that `belongs` accepts, in source order: its attributes or comments. */
export function leading(node: Node, belongs: (sibling: Node) => boolean): Node[] {
  const run: Node[] = [];
  for (let sibling = node.prev(); sibling && belongs(sibling); sibling = sibling.prev()) run.unshift(sibling);
  return run;
}

export const spanFrom = (first: Node | undefined, last: Node): Span => joinSpans(spanOf(first ?? last), spanOf(last));

/** The source less some spans. Their line feeds stay, so that a compiler's line numbers still fit the original. */
export function cut(source: string, spans: readonly Range[]): string {
  const blanks = spans.map(({ start, end }) => ({ start, end, text: source.slice(start, end).replace(/[^\n]+/g, "") }));
  return applyEdits(source, blanks);
}
