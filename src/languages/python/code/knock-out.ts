import { KNOCK_OUT_MESSAGE, type KnockOut } from "../../code";
import { applyEdits, type TextEdit } from "../../edits";
import type { ParsedFile } from "../../tree-sitter/language";
import { childrenOf, kindOf, type Node, spanOf } from "../../tree-sitter/nodes";
import { isDocstring } from "../syntax";

const ERROR = `Exception("${KNOCK_OUT_MESSAGE}")`;

const insert = (at: number, text: string): TextEdit => ({ start: at, end: at, text });

/** A bare `return` suits generators too, and the rest of the body stays so that a generator remains one. */
function inBlock(source: string, block: Node, mode: KnockOut["mode"]): TextEdit[] {
  const statement = mode === "empty" ? "return" : `raise ${ERROR}`;
  const [first, second] = childrenOf(block);
  if (!first) return [];
  // The docstring stays first: programs read it.
  const before = isDocstring(first) ? second : first;
  if (!before) return [insert(spanOf(first).end, `; ${statement}`)];
  const { start } = spanOf(before);
  const lead = source.slice(source.lastIndexOf("\n", start - 1) + 1, start);
  const startsLine = lead.trim() === "" && !/[:;]\s*\\\n$/.test(source.slice(0, start - lead.length).slice(-80));
  return [insert(start, startsLine ? `${statement}\n${lead}` : `${statement}; `)];
}

function inLambda(body: Node, mode: KnockOut["mode"]): TextEdit[] {
  // Before Python 3.12 a replacement field cannot reuse its string's quotes.
  const error = body.ancestors().some((node) => kindOf(node) === "interpolation") ? "Exception()" : ERROR;
  const value = mode === "empty" ? "None" : `(_ for _ in ()).throw(${error})`;
  return [insert(spanOf(body).start, `${value} if True else `)];
}

export function knockOut({ facts: { source }, bodyOf }: ParsedFile, targets: readonly KnockOut[]): string {
  const edits = targets.flatMap(({ fn, mode }) => {
    const body = bodyOf(fn);
    if (!body) return [];
    return kindOf(body) === "block" ? inBlock(source, body, mode) : inLambda(body, mode);
  });
  return applyEdits(source, edits);
}
