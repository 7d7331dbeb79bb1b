// A file as its facts are gathered: statements from its lines, and expressions from the parser's tree.

import type { Span } from "../../facts";
import { type Range, spansIn } from "../../spans";
import { type Node, spanOf } from "../../tree-sitter/nodes";
import type { Found } from "../../tree-sitter/search";
import type { Layout } from "../text/layout";
import { type Line, lineAt } from "../text/lines";

export interface File extends Layout {
  spanOf(range: Range): Span;
  /** The tree is that of an abridged text, so a node's own offsets and lines are not the source's. */
  spanOfNode(node: Node): Span;
}

export interface Placed extends Found {
  span: Span;
  /** The line that it is in. A file with a fault may have none there. */
  line: Line | undefined;
}

export function fileOf(source: string, layout: Layout, sourceOffset: (offset: number) => number): File {
  const between = spansIn(source);
  return {
    ...layout,
    spanOf: ({ start, end }) => between(start, end),
    spanOfNode(node) {
      const { start, end } = spanOf(node);
      return between(sourceOffset(start), sourceOffset(end));
    },
  };
}

export function place(file: File, found: Found): Placed {
  const span = file.spanOfNode(found.node);
  return { ...found, span, line: lineAt(file.lines, span.start) };
}
