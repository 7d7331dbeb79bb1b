// The ways in which a model says "the code that was here goes here".

import { oneLine } from "../core/text";

const CODE =
  "(code|implementations?|logic|contents?|methods?|functions?|funcs|class(es)?|file|module|component|imports|exports|routes|handlers|endpoints|cases|tests|fields|properties|props|members|helpers|definitions|types|config(uration)?|options|entries|body|jsx|styles|lines|validations?|everything( else)?|rest|\\w+\\(\\))";
const OLD = "(existing|remaining|other|previous|original|unchanged|same|rest of)";
const SAME =
  "(unchanged|unmodified|untouched|the same|identical|as[ -](before|is|it (is|was)|they (are|were))|omitted|truncated|elided)";
const WHERE = "( (here|below|above|as before|as is|from before|(to|as|from|in) (the )?(original|previous)( \\w+)?))*";
const OPENING = "((keep|leave|all|the|your|insert) )*";
const STAYS = "( (remains?|stays?|is|are|left|kept|exactly))*";
const DOTS = "(\\.{3,}|…)";

// Each phrase is the whole comment, so that prose which happens to use the words is not taken for one. The patterns
// are constants, which the build compiles ahead of time.
const PLAIN = new RegExp(
  `^${DOTS}.{0,60}\\b(${SAME}|rest|${OLD}( \\S+){0,3} ${CODE})(?!\\w)` +
    `|^${OPENING}(${OLD} )?(\\S+ ){0,2}${CODE}( (and|of|the|this|${CODE}))*${STAYS} ${SAME}${WHERE} ?${DOTS}?$` +
    "|\\bfor brevity\\b",
  "i",
);
const POSSIBLE = new RegExp(
  `^${DOTS}( ?(\\S+ ){0,3}\\S+ ?${DOTS})?$` +
    `|^${DOTS}.{0,60}\\b(${OLD} \\S+|${CODE}|etc|and so on|snip) ?${DOTS}?$` +
    `|^${DOTS} ?(keep|more|same)\\b` +
    `|^${OPENING}(?!same)${OLD}( \\S+){0,3} ${CODE}( (goes|go|follows?|continues?|remains?|stays?))?${WHERE} ?${DOTS}?$` +
    `|^((remains?|stays?) )?(${SAME}|same( as above)?|no changes?( (needed|in|to)( \\S+){0,3})?)${WHERE}( this line)? ?${DOTS}?$`,
  "i",
);
/** Cheap to test, and true of every phrase above. */
const HINT =
  /\.\.\.|…|exist|remain|other|previous|original|chang|same|rest|\bas\b|modif|touch|ident|omit|trunc|elid|brev/i;
/** It says where the code went, or carries on the sentence of an earlier comment. */
const PROSE = /\b(moved|extracted|now (lives?|in)|see \S+[./]\w)|^\W*(and(?! so on| the rest)|but|or|so|then|while)\b/i;

const phraseOf = (comment: string): string =>
  oneLine(comment.replace(/\((?!\))|(?<!\()\)|[[\]{}<>*]|^[\s/#]*-{2,}|-{2,}\s*$/g, " ")).replace(/(?<!\.)[.:]$/, "");

/** `plain` says in so many words that code is left out. `possible` could also head some new code: "other cases". */
export function elisionIn(comment: string): "plain" | "possible" | null {
  if (comment.length > 200 || !HINT.test(comment) || PROSE.test(comment)) return null;
  const phrase = phraseOf(comment);
  return PLAIN.test(phrase) ? "plain" : POSSIBLE.test(phrase) ? "possible" : null;
}
