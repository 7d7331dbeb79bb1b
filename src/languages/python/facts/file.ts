// A file as its facts are gathered: statements from its lines, and expressions from the parser's tree.

import type { Span } from "../../facts";
import { type Range, spansIn } from "../../spans";
import { spanOf } from "../../tree-sitter/nodes";
import type { Found } from "../../tree-sitter/search";
import { type Layout, layoutOf } from "../text/layout";
import { type Line, lineAt } from "../text/lines";

export interface File extends Layout {
  spanOf(range: Range): Span;
}

export function fileOf(source: string): File {
  const between = spansIn(source);
  // Python also ends a line at a bare carriage return.
  return { ...layoutOf(source.replaceAll("\r", "\n")), spanOf: ({ start, end }) => between(start, end) };
}

/** The tree is that of an abridged text, so a node's own offsets and lines are not the source's. These are. */
export interface Placed extends Found {
  span: Span;
  /** The line that it is in. A file with a fault may have none there. */
  line: Line | undefined;
}

export function place(file: File, found: Found, sourceOffset: (offset: number) => number): Placed {
  const { start, end } = spanOf(found.node);
  const span = file.spanOf({ start: sourceOffset(start), end: sourceOffset(end) });
  return { ...found, span, line: lineAt(file.lines, span.start) };
}
