// What a comparison of lines says about an edit. It costs far less than a parse, and is used only to rule work out:
// whenever it is in doubt, the parsers decide.

import type { Change } from "../change/change";
import type { ScannedFile } from "./file";

export interface EditedLines {
  before: string[];
  after: string[];
  /** By the text of a line, how many more times the head has it than the base. Lines that are even are left out. */
  surplus: Map<string, number>;
}

export function editedLines({ base, head }: Change, basePath: string, path: string): EditedLines {
  const [before, after] = [base.text(basePath) ?? "", head.text(path) ?? ""].map((text) => text.split("\n")) as [
    string[],
    string[],
  ];
  const surplus = new Map<string, number>();
  const count = (line: string, by: number): void => {
    const total = (surplus.get(line) ?? 0) + by;
    if (total === 0) surplus.delete(line);
    else surplus.set(line, total);
  };
  const shared = Math.min(before.length, after.length);
  let [first, last] = [0, 0];
  while (first < shared && before[first] === after[first]) first++;
  while (first + last < shared && before.at(-1 - last) === after.at(-1 - last)) last++;
  for (const line of before.slice(first, before.length - last)) count(line, -1);
  for (const line of after.slice(first, after.length - last)) count(line, 1);
  return { before, after, surplus };
}

export const removedLines = ({ surplus }: EditedLines): string[] =>
  [...surplus].flatMap(([line, count]) => (count < 0 ? line : []));

/** A line that opens or closes a long comment or string can switch the lines around it on or off. */
const togglesCode = (line: string): boolean =>
  /"""|'''|\/\*|\*\/|`/.test(line.replace(/("""|'''|`).*?\1|\/\*.*?\*\//g, ""));

const DEFINITION = /^(export )?(default )?(abstract )?(async )?(def|class|func|function|interface)\b/;
const REACHES_OUT = /global|exports|modules|setattr|__all__|^\s*del\s|\/\/go:build/;

/** False when the edit only adds code, or only touches the insides of top-level functions and classes. */
export function mayLoseExports({ before, after, surplus }: EditedLines): boolean {
  if ([...surplus.keys()].some((line) => togglesCode(line) || REACHES_OUT.test(line))) return true;
  const kept = Map.groupBy(outerLines(after), (line) => line);
  return outerLines(before).some((line) => kept.get(line)?.pop() === undefined);
}

/** The lines of code that are not inside a top-level function or class. */
function outerLines(lines: string[]): string[] {
  let inDefinition = false;
  return lines.filter((line) => {
    if (/^[^\s#/)\]}]/.test(line)) inDefinition = DEFINITION.test(line);
    else if (inDefinition || /^\s*(#|\/\/|$)/.test(line)) return false;
    return true;
  });
}

const GUARD =
  /\b(try|except|catch|suppress|hasattr|find_spec|importorskip|typeof|TYPE_CHECKING|version\w*|platform)\b|sys\.path|^# \/\/\/|^#\s+"|\/\/go:build/;

/**
 * The file with only the imports that the edit wrote, used or took out. The others mean what they meant before, as long
 * as the change took nothing from their targets, and resolving them would be most of the work.
 */
export function withEditedImports(file: ScannedFile, edit: EditedLines): ScannedFile {
  if (removedLines(edit).some((line) => togglesCode(line) || GUARD.test(line))) return file;
  const isEdited = ({ line }: { line: number }): boolean => edit.surplus.has(file.lines()[line - 1] ?? "");
  // A statement may name its module on a later line than its first.
  const quoted = new Set([...edit.surplus.keys()].flatMap((line) => line.split(/["'`]/)));
  const imports = file.imports.filter(
    (imported) => isEdited(imported) || quoted.has(imported.specifier) || imported.names.some(isEdited),
  );
  return { ...file, imports };
}
