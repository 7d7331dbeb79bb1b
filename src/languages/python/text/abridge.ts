// The parser is needed for the lines that are not plain, and for little else. It is given those, under their headers.

import { countWhile } from "../../spans";
import { isAsync, type Line } from "./lines";

interface Abridged {
  text: string;
  /** For an offset in one of the lines that were kept, the same place in the source. */
  sourceOffset(offset: number): number;
}

/** The statements that clauses can make up. Anything else is kept, for the parser to refuse. */
const WELL_FORMED =
  /^(if( elif)*( else)?|(for|while)( else)?|with|try(( except)+( else)?( finally)?| finally)|(@ )*(def|class))$/;

const isWellFormed = ({ clauses, word, block }: Line): boolean =>
  (clauses.length === 1 && block.length === 0 && word !== "@") ||
  WELL_FORMED.test(clauses.map((each) => each.word).join(" "));

/** The shortest of each header, for one that is kept only for what is under it or beside it. */
const STAND_INS = new Map(
  ["def f():", "class C:", "if a:", "elif a:", "while a:", "for a in b:", "with a:", "@ a"].map((header) => [
    header.split(" ", 1)[0],
    header,
  ]),
);

function standIn(line: Line): string {
  const header = STAND_INS.get(line.word);
  return header && isAsync(line) ? `async ${header}` : (header ?? line.text);
}

/** Adds a line to `kept`, with the rest of its statement and all the statements around it. */
function keep(kept: Set<Line>, from: Line): void {
  for (let line: Line | null = from; line && !kept.has(line); line = line.parent) {
    for (const clause of line.clauses) kept.add(clause);
  }
}

/** `lines` are all of a file's, in source order. */
export function abridge(lines: Line[], plain: ReadonlySet<Line>): Abridged {
  const needed = new Set(lines.filter((line) => !plain.has(line) || (line === line.clauses[0] && !isWellFormed(line))));
  const kept = new Set<Line>();
  for (const line of needed) keep(kept, line);

  let text = "";
  const shifts: { from: number; by: number }[] = [];
  for (const line of lines.filter((each) => kept.has(each))) {
    text += " ".repeat(line.width);
    shifts.push({ from: text.length, by: line.start - text.length });
    const isEmptied = line.block.length > 0 && !line.block.some((each) => kept.has(each));
    text += `${needed.has(line) ? line.text : standIn(line)}${isEmptied ? " pass" : ""}\n`;
  }
  return { text, sourceOffset: (at) => at + (shifts[countWhile(shifts, ({ from }) => from <= at) - 1]?.by ?? 0) };
}
