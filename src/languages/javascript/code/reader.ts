import { lazy } from "../../../core/memo";
import type { Range } from "../../spans";
import type { Tree } from "../tree";
import { type Blocks, blocksIn } from "./blocks";
import { tokenReader } from "./tokens";

/** A tree, with what lowering it keeps asking. */
export interface Reader extends Tree {
  tokens(span: Range, except?: readonly Range[]): string[];
  /** A node's tokens, as `Expr.text` has them. */
  text(range: Range): string;
  line(range: Range): number;
  blockOf: Blocks;
}

export function readerOf(tree: Tree): Reader {
  const lexed = lazy(() => tokenReader(tree));
  return {
    ...tree,
    tokens: (span, except) => lexed().tokens(span, except),
    text: (range) => lexed().text(range),
    line: (range) => tree.span(range).line,
    blockOf: blocksIn(tree),
  };
}
