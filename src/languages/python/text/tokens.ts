// The tokens of one logical line, as far as plain lines have them.

import type { Range } from "../../spans";
import { past } from "./layout";
import { stringEnd } from "./strings";

/** Any other token is its own text. One that no plain line has is `OTHER`. */
export const NAME = "<name>";
export const NUMBER = "<number>";
export const STRING = "<string>";
export const END = "<end>";
const OTHER = "<other>";

export interface Cursor {
  source: string;
  /** Where the line ends. */
  limit: number;
  token: string;
  start: number;
  end: number;
}

const KEYWORDS = new Set(
  `False None True and as assert async await break class continue def del elif else except finally for from global if
  import in is lambda nonlocal not or pass raise return try while with yield`.split(/\s+/),
);

const SPACE = /(?:[ \n]+|#.*|\\\n)*/y;
const WORD = /\w*/y;
const DIGITS = /(?:0x[\da-fA-F]+|(?:0|[1-9](?:_?\d)*)(?:\.\d*)?(?:[eE][-+]?\d+)?j?)(?![\w.])|/y;
const SIGN = /(?:\*\*|\/\/|<<|>>|[-+*/%&|^@<>=!:])=|\*\*|\/\/|<<|>>|->|\.\.\.|[\s\S]/y;

const isQuote = (char: string | undefined): boolean => char === '"' || char === "'";

export function cursorAt(source: string, { start, end }: Range): Cursor {
  const cursor: Cursor = { source, limit: end, token: END, start, end: start };
  advance(cursor);
  return cursor;
}

export const textOf = ({ source, start, end }: Cursor): string => source.slice(start, end);

export function advance(cursor: Cursor): void {
  const { source } = cursor;
  cursor.start = past(SPACE, source, cursor.end);
  cursor.token = cursor.start < cursor.limit ? readToken(cursor, source, cursor.start) : END;
}

function readToken(cursor: Cursor, source: string, start: number): string {
  cursor.end = past(WORD, source, start);
  if (isQuote(source[cursor.end])) return readString(cursor);
  if (cursor.end === start) {
    cursor.end = past(SIGN, source, start);
    return textOf(cursor);
  }
  if (source.charAt(start) <= "9") {
    cursor.end = past(DIGITS, source, start);
    return cursor.end > start ? NUMBER : OTHER;
  }
  const word = textOf(cursor);
  return KEYWORDS.has(word) ? word : NAME;
}

/** A formatted string holds code, and the grammar stumbles over some escapes in bytes. */
function readString(cursor: Cursor): string {
  const prefix = textOf(cursor);
  cursor.end = stringEnd(cursor.source, cursor.end);
  const isText = prefix === "" || prefix === "r" || (prefix === "b" && !/\\[NuU]/.test(textOf(cursor)));
  return isText ? STRING : OTHER;
}

/** Steps over the next token, if it is this one. */
export function take(cursor: Cursor, token: string): boolean {
  if (cursor.token !== token) return false;
  advance(cursor);
  return true;
}
