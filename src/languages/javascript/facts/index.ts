import type { Facts } from "../../facts";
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

export function factsOf(path: string, source: string): ModuleFacts {
  const parsed = parseFile(path, source);
  const tree = treeOf(path, source, parsed, false);
  const comments = parsed.comments.map((comment) => ({ text: comment.value, span: tree.span(comment) }));
  return {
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
}
