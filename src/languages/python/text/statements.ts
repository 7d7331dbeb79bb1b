// What one statement says, read from its tokens. Whether it is well formed is for others to judge.

import {
  advance,
  type Cursor,
  cursorAt,
  END,
  hasOnly,
  NAME,
  NUMBER,
  STRING,
  take,
  takeItems,
  takeText,
  takeUntil,
  textOf,
  UNUSUAL,
} from "./tokens";

const IDENTIFIER = /^[\p{XID_Start}_]\p{XID_Continue}*$/u;

/** "a.b" for `a.b`, `a.b(c)` and `a.b[c]`. */
export const headIn = (code: string): string => (code.split(/[([]/, 1)[0] as string).trim();

/** The names among the targets of an assignment, however they are bracketed. */
function namesIn(targets: string): string[] {
  if (IDENTIFIER.test(targets)) return [targets];
  return takeItems(cursorAt(targets)).flatMap((item) => {
    const target = item.replace(/^\*\s*/, "");
    if (/^[([].*[)\]]$/s.test(target)) return namesIn(target.slice(1, -1));
    return IDENTIFIER.test(target) ? target : [];
  });
}

function assignedBy(at: Cursor): string[] {
  const names: string[] = [];
  // Most values are long, and hold no further "=".
  do {
    const targets = takeUntil(at, "=", ":");
    if (at.token !== END) names.push(...namesIn(targets));
  } while (take(at, "=") && at.text.includes("=", at.start));
  return names;
}

/** What follows each `as` in a header. */
function aliasesIn(at: Cursor): string[] {
  const header = cursorAt(takeUntil(at, ":"));
  const names: string[] = [];
  for (; header.token !== END; advance(header)) if (take(header, "as")) names.push(...namesIn(takeUntil(header, ",")));
  return names;
}

/** The bare names of a pattern capture. A dotted one is a value, and one before a bracket or "=" is a class or a key. */
function capturedBy(at: Cursor): string[] {
  const names: string[] = [];
  const pattern = cursorAt(takeUntil(at, ":", "if"));
  while (pattern.token !== END) {
    if (take(pattern, ".")) advance(pattern);
    else {
      const isWord = pattern.token === NAME || pattern.token === UNUSUAL;
      const word = takeText(pattern);
      if (isWord && IDENTIFIER.test(word) && ![".", "(", "="].includes(pattern.token)) names.push(word);
    }
  }
  return names;
}

/** The names that a statement or a clause binds, other than by importing or defining. Any block after it is ignored. */
export function namesBoundBy(code: string, isCase = false): string[] {
  const at = cursorAt(code);
  take(at, "async");
  if (take(at, "for")) return namesIn(takeUntil(at, "in"));
  if (take(at, "with") || take(at, "except")) return aliasesIn(at);
  if (isCase && takeText(at) === "case") return capturedBy(at);
  const alias = TYPE_ALIAS.exec(code)?.[1];
  if (alias) return [alias];
  return code.endsWith(":") ? [] : assignedBy(at);
}

export const TYPE_ALIAS = /^type\s+(\p{XID_Continue}+)\s*[=[]/u;

/** A function's or class's name, and the cursor inside the brackets after it, if there are any. */
export function openHeader(header: string): { name: string; inside: Cursor } {
  const at = cursorAt(header);
  take(at, "async");
  advance(at);
  const name = takeText(at);
  takeUntil(at, "(", ":");
  return { name, inside: take(at, "(") ? at : cursorAt("") };
}

export interface Parameter {
  /** Empty for a lone `*` or `/`. */
  name: string;
  stars: number;
  hasDefault: boolean;
}

/** From the first parameter to the end of the list. */
export function takeParameters(at: Cursor): Parameter[] {
  const parameters: Parameter[] = [];
  do {
    const stars = take(at, "**") ? 2 : Number(take(at, "*"));
    const name = textOf(at);
    const isThere = takeUntil(at, ",", "=") !== "" || stars > 0;
    const hasDefault = takeUntil(at, ",") !== "";
    if (isThere) parameters.push({ name: IDENTIFIER.test(name) ? name : "", stars, hasDefault });
  } while (take(at, ","));
  return parameters;
}

export const parametersIn = (header: string): Parameter[] => takeParameters(openHeader(header).inside);

export const namesOf = (parameters: Parameter[]): string[] => parameters.flatMap(({ name }) => name || []);

const IS_STRING = /^\w{0,2}["']/;
const STRINGS = new Set([STRING, UNUSUAL]);

export const isString = (code: string): boolean => IS_STRING.test(code) && hasOnly(code, STRINGS);

export const doesNothing = (code: string): boolean => code === "pass" || code === "..." || isString(code);

const LIST_SIGNS = new Set("()[]{},");

/** What the strings say, if the code is one string or a display of nothing else. */
export function stringsListedIn(code: string): string[] | null {
  const strings: string[] = [];
  for (const at = cursorAt(code); at.token !== END; advance(at)) {
    if (at.token === STRING) strings.push(textOf(at).replace(/^\w*["']+|["']+$/g, ""));
    else if (!LIST_SIGNS.has(at.token)) return null;
  }
  return strings;
}

const CONSTANT = new Set([STRING, NUMBER, "None", "True", "False", ..."()[]{},:-+~"]);
/** What makes an operation, a call or a subscript of constants. */
const GOES_ON = /[\w"')\]}]\s*[-+([]/;

/** Literals, and displays of them. */
export const isConstant = (code: string): boolean =>
  hasOnly(code, CONSTANT) && !GOES_ON.test(code.replace(/("""|'''|"|')(\\[\s\S]|[^\\])*?\1|#.*|\de[-+]/g, "0"));
