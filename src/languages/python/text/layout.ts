// Splits a file into logical lines. Python's rules for strings, brackets and indentation are the same in every version,
// so a fault found here is certain. The grammar forgives bad indentation, and cannot tell its own gaps from broken code.

import type { Range } from "../../spans";
import { HEADERS, LATER_CLAUSES, type Line } from "./lines";
import { lineEnd, past, seek, stringEnd } from "./strings";

/** After a fault, nothing more is read. */
export interface Layout {
  /** Every line, in source order. */
  lines: Line[];
  /** Those that are not indented. */
  top: Line[];
  comments: Range[];
  fault: { at: number; message: string } | null;
}

interface Level {
  width: number;
  header: Line | null;
  lines: Line[];
  /** A comment that is indented less has come since its last line, so later ones are not the block's. */
  isClosed: boolean;
}

interface Reader extends Layout {
  source: string;
  levels: Level[];
  /** The last line, if its block has yet to start. */
  opener: Line | null;
}

const INDENT = /[ \t\f]*/y;
const GAP = /(?:[ \t\f]|\\\n)*/y;
const ASYNC = /(?:async(?:[ \t\f]|\\\n)+)?/y;
const WORD = /@|[\w\x80-\uffff]*/y;
const NOTABLE = /[#"'()[\]{}\\\n:;]/g;
const IN_BRACKETS = /[#"'()[\]{}\\\n]/g;
const CLOSER: Record<string, string> = { "(": ")", "[": "]", "{": "}" };

function widthOf(source: string, from: number, to: number): number {
  let width = 0;
  for (let at = from; at < to; at++) {
    width = source[at] === "\t" ? width + 8 - (width % 8) : source[at] === " " ? width + 1 : 0;
  }
  return width;
}

/** Gives the offset at which reading goes on, which is the end. */
function fail(reader: Reader, at: number, message: string): number {
  reader.fault ??= { at, message };
  return reader.source.length;
}

const needsHandler = ({ lines }: Level): boolean => lines.at(-1)?.word === "try";

/** Moves the levels on to a line, and says what is wrong with its indentation. */
function enter({ levels, opener }: Reader, width: number, word: string): string | null {
  const top = () => levels.at(-1) as Level;
  if (!!opener !== width > top().width) return opener ? "expected an indented block" : "unexpected indent";
  if (opener) levels.push({ width, header: opener, lines: opener.block, isClosed: false });
  let unhandled = false;
  while (width < top().width) unhandled = needsHandler(levels.pop() as Level) || unhandled;
  if (width !== top().width) return "unindent does not match any outer indentation level";
  const isHandler = word === "except" || word === "finally";
  return unhandled || (needsHandler(top()) && !isHandler) ? 'expected "except" or "finally"' : null;
}

/** From a place outside any string: notes the comment that starts there, if one does, and gives the next row's start. */
function finishRow({ source, comments }: Reader, at: number): number {
  const end = lineEnd(source, at);
  if (source[at] === "#") comments.push({ start: at, end });
  return end + 1;
}

/** Makes each block that something at this indentation belongs to reach as far as `end`. */
function extendBlocks({ levels }: Reader, width: number, end: number, isCode: boolean): void {
  for (const level of levels) {
    level.isClosed = !isCode && (level.isClosed || width < level.width);
    if (level.header && !level.isClosed) level.header.blockEnd = end;
  }
}

/** The offset of what ends a line: a line feed, a comment, a semicolon or, with `isHeader`, just past its colon. */
function endOfLine(reader: Reader, line: Line, isHeader: boolean): number {
  const { source } = reader;
  const opened: number[] = [];
  for (let at = line.start; ; ) {
    const [from, innermost] = [at, opened.at(-1)];
    at = seek(innermost === undefined ? NOTABLE : IN_BRACKETS, source, at);
    const char = source[at];
    if (char === undefined || char === "\n" || char === "#" || char === ";") {
      if (innermost === undefined) return at;
      if (char === undefined) return fail(reader, innermost, `"${source[innermost]}" was never closed`);
      const next = finishRow(reader, at);
      at = past(INDENT, source, Math.min(next, source.length));
      if (source[at] !== "\n" && widthOf(source, next, at) < line.width) line.isOutdented = true;
    } else if (char === '"' || char === "'") {
      const end = stringEnd(source, at);
      if (end === -1) return fail(reader, at, "unterminated string");
      at = end;
    } else if (char === ":") {
      at++;
      if (isHeader && source[at] !== "=" && !/\blambda\b/.test(source.slice(from, at))) return at;
    } else if (char === "\\") at += 2;
    else if (char in CLOSER) opened.push(at++);
    else if (CLOSER[source[opened.pop() ?? -1] ?? ""] === char) at++;
    else return fail(reader, at, `unmatched "${char}"`);
  }
}

function wordAt(source: string, start: number): string {
  const from = past(ASYNC, source, start);
  return source.slice(from, past(WORD, source, from));
}

/** Adds the line that starts here to `siblings`, and gives the offset of what ends it. */
function readLine(reader: Reader, start: number, word: string, { width, header: parent, lines }: Level): number {
  const last = lines.at(-1);
  const clauses = last && (last.word === "@" || LATER_CLAUSES.has(word)) ? last.clauses : [];
  const line: Line = {
    start,
    end: start,
    text: "",
    word,
    width,
    block: [],
    blockEnd: start,
    parent,
    clauses,
    isOutdented: false,
  };
  for (const list of [clauses, lines, reader.lines]) list.push(line);
  const stop = endOfLine(reader, line, HEADERS.has(word) || parent?.word === "match");
  line.text = reader.source.slice(start, stop).trimEnd();
  line.end = line.blockEnd = start + line.text.length;
  reader.opener = line.text.endsWith(":") ? line : null;
  return stop;
}

/** Reads a line and those that follow it after a colon or a semicolon, and gives the next row's start. */
function readRow(reader: Reader, start: number, word: string): number {
  const { source } = reader;
  let level = reader.levels.at(-1) as Level;
  let stop = readLine(reader, start, word, level);
  for (;;) {
    const { opener } = reader;
    if (source[stop] === ";" && (opener || reader.lines.at(-1)?.text === ""))
      return fail(reader, stop, 'unexpected ";"');
    const next = past(GAP, source, source[stop] === ";" ? stop + 1 : stop);
    if ("\n#".includes(source[next] ?? "\n")) {
      const after = finishRow(reader, next);
      const end =
        source[next] === "#" ? after - 1 : source[stop] === ";" ? stop + 1 : (reader.lines.at(-1) as Line).end;
      extendBlocks(reader, level.width, end, true);
      if (level.header) level.header.blockEnd = end;
      return after;
    }
    if (opener) level = { width: level.width + 1, header: opener, lines: opener.block, isClosed: false };
    const inline = wordAt(source, next);
    if (HEADERS.has(inline) || inline === "@") return fail(reader, next, `"${inline}" must start a line`);
    stop = readLine(reader, next, inline, level);
    if (reader.opener) return fail(reader, stop, 'unexpected ":"');
  }
}

export function layoutOf(source: string): Layout {
  const top: Line[] = [];
  const levels = [{ width: 0, header: null, lines: top, isClosed: false }];
  const reader: Reader = { lines: [], top, comments: [], fault: null, source, levels, opener: null };
  for (let at = 0; at < source.length; ) {
    const width = widthOf(source, at, past(INDENT, source, at));
    // After a backslash, a line has the first indentation that is not empty.
    const start = width > 0 ? past(GAP, source, at) : past(INDENT, source, at);
    if ("\n#".includes(source[start] ?? "\n") || source.startsWith("\\\n", start)) {
      at = finishRow(reader, start);
      if (source[start] === "#") extendBlocks(reader, width, at - 1, false);
      continue;
    }
    const word = wordAt(source, start);
    const message = enter(reader, width, word);
    at = message ? fail(reader, start, message) : readRow(reader, start, word);
  }
  const message = enter(reader, 0, "");
  if (message) fail(reader, source.trimEnd().length - 1, message);
  return reader;
}
