// What the placeholder rules share: telling a function that was left unwritten from one that is hollow by design.

import type { FunctionFact } from "../languages/facts";
import { pairFunctions } from "../languages/pairing";
import { lineText, type ScannedFile } from "./file";
import { commentsAbove, commentsOn, wordsOf } from "./remarks";
import type { Fault } from "./rule";

const DECLARATIONS_ONLY = /\.(pyi|d\.[cm]?ts)$/;
const DOUBLE = /^_*(null|no_?op|nop|dummy|fake|mock|stub|empty|disabled|unimplemented|unsupported)(?![a-z])/;
const BY_DESIGN =
  /\b(no-?op|nothing|hook|overrid\w+|overwrit\w+|sub-?class\w*|derived|abstract|intentional\w*|deliberate\w*|on purpose|by default|deprecated|compatib\w+|unsupported|not supported|no longer|(does not|doesn't) support)\b/i;

const isDouble = (name: string): boolean => DOUBLE.test(name.replace(/(?<=[a-z])[A-Z]/g, "_$&").toLowerCase());

/** The named functions of this shape that are meant to do real work. */
export function concreteFunctions(file: ScannedFile, shape: FunctionFact["shape"]): FunctionFact[] {
  if (file.role !== "product" || DECLARATIONS_ONLY.test(file.path)) return [];
  return file.functions.filter(
    (fn) => fn.shape === shape && fn.name && fn.body && !fn.abstract && !isDouble(fn.owner ?? "") && !isDouble(fn.name),
  );
}

export const bodyText = ({ source }: ScannedFile, { body }: FunctionFact): string =>
  body ? source.slice(body.start, body.end) : "";

/** The comments inside a function. Python leaves one that trails the last statement outside its span. */
export const remarksIn = (file: ScannedFile, fn: FunctionFact): string => wordsOf(commentsOn(file, fn.span));

/** Its docstring, or the comment above it. */
export function documentationOf(file: ScannedFile, fn: FunctionFact): string {
  const body = file.language === "python" && fn.documented ? bodyText(file, fn) : "";
  const docstring = /("""|'''|"|')([\s\S]*?)\1/.exec(body)?.[2] ?? "";
  return `${wordsOf(commentsAbove(file, fn.span.line))}\n${docstring}`;
}

export const saysByDesign = (text: string): boolean => BY_DESIGN.test(text);

export function replacesWorkingBody(file: ScannedFile, fn: FunctionFact): boolean {
  const before = file.before();
  const old = before && pairFunctions(before, file).pairs.find(({ head }) => head === fn)?.base;
  return old?.shape === "code" && !old.abstract;
}

export const basesOf = ({ declarations }: ScannedFile, { owner }: FunctionFact): string[] =>
  declarations
    .find(({ kind, name }) => kind === "class" && name === owner)
    ?.bases.filter((base) => base !== "object") ?? [];

export function functionFault(file: ScannedFile, fn: FunctionFact, does: string): Fault {
  let line = fn.span.line;
  while (line < fn.span.endLine && lineText(file, line).startsWith("@")) line++;
  return {
    line,
    endLine: fn.span.endLine,
    message: `${fn.qualifiedName} ${does}.`,
    identity: fn.name,
    evidence: { function: fn.qualifiedName },
  };
}
