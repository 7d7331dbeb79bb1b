import type { Span } from "./facts";

export type Range = Pick<Span, "start" | "end">;

export const contains = (outer: Range, inner: Range): boolean => outer.start <= inner.start && inner.end <= outer.end;

/** How many items pass a test, given that all those come first. */
export function countWhile<T>(items: readonly T[], passes: (item: T) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle] as T)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Turns offsets into spans, for a parser that gives no lines. */
export function spansIn(source: string): (start: number, end: number) => Span {
  const starts = [0];
  for (let at = source.indexOf("\n"); at !== -1; at = source.indexOf("\n", at + 1)) starts.push(at + 1);
  const lineAt = (offset: number): number => countWhile(starts, (start) => start <= offset);
  return (start, end) => ({ start, end, line: lineAt(start), endLine: lineAt(Math.max(start, end - 1)) });
}

/** From the start of one span to the end of another. */
export const joinSpans = (first: Span, last: Span): Span => ({ ...last, start: first.start, line: first.line });
