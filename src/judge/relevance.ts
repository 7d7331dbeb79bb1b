import { languageIdOf } from "../languages/registry";
import type { Piece } from "./excerpt";

/** What a question is about. */
export interface Focus {
  /** Its own words. */
  about: string;
  /** Words that matter less: the intent. */
  background: string;
  /** The files that it names. */
  paths: string[];
}

const STEM_CHARS = 5;
const BACKGROUND_WEIGHT = 0.3;
const NAMED_FILE_BONUS = 4;
const SOURCE_BONUS = 0.5;
/** The code next to a match is often the rest of the same function. */
const NEIGHBOUR_WEIGHT = 0.3;

/** Words and the parts of names, cut short so that "retried" meets `maxRetries`. */
function stemsOf(text: string): Set<string> {
  const words = text.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{M}]+|\p{N}+|\p{Lo}{1,2}/gu) ?? [];
  return new Set(words.map((word) => word.toLowerCase().replace(/s$/, "").slice(0, STEM_CHARS)));
}

const knownStems = new WeakMap<Piece, Set<string>>();

function stemsIn(piece: Piece): Set<string> {
  const stems = knownStems.get(piece) ?? stemsOf([piece.file.path, ...piece.rows.map(({ text }) => text)].join("\n"));
  knownStems.set(piece, stems);
  return stems;
}

/** Most relevant first. A word counts for more the fewer pieces have it. */
export function rankByRelevance(pieces: Piece[], { about, background, paths }: Focus): Piece[] {
  const stems = pieces.map(stemsIn);
  const own = stemsOf(about);
  const weights = [...own.union(stemsOf(background))].flatMap((stem) => {
    const holders = stems.filter((each) => each.has(stem)).length;
    const weight = Math.log(pieces.length / holders) * (own.has(stem) ? 1 : BACKGROUND_WEIGHT);
    return holders > 0 ? [{ stem, weight }] : [];
  });
  const matches = stems.map((each) =>
    weights.reduce((sum, { stem, weight }) => sum + (each.has(stem) ? weight : 0), 0),
  );
  const scored = pieces.map((piece, at) => {
    const { file } = piece;
    const beside = [at - 1, at + 1].map((near) => (pieces[near]?.file === file ? (matches[near] ?? 0) : 0));
    const bonus = (paths.includes(file.path) ? NAMED_FILE_BONUS : 0) + (languageIdOf(file.path) ? SOURCE_BONUS : 0);
    return { piece, score: (matches[at] ?? 0) + NEIGHBOUR_WEIGHT * Math.max(...beside) + bonus };
  });
  return scored.sort((a, b) => b.score - a.score).map(({ piece }) => piece);
}
