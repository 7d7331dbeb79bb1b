// Two descriptions can share most of their words and still ask for different things.

import { headlineOf } from "./ticket";
import { carriesMeaning, sameStem, wordsOf } from "./words";

const OPPOSITES = [
  ["enable", "disable"],
  ["increase", "decrease"],
  ["raise", "lower"],
  ["show", "hide"],
  ["up", "down"],
  ["import", "export"],
  ["ascending", "descending"],
];

/** Kinds of word that have no synonyms: abbreviations, numbers, flags and identifiers. */
const NAMES = [/(?<![A-Za-z\d])[A-Z]{2}[A-Z\d]*(?![A-Za-z\d])/g, /\d+/g, /--[a-z-]+/g, /\b[a-z]+(?:_\w+|[A-Z]\w*)/g];
const TICKET_KEY = /\b[A-Z]{2,}-\d+\b|#\d+/g;

/** The nearest words with a meaning on both sides of each place where a phrase stands. */
function neighboursOf(phrase: string, words: string[]): string[] {
  const own = wordsOf(phrase);
  return words.flatMap((_, at) => {
    if (!own.every((word, offset) => words[at + offset] === word)) return [];
    const around = [words.slice(0, at).findLast(carriesMeaning), words.slice(at + own.length).find(carriesMeaning)];
    return around.filter((word) => word !== undefined);
  });
}

interface Side {
  title: string;
  titleWords: string[];
  words: string[];
}

/** Whether each title says, of the same thing, one of its phrases that the other text never uses. */
function areRivals(a: Side, ofA: readonly string[], b: Side, ofB: readonly string[]): boolean {
  const about = (side: Side, phrases: readonly string[], other: Side): string[] =>
    phrases
      .filter((phrase) => !wordsOf(phrase).every((word) => other.words.includes(word)))
      .flatMap((phrase) => neighboursOf(phrase, side.titleWords));
  const theirs = about(b, ofB, a);
  return about(a, ofA, b).some((word) => theirs.some((other) => sameStem(word, other)));
}

const MOST_SWAPPED = 2;

/** Whether two sentences are the same word for word, but for one term. */
function swapsOneTerm(a: string[], b: string[]): boolean {
  const differing = a.flatMap((word, at) => (sameStem(word, b[at] ?? "") ? [] : at));
  const [first = 0, last = 0] = [differing[0], differing.at(-1)];
  const isNew = (word: string, other: string[]): boolean =>
    carriesMeaning(word) && !other.some((each) => sameStem(word, each));
  const swaps = (at: number): boolean => isNew(a[at] as string, b) && isNew(b[at] as string, a);
  if (a.length !== b.length || differing.length === 0 || last - first >= MOST_SWAPPED || !differing.every(swaps))
    return false;
  // The opening verb is the word most often changed for a synonym. With only another prefix, it is the opposite.
  return last > 0 || a[0]?.slice(-4) === b[0]?.slice(-4);
}

const LONGEST_TITLE = 300;

export function contrast(first: string, second: string): boolean {
  const [a, b] = [first, second].map((text): Side => {
    const title = headlineOf(text).slice(0, LONGEST_TITLE).replace(TICKET_KEY, "");
    return { title, titleWords: wordsOf(title), words: wordsOf(text) };
  }) as [Side, Side];
  const isOneLine = ({ words, titleWords }: Side): boolean => words.length <= titleWords.length + MOST_SWAPPED;
  return (
    OPPOSITES.some((pair) => areRivals(a, pair, b, pair)) ||
    NAMES.some((kind) => areRivals(a, a.title.match(kind) ?? [], b, b.title.match(kind) ?? [])) ||
    (isOneLine(a) && isOneLine(b) && swapsOneTerm(a.titleWords, b.titleWords))
  );
}
