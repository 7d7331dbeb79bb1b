// A file's logical lines and how they nest. Python's rules for strings, brackets and indentation are the same in every
// version, so a fault found here is certain. The grammar forgives bad indentation, and cannot tell its own gaps from
// broken code.

import type { Range } from "../../spans";
import { lineEnd, seek, stringEnd } from "./strings";

/** A logical line: a statement, a decorator, or the header of a clause such as `else:`. It ends before any comment. */
export interface Line extends Range {
  /** Its first word, if it starts with one. */
  word: string;
  /** The lines that are indented under it. */
  block: Line[];
  /** A part inside brackets is indented less than its start, which is valid but derails the grammar. */
  isOutdented: boolean;
}

/** After a fault, nothing more is read. */
export interface Layout {
  lines: Line[];
  comments: Range[];
  fault: { at: number; message: string } | null;
}

interface Level {
  width: number;
  lines: Line[];
}

const INDENT = /[ \t\f]*/y;
const WORD = /\w*/y;
const NOTABLE = /[#"'()[\]{}\\\n]/g;
const CLOSER: Record<string, string> = { "(": ")", "[": "]", "{": "}" };

/** Just past what a sticky pattern that always matches takes. */
export function past(pattern: RegExp, source: string, from: number): number {
  pattern.lastIndex = from;
  pattern.test(source);
  return pattern.lastIndex;
}

function widthOf(source: string, from: number, to: number): number {
  let width = 0;
  for (let at = from; at < to; at++) {
    width = source[at] === "\t" ? width + 8 - (width % 8) : source[at] === " " ? width + 1 : 0;
  }
  return width;
}

const needsHandler = ({ lines }: Level): boolean => lines.at(-1)?.word === "try";

/** Moves `levels` on to a line, and says what is wrong with its indentation. `opener` is the last, if it wants a block. */
function enter(levels: Level[], width: number, opener: Line | null, word: string): string | null {
  const top = () => levels.at(-1) as Level;
  if (!!opener !== width > top().width) return opener ? "expected an indented block" : "unexpected indent";
  if (opener) levels.push({ width, lines: opener.block });
  let unhandled = false;
  while (width < top().width) unhandled = needsHandler(levels.pop() as Level) || unhandled;
  if (width !== top().width) return "unindent does not match any outer indentation level";
  const isHandler = word === "except" || word === "finally";
  return unhandled || (needsHandler(top()) && !isHandler) ? 'expected "except" or "finally"' : null;
}

/** From a place outside any string: notes the comment that starts there, if one does, and gives the next line's start. */
function finishLine(source: string, at: number, { comments }: Layout): number {
  const end = lineEnd(source, at);
  if (source[at] === "#") comments.push({ start: at, end });
  return end + 1;
}

/** Fills in a line from its start, and gives the offset at which the next may start. */
function readLine(source: string, line: Line, width: number, layout: Layout): number {
  const opened: number[] = [];
  const fail = (at: number, message: string): number => {
    layout.fault = { at, message };
    return source.length;
  };
  for (let at = line.start; ; ) {
    at = seek(NOTABLE, source, at);
    const char = source[at];
    const innermost = opened.at(-1);
    if (char === undefined || char === "\n" || char === "#") {
      const next = finishLine(source, at, layout);
      if (innermost === undefined) {
        line.end = line.start + source.slice(line.start, at).trimEnd().length;
        return next;
      }
      if (char === undefined) return fail(innermost, `"${source[innermost]}" was never closed`);
      at = past(INDENT, source, Math.min(next, source.length));
      if (source[at] !== "\n" && widthOf(source, next, at) < width) line.isOutdented = true;
    } else if (char === '"' || char === "'") {
      const end = stringEnd(source, at);
      if (end === -1) return fail(at, "unterminated string");
      at = end;
    } else if (char === "\\") at += 2;
    else if (char in CLOSER) opened.push(at++);
    else if (CLOSER[source[opened.pop() ?? -1] ?? ""] === char) at++;
    else return fail(at, `unmatched "${char}"`);
  }
}

export function layoutOf(source: string): Layout {
  const layout: Layout = { lines: [], comments: [], fault: null };
  const levels: Level[] = [{ width: 0, lines: layout.lines }];
  let opener: Line | null = null;
  for (let at = 0; at < source.length; ) {
    const start = past(INDENT, source, at);
    if ("\n#\\".includes(source[start] ?? "\n")) {
      at = finishLine(source, start, layout);
      continue;
    }
    const width = widthOf(source, at, start);
    const word = source.slice(start, past(WORD, source, start));
    const message = enter(levels, width, opener, word);
    if (message) return { ...layout, fault: { at: start, message } };
    const line: Line = { start, end: start, word, block: [], isOutdented: false };
    levels.at(-1)?.lines.push(line);
    at = readLine(source, line, width, layout);
    opener = source[line.end - 1] === ":" ? line : null;
  }
  const message = layout.fault ? null : enter(levels, 0, opener, "");
  return message ? { ...layout, fault: { at: source.trimEnd().length - 1, message } } : layout;
}

/** Where a line ends together with all that is indented under it. */
export function blockEnd(line: Line): number {
  const last = line.block.at(-1);
  return last ? blockEnd(last) : line.end;
}

/** These lines and all under them, in source order. */
export function flatten(lines: Line[], found: Line[] = []): Line[] {
  for (const line of lines) {
    found.push(line);
    flatten(line.block, found);
  }
  return found;
}
