// The ways in which a model says "the code that was here goes here".

import { lazy } from "../core/memo";
import { oneLine } from "../core/text";

const CODE =
  "(code|implementations?|logic|contents?|methods?|functions?|funcs|class(es)?|file|module|component|imports|exports|routes|handlers|endpoints|cases|tests|fields|properties|props|members|helpers|definitions|types|config(uration)?|options|entries|body|jsx|styles|lines|validations?|everything( else)?|rest|\\w+\\(\\))";
const OLD = "(existing|remaining|other|previous|original|unchanged|same|rest of)";
const SAME =
  "(unchanged|unmodified|untouched|the same|identical|as[ -](before|is|above|it (is|was)|they (are|were))|omitted|truncated|elided)";
const WHERE = "( (here|below|above|as before|as is|from before|(to|as|from|in) (the )?(original|previous)( \\w+)?))*";
const DOTS = "(\\.{3,}|…)";

const anyOf = (...patterns: string[]) => lazy(() => new RegExp(patterns.join("|"), "i"));

// Each phrase is the whole comment, so that prose which happens to use the words is not taken for one.
const PLAIN = anyOf(
  `^${DOTS}.{0,60}\\b(${SAME}|rest|${OLD}( \\S+){0,3} ${CODE})(?!\\w)`,
  `^(\\S+ ){0,6}${CODE}( (?!that|which|if|when)\\S+){0,6} ${SAME}${WHERE} ?${DOTS}?$`,
  "\\bfor brevity\\b",
);
const POSSIBLE = anyOf(
  `^${DOTS}(.{0,100}${DOTS})?$`,
  `^${DOTS}.{0,60}\\b(${OLD}|${CODE}|keep|etc|and so on|more|snip)(?!\\w)`,
  `^((keep|all|the|your|insert) )*${OLD}( \\S+){0,3} ${CODE}( (goes|go|follows?|continues?|remains?|stays?))?${WHERE} ?${DOTS}?$`,
  `^((remains?|stays?) )?(${SAME}|same|no changes?( \\S+){0,4})${WHERE} ?${DOTS}?$`,
);
/** Cheap to test, and true of every phrase above. */
const HINT =
  /\.\.\.|…|exist|remain|other|previous|original|chang|same|rest|\bas\b|modif|touch|ident|omit|trunc|elid|brev/i;
const ACCOUNTED_FOR = /\b(moved|extracted|now (lives?|in)|see \S+[./]\w)/i;

const phraseOf = (comment: string): string =>
  oneLine(comment.replace(/\((?!\))|(?<!\()\)|[[\]{}<>*]|^[\s/#]*-{2,}|-{2,}\s*$/g, " ")).replace(/(?<!\.)[.:]$/, "");

/** `plain` says in so many words that code is left out. `possible` could also head some new code: "other cases". */
export function elisionIn(comment: string): "plain" | "possible" | null {
  if (comment.length > 200 || !HINT.test(comment) || ACCOUNTED_FOR.test(comment)) return null;
  const phrase = phraseOf(comment);
  return PLAIN().test(phrase) ? "plain" : POSSIBLE().test(phrase) ? "possible" : null;
}
