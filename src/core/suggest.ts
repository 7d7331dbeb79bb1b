import { closest, distance } from "fastest-levenshtein";

/** The known word that `word` is probably a slip for. */
export function nearest(word: string, known: readonly string[]): string | undefined {
  if (known.length === 0) return undefined;
  const best = closest(word, known);
  if (distance(word, best) <= Math.max(2, Math.floor(word.length / 3))) return best;
  return known.find((candidate) => word.length > 2 && (candidate.includes(word) || word.startsWith(candidate)));
}
