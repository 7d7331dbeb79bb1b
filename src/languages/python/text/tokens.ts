// The tokens of one logical line.

import { past, stringEnd } from "./strings";

/** A keyword or a sign is its own text. */
export const NAME = "<name>";
export const NUMBER = "<number>";
/** One that holds no code. */
export const STRING = "<string>";
export const END = "<end>";
/** A word, number or string that may not be well formed, or that holds code. */
export const UNUSUAL = "<unusual>";

export interface Cursor {
  text: string;
  token: string;
  start: number;
  end: number;
}

export const setOf = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/));

const KEYWORDS = setOf(
  `False None True and as assert async await break class continue def del elif else except finally for from global if
  import in is lambda nonlocal not or pass raise return try while with yield`,
);

export const INFIXES = setOf("+ - * / // % ** @ & | ^ << >> < > <= >= == != in");
export const AUGMENTED = setOf("+= -= *= /= //= %= **= @= &= |= ^= <<= >>=");

const SPACE = /(?:[ \t\f\n]+|#[^\n]*|\\\n)*/y;
const WORD = /[\w\x80-\uffff]*/y;
const DIGITS = /(?:0x[\da-fA-F]+|(?:0|[1-9](?:_?\d)*)(?:\.\d*)?(?:[eE][-+]?\d+)?j?)(?![\w.])|/y;
const SIGN = /(?:\*\*|\/\/|<<|>>|[-+*/%&|^@<>=!:])=|\*\*|\/\/|<<|>>|->|\.\.\.|[\s\S]/y;
const STRING_PREFIX = /^[rbuft]{0,2}$/i;

export function cursorAt(text: string, start = 0): Cursor {
  const cursor: Cursor = { text, token: END, start, end: start };
  advance(cursor);
  return cursor;
}

export const textOf = ({ text, start, end }: Cursor): string => text.slice(start, end);

const isWordCode = (code: number): boolean =>
  (code >= 97 && code <= 122) || (code >= 65 && code <= 90) || code === 95 || (code >= 48 && code <= 57);

// Every token of every file passes through here, so the common cases do without a pattern.
export function advance(cursor: Cursor): void {
  const { text } = cursor;
  const from = text[cursor.end] === " " ? cursor.end + 1 : cursor.end;
  const next = text[from];
  const start = next !== undefined && (next <= " " || next === "#" || next === "\\") ? past(SPACE, text, from) : from;
  cursor.start = start;
  cursor.token = start < text.length ? readToken(cursor, text, start) : END;
}

function readToken(cursor: Cursor, text: string, start: number): string {
  const first = text.charAt(start);
  cursor.end = start + 1;
  if (first === "(" || first === ")" || first === "," || first === "[" || first === "]") return first;
  let wordEnd = start;
  while (wordEnd < text.length && isWordCode(text.charCodeAt(wordEnd))) wordEnd++;
  cursor.end = wordEnd;
  const next = text.charAt(wordEnd);
  if ((next === '"' || next === "'") && STRING_PREFIX.test(textOf(cursor))) return readString(cursor);
  if (next >= "\x80") {
    cursor.end = past(WORD, text, start);
    return UNUSUAL;
  }
  if (cursor.end === start) {
    cursor.end = past(SIGN, text, start);
    return textOf(cursor);
  }
  if (first <= "9") {
    const end = past(DIGITS, text, start);
    cursor.end = Math.max(end, cursor.end);
    return end > start ? NUMBER : UNUSUAL;
  }
  const word = textOf(cursor);
  return KEYWORDS.has(word) ? word : NAME;
}

function readString(cursor: Cursor): string {
  const prefix = textOf(cursor).toLowerCase();
  const end = stringEnd(cursor.text, cursor.end);
  cursor.end = end === -1 ? cursor.text.length : end;
  const holdsCode = /[ft]/.test(prefix) && /[{}]/.test(textOf(cursor));
  return holdsCode || !/^(u|r?[bf]?|[bf]r)$/.test(prefix) ? UNUSUAL : STRING;
}

/** Steps over the next token, if it is this one. */
export function take(cursor: Cursor, token: string): boolean {
  if (cursor.token !== token) return false;
  advance(cursor);
  return true;
}

/** The next token's text, which is then stepped over. */
export function takeText(cursor: Cursor): string {
  const text = textOf(cursor);
  advance(cursor);
  return text;
}

const NESTING: Record<string, number> = { "(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1 };

/**
 * Moves on to the first of `stops` that is not inside further brackets or a lambda's parameters, or else to the end of
 * the brackets that the cursor is in. Gives the code that was passed.
 */
export function takeUntil(cursor: Cursor, ...stops: string[]): string {
  const { start } = cursor;
  let end = start;
  for (let depth = 0, lambdas = 0; cursor.token !== END; advance(cursor)) {
    const { token } = cursor;
    if (depth === 0 && lambdas === 0 && stops.includes(token)) break;
    if (depth === 0 && (token === "lambda" || (token === ":" && lambdas > 0))) lambdas += token === ":" ? -1 : 1;
    depth += NESTING[token] ?? 0;
    if (depth < 0) break;
    end = cursor.end;
  }
  return cursor.text.slice(start, end);
}

/** The parts between commas, up to the end of the brackets that the cursor is in. */
export function takeItems(cursor: Cursor): string[] {
  const items: string[] = [];
  do items.push(takeUntil(cursor, ","));
  while (take(cursor, ","));
  return items.filter(Boolean);
}

/** Whether the code is made of these tokens alone. */
export function hasOnly(code: string, tokens: ReadonlySet<string>): boolean {
  const cursor = cursorAt(code);
  while (tokens.has(cursor.token)) advance(cursor);
  return cursor.token === END;
}
