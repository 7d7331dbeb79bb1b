import { type ParseResult, type ParserOptions, parse, parseSync } from "oxc-parser";
import type { Facts } from "../facts";
import { isTooDeep } from "./depth";

export const isTypeScript = (path: string): boolean => /\.[cm]?tsx?$/.test(path);

export const isDeclarationFile = (path: string): boolean => /\.d\.(\w+\.)?[cm]?ts$/.test(path);

function optionsFor(path: string, source: string): ParserOptions {
  if (isTooDeep(source)) throw new Error("nested too deeply to parse");
  const typed = isDeclarationFile(path) ? "dts" : path.endsWith("x") ? "tsx" : "ts";
  const lang = isTypeScript(path) ? typed : "jsx";
  // A name that is declared twice stops a file from loading just as a stray bracket does.
  return { lang, sourceType: "unambiguous", preserveParens: false, showSemanticErrors: true };
}

/** CommonJS allows what a module does not, such as `return` at the top level. */
function orAsCommonJs(path: string, source: string, result: ParseResult): ParseResult {
  if (result.errors.length === 0 || result.module.hasModuleSyntax) return result;
  const retried = parseSync(path, source, { ...optionsFor(path, source), sourceType: "commonjs" });
  return retried.errors.length === 0 ? retried : result;
}

export const parseFile = (path: string, source: string): ParseResult =>
  orAsCommonJs(path, source, parseSync(path, source, optionsFor(path, source)));

export const parseFileAsync = async (path: string, source: string): Promise<ParseResult> =>
  orAsCommonJs(path, source, await parse(path, source, optionsFor(path, source)));

/** Flow, file templates, and proposals that only a compiler plugin reads. */
const DIALECT = /@(no)?flow\b|^import typeof |^---$|<%|\{%|\{\{[#/>]|\s\|>\s|^export \w+ from /m;

function mayBeDialect(path: string, source: string, result: ParseResult): boolean {
  if (DIALECT.test(source)) return true;
  // TypeScript's own parser accepts what ours recovers from, and leaves it to the checker, which may be off.
  const mayBeUnchecked = isDeclarationFile(path) || /@ts-(expect-error|ignore|nocheck)/.test(source);
  return isTypeScript(path) && mayBeUnchecked && result.program.body.length > 0;
}

/** Flow needs no pragma, and most of it reads as TypeScript. */
const mayBeFlow = (path: string, source: string): boolean =>
  !isTypeScript(path) && parseSync(path, source, { ...optionsFor(path, source), lang: "tsx" }).errors.length === 0;

export function syntaxErrorOf(
  path: string,
  source: string,
  result: ParseResult,
  lineAt: (offset: number) => number,
): Facts["syntaxError"] {
  const error = result.errors.find(({ severity }) => String(severity) === "Error");
  if (!error) return null;
  const fault = { line: lineAt(Math.max(0, ...error.labels.map(({ start }) => start))), message: error.message };
  if (mayBeDialect(path, source, result)) return { ...fault, certain: false };
  return mayBeFlow(path, source) ? { ...fault, certain: false, unlessFlow: true } : { ...fault, certain: true };
}
