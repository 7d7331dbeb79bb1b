import type { ParseResult } from "oxc-parser";
import { lazy } from "../../../core/memo";
import type { Facts } from "../../facts";
import { spansIn } from "../../spans";
import { isTypeScript, parseFile, parseFileAsync, syntaxErrorOf } from "../parse";
import { type Tree, treeOf } from "../tree";
import { declarationsIn } from "./declarations";
import { exportsOf, type ModuleExports } from "./exports";
import { functionsIn } from "./functions";
import { importsIn } from "./imports";
import { marksIn } from "./marks";

export interface ModuleFacts extends Facts {
  exports: ModuleExports;
}

type Body = Pick<Facts, "imports" | "declarations" | "functions" | "marks">;
type Outline = Omit<ModuleFacts, keyof Body>;

/** What the parser reports beside its tree. Building the tree costs several times as much, so `tree` is a last resort. */
function outlineOf(path: string, source: string, parsed: ParseResult, tree: () => Tree): Outline {
  const spanOf = spansIn(source);
  return {
    path,
    language: isTypeScript(path) ? "typescript" : "javascript",
    source,
    syntaxError: syntaxErrorOf(path, source, parsed, (offset) => spanOf(offset, offset).line),
    exports: exportsOf(path, source, parsed, tree),
    comments: parsed.comments.map(({ value, start, end }) => ({ text: value, span: spanOf(start, end) })),
  };
}

function bodyOf(tree: Tree, { comments }: Outline): Body {
  return {
    imports: importsIn(tree),
    declarations: declarationsIn(tree),
    functions: functionsIn(tree, comments),
    marks: marksIn(tree),
  };
}

/** Most files read one by one are only asked what they export. The parse is held weakly, in case more is wanted. */
function withLazyBody(outline: Outline, parsed: WeakRef<ParseResult>): ModuleFacts {
  const body = lazy(() => bodyOf(treeOf(outline.path, outline.source, parsed.deref(), false), outline));
  return {
    ...outline,
    get imports() {
      return body().imports;
    },
    get declarations() {
      return body().declarations;
    },
    get functions() {
      return body().functions;
    },
    get marks() {
      return body().marks;
    },
  };
}

export function factsOf(path: string, source: string): ModuleFacts {
  const parsed = parseFile(path, source);
  const outline = outlineOf(path, source, parsed, () => treeOf(path, source, parsed, false));
  return withLazyBody(outline, new WeakRef(parsed));
}

export async function factsAsync(path: string, source: string): Promise<ModuleFacts> {
  const parsed = await parseFileAsync(path, source);
  const tree = treeOf(path, source, parsed, false);
  const outline = outlineOf(path, source, parsed, () => tree);
  return { ...outline, ...bodyOf(tree, outline) };
}
