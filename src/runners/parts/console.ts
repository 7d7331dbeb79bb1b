import type { Counts } from "../results";
import type { ConsoleReport, TestName } from "../runner";

/** The words by which a runner counts each kind of result, as alternatives of a pattern. */
export type CountWords = Record<keyof Counts, string>;

export const matchesOf = (output: string, pattern: RegExp): string[][] =>
  [...output.matchAll(pattern)].map((match) => match.slice(1).map((group) => group ?? ""));

/** Each heading, as the one group of `heading` has it, with the text up to the next. */
export function sectionsOf(output: string, heading: RegExp): [heading: string, text: string][] {
  const parts = output.split(heading);
  return parts.flatMap((part, at) => (at % 2 === 1 ? [[part, parts[at + 1] ?? ""] as [string, string]] : []));
}

export const sumOf = (output: string, pattern: RegExp): number =>
  matchesOf(output, pattern).reduce((sum, [count]) => sum + Number(count), 0);

/** Adds up "3 passed, 1 failed" over the summary lines that `summary` matches. Null when there are none. */
export function countsIn(output: string, summary: RegExp, words: CountWords): Counts | null {
  const lines = output.match(summary)?.join("\n");
  if (lines === undefined) return null;
  const count = (word: string): number => sumOf(lines, new RegExp(`(\\d+) (?:${word})\\b`, "g"));
  return { passed: count(words.passed), failed: count(words.failed), skipped: count(words.skipped) };
}

/** `unloaded` counts the files or packages that failed before any of their tests could. */
export function consoleReport(
  counts: Counts | null,
  { failed = [], narrowed = false, unloaded = 0 }: { failed?: TestName[]; narrowed?: boolean; unloaded?: number },
): ConsoleReport | null {
  if (!counts) return null;
  const distinct = new Map(failed.map((name) => [JSON.stringify(name), name]));
  return { counts: { ...counts, failed: counts.failed + unloaded }, failed: [...distinct.values()], narrowed };
}
