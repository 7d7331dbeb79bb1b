// What the placeholder rules share: telling a function that was left unwritten from one that is hollow by design.

import type { Expr, Step } from "../languages/code";
import { dottedName } from "../languages/exprs";
import type { FunctionFact } from "../languages/facts";
import { pairFunctions } from "../languages/pairing";
import { admitsUnfinished } from "../languages/unfinished";
import { lineText, type ScannedFile } from "./file";
import { commentsAbove, commentsOn, saysUnfinished, wordsOf } from "./remarks";
import type { Fault } from "./rule";

const DECLARATIONS_ONLY = /\.(pyi|d\.[cm]?ts)$/;
const DOUBLE =
  /^_*(null|no_?op|nop|dummy|fake|mock|stub|empty|disabled|unimplemented|unsupported|read_?only|frozen)(?![a-z])/;
const BY_DESIGN =
  /\b(no-?op|nothing|hook|overrid\w+|overwrit\w+|sub-?class\w*|derived|abstract|intentional\w*|deliberate\w*|on purpose|by default|deprecated|compatib\w+|unsupported|not supported|no longer|(does not|doesn't) support)\b/i;

const isDouble = (name: string): boolean => DOUBLE.test(name.replace(/(?<=[a-z])[A-Z]/g, "_$&").toLowerCase());

const LOGGING = /^(print|println|console\.\w+|fmt\.Print\w*|warnings\.warn|([\w.]*\.)?_?s?log(ger|ging)?\.\w+)$/i;
const MAY_IDLE = /^[\s{]*((\w+\.)*_?(s?log(ger|ging)?|console|fmt|warnings)\.\w+\(|print(ln)?\(|_ =)/im;
const LONGEST_STUB = 15;

/** Logging, and the Go habit of marking a parameter as used. */
const isIdle = (step: Step): boolean =>
  step.kind === "call"
    ? LOGGING.test(dottedName(step.call.callee))
    : step.kind === "assign" && step.value.kind === "name" && step.targets.every((target) => target === "_");

const isConstant = (value: Expr): boolean =>
  value.kind === "literal" || (value.kind === "collection" && value.items.every(isConstant));

/** A stub that announces itself often logs first. That does not make it code. */
function shapeOf(file: ScannedFile, fn: FunctionFact): FunctionFact["shape"] {
  if (fn.shape !== "code" || fn.span.endLine - fn.span.line > LONGEST_STUB) return fn.shape;
  if (/^_*(print|log)/i.test(fn.name) || !MAY_IDLE.test(bodyText(file, fn)) || !saysUnfinished(wordsIn(file, fn)))
    return "code";
  const [only, ...more] =
    file.project
      .code(file.path)
      ?.steps(fn)
      .filter((step) => !isIdle(step)) ?? [];
  if (!only) return "empty";
  if (more.length > 0) return "code";
  if (only.kind === "throw") return admitsUnfinished(only.value?.text ?? "") ? "not_implemented" : "code";
  return only.kind === "return" && (!only.value || isConstant(only.value)) ? "constant" : "code";
}

/** The named functions of this shape that are meant to do real work. */
export function concreteFunctions(file: ScannedFile, shape: FunctionFact["shape"]): FunctionFact[] {
  if (file.role !== "product" || DECLARATIONS_ONLY.test(file.path)) return [];
  return file.functions.filter(
    (fn) =>
      fn.name &&
      fn.body &&
      !fn.abstract &&
      shapeOf(file, fn) === shape &&
      !isDouble(fn.owner ?? "") &&
      !isDouble(fn.name),
  );
}

export const bodyText = ({ source }: ScannedFile, { body }: FunctionFact): string =>
  body ? source.slice(body.start, body.end) : "";

/** The comments inside a function. Python leaves one that trails the last statement outside its span. */
export const remarksIn = (file: ScannedFile, fn: FunctionFact): string => wordsOf(commentsOn(file, fn.span));

/** Its comments and, since a stub may log or throw its excuse, its code. */
export const wordsIn = (file: ScannedFile, fn: FunctionFact): string => `${remarksIn(file, fn)}\n${bodyText(file, fn)}`;

/** Its docstring, or the comment above it. */
export function documentationOf(file: ScannedFile, fn: FunctionFact): string {
  const body = file.language === "python" && fn.documented ? bodyText(file, fn) : "";
  const docstring = /("""|'''|"|')([\s\S]*?)\1/.exec(body)?.[2] ?? "";
  return `${wordsOf(commentsAbove(file, fn.span.line))}\n${docstring}`;
}

/** The constant that a function returns is not its word: "todo" may be a status. What it logs is. */
export function admitsStub(file: ScannedFile, fn: FunctionFact): boolean {
  const own = fn.shape === "code" ? wordsIn(file, fn) : remarksIn(file, fn);
  // A doc comment may open with the function's name, and that may be `Temporary`.
  return saysUnfinished(`${own}\n${documentationOf(file, fn).replace(fn.name, "it")}`);
}

/** Such a Go file often holds the version for platforms that lack a feature. */
export const isForOnePlatform = ({ source }: ScannedFile): boolean => /^\/\/go:build /m.test(source);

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
    evidence: { function: fn.qualifiedName },
  };
}
