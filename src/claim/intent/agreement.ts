// Whether two descriptions are about the same task, from the words they share. No model, and any script.

import { contrast } from "./contrast";
import { headlineOf } from "./ticket";
import { countFound, termsOf, wordsOf } from "./words";

/** Whether enough of `part` is found in `whole`. */
function covers(whole: string[], part: string[]): boolean {
  const found = countFound(whole, part);
  if (found < 2) return found === 1 && part.length === 1;
  return found / part.length >= (found > 2 ? 0.4 : 0.5);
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
  if (contrast(a, b)) return false;
  const [left, right] = [termsOf(a), termsOf(b)];
  // A one-word title is found in too many texts to stand for its own.
  const titleIn = (whole: string[], text: string): boolean => {
    const title = termsOf(headlineOf(text));
    return title.length > 1 && covers(whole, title);
  };
  return covers(left, right) || covers(right, left) || titleIn(left, b) || titleIn(right, a);
}
