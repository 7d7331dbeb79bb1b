import { KNOCK_OUT_MESSAGE, type KnockOut } from "../../code";
import { applyEdits, insertion, type TextEdit } from "../../edits";
import type { ParsedFile } from "../../tree-sitter/language";
import { childrenOf, kindOf, type Node, spanOf } from "../../tree-sitter/nodes";
import { isDocstring } from "../syntax";

const ERROR = `Exception("${KNOCK_OUT_MESSAGE}")`;

/** `shipmoor_probe.py` sets it. */
const IS_INSIDE_TEST = 'getattr(__import__("sys"), "shipmoor_inside_test", False)';

/** A bare `return` suits generators too, and the rest of the body stays so that a generator remains one. */
function inBlock(source: string, block: Node, { mode, insideTests }: KnockOut): TextEdit[] {
  const statement = mode === "empty" ? "return" : `raise ${ERROR}`;
  const [first, second] = childrenOf(block);
  if (!first) return [];
  // The docstring stays first: programs read it.
  const before = isDocstring(first) ? second : first;
  if (!before) return insideTests ? [] : [insertion(spanOf(first).end, `; ${statement}`)];
  const { start } = spanOf(before);
  const lead = source.slice(source.lastIndexOf("\n", start - 1) + 1, start);
  const startsLine = lead.trim() === "" && !/[:;]\s*\\\n$/.test(source.slice(0, start - lead.length).slice(-80));
  // An `if` needs a line of its own, so a body on its function's line stays whole.
  if (insideTests) return startsLine ? [insertion(start, `if ${IS_INSIDE_TEST}: ${statement}\n${lead}`)] : [];
  return [insertion(start, startsLine ? `${statement}\n${lead}` : `${statement}; `)];
}

function inLambda(body: Node, { mode, insideTests }: KnockOut): TextEdit[] {
  // Before Python 3.12 a replacement field cannot reuse its string's quotes.
  const inString = body.ancestors().some((node) => kindOf(node) === "interpolation");
  if (inString && insideTests) return [];
  const error = inString ? "Exception()" : ERROR;
  const value = mode === "empty" ? "None" : `(_ for _ in ()).throw(${error})`;
  return [insertion(spanOf(body).start, `${value} if ${insideTests ? IS_INSIDE_TEST : "True"} else `)];
}

export function knockOut({ facts: { source }, bodyOf }: ParsedFile, targets: readonly KnockOut[]): string {
  const edits = targets.flatMap((target) => {
    const body = bodyOf(target.fn);
    if (!body) return [];
    return kindOf(body) === "block" ? inBlock(source, body, target) : inLambda(body, target);
  });
  return applyEdits(source, edits);
}
