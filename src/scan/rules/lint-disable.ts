import { lineText } from "../file";
import { givesReason } from "../remarks";
import { inScripts, type Rule } from "../rule";

/** `named` holds the checks that a directive is limited to, and `after` whatever follows it. */
const DIRECTIVES = [
  /^(?<tool>(?:es|ox)lint-disable(?:-next-line|-line)?)(?<named>(?:\s*,?\s*[\w@/][\w@/-]*)*)(?<after>.*)/s,
  /^(?<tool>nolint)\b(?<named>:[\w,-]+)?(?<after>.*)/,
  // In Python, a code is the customary way to give the reason.
  /(?:^|#\s*)(?<tool>(?:(?:flake8|ruff): ?)?noqa(?!\s*:)|(?:type|pyright): ?ignore(?!\s*\[)|mypy: ?ignore-errors|pylint: ?(?:skip-file|disable=all))\b(?<after>.*)/i,
];
const WHOLE_FILE = /lint-disable$|^(flake8|ruff|mypy|pylint):/;

export const lintDisable: Rule = {
  name: "trust.lint_disable",
  severity: "medium",
  summary: "A linter is silenced with no reason given",
  why: "It makes the warning go away and leaves its cause. A blanket directive also hides every later warning.",
  limits:
    "It is medium when every check is switched off for a whole file, else low. A directive with a reason is left alone, and so is a Python one that names its code.",
  fix: "Mend what the linter found, or name the check and write the reason after it.",
  examples: {
    python: { bad: "# ruff: noqa\nimport os", good: "import os  # noqa: F401" },
    ...inScripts({
      bad: "/* eslint-disable */\nexport var limit = 10;",
      good: "// eslint-disable-next-line no-var -- old plugins reassign it\nexport var limit = 10;",
    }),
    go: {
      bad: "//nolint\npackage orders\n\nvar limit = 10",
      good: "package orders\n\nvar limit = 10 //nolint:unused // the linker sets it",
    },
  },
  check(file) {
    if (file.role !== "product") return [];
    return file.comments.flatMap((comment) => {
      const groups = DIRECTIVES.map((pattern) => pattern.exec(comment.text.trim())?.groups).find(Boolean);
      const { tool, named, after = "" } = groups ?? {};
      if (!tool || givesReason(file, comment, after)) return [];
      const coversFile = WHOLE_FILE.test(tool) || lineText(file, comment.span.line + 1).startsWith("package ");
      return {
        line: comment.span.line,
        severity: !named && coversFile ? "medium" : "low",
        message: `"${tool}" silences ${named ? "a check" : "every check"} and gives no reason.`,
      };
    });
  },
};
