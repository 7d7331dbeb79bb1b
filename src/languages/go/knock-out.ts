import { KNOCK_OUT_MESSAGE, type KnockOut } from "../code";
import { applyEdits, insertion, type TextEdit } from "../edits";
import type { ParsedFile } from "../tree-sitter/language";
import { childrenOf, field, kindOf, type Node, spanOf } from "../tree-sitter/nodes";

/**
 * Names the results `_`, so that a bare `return` gives their zero values. Spelling the values out would need the types
 * inside the body, where a parameter can hide them: `func parse(url string) *url.URL`.
 */
function nameResults(result: Node | null): TextEdit[] {
  if (!result) return [];
  const { start, end } = spanOf(result);
  if (kindOf(result) !== "parameter_list") return [insertion(start, "(_ "), insertion(end, ")")];
  const unnamed = childrenOf(result).filter((each) => !field(each, "name"));
  return unnamed.map((each) => insertion(spanOf(each).start, "_ "));
}

export function knockOut({ facts, bodyOf }: ParsedFile, targets: readonly KnockOut[]): string {
  const edits = targets.flatMap(({ fn, mode }) => {
    if (!fn.body) return [];
    const top = fn.body.start + 1;
    if (mode === "throw") return [insertion(top, ` panic("${KNOCK_OUT_MESSAGE}");`)];
    return [...nameResults(field(bodyOf(fn)?.parent(), "result")), insertion(top, " return;")];
  });
  return applyEdits(facts.source, edits);
}
