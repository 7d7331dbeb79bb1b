import { createScanner } from "jsonc-parser";

/** Each try may scan the rest of the text, so their number is bounded. */
const MOST_TRIES = 200;

/** Where the object that `text` opens with closes. */
function endOfObject(text: string): number {
  const scanner = createScanner(text, true);
  let depth = 0;
  do {
    scanner.scan();
    const opening = text[scanner.getTokenOffset()];
    if (opening === "{") depth++;
    if (opening === "}") depth--;
  } while (depth > 0 && scanner.getPosition() < text.length);
  return scanner.getPosition();
}

/** The JSON objects in a text that may also hold prose or code fences, by where they start, last first. */
export function* jsonObjectsFromLast(text: string): Generator<unknown> {
  const starts = Array.from(text.matchAll(/\{\s*"/g), ({ index }) => index);
  for (const start of starts.slice(-MOST_TRIES).reverse()) {
    const rest = text.slice(start);
    try {
      yield JSON.parse(rest.slice(0, endOfObject(rest)));
    } catch {
      // A brace in prose or code.
    }
  }
}
