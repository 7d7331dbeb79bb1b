import type { Span } from "./facts";

export type Range = Pick<Span, "start" | "end">;

export const contains = (outer: Range, inner: Range): boolean => outer.start <= inner.start && inner.end <= outer.end;

/** Turns offsets into spans, for a parser that gives no lines. */
export function spansIn(source: string): (start: number, end: number) => Span {
  const starts = [0];
  for (let at = source.indexOf("\n"); at !== -1; at = source.indexOf("\n", at + 1)) starts.push(at + 1);

  function lineAt(offset: number): number {
    let [low, high] = [0, starts.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((starts[middle] as number) <= offset) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  return (start, end) => ({ start, end, line: lineAt(start), endLine: lineAt(Math.max(start, end - 1)) });
}

/** From the start of one span to the end of another. */
export const joinSpans = (first: Span, last: Span): Span => ({ ...last, start: first.start, line: first.line });
