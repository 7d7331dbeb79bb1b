import { isMap, isNode, isScalar, Lexer, LineCounter, Parser, parseDocument } from "yaml";
import { z } from "zod";
import { messageOf, usageError } from "./errors";
import { nearest } from "./suggest";

export interface DocumentKind<T> {
  /** How messages name it, as in "config". */
  what: string;
  schema: z.ZodType<T>;
  /** What to do about a mistake that has no more particular fix. */
  fix: string;
}

export interface Loaded<T> {
  value: T;
  /** The line of the value at a key path, or of the nearest one above it. */
  lineOf(path: readonly PropertyKey[]): number;
}

const YAML_NAMES: Record<string, string> = {
  array: "list",
  object: "mapping",
  record: "mapping",
  string: "text",
  int: "whole number",
  boolean: "true or false",
};

/** What a value is, in YAML's words. */
export function kindOf(value: unknown): string {
  if (value === null || value === undefined) return "nothing";
  if (typeof value === "boolean") return String(value);
  return YAML_NAMES[Array.isArray(value) ? "array" : typeof value] ?? typeof value;
}

/** One of some words, in any letter case. */
export const caseless = <const Words extends readonly [string, ...string[]]>(words: Words) =>
  z.preprocess((value) => (typeof value === "string" ? value.toLowerCase() : value), z.enum(words));

/** A list, for which a single item may stand. */
export const listOf = <Item extends z.ZodType>(item: Item) =>
  z.preprocess((value) => (typeof value === "string" ? [value] : value), z.array(item));

/** A key with nothing after it, as when the lines below are commented out, counts as absent. */
const dropEmptyKeys = (key: unknown, value: unknown): unknown =>
  value === null && !/^\d*$/.test(String(key)) ? undefined : value;

const MOST_LEVELS = 64;
const MOST_ITEMS = 2000;
/** A text this short is read quickly whatever its shape. */
const SHORT_CHARS = 4000;

/** The library's time grows with the square of a text's depth, and of a mapping's keys. */
export function refuseOvergrown(what: string, name: string, text: string): void {
  const parser = new Parser();
  for (const lexeme of text.length > SHORT_CHARS ? new Lexer().lex(text) : []) {
    Array.from(parser.next(lexeme));
    const { stack } = parser;
    if (stack.length > MOST_LEVELS || stack.some((token) => "items" in token && token.items.length > MOST_ITEMS)) {
      const limits = `${MOST_LEVELS} levels, or of ${MOST_ITEMS} items in one list or mapping`;
      throw usageError(`${what} too large: ${name} is over the limit of ${limits}`, "Use a simpler file.");
    }
  }
}

/** Reads YAML (or JSON) against a schema. A mistake is a usage error that gives its line. */
export function loadDocument<T>(name: string, text: string, kind: DocumentKind<T>): Loaded<T> {
  refuseOvergrown(kind.what, name, text);
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true, logLevel: "error" });
  const lineAt = (offset: number): number => Math.max(1, lineCounter.linePos(offset).line);
  const malformed = (problem: string, line: number, fix = kind.fix): Error =>
    usageError(`${kind.what} malformed: ${name}: ${problem} (line ${line})`, fix);

  function lineOf(path: readonly PropertyKey[]): number {
    if (path.length === 0) return lineAt(document.contents?.range[0] ?? 0);
    const parent = document.getIn(path.slice(0, -1), true);
    const node = isMap(parent)
      ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === path.at(-1))?.key
      : document.getIn(path, true);
    return isNode(node) && node.range ? lineAt(node.range[0]) : lineOf(path.slice(0, -1));
  }

  const [syntax] = document.errors;
  if (syntax)
    throw malformed(syntax.message, lineAt(syntax.pos[0]), "Mend the YAML; quote text that holds ': ' or '#'.");
  let data: unknown;
  try {
    data = document.toJS({ reviver: dropEmptyKeys }) ?? {};
  } catch (error) {
    throw malformed(messageOf(error), 1);
  }

  const result = kind.schema.safeParse(data, { error: describe });
  if (result.success) return { value: result.data, lineOf };
  const { issues } = result.error;
  // A misspelt key also leaves the right one missing, and the misspelling is the better thing to report.
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? (issues[0] as z.core.$ZodIssue);
  if (issue.code !== "unrecognized_keys") throw malformed(issue.message, lineOf(issue.path));
  const path = [...issue.path, issue.keys[0] ?? ""];
  throw malformed(`unknown key "${keyName(path)}"`, lineOf(path), issue.message);
}

const keyName = (path: readonly PropertyKey[]): string => path.filter((part) => typeof part === "string").join(".");

function describe(issue: z.core.$ZodRawIssue): string | undefined {
  const subject = issue.path?.length ? `"${keyName(issue.path)}"` : "the file";
  if (issue.code === "invalid_type") {
    const expected = YAML_NAMES[issue.expected] ?? issue.expected;
    const article = issue.expected === "string" || issue.expected === "boolean" ? "" : "a ";
    return `expected ${subject} to be ${article}${expected}, got ${kindOf(issue.input)}`;
  }
  if (issue.code === "invalid_value") {
    return `expected ${subject} to be ${issue.values.join(" or ")}, got ${JSON.stringify(issue.input)}`;
  }
  if (issue.code === "too_small") return `${subject} is ${issue.origin === "number" ? "too small" : "empty"}`;
  if (issue.code === "too_big") return `${subject} is over the limit of ${issue.maximum}`;
  if (issue.code === "unrecognized_keys") {
    const known = Object.keys((issue.inst as z.ZodObject).shape);
    const guess = nearest(issue.keys[0] ?? "", known);
    return guess ? `Did you mean "${guess}"?` : `The keys here are: ${known.join(", ")}.`;
  }
  return undefined;
}
