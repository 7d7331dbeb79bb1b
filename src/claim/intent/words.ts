// The words of a description, in any script.

/** Words that any task might use, in English and the languages whose function words are longest. */
const FILLER = new Set(
  `the and for that this with from into onto over when then than them they their there these those not but are was were
  has have had its our your you can could should would will must may might does did doing been being also only just all
  any each every some such very more most other same about after before while where which what who how why out now too
  please add make fix implement support ensure update change allow let use using need want get keep new feature bug
  issue ticket task code test tests acceptance criteria description summary longer instead always never
  der die das den dem des ein eine einen und oder mit von fur bei nicht soll sollen wird werden bitte auf aus zum zur
  les une pour dans avec sur par pas que qui est sont aux doit los las del una para con por como debe uma dos nao com
  gli della per che non het een van voor met niet для при что это как или чтобы должен должна нужно`.split(/\s+/),
);

const UNSPACED = "\\p{sc=Han}\\p{sc=Katakana}ー\\p{sc=Hangul}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}";
/** A run in a script that does not mark its words, or a word. Hiragana mostly spells grammar, and is passed over. */
const RUN = new RegExp(`([${UNSPACED}]+)|[[\\p{L}\\p{M}\\p{N}]--[${UNSPACED}\\p{sc=Hiragana}]]+`, "gv");

export function wordsOf(text: string): string[] {
  const folded = text
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .toLowerCase()
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC");
  return [...folded.matchAll(RUN)].flatMap(([run, unspaced]) => {
    const letters = [...run];
    return unspaced && letters.length > 2 ? letters.slice(1).map((letter, at) => letters[at] + letter) : [run];
  });
}

export const carriesMeaning = (word: string): boolean =>
  !FILLER.has(word) && !/^[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}]{1,2}$/u.test(word);

export const termsOf = (text: string): string[] => [...new Set(wordsOf(text).filter(carriesMeaning))];

/** Forms of one word share all but their endings. */
export function sameStem(a: string, b: string): boolean {
  if (a === b) return true;
  let shared = 0;
  while (shared < a.length && a[shared] === b[shared]) shared++;
  const [shorter, longer] = [Math.min(a.length, b.length), Math.max(a.length, b.length)];
  if (shared < 4) return shared === 3 && shorter === 3 && longer <= 5 && !/\d/.test(a);
  return shorter - shared <= (shared > 4 ? 3 : 1) && !/^\d/.test(a);
}

export function countFound(whole: string[], part: string[]): number {
  const byStart = Map.groupBy(whole, (term) => term.slice(0, 3));
  return part.filter((term) => byStart.get(term.slice(0, 3))?.some((other) => sameStem(term, other))).length;
}

export const sharedTerms = (a: string, b: string): number => countFound(termsOf(a), termsOf(b));
