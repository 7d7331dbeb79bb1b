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

  const surplus = new Map<string, number>();
  const count = (line: string, by: number): void => {
    const total = (surplus.get(line) ?? 0) + by;
    if (total === 0) surplus.delete(line);
    else surplus.set(line, total);
  };
  for (const line of old.slice(first, old.length - last)) count(line, -1);
  for (const line of now.slice(first, now.length - last)) count(line, 1);

  const from = Math.max(0, old.slice(0, first).findLastIndex(isTopLevel));
  const window = { old: old.slice(from, old.length - last), now: now.slice(from, now.length - last) };
  return { before, after, window, surplus };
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
  const kept = Map.groupBy(outerLines(window.now), (line) => line);
  return outerLines(window.old).some((line) => kept.get(line)?.pop() === undefined);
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
