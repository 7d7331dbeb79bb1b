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

/** The outermost JSON objects in a text that may also hold prose or code fences. */
export function jsonObjectsIn(text: string): unknown[] {
  const starts = Array.from(text.matchAll(/\{\s*"/g), ({ index }) => index);
  const objects: unknown[] = [];
  let readTo = 0;
  for (const start of starts.slice(-MOST_TRIES)) {
    if (start < readTo) continue;
    const end = start + endOfObject(text.slice(start));
    try {
      objects.push(JSON.parse(text.slice(start, end)));
      readTo = end;
    } catch {
      // A brace in prose or code.
    }
  }
  return objects;
}
