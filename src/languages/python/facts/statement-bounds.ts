// Whether a logical line holds exactly one statement. The grammar cannot say: it supplies a line feed that was lost
// between two statements, reads on past one that cuts a statement short, and leaves no trace of either.

import { HEADERS, type Line } from "../text/lines";
import {
  AUGMENTED,
  advance,
  cursorAt,
  END,
  INFIXES,
  NAME,
  NUMBER,
  STRING,
  setOf,
  textOf,
  UNUSUAL,
} from "../text/tokens";

const ENDS_VALUE = setOf(`${NAME} ${NUMBER} ${STRING} None True False ) ] }`);
const STARTS_STATEMENT = setOf(
  `${NAME} ${NUMBER} None True False return raise pass break continue assert del global nonlocal await yield while try
  with def class`,
);
const NEEDS_MORE = new Set([...INFIXES, ...AUGMENTED, ...setOf("= . ~ and or not is as if else from assert del")]);
/** These are names elsewhere, and keywords before a name. */
const SOFT_KEYWORD = /^(match|case|type|lazy|print|exec)$/;

function faultOfColon({ word, text, parent }: Line): string | false {
  const isHeader = HEADERS.has(word) || (word === "case" && parent?.word === "match");
  if (!text.endsWith(":")) return isHeader && 'expected ":"';
  return !isHeader && word !== "match" && 'unexpected ":"';
}

function faultOfTokens({ word, text }: Line): string | false {
  const at = cursorAt(text, SOFT_KEYWORD.test(word) ? word.length : 0);
  let [previous, last] = [END, END];
  while (at.token !== END) {
    if (ENDS_VALUE.has(last) && STARTS_STATEMENT.has(at.token))
      return `expected a comma, an operator or a new line before "${textOf(at)}"`;
    [previous, last] = [last, at.token];
    advance(at);
  }
  // As in `from a import *`, and the number `07.`.
  const isComplete = (last === "*" && previous === "import") || (last === "." && previous === UNUSUAL);
  return NEEDS_MORE.has(last) && !isComplete && `the statement ends at "${last}"`;
}

export const faultOfBounds = (line: Line): string | false => faultOfColon(line) || faultOfTokens(line);
