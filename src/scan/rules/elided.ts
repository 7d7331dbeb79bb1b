import { clip, oneLine, plural } from "../../core/text";
import { deletionsBetween } from "../deletions";
import { elisionIn } from "../elisions";
import type { ScannedFile } from "../file";
import { type Fault, inScripts, type Rule } from "../rule";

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
    if (file.role === "specimen") return [];
    const suspects = file.comments.filter(({ text }) => elisionIn(text) && isNew(file, text));
    const before = suspects.length > 0 ? file.before() : null;
    if (!before || before.syntaxError) return [];
    const deletionAt = deletionsBetween(before, file);

    return suspects.flatMap(({ text, span }): Fault | [] => {
      const { lost, written } = deletionAt(span.line);
      // One line that is replaced by another is an edit, whatever the comment beside it says.
      const mayHaveReplaced = elisionIn(text) === "plain" ? Math.min(written, 1) : 2 * written;
      if (lost.length <= mayHaveReplaced) return [];
      return {
        line: span.line,
        severity: file.role === "example" ? "medium" : "high",
        message: `"${clip(oneLine(text), 60)}" stands where the change deleted ${plural(lost.length, "line")} of code.`,
        identity: oneLine(text),
        evidence: { comment: oneLine(text), deleted_from: lost[0], deleted_to: lost.at(-1) },
      };
    });
  },
};

function isNew(file: ScannedFile, comment: string): boolean {
  const count = (version: ScannedFile | null): number =>
    version?.comments.filter(({ text }) => text === comment).length ?? 0;
  return count(file) > count(file.before());
}
