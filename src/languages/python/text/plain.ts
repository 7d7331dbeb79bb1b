// Vouches for the commonest lines, so that the parser, which is thirty times slower, need not see them. A plain line is
// made of names, literals, operators, calls and brackets, in an order that is valid in every version of Python. This
// builds no tree and finds no fault: whatever it does not know is not plain, and is left to the parser.

import type { Line } from "./layout";
import { advance, type Cursor, cursorAt, END, NAME, NUMBER, STRING, take, textOf } from "./tokens";

export interface PlainLine {
  /** Where each of the watched names stands, other than after a dot. */
  mentions: { name: string; start: number }[];
  /** The watched names that the line may bind. */
  bound: string[];
  /** Where the value of an assignment starts. Null for any other line. */
  value: number | null;
}

interface Reader extends PlainLine {
  at: Cursor;
  watched: ReadonlySet<string>;
  depth: number;
}

/** What was read: something that can be assigned to, any other value, or nothing plain. */
type Read = "target" | "value" | null;

const MAX_DEPTH = 40;
const setOf = (words: string): ReadonlySet<string> => new Set(words.split(" "));
const PREFIXES = setOf("- + ~");
const INFIXES = setOf("+ - * / // % ** @ & | ^ << >> < > <= >= == != in");
const AUGMENTED = setOf("+= -= *= /= //= %= **= @= &= |= ^= <<= >>=");
const CONSTANTS = setOf(`${NUMBER} None True False ...`);

/** Null unless the line is plain. A header is judged alone, without its block. */
export function readPlain(source: string, line: Line, watched: ReadonlySet<string>): PlainLine | null {
  if (line.isOutdented) return null;
  const at = cursorAt(source, line);
  const reader: Reader = { at, watched, depth: 0, mentions: [], bound: [], value: null };
  const isPlain = line.block.length > 0 ? header(reader) && take(at, ":") : statement(reader);
  return isPlain && at.token === END ? reader : null;
}

function header(reader: Reader): boolean {
  const { at } = reader;
  if (take(at, "if") || take(at, "elif") || take(at, "while")) return !!expression(reader);
  if (take(at, "for")) return targets(reader) && take(at, "in") && !!sequence(reader);
  if (take(at, "with")) return !!expression(reader) && (!take(at, "as") || boundName(reader));
  return take(at, "else");
}

function statement(reader: Reader): boolean {
  const { at } = reader;
  if (take(at, "return")) return at.token === END || !!sequence(reader);
  if (take(at, "raise")) return at.token === END || (!!expression(reader) && optional(reader, "from"));
  if (take(at, "assert")) return !!expression(reader) && optional(reader, ",");
  if (take(at, "@")) return !!expression(reader);
  let read = expression(reader);
  if (read === "target" && AUGMENTED.has(at.token)) return take(at, at.token) && !!sequence(reader);
  if (read === "target" && take(at, ":")) {
    noteAssignment(reader, at.limit);
    return !!expression(reader) && (!assigns(reader) || !!sequence(reader));
  }
  read = restOfSequence(reader, read);
  while (read === "target" && assigns(reader)) read = sequence(reader);
  return !!read;
}

function noteAssignment(reader: Reader, value: number): void {
  for (const { name } of reader.mentions) reader.bound.push(name);
  reader.value = value;
}

function assigns(reader: Reader): boolean {
  if (!take(reader.at, "=")) return false;
  noteAssignment(reader, reader.at.start);
  return true;
}

/** An expression after `token`, if that comes next. */
const optional = (reader: Reader, token: string): boolean => !take(reader.at, token) || !!expression(reader);

function boundName(reader: Reader): boolean {
  if (reader.watched.has(textOf(reader.at))) reader.bound.push(textOf(reader.at));
  return take(reader.at, NAME);
}

/** What a loop assigns to. */
function targets(reader: Reader): boolean {
  const { at } = reader;
  do {
    if (!(take(at, "(") ? ++reader.depth < MAX_DEPTH && targets(reader) && take(at, ")") : boundName(reader)))
      return false;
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
  let isAlone = !take(at, "not");
  for (; ; isAlone = false) {
    while (PREFIXES.has(at.token)) isAlone = !take(at, at.token);
    const read = operand(reader);
    if (!read) return null;
    if (take(at, "and") || take(at, "or") || take(at, "is")) take(at, "not");
    else if (take(at, "not")) {
      if (!take(at, "in")) return null;
    } else if (INFIXES.has(at.token)) advance(at);
    else return isAlone ? read : "value";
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
    const name = textOf(at);
    if (reader.watched.has(name)) reader.mentions.push({ name, start: at.start });
    advance(at);
    return "target";
  }
  if (take(at, "(")) return items(reader, ")");
  if (take(at, "[")) return items(reader, "]");
  if (take(at, "{")) return pairs(reader);
  if (at.token !== STRING && !CONSTANTS.has(at.token)) return null;
  if (!take(at, STRING)) advance(at);
  else while (at.token === STRING) advance(at);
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
  const keywords: string[] = [];
  for (let isFirst = true; at.token !== ")"; isFirst = false) {
    if (take(at, "**")) return !!expression(reader) && (take(at, ",") || true);
    const name = at.token === NAME && at.source[at.end] === "=" && at.source[at.end + 1] !== "=" ? textOf(at) : null;
    if (name === null ? keywords.length > 0 : keywords.includes(name)) return false;
    if (name !== null && take(at, NAME) && take(at, "=")) keywords.push(name);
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
