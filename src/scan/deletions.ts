import type { ScannedFile } from "./file";

interface Line {
  text: string;
  line: number;
}

/** Past this many differing lines, the file counts as rewritten whole. */
const MOST_EDITS = 3000;

/** The lines that say something, without their comments. Lone brackets would line up with any others. */
function codeLines({ source, comments }: ScannedFile): Line[] {
  const pieces = comments.map(({ span }, at) => {
    const lineBreaks = "\n".repeat(span.endLine - span.line);
    return source.slice(comments[at - 1]?.span.end ?? 0, span.start) + lineBreaks;
  });
  const code = pieces.join("") + source.slice(comments.at(-1)?.span.end ?? 0);
  return code
    .split("\n")
    .map((text, at) => ({ text: text.replace(/[\s;,]/g, "").replaceAll("'", '"'), line: at + 1 }))
    .filter(({ text }) => /[\p{L}\p{N}]/u.test(text) && text !== "pass");
}

export interface Deletion {
  /** The base's lines that stood here and are now nowhere near. */
  lost: number[];
  /** How many lines of code stand in their place. */
  written: number;
}

/** For a line of `now`, the code that the change took out between the kept lines on either side of it. */
export function deletionsBetween(old: ScannedFile, now: ScannedFile): (line: number) => Deletion {
  const { diffArrays } = require("diff") as typeof import("diff");
  const [before, after] = [codeLines(old), codeLines(now)];
  const textsOf = (lines: Line[]): string[] => lines.map(({ text }) => text);
  const parts = diffArrays(textsOf(before), textsOf(after), { maxEditLength: MOST_EDITS }) ?? [];

  const kept: { from: number; to: number }[] = [];
  const inserted = new Set(parts.flatMap(({ added, value }) => (added ? value : [])));
  let [from, to] = [0, 0];
  for (const { added, removed, count } of parts) {
    if (!added && !removed) for (let at = 0; at < count; at++) kept.push({ from: from + at, to: to + at });
    if (!added) from += count;
    if (!removed) to += count;
  }

  return (line) => {
    const lineOf = ({ to }: { to: number }): number => after[to]?.line ?? 0;
    const above = kept.findLast((pair) => lineOf(pair) <= line) ?? { from: -1, to: -1 };
    const below = kept.find((pair) => lineOf(pair) > line) ?? { from: before.length, to: after.length };
    const lost = before.slice(above.from + 1, below.from).filter(({ text }) => !inserted.has(text));
    return { lost: lost.map(({ line }) => line), written: below.to - above.to - 1 };
  };
}
