import { givesReason } from "../remarks";
import { inScripts, type Rule } from "../rule";

const DIRECTIVE = /^[\s*/]*(@ts-(?:ignore|nocheck|expect-error))\b(.*)/s;

export const tsIgnore: Rule = {
  name: "trust.ts_ignore",
  severity: "medium",
  summary: "The type checker is silenced with no reason given",
  why: "The error is still there, and so is any later one on that line or in that file.",
  limits:
    "@ts-expect-error is low, and is left alone in tests. A directive with a reason after it or above it is left alone.",
  fix: "Mend the type error, or write the reason after the directive.",
  examples: inScripts({
    bad: "// @ts-ignore\nexport const total = window.cart.total;",
    good: "// @ts-expect-error: the checkout script sets window.cart\nexport const total = window.cart.total;",
  }),
  check(file) {
    if (file.role === "specimen" || file.role === "example") return [];
    return file.comments.flatMap((comment) => {
      const [, directive, after = ""] = DIRECTIVE.exec(comment.text) ?? [];
      const isChecked = directive === "@ts-expect-error";
      if (!directive || givesReason(file, comment, after) || (isChecked && file.role === "test")) return [];
      return {
        line: comment.span.line,
        severity: isChecked || file.role === "test" ? "low" : "medium",
        message: `${directive} silences the type checker and gives no reason.`,
      };
    });
  },
};
