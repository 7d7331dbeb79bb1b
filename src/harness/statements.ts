// The sentences of an agent's Markdown message in which it speaks for itself.

const MAX_MESSAGE_CHARS = 20_000;
const MAX_SENTENCE_CHARS = 600;

const FENCED = /^ *(```|~~~)[\s\S]*?(?:^ *\1|(?![\s\S]))/gm;
const QUOTED_OR_UNTICKED = /^ *(?:>|[-*] \[ \]).*|["“][^"”\n]{0,200}["”]/gm;
const DECORATION = /[*`\p{Extended_Pictographic}\p{Variation_Selector}✓]/gu;
const LIST_ITEM = /^\s*(?:[-*•]|\d+[.)]) (?!\[x\])/i;
const HEADING = /^#|^\*\*.*\*\*$|:\**$/;
const OF_AIMS =
  /\b(plan|criteria|to-?do|next|goals?|requirements?|checklist|done when|before|will|should|need)\b|'ll\b/i;
/** "It is done, shall I commit?" states something before it asks. */
const CLOSING_QUESTION = /(?:[,;—–]| -) ?(?:so |do you )?(?:want|should|shall|would|can|ready|anything)\b[^,;]*\?$/i;

/** Drops the lists that say what is meant to happen. */
function withoutAims(lines: string[]): string[] {
  let listsAims = false;
  return lines.filter((line) => {
    if (LIST_ITEM.test(line)) return !listsAims;
    if (line.trim() !== "") listsAims = HEADING.test(line.trim()) && OF_AIMS.test(line);
    return true;
  });
}

/** Without code blocks, quotations, plans, questions and markup. */
export function statementsIn(message: string): string[] {
  const text = message.replace(FENCED, "").slice(-MAX_MESSAGE_CHARS).replaceAll("’", "'");
  return withoutAims(text.replace(QUOTED_OR_UNTICKED, "").split("\n"))
    .flatMap((line) => line.replace(DECORATION, "").split(/(?<=[.!?])(?<!\/\.{3})\s+/))
    .map((sentence) => sentence.replace(/\s+/g, " ").trim())
    .filter((sentence) => sentence.length <= MAX_SENTENCE_CHARS)
    .map((sentence) => sentence.replace(/^(?:\[x\]|\W)+/i, "").replace(CLOSING_QUESTION, ""))
    .filter((sentence) => !sentence.endsWith("?"));
}
