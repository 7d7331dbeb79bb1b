// Whether two descriptions are about the same task, from the words they share. No model, and any script.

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

const OPPOSITES = [
  ["enable", "disable"],
  ["increase", "decrease"],
  ["raise", "lower"],
  ["show", "hide"],
  ["up", "down"],
  ["ascending", "descending"],
] as const;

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

const carriesMeaning = (word: string): boolean =>
  !FILLER.has(word) && !/^[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}]{1,2}$/u.test(word);

const termsOf = (text: string): string[] => [...new Set(wordsOf(text).filter(carriesMeaning))];

/** Forms of one word share all but their endings. */
function sameStem(a: string, b: string): boolean {
  if (a === b) return true;
  let shared = 0;
  while (shared < a.length && a[shared] === b[shared]) shared++;
  const [shorter, longer] = [Math.min(a.length, b.length), Math.max(a.length, b.length)];
  if (shared < 4) return shared === 3 && shorter === 3 && longer <= 5 && !/\d/.test(a);
  return shorter - shared <= (shared > 4 ? 3 : 1) && !/^\d/.test(a);
}

function countFound(whole: string[], part: string[]): number {
  const byStart = Map.groupBy(whole, (term) => term.slice(0, 3));
  return part.filter((term) => byStart.get(term.slice(0, 3))?.some((other) => sameStem(term, other))).length;
}

export const sharedTerms = (a: string, b: string): number => countFound(termsOf(a), termsOf(b));

/** Whether enough of `part` is found in `whole`. */
function covers(whole: string[], part: string[]): boolean {
  const found = countFound(whole, part);
  if (found < 2) return found === 1 && part.length === 1;
  return found / part.length >= (found > 2 ? 0.4 : 0.5);
}

/** Jira's headings and numbered lists, in Markdown. */
export const asMarkdown = (text: string): string =>
  /^h[1-6]\. /m.test(text) ? text.replace(/^[#*]+ /gm, "- ").replace(/^h[1-6]\. /gm, "# ") : text;

/** A heading of a ticket's template, which any ticket might have. */
const FORM_HEADING =
  /^\W*(summary|description|overview|background|context|problem( statement)?|goal|what|why|user story|bug report|feature request|describe the .*|is your feature request .*|what happened|acceptance criteria)\W*$/i;

/** The first line that says something, without Markdown's marks. */
export function headlineOf(text: string): string {
  const body = asMarkdown(text).replace(/^\s*---\n[\s\S]*?\n---\n|<!--[\s\S]*?-->/g, "");
  const lines = body.split("\n").filter((line) => /[\p{L}\p{N}]/u.test(line));
  const line = lines.find((candidate) => !FORM_HEADING.test(candidate)) ?? lines[0] ?? "";
  return line.replace(/^\s*(#+\s+|[-*+]\s+(\[.\]\s+)?|(title|feature|summary):\s*)/i, "").trim();
}

function contradict(a: string, b: string): boolean {
  const [left, right] = [new Set(wordsOf(a)), new Set(wordsOf(b))];
  const says = (words: Set<string>, word: string, opposite: string): boolean => words.has(word) && !words.has(opposite);
  return OPPOSITES.some(([x, y]) => (says(left, x, y) && says(right, y, x)) || (says(left, y, x) && says(right, x, y)));
}

const IDENTIFIER = /\b[a-z]\w*(?:_\w+|[a-z][A-Z]\w*)|\b[A-Z][a-z]+[A-Z]\w*/g;

/** Two tasks on one function both name it, so that name counts as one word, however many it is made of. */
function withSharedNamesJoined(a: string, b: string): [string, string] {
  const shared = new Set(a.match(IDENTIFIER)).intersection(new Set(b.match(IDENTIFIER)));
  const join = (text: string): string =>
    text.replace(IDENTIFIER, (name) => (shared.has(name) ? wordsOf(name).join("") : name));
  return [join(a), join(b)];
}

export function agree(first: string, second: string): boolean {
  const [a, b] = withSharedNamesJoined(first, second);
  if (wordsOf(a).join(" ") === wordsOf(b).join(" ")) return true;
  if (contradict(a, b)) return false;
  const [left, right] = [termsOf(a), termsOf(b)];
  // A one-word title is found in too many texts to stand for its own.
  const titleIn = (whole: string[], text: string): boolean => {
    const title = termsOf(headlineOf(text));
    return title.length > 1 && covers(whole, title);
  };
  return covers(left, right) || covers(right, left) || titleIn(left, b) || titleIn(right, a);
}
