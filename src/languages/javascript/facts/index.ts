import type { ParseResult } from "oxc-parser";
import type { Facts } from "../../facts";
import { mayHoldTests } from "../../test-code";
import { isTypeScript } from "../file-kinds";
import { parseFile, syntaxErrorOf } from "../parse";
import { treeOf } from "../tree";
import { declarationsIn } from "./declarations";
import { exportsOf, type ModuleExports } from "./exports";
import { functionsIn } from "./functions";
import { importsIn } from "./imports";
import { marksIn } from "./marks";

export interface ModuleFacts extends Facts {
  exports: ModuleExports;
}

/** A test file is usually lowered next, which needs its parse again. A tree is large, so only the first are kept. */
export const keptParses = new WeakMap<Facts, ParseResult>();
let charactersToKeep = 1 << 20;

export function factsOf(path: string, source: string): ModuleFacts {
  const parsed = parseFile(path, source);
  const tree = treeOf(path, source, parsed, false);
  const comments = parsed.comments.map((comment) => ({ text: comment.value, span: tree.span(comment) }));
  const facts: ModuleFacts = {
    path,
    language: isTypeScript(path) ? "typescript" : "javascript",
    source,
    syntaxError: syntaxErrorOf(path, source, parsed, (start) => tree.span({ start, end: start }).line),
    imports: importsIn(tree),
    exports: exportsOf(tree, parsed),
    declarations: declarationsIn(tree),
    functions: functionsIn(tree, comments),
    comments,
    marks: marksIn(tree),
  };
  if (mayHoldTests(path) && source.length <= charactersToKeep) {
    charactersToKeep -= source.length;
    keptParses.set(facts, parsed);
  }
  return facts;
}
