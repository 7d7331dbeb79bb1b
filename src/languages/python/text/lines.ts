// A file's logical lines, and ways to find one's way among them.

import { countWhile, type Range } from "../../spans";

/** A simple statement, a decorator, or the header of a clause such as `else:`. It ends before any comment. */
export interface Line extends Range {
  text: string;
  /** What it starts with: a word, though never `async`, or else "@" or nothing. */
  word: string;
  /** How far it is indented. One that follows its header's colon counts as indented further. */
  width: number;
  /** The lines under a header. */
  block: Line[];
  /** Where it ends together with its block, and with the comments that close that. */
  blockEnd: number;
  parent: Line | null;
  /** All the lines at its level that make up one statement: a function and its decorators, or an `if` and its `else`. */
  clauses: Line[];
  /** A part inside brackets is indented less than its start, which is valid but derails the grammar. */
  isOutdented: boolean;
}

export const LATER_CLAUSES = new Set(["elif", "else", "except", "finally"]);
/** The words that always start a header. `match` and `case` may be names too. */
export const HEADERS = new Set([...LATER_CLAUSES, "if", "for", "while", "try", "with", "def", "class"]);

export const isDefinition = ({ word }: Line): boolean => word === "def" || word === "class";

export const isAsync = ({ text }: Line): boolean => /^async\b/.test(text);

/** The whole statement that a line is a part of. */
export const statementOf = ({ clauses }: Line): Range => ({
  start: (clauses[0] as Line).start,
  end: (clauses.at(-1) as Line).blockEnd,
});

/** The innermost of a line and the headers above it that is wanted. */
export function closest(from: Line | null, isWanted: (line: Line) => boolean): Line | null {
  let line = from;
  while (line && !isWanted(line)) line = line.parent;
  return line;
}

/** The function or class in whose body a line stands. Null at the top level. */
export const scopeOf = (line: Line): Line | null => closest(line.parent, isDefinition);

export const functionAround = (line: Line): Line | null => closest(line.parent, ({ word }) => word === "def");

/** The lines that run in a block's own scope, in source order. */
export const inScope = (block: Line[]): Line[] =>
  block.flatMap((line) => (line.block.length === 0 || isDefinition(line) ? line : [line, ...inScope(line.block)]));

/** Among lines in source order, the last to start at or before an offset. */
export function lineAt(lines: Line[], offset: number): Line | undefined {
  return lines[countWhile(lines, ({ start }) => start <= offset) - 1];
}
