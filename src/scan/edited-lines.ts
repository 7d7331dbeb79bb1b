// What a comparison of lines says about an edit. It costs far less than a parse, and is used only to rule work out:
// whenever it is in doubt, the parsers decide.

import type { Change, FileChange } from "../change/change";

export interface EditedLines {
  before: string;
  after: string;
  /** Each version from the top-level statement that holds the first difference, to the last difference. */
  window: { old: string[]; now: string[] };
  /** By the text of a line, how many more times the head has it than the base. Lines that are even are left out. */
  surplus: Map<string, number>;
  /** The same for each two lines in a row, joined by a line feed. It shows a line that only moved. */
  seams: Map<string, number>;
}

const compared = new WeakMap<FileChange, EditedLines>();
const isTopLevel = (line: string): boolean => /^[^\s#/)\]}]/.test(line);

export function editedLines({ base, head }: Change, file: FileChange): EditedLines {
  if (!compared.has(file))
    compared.set(file, compare(base.text(file.basePath ?? "") ?? "", head.text(file.path) ?? ""));
  return compared.get(file) as EditedLines;
}

function compare(before: string, after: string): EditedLines {
  const [old, now] = [before.split("\n"), after.split("\n")];
  const shared = Math.min(old.length, now.length);
  let [first, last] = [0, 0];
  while (first < shared && old[first] === now[first]) first++;
  while (first + last < shared && old[old.length - 1 - last] === now[now.length - 1 - last]) last++;

  const from = Math.max(0, old.slice(0, first).findLastIndex(isTopLevel));
  const window = { old: old.slice(from, old.length - last), now: now.slice(from, now.length - last) };
  const seamsIn = (lines: string[]): string[] =>
    lines.slice(first, lines.length - last + 1).map((line, at) => `${lines[first + at - 1]}\n${line}`);
  const surplus = surplusOf(old.slice(first, old.length - last), now.slice(first, now.length - last));
  return { before, after, window, surplus, seams: surplusOf(seamsIn(old), seamsIn(now)) };
}

function surplusOf(old: string[], now: string[]): Map<string, number> {
  const surplus = new Map<string, number>();
  const count = (item: string, by: number): void => {
    const total = (surplus.get(item) ?? 0) + by;
    if (total === 0) surplus.delete(item);
    else surplus.set(item, total);
  };
  for (const item of old) count(item, -1);
  for (const item of now) count(item, 1);
  return surplus;
}

export const removedLines = ({ surplus }: EditedLines): string[] =>
  [...surplus].flatMap(([line, count]) => (count < 0 ? line : []));

/** A line that opens or closes a long comment or string can switch the lines around it on or off. */
export const togglesCode = (line: string): boolean =>
  /"""|'''|\/\*|\*\/|`/.test(line.replace(/("""|'''|`).*?\1|\/\*.*?\*\//g, ""));

const DEFINITION = /^(export )?(default )?(abstract )?(async )?(def|class|func|function|interface)\b/;
const REACHES_OUT = /global|exports|modules|setattr|__all__|^\s*del\s|\/\/go:build/;

/** False when the edit only adds code, or only touches the insides of top-level functions and classes. */
export function mayLoseExports({ window, surplus }: EditedLines): boolean {
  if ([...surplus.keys()].some((line) => togglesCode(line) || REACHES_OUT.test(line))) return true;
  const old = outerLines(window.old);
  let kept = 0;
  for (const line of outerLines(window.now)) if (line === old[kept]) kept++;
  return kept < old.length;
}

/** The lines of code that are not inside a top-level function or class. */
function outerLines(lines: string[]): string[] {
  let inDefinition = false;
  return lines.filter((line) => {
    if (isTopLevel(line)) inDefinition = DEFINITION.test(line);
    else if (inDefinition || /^\s*(#|\/\/|$)/.test(line)) return false;
    return true;
  });
}
