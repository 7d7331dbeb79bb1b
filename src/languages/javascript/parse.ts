import { type ParseResult, type ParserOptions, parseSync } from "oxc-parser";
import { orElse } from "../../core/errors";
import { lazy } from "../../core/memo";
import type { Facts } from "../facts";
import { mayHoldTests } from "../test-code";
import { isTooDeep } from "./depth";
import { isDeclarationFile, isTypeScript } from "./file-kinds";

/** Raw transfer is three times as quick as JSON, but it reserves 6 GiB of addresses, which `ulimit -v` can refuse. */
const canTransferRaw = lazy(() => orElse(() => Boolean(parseSync("empty.ts", "", { rawTransfer: true })), false));

function parseWith(path: string, source: string, options: ParserOptions = {}): ParseResult {
  const typed = isDeclarationFile(path) ? "dts" : path.endsWith("x") ? "tsx" : "ts";
  return parseSync(path, source, {
    lang: isTypeScript(path) ? typed : "jsx",
    sourceType: "unambiguous",
    preserveParens: false,
    // A name that is declared twice stops a file from loading just as a stray bracket does.
    showSemanticErrors: true,
    rawTransfer: canTransferRaw(),
    ...options,
  });
}

function parseAfresh(path: string, source: string): ParseResult {
  if (isTooDeep(source)) throw new Error("nested too deeply to parse");
  const result = parseWith(path, source);
  if (result.errors.length === 0 || result.module.hasModuleSyntax) return result;
  // CommonJS allows what a module does not, such as `return` at the top level.
  const retried = parseWith(path, source, { sourceType: "commonjs" });
  return retried.errors.length === 0 ? retried : result;
}

/** An edited test file is read for its facts and then lowered, in two versions. Keeping more slows the collector. */
let lastTestFiles: { path: string; source: string; result: ParseResult }[] = [];

export function parseFile(path: string, source: string): ParseResult {
  const kept = lastTestFiles.find((last) => last.path === path && last.source === source);
  if (kept) return kept.result;
  const result = parseAfresh(path, source);
  if (mayHoldTests(path)) lastTestFiles = [...lastTestFiles.slice(-1), { path, source, result }];
  return result;
}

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
  !isTypeScript(path) && parseWith(path, source, { lang: "tsx" }).errors.length === 0;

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
