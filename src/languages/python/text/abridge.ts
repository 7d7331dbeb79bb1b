// Most of a file's code holds no fact. It is blanked before the parser sees the file, with every offset left as it was.

import { applyEdits, type TextEdit } from "../../edits";
import type { Range } from "../../spans";
import { blockEnd, type Line, past } from "./layout";
import type { ModuleNames } from "./module-names";
import { type PlainLine, readPlain } from "./plain";

/** What the facts are gathered from, besides definitions, imports and whatever else is not plain. */
export interface Interests extends ModuleNames {
  /** Matches each line that may hold a mark. */
  marked: RegExp;
}

interface Abridgement extends Interests {
  source: string;
  blanks: Range[];
  /** The dotted paths that have been kept once. A second use of one whose name is never rebound adds nothing. */
  seen: Set<string>;
}

interface Scope {
  /** Only there do names that are bound, and statements that leave, mean nothing to the facts. */
  isFunction: boolean;
  isLoop: boolean;
  /** The same for the other paths, which keep their meaning within a scope. */
  seen: Set<string>;
}

/** The clauses that may come before each one that carries on a statement. */
const FOLLOWS: Record<string, string[]> = { elif: ["if", "elif"], else: ["if", "elif", "for", "while"] };
const DOTTED = /[\w.]*/y;
const DOES_NOTHING = /^(\w{0,2}["']|\.\.\.|pass\b)/;
/** With its docstring. */
const LONGEST_STUB = 4;

const EXIT = /(^|;\s*)(return|raise|break|continue)\b/;
const FUNCTION = /^(async\s+)?def\b/;

/** The names that a module's `__getattr__` serves are read from its body. */
const servesExports = (header: string): boolean => header.startsWith("def __getattr__");

const textOf = (source: string, { start, end }: Line): string => source.slice(start, end);

/** A value in brackets, which counts as code, as long as the text that it replaces and with as many line feeds. */
function placeholder(source: string, { start, end }: Range): TextEdit[] {
  let lineFeeds = 0;
  for (let at = source.indexOf("\n", start); at !== -1 && at < end; at = source.indexOf("\n", at + 1)) lineFeeds++;
  // The parser passes over a string twice as quickly as over spaces.
  const [open, close] = lineFeeds > 0 ? ['("""', '""")'] : ["(", ")"];
  const room = end - start - lineFeeds - open.length - close.length;
  return room < 0 ? [] : [{ start, end, text: open + "\n".repeat(lineFeeds) + " ".repeat(room) + close }];
}

const blanked = (source: string, blanks: Range[]): string =>
  applyEdits(
    source,
    blanks.flatMap((range) => placeholder(source, range)),
  );

/** Text from which the parser gathers the very same facts as from `source`, and which has a fault if that has. */
export function abridged(source: string, lines: Line[], interests: Interests): string {
  const work: Abridgement = { ...interests, source, blanks: [], seen: new Set() };
  blankRuns(work, lines, idleAmong(work, lines, { isFunction: false, isLoop: false, seen: new Set() }));
  return blanked(source, work.blanks);
}

/** For each line of a block, whether it holds nothing, with all that is under it. In the others, what can be is blanked. */
function idleAmong(work: Abridgement, lines: Line[], scope: Scope): boolean[] {
  const inner = lines.map((line) => {
    const isHeaderIdle = isIdle(work, line, scope);
    return { isHeaderIdle, block: idleUnder(work, line, scope) };
  });
  // What follows an exit is a mark.
  const hasDeadCode = lines.slice(0, -1).some((line) => EXIT.test(textOf(work.source, line)));
  const idle = inner.map(({ isHeaderIdle, block }) => !hasDeadCode && isHeaderIdle && !block.includes(false));
  keepClausesTogether(lines, idle);
  for (const [at, line] of lines.entries()) if (!idle[at]) blankRuns(work, line.block, inner[at]?.block ?? []);
  return idle;
}

function idleUnder(work: Abridgement, line: Line, around: Scope): boolean[] {
  const { word, block } = line;
  if (block.length === 0) return [];
  const header = textOf(work.source, line);
  if (servesExports(header)) return block.map(() => false);
  const isFunction = FUNCTION.test(header);
  const scope =
    isFunction || word === "class"
      ? { isFunction, isLoop: false, seen: new Set<string>() }
      : { ...around, isLoop: around.isLoop || word === "for" || word === "while" };
  const idle = idleAmong(work, block, scope);
  // A handler that only goes on to the next round is a mark.
  if (word === "except") return block.map((each, at) => !!idle[at] && each.word !== "continue");
  const last = textOf(work.source, block.at(-1) as Line);
  if (!isFunction || block.length > LONGEST_STUB || !(EXIT.test(last) || DOES_NOTHING.test(last))) return idle;
  // It may be a stub. Any other line shows that it is not, unless that gives a name to the message of a `raise`.
  const showsCode = (each: Line): boolean =>
    each.block.length > 0 || !(last.includes("raise") || each === block.at(-1));
  return block.map((each, at) => !!idle[at] && showsCode(each));
}

/** An `if` and its `else` go or stay together. A clause that is out of place stays, for the parser to refuse. */
function keepClausesTogether(lines: Line[], idle: boolean[]): void {
  const carriesOn = (at: number): boolean => Object.hasOwn(FOLLOWS, lines[at]?.word ?? "");
  for (let at = 0; at < lines.length; at++) {
    if (carriesOn(at))
      idle[at] &&= !!idle[at - 1] && !!FOLLOWS[lines[at]?.word ?? ""]?.includes(lines[at - 1]?.word ?? "");
  }
  for (let at = lines.length - 1; at > 0; at--) if (carriesOn(at)) idle[at - 1] &&= !!idle[at];
}

/** Whether a line itself holds nothing. If it does, but its value or its arguments do not, those are blanked. */
function isIdle(work: Abridgement, line: Line, scope: Scope): boolean {
  const { source } = work;
  const text = textOf(source, line);
  if (text === "break" || text === "continue") return scope.isLoop;
  const plain = DOES_NOTHING.test(text) || work.marked.test(text) ? null : readPlain(source, line, work.modules);
  if (!plain) return false;
  const lastNew = lastNewPath(work, plain, scope);
  const keepUpTo = (start: number): false => {
    if (lastNew < start) work.blanks.push({ start, end: line.end });
    return false;
  };
  if (text.startsWith("@")) {
    const afterName = past(DOTTED, source, line.start + 1);
    return source[afterName] === "(" && keepUpTo(afterName);
  }
  if (scope.isFunction) return lastNew === -1 && !plain.bound.some((name) => work.rebound.has(name));
  if (plain.value !== null) return keepUpTo(plain.value);
  return lastNew === -1 && !/^(for|with|return)$/.test(line.word);
}

/** Where the line last uses a module's member that its scope has not used before, or -1. */
function lastNewPath(work: Abridgement, { mentions, bound }: PlainLine, scope: Scope): number {
  let last = -1;
  for (const { name, start } of mentions) {
    const path = work.source.slice(start, past(DOTTED, work.source, start));
    const { seen } = work.rebound.has(name) ? scope : work;
    if (path === name || seen.has(path)) continue;
    // In a comprehension the name may be the loop's.
    if (!bound.includes(name) || seen === work.seen) seen.add(path);
    last = start;
  }
  return last;
}

function blankRuns({ blanks }: Pick<Abridgement, "blanks">, lines: Line[], idle: boolean[]): void {
  for (let first = idle.indexOf(true); first !== -1; ) {
    let after = first + 1;
    while (idle[after]) after++;
    blanks.push({ start: (lines[first] as Line).start, end: blockEnd(lines[after - 1] as Line) });
    first = idle.indexOf(true, after);
  }
}

/** Text with the same top level as `source`, but with nothing inside its functions and classes. */
export function outlined(source: string, lines: Line[]): string {
  const insides = (line: Line): Range[] => {
    const [first] = line.block;
    const header = textOf(source, line);
    if (!first || servesExports(header)) return [];
    if (line.word === "class" || FUNCTION.test(header)) return [{ start: first.start, end: blockEnd(line) }];
    return line.block.flatMap(insides);
  };
  return blanked(source, lines.flatMap(insides));
}
