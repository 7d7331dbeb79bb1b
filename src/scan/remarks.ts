// What the comments around a piece of code say.

import type { Comment, Span } from "../languages/facts";
import type { ScannedFile } from "./file";

/** In small letters it must open a comment or a message, because "todo" is also what many programs are about. */
const TODO = /\b(?:TODO|FIXME|XXX|TBD|WIP)\b(.*)|(?:^\W*|["'`])(?:[Tt]o[Dd]o|[Ff]ixme)(?=[:(]|\W*$| implement)(.*)/gm;
/** A TODO that is about tidying up says nothing of whether the code works. */
const TIDYING = /^\W*(\([^)]*\)\W*)?(remove|delete|drop|deprecate|rename|move|document)\b/i;
const STAND_IN =
  /\bfor now\b|\b(not (yet )?implemented|unimplemented|(to|will) be implemented|implement (me|this|later))\b|\bin (a |the )?(real|production|actual|full)[\w -]{0,30}\b(would|should|will)\b|\bin a real\b|\b(implementation|logic|code) (goes )?here\b|^\W*(placeholder|stub(bed)?|temporary|dummy|hard-?coded)\b|\b(placeholder|stub|mock|dummy|temporary|simplified) (implementation|logic)\b|\breplace (this )?with (the |an? )?(real|actual)\b/im;

export const saysTodo = (text: string): boolean =>
  [...text.matchAll(TODO)].some(([, loud, quiet]) => !TIDYING.test(loud ?? quiet ?? ""));

/** The words admit that the code beside them is not the real thing. */
export const saysUnfinished = (text: string): boolean => saysTodo(text) || STAND_IN.test(text);

type Lines = Pick<Span, "line" | "endLine">;

export const commentsOn = ({ comments }: ScannedFile, { line, endLine }: Lines): Comment[] =>
  comments.filter(({ span }) => span.line <= endLine && span.endLine >= line);

export function standsAlone({ source }: ScannedFile, { span }: Comment): boolean {
  // JSX wraps its comments in braces.
  return /^\s*\{?$/.test(source.slice(source.lastIndexOf("\n", span.start) + 1, span.start));
}

/** The unbroken run of comment lines that ends just above a line. */
export function commentsAbove(file: ScannedFile, line: number): Comment[] {
  const run: Comment[] = [];
  for (const comment of file.comments.filter(({ span }) => span.endLine < line).reverse()) {
    if (comment.span.endLine !== (run[0]?.span.line ?? line) - 1 || !standsAlone(file, comment)) break;
    run.unshift(comment);
  }
  return run;
}

export const commentsAround = (file: ScannedFile, lines: Lines): Comment[] => [
  ...commentsAbove(file, lines.line),
  ...commentsOn(file, lines),
];

export const wordsOf = (comments: readonly Comment[]): string => comments.map(({ text }) => text).join("\n");

/** Whether a checker's directive comes with words of its own: `after` it, or in a comment above it. */
export function givesReason(file: ScannedFile, directive: Comment, after: string): boolean {
  const above = commentsAbove(file, directive.span.line).filter(({ text }) => !/^\W*(@ts-|eslint|biome-)/.test(text));
  return /\p{L}{2}/u.test(after) || above.length > 0;
}
