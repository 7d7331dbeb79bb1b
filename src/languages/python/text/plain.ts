// Vouches for the commonest lines, so that the parser, which is many times slower, need not see them. A plain line is
// made of names, literals, operators, calls and brackets, in an order that is valid in every version of Python. This
// builds no tree and finds no fault: whatever it does not know is not plain, and is left to the parser.

import type { Line } from "./lines";
import {
  AUGMENTED,
  advance,
  type Cursor,
  cursorAt,
  END,
  INFIXES,
  NAME,
  NUMBER,
  STRING,
  setOf,
  take,
  textOf,
} from "./tokens";

/** One of the watched names, with a dot after it and none before. */
export interface Mention {
  start: number;
  line: Line;
}

interface Reader {
  line: Line;
  at: Cursor;
  watched: ReadonlySet<string>;
  mentions: Mention[];
  depth: number;
}

/** What was read: something that can be assigned to, any other value, or nothing plain. */
type Read = "target" | "value" | null;

const MAX_DEPTH = 40;
const PREFIXES = setOf("- + ~");
const CONSTANTS = setOf(`${NUMBER} None True False ...`);

const takeAny = (at: Cursor, tokens: ReadonlySet<string>): boolean => tokens.has(at.token) && take(at, at.token);

/** Where a plain line mentions the watched names. Null for any other line. A header is judged without its block. */
export function readPlain(line: Line, watched: ReadonlySet<string>): Mention[] | null {
  if (line.isOutdented || line.parent?.word === "match") return null;
  const at = cursorAt(line.text);
  const reader: Reader = { line, at, watched, depth: 0, mentions: [] };
  const isPlain = line.block.length > 0 ? header(reader) && take(at, ":") : statement(reader);
  return isPlain && at.token === END ? reader.mentions : null;
}

function header(reader: Reader): boolean {
  const { at } = reader;
  if (take(at, "if") || take(at, "elif") || take(at, "while")) return !!expression(reader);
  if (take(at, "else") || take(at, "try") || take(at, "finally")) return true;
  if (take(at, "except")) return at.token === ":" || aliased(reader);
  if (take(at, "class")) return take(at, NAME) && (!take(at, "(") || (callArguments(reader) && take(at, ")")));
  take(at, "async");
  if (take(at, "for")) return targets(reader) && take(at, "in") && !!sequence(reader);
  if (take(at, "with")) return aliased(reader);
  return take(at, "def") && take(at, NAME) && take(at, "(") && parameters(reader) && optional(reader, "->");
}

const aliased = (reader: Reader): boolean => !!expression(reader) && (!take(reader.at, "as") || take(reader.at, NAME));

/** With the closing bracket. Their order is judged elsewhere. */
function parameters(reader: Reader): boolean {
  const { at } = reader;
  while (at.token !== ")") {
    const isStarred = take(at, "*");
    if (isStarred ? at.token === NAME : !take(at, "/")) {
      const mayHaveDefault = !isStarred && !take(at, "**");
      if (!take(at, NAME) || !optional(reader, ":") || (mayHaveDefault && !optional(reader, "="))) return false;
    }
    if (!take(at, ",")) break;
  }
  return take(at, ")");
}

function statement(reader: Reader): boolean {
  const { at } = reader;
  if (take(at, "pass") || take(at, "break") || take(at, "continue")) return true;
  if (take(at, "return")) return at.token === END || !!sequence(reader);
  if (take(at, "raise")) return at.token === END || (!!expression(reader) && optional(reader, "from"));
  if (take(at, "assert")) return !!expression(reader) && optional(reader, ",");
  if (take(at, "@")) return !!expression(reader);
  if (take(at, "import")) return dottedName(at) && (!take(at, "as") || take(at, NAME));
  if (take(at, "from")) return importFrom(at);
  let read = expression(reader);
  if (read === "target" && takeAny(at, AUGMENTED)) return !!sequence(reader);
  if (read === "target" && take(at, ":")) return !!expression(reader) && optional(reader, "=");
  read = restOfSequence(reader, read);
  while (read === "target" && take(at, "=")) read = sequence(reader);
  return !!read;
}

const dottedName = (at: Cursor): boolean => take(at, NAME) && (!take(at, ".") || dottedName(at));

function importFrom(at: Cursor): boolean {
  const isRelative = at.token === ".";
  while (at.token === ".") advance(at);
  if (!((isRelative && at.token === "import") || dottedName(at)) || !take(at, "import")) return false;
  const isBracketed = take(at, "(");
  do {
    if (!take(at, NAME) || (take(at, "as") && !take(at, NAME))) return false;
  } while (take(at, ",") && at.token !== ")");
  return !isBracketed || take(at, ")");
}

/** An expression after `token`, if that comes next. */
const optional = (reader: Reader, token: string): boolean => !take(reader.at, token) || !!expression(reader);

/** What a loop assigns to: names, or bracketed groups of names. */
function targets({ at }: Reader): boolean {
  const names = (): boolean => take(at, NAME) && (!take(at, ",") || names());
  do {
    if (!(take(at, "(") ? names() && take(at, ")") : take(at, NAME))) return false;
  } while (take(at, ","));
  return true;
}

const sequence = (reader: Reader): Read => restOfSequence(reader, expression(reader));

/** Further expressions after commas, of which the last may trail. */
function restOfSequence(reader: Reader, first: Read): Read {
  const { at } = reader;
  let read = first;
  while (read && take(at, ",") && at.token !== END && !")]}".includes(at.token)) {
    const next = expression(reader);
    if (next !== "target") read = next;
  }
  return read;
}

function expression(reader: Reader): Read {
  if (++reader.depth > MAX_DEPTH) return null;
  let read = operations(reader);
  if (read && take(reader.at, "if")) {
    read = operations(reader) && take(reader.at, "else") && expression(reader) ? "value" : null;
  }
  reader.depth--;
  return read;
}

/** Operands with operators between them. Precedence makes no difference to whether that is valid, but for `not`. */
function operations(reader: Reader): Read {
  const { at } = reader;
  for (let isAlone = !take(at, "not"); ; isAlone = false) {
    while (takeAny(at, PREFIXES)) isAlone = false;
    const read = operand(reader);
    if (!read) return null;
    if (take(at, "and") || take(at, "or") || take(at, "is")) take(at, "not");
    else if (take(at, "not")) {
      if (!take(at, "in")) return null;
    } else if (!takeAny(at, INFIXES)) return isAlone ? read : "value";
  }
}

function operand(reader: Reader): Read {
  const { at } = reader;
  let read = atom(reader);
  while (read) {
    if (take(at, ".")) read = take(at, NAME) ? "target" : null;
    else if (take(at, "(")) read = callArguments(reader) && take(at, ")") ? "value" : null;
    else if (take(at, "[")) read = slices(reader) && take(at, "]") ? "target" : null;
    else break;
  }
  return read;
}

function atom(reader: Reader): Read {
  const { at } = reader;
  if (at.token === NAME) {
    const { line, watched, mentions } = reader;
    if (at.text[at.end] === "." && watched.has(textOf(at))) mentions.push({ start: line.start + at.start, line });
    advance(at);
    return "target";
  }
  if (take(at, "(")) return items(reader, ")");
  if (take(at, "[")) return items(reader, "]");
  if (take(at, "{")) return pairs(reader);
  if (at.token !== STRING) return takeAny(at, CONSTANTS) ? "value" : null;
  while (at.token === STRING) advance(at);
  return "value";
}

/** The inside of a tuple, a list or parentheses, and its closing bracket. */
function items(reader: Reader, closer: string): Read {
  const { at } = reader;
  if (take(at, closer)) return "value";
  const first = expression(reader);
  const isRead = first && (at.token === "for" ? comprehension(reader) : restOfSequence(reader, first));
  return isRead && take(at, closer) ? "value" : null;
}

/** The same for a dictionary or a set. */
function pairs(reader: Reader): Read {
  const { at } = reader;
  if (take(at, "}")) return "value";
  if (!expression(reader)) return null;
  const hasKeys = at.token === ":";
  const value = (): boolean => !hasKeys || (take(at, ":") && !!expression(reader));
  let isRead = value();
  if (at.token === "for") isRead &&= comprehension(reader);
  else while (isRead && take(at, ",") && at.token !== "}") isRead = !!expression(reader) && value();
  return isRead && take(at, "}") ? "value" : null;
}

function comprehension(reader: Reader): boolean {
  const { at } = reader;
  while (take(at, "for")) {
    if (!targets(reader) || !take(at, "in") || !operations(reader)) return false;
    while (take(at, "if")) if (!operations(reader)) return false;
  }
  return true;
}

/** Positional arguments, then keywords that differ, then perhaps `**more`. Or else one generator. */
function callArguments(reader: Reader): boolean {
  const { at } = reader;
  let keywords: Set<string> | undefined;
  for (let isFirst = true; at.token !== ")"; isFirst = false) {
    if (take(at, "**")) return !!expression(reader) && (take(at, ",") || at.token === ")");
    const name = at.token === NAME && at.text[at.end] === "=" && at.text[at.end + 1] !== "=" ? textOf(at) : null;
    if (name === null ? keywords : keywords?.has(name)) return false;
    if (name !== null && take(at, NAME) && take(at, "=")) keywords = (keywords ?? new Set<string>()).add(name);
    const isBare = name === null && !take(at, "*");
    if (!expression(reader)) return false;
    if (isFirst && isBare && at.token === "for") return comprehension(reader);
    if (!take(at, ",")) break;
  }
  return true;
}

function slices(reader: Reader): boolean {
  const { at } = reader;
  const bound = (): boolean => ":,]".includes(at.token) || !!expression(reader);
  do {
    if (at.token !== ":" && !expression(reader)) return false;
    if (take(at, ":") && !(bound() && (!take(at, ":") || bound()))) return false;
  } while (take(at, ","));
  return true;
}
