import type { FunctionFact } from "./facts";

export interface Pairing<T> {
  pairs: { base: T; head: T }[];
  removed: T[];
  added: T[];
}

/**
 * Pairs the base's items with the head's in rounds, surest key first. A null key sits its round out, and items with
 * equal keys pair in order. Keys are computed only for what is still unpaired.
 */
export function pairUp<T>(
  base: readonly T[],
  head: readonly T[],
  ...keys: ((item: T, side: "base" | "head") => string | null)[]
): Pairing<T> {
  const pairs: Pairing<T>["pairs"] = [];
  let [removed, added] = [[...base], [...head]];
  for (const keyOf of keys) {
    if (removed.length === 0 || added.length === 0) break;
    const waiting = Map.groupBy(removed, (item) => keyOf(item, "base"));
    waiting.delete(null);
    const taken = new Set<T>();
    added = added.filter((item) => {
      const match = waiting.get(keyOf(item, "head"))?.shift();
      if (match === undefined) return true;
      pairs.push({ base: match, head: item });
      taken.add(match);
      return false;
    });
    removed = removed.filter((item) => !taken.has(item));
  }
  return { pairs, removed, added };
}

interface Functions {
  source: string;
  functions: readonly FunctionFact[];
}

/** Pairs the functions of two versions of a file. Those that share a name, such as callbacks, go by their text first. */
export function pairFunctions(base: Functions, head: Functions): Pairing<FunctionFact> {
  const sources = { base: base.source, head: head.source };
  return pairUp(
    base.functions,
    head.functions,
    ({ qualifiedName, span }, side) => `${qualifiedName}\0${sources[side].slice(span.start, span.end)}`,
    ({ qualifiedName, decorators, parameters }) => `${qualifiedName}\0${decorators}\0${parameters}`,
    ({ qualifiedName }) => qualifiedName,
  );
}
