import { applyEdits, insertion, type TextEdit } from "../edits";
import type { Facts } from "../facts";
import { parseTree } from "../tree-sitter/grammar";
import { childrenOf, field, fieldText, kindOf, type Node, spanOf } from "../tree-sitter/nodes";
import { attributesOf, extentOf, marksTestOnly } from "./attributes";

type Version = Pick<Facts, "source">;

const itemsIn = (body: Node | null): Node[] =>
  childrenOf(body).filter((item) => !kindOf(item).endsWith("attribute_item"));
const isForTests = (item: Node): boolean => marksTestOnly(attributesOf(item));

/** What tells one module or `impl` from the next; empty for other items. */
function headerOf(item: Node): string {
  if (!field(item, "body")) return "";
  if (kindOf(item) === "mod_item") return `mod ${fieldText(item, "name")}`;
  return kindOf(item) === "impl_item" ? `impl ${fieldText(item, "trait")} ${fieldText(item, "type")}` : "";
}

/** The tests in an item, as source. A module that holds some keeps its name, so that they keep their ids. */
function testsIn(item: Node, source: string): string {
  if (isForTests(item)) {
    const { start, end } = extentOf(item, true);
    return `\n${source.slice(start, end)}\n`;
  }
  if (kindOf(item) !== "mod_item") return "";
  const inner = itemsIn(field(item, "body"))
    .map((each) => testsIn(each, source))
    .join("");
  return inner && `\n${headerOf(item)} {${inner}}\n`;
}

function spliceBody(body: Node, end: number, theirs: Node[], source: string): TextEdit[] {
  const left = new Set(theirs);
  const edits = itemsIn(body).flatMap((item): TextEdit[] => {
    if (isForTests(item)) return [{ ...extentOf(item, true), text: "" }];
    const [header, inner] = [headerOf(item), field(item, "body")];
    if (!header || !inner) return [];
    const twin = [...left].find((other) => headerOf(other) === header && !isForTests(other));
    if (twin) left.delete(twin);
    return spliceBody(inner, spanOf(inner).end - 1, itemsIn(field(twin, "body")), source);
  });
  return [...edits, insertion(end, [...left].map((item) => testsIn(item, source)).join(""))];
}

/** One version of a file, with another version's test modules and other `#[cfg(test)]` items in place of its own. */
export function spliceTests(code: Version, tests: Version): string {
  const [ours, theirs] = [parseTree("rust", code.source), parseTree("rust", tests.source)];
  if (isForTests(theirs)) return tests.source;
  return applyEdits(code.source, spliceBody(ours, code.source.length, itemsIn(theirs), tests.source));
}
