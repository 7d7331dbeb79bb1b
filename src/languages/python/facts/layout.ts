// The grammar forgives bad indentation, and cannot tell its own gaps from broken code. Python's rules for strings,
// brackets and indentation are the same in every version, so a fault found here is certain.

export interface Layout {
  fault: { at: number; message: string } | null;
  /** A line inside brackets is indented less than its statement, which is valid but derails the grammar. */
  hasOutdentedLine: boolean;
}

interface Level {
  width: number;
  /** The last statement at this level was a `try`. */
  needsHandler: boolean;
}

const INDENT = /[ \t\f]*/y;
const NOTABLE = /[#"'()[\]{}\\\n]/g;
const CLOSER: Record<string, string> = { "(": ")", "[": "]", "{": "}" };
const FORMAT_PREFIX = /(^|\W)([ft]r?|r[ft])$/i;
const STRING_STOP = { '"': /["\\\n{]/g, "'": /['\\\n{]/g };
const FIELD_STOP = /["'()[\]{}:#]/g;
const SPEC_STOP = /[{}]/g;

function seek(pattern: RegExp, source: string, from: number): number {
  pattern.lastIndex = from;
  return pattern.test(source) ? pattern.lastIndex - 1 : source.length;
}

function lineEnd(source: string, from: number): number {
  const at = source.indexOf("\n", from);
  return at === -1 ? source.length : at;
}

function indentEnd(source: string, from: number): number {
  INDENT.lastIndex = from;
  INDENT.test(source);
  return INDENT.lastIndex;
}

function widthOf(source: string, from: number, to: number): number {
  let width = 0;
  for (let at = from; at < to; at++) {
    width = source[at] === "\t" ? width + 8 - (width % 8) : source[at] === " " ? width + 1 : 0;
  }
  return width;
}

/** Just past the string that opens at `start`, or -1 when it never closes. */
function stringEnd(source: string, start: number): number {
  const quote = source[start] as '"' | "'";
  const closer = source.startsWith(quote.repeat(3), start) ? quote.repeat(3) : quote;
  const formatted = FORMAT_PREFIX.test(source.slice(Math.max(0, start - 3), start));
  for (let at = start + closer.length; at !== -1; ) {
    at = seek(STRING_STOP[quote], source, at);
    const char = source[at];
    if (char === undefined || (char === "\n" && closer === quote)) break;
    if (source.startsWith(closer, at)) return at + closer.length;
    if (char === "{" && formatted) at = source[at + 1] === "{" ? at + 2 : fieldEnd(source, at + 1);
    else at += char === "\\" && source[at + 1] !== "{" ? 2 : 1;
  }
  return -1;
}

/** Just past the `}` of a replacement field, which can hold strings of its own, or -1. */
function fieldEnd(source: string, start: number): number {
  let depth = 0;
  for (let at = start; at !== -1; ) {
    at = seek(FIELD_STOP, source, at);
    const char = source[at];
    if (char === undefined) break;
    if (depth === 0 && (char === "}" || char === ":")) return specEnd(source, at);
    if (char in CLOSER) depth++;
    else if (")]}".includes(char)) depth--;
    if (char === '"' || char === "'") at = stringEnd(source, at);
    else at = char === "#" ? lineEnd(source, at) : at + 1;
  }
  return -1;
}

/** The same, from a field's format specification, which is plain text around further fields. */
function specEnd(source: string, start: number): number {
  for (let at = start; at !== -1; at = fieldEnd(source, at + 1)) {
    at = seek(SPEC_STOP, source, at);
    if (source[at] !== "{") return at < source.length ? at + 1 : -1;
  }
  return -1;
}

/** Moves `levels` on to a statement, and says what is wrong with its indentation. */
function enter(levels: Level[], width: number, opensBlock: boolean, start: string): string | null {
  const top = () => levels.at(-1) as Level;
  if (opensBlock !== width > top().width) return opensBlock ? "expected an indented block" : "unexpected indent";
  if (opensBlock) levels.push({ width, needsHandler: false });
  let unhandled = false;
  while (width < top().width) unhandled = (levels.pop() as Level).needsHandler || unhandled;
  if (width !== top().width) return "unindent does not match any outer indentation level";
  if (unhandled || (top().needsHandler && !/^(except|finally)\b/.test(start))) return 'expected "except" or "finally"';
  top().needsHandler = /^try\b/.test(start);
  return null;
}

/** Reads one statement's logical line. `code` is where it ends without its comment. */
function readLine(source: string, start: number, width: number, layout: Layout): { code: number; next: number } {
  const opened: number[] = [];
  const fail = (at: number, message: string) => {
    layout.fault = { at, message };
    return { code: at, next: source.length };
  };
  for (let at = start; ; ) {
    at = seek(NOTABLE, source, at);
    const char = source[at];
    const innermost = opened.at(-1);
    if (char === undefined || char === "\n" || char === "#") {
      const next = lineEnd(source, at) + 1;
      if (innermost === undefined) return { code: at, next };
      if (char === undefined) return fail(innermost, `"${source[innermost]}" was never closed`);
      at = indentEnd(source, Math.min(next, source.length));
      if (source[at] !== "\n" && widthOf(source, next, at) < width) layout.hasOutdentedLine = true;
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

export function checkLayout(source: string): Layout {
  const layout: Layout = { fault: null, hasOutdentedLine: false };
  const levels: Level[] = [{ width: 0, needsHandler: false }];
  let opensBlock = false;
  for (let at = 0; at < source.length; ) {
    const start = indentEnd(source, at);
    if ("\n#\\".includes(source[start] ?? "\n")) {
      at = lineEnd(source, start) + 1;
      continue;
    }
    const width = widthOf(source, at, start);
    const message = enter(levels, width, opensBlock, source.slice(start, start + 8));
    if (message) return { ...layout, fault: { at: start, message } };
    const { code, next } = readLine(source, start, width, layout);
    opensBlock = source.slice(start, code).trimEnd().endsWith(":");
    at = next;
  }
  const message = layout.fault ? null : enter(levels, 0, opensBlock, "");
  return message ? { ...layout, fault: { at: source.trimEnd().length - 1, message } } : layout;
}
