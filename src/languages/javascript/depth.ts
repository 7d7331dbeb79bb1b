// The parser recurses on the native stack, and running out of that ends the process. So a file's depth is estimated
// first, from its characters alone. The limits are well below what the stack holds.

const LIMIT = 8000;
const BRACKET = LIMIT / 1000;
const CONDITIONAL = LIMIT / 1500;
const MAX_ELSE_IFS = 1800;

const [OTHER, OPEN, CLOSE, LINK, QUESTION, SEPARATOR, NEWLINE, EQUALS] = [0, 1, 2, 3, 4, 5, 6, 7];
const CLASSES = new Uint8Array(128);
for (const [kind, characters] of ["", "([{", ")]}", ".+-*|&!", "?", ",;", "\n", "="].entries()) {
  for (const character of characters) CLASSES[character.charCodeAt(0)] = kind;
}

/** A line end between two statements, in code without semicolons. */
const BETWEEN_STATEMENTS = /(?<![-+*|&?:.,=] *)\n\s*[\w$/]/y;

function startsStatement(source: string, at: number): boolean {
  BETWEEN_STATEMENTS.lastIndex = at;
  return BETWEEN_STATEMENTS.test(source);
}

export function isTooDeep(source: string): boolean {
  const outer: number[] = [];
  let [floor, depth] = [0, 0];
  for (let at = 0; at < source.length && depth <= LIMIT; at++) {
    const kind = CLASSES[source.charCodeAt(at)] ?? OTHER;
    if (kind === OTHER) continue;
    if (kind === OPEN) {
      outer.push(floor, depth);
      floor = depth += BRACKET;
    } else if (kind === CLOSE) {
      depth = outer.pop() ?? 0;
      floor = outer.pop() ?? 0;
    } else if (kind === LINK) depth += 1;
    else if (kind === QUESTION || (kind === EQUALS && source[at + 1] === ">")) depth += CONDITIONAL;
    else if (kind === SEPARATOR || (kind === NEWLINE && depth > floor + BRACKET && startsStatement(source, at)))
      depth = floor;
  }
  return depth > LIMIT || source.split("else if", MAX_ELSE_IFS + 1).length > MAX_ELSE_IFS;
}
