// Where a string literal ends. Since Python 3.12 a formatted one can hold any code, and so further strings.

const FORMAT_PREFIX = /(^|\W)([ft]r?|r[ft])$/i;
const STRING_STOP = { '"': /["\\\n{]/g, "'": /['\\\n{]/g };
const FIELD_STOP = /["'()[\]{}:#]/g;
const SPEC_STOP = /[{}]/g;

/** The offset of the next character that `pattern` matches, or else the end. */
export function seek(pattern: RegExp, source: string, from: number): number {
  pattern.lastIndex = from;
  return pattern.test(source) ? pattern.lastIndex - 1 : source.length;
}

/** Just past what a sticky pattern that always matches takes. */
export function past(pattern: RegExp, source: string, from: number): number {
  pattern.lastIndex = from;
  pattern.test(source);
  return pattern.lastIndex;
}

export function lineEnd(source: string, from: number): number {
  const at = source.indexOf("\n", from);
  return at === -1 ? source.length : at;
}

/** Just past the string whose first quote is at `start`, or -1 when it never closes. */
export function stringEnd(source: string, start: number): number {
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

/** Just past the `}` of a replacement field, or -1. */
function fieldEnd(source: string, start: number): number {
  let depth = 0;
  for (let at = start; at !== -1; ) {
    at = seek(FIELD_STOP, source, at);
    const char = source[at];
    if (char === undefined) break;
    if (depth === 0 && (char === "}" || char === ":")) return specEnd(source, at);
    if ("([{".includes(char)) depth++;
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
