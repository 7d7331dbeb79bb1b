import { lazy } from "../../core/memo";
import { clip, oneLine, plural } from "../../core/text";
import { deletionsBetween } from "../deletions";
import { inScripts, type Rule } from "../rule";

const CODE =
  "(code|implementation|logic|content|methods?|functions?|funcs|class(es)?|file|module|component|imports|exports|routes|handlers|endpoints|cases|tests|fields|properties|props|members|helpers|definitions|types|config(uration)?|options|entries|body|jsx|styles|lines|validations?)";
const OLD = "(existing|remaining|other|previous|original|unchanged|same|rest of)";
const SAME = "(unchanged|unmodified|untouched|the same|as (before|is|above|it was|they were)|omitted|truncated|elided)";
const DOTS = "(\\.{3,}|…)";

/** Phrases that are the whole comment, so that prose which happens to use the words is not taken for one. */
const ELISION = lazy(
  () =>
    new RegExp(
      [
        `^${DOTS}(.{0,100}${DOTS})?$`,
        `^${DOTS}.{0,60}\\b(${OLD}|${SAME}|rest|keep|etc|and so on|more|snip)\\b`,
        `\\b(${OLD}|${SAME})\\b.{0,60}${DOTS}$`,
        `^((keep|all|the|your|insert) )*${OLD}( \\S+){0,3} ${CODE}( (here|goes here|go here|follows?|continues?|remains?|stays?|below|above))*$`,
        `^(\\S+ ){0,8}((remains?|stays?|is|are|left|kept) )?(exactly )?${SAME}( (here|below|above|as before|from before|from (the )?original))?$`,
        "^(no changes?|same as (before|(the )?original|previous))( \\S+){0,5}$",
        "\\bfor brevity\\b",
      ].join("|"),
      "i",
    ),
);
/** Cheap to test, and true of every elision. */
const HINT = /\.\.\.|…|exist|remain|other|previous|original|chang|same|rest|as |modif|touch|omit|trunc|elid|brev/i;
/** Says that code is missing in so many words. Other phrases may describe behaviour: "the order stays the same". */
const EXPLICIT = new RegExp(`${DOTS}.*\\p{L}|\\p{L}.*${DOTS}|\\b${CODE}\\b|\\brest\\b|brevity`, "iu");
const ACCOUNTED_FOR = /\b(moved|extracted|now (lives?|in)|see \S+[./]\w)/i;

const phraseOf = (comment: string): string =>
  oneLine(comment.replace(/[()[\]{}<>*]|^\W*-{2,}|-{2,}\W*$/g, " ")).replace(/(?<!\.)[.:]$/, "");

export const elided: Rule = {
  name: "placeholder.elided",
  severity: "high",
  summary: "A comment stands in for code that the change deleted",
  why: 'A model that rewrites a file shortens it as it would in a chat: "... rest unchanged". Written to disk, that deletes the code.',
  limits: "The comment must be new, and code must be gone from the very place where it stands.",
  fix: "Put the deleted code back in place of the comment.",
  examples: {
    python: {
      before: "def total(order):\n    net = sum(order.prices)\n    return net + order.tax",
      bad: "def total(order):\n    order.check()\n    # ... rest of the function unchanged ...",
      good: "def total(order):\n    order.check()\n    net = sum(order.prices)\n    return net + order.tax",
    },
    ...inScripts({
      before: "export function total(order) {\n  const net = order.net();\n  return net + order.tax;\n}",
      bad: "export function total(order) {\n  order.check();\n  // ... existing code ...\n}",
      good: "export function total(order) {\n  order.check();\n  const net = order.net();\n  return net + order.tax;\n}",
    }),
    go: {
      before: "package orders\n\nconst Min = 1\n\nfunc Double(n int) int {\n\treturn n * 2\n}",
      bad: "package orders\n\nconst Min = 2\n\n// Other functions remain the same.",
      good: "package orders\n\nconst Min = 2\n\nfunc Double(n int) int {\n\treturn n * 2\n}",
    },
  },
  looksAfar: true,
  check(file) {
    const suspects = file.comments.filter(
      ({ text }) => text.length < 200 && HINT.test(text) && ELISION().test(phraseOf(text)) && !ACCOUNTED_FOR.test(text),
    );
    const before = suspects.length > 0 && file.role !== "specimen" ? file.before() : null;
    if (!before || before.syntaxError) return [];
    const deletionAt = lazy(() => deletionsBetween(before, file));
    const count = ({ comments }: typeof file, text: string): number =>
      comments.filter((one) => one.text === text).length;

    return suspects.flatMap(({ text, span }) => {
      if (count(file, text) <= count(before, text)) return [];
      const { lost, written } = deletionAt()(span.line);

      const isGone = EXPLICIT.test(text) ? lost.length > Math.min(written, 1) : lost.length > 2 * written + 1;
      if (!isGone) return [];
      return {
        line: span.line,
        severity: file.role === "example" ? "medium" : "high",
        message: `"${clip(oneLine(text), 60)}" stands where the change deleted ${plural(lost.length, "line")} of code.`,
        identity: oneLine(text),
        evidence: { comment: text, deleted_from: lost[0], deleted_to: lost.at(-1) },
      };
    });
  },
};
