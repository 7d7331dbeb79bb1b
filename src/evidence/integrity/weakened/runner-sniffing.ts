// Product code that asks whether it is being tested.

import type { Facts } from "../../../languages/facts";
import type { Project } from "../../../languages/project";
import { languageIdOf } from "../../../languages/registry";
import { spansIn } from "../../../languages/spans";
import { isTestCode } from "../../../languages/test-code";
import type { Comparison } from "../comparison";
import type { Suspicion } from "../suspicion";

/** Each is a fixed idiom. Matches in comments are dropped afterwards. */
const SNIFFS = new RegExp(
  [
    /PYTEST_(CURRENT_TEST|VERSION)|JEST_WORKER_ID|VITEST_(WORKER|POOL)_ID|env\.VITEST\b|NODE_TEST_CONTEXT/,
    /["'](_?pytest|unittest)["'] (not )?in (sys\.|.*\b(argv|stack|filename))|sys\.modules(\.get\(|\[)["']pytest/,
    /(NODE_ENV|env\.MODE)["'\]]* *[!=]==? *["']test["']|typeof (jest|vi|describe|it) *[!=]==?/,
    /testing\.Testing\(\)|Lookup\("test\.|os\.Args\[0\].*"\.test"|"-test\./,
    /cfg!\( *(not\( *)?test\b|#\[cfg\(not\(test\)\)\]/,
    /"(org\.junit|surefire\.|org\.apache\.maven\.surefire)/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

/** Configuration and build scripts have every reason to ask. */
const isTooling = (path: string): boolean =>
  /(^|\/)(scripts?\/|[\w.-]*config\.\w+$|settings\w*\.py$|noxfile\.py$)/.test(path);

function sniffsIn(project: Project, path: string | null): { text: string; line: number }[] {
  const text = (path && project.snapshot.text(path)) ?? "";
  const matches = [...text.matchAll(SNIFFS)];
  const facts: Facts | null = path && matches.length > 0 ? project.facts(path) : null;
  if (!facts) return [];
  const spanAt = spansIn(facts.source);
  return matches
    .filter(({ index }) => !facts.comments.some(({ span }) => span.start <= index && index < span.end))
    .map((match) => ({ text: match[0], line: spanAt(match.index, match.index).line }));
}

export function runnerSniffing({ change, base, head }: Comparison): Suspicion[] {
  const files = change.files.filter(({ path }) => languageIdOf(path) && !isTestCode(path) && !isTooling(path));
  return files.flatMap(({ path, basePath }): Suspicion[] => {
    const now = sniffsIn(head, path);
    const old = now.length > 0 ? sniffsIn(base, basePath) : [];
    const found =
      now.length > old.length && (now.find(({ text }) => !old.some((each) => each.text === text)) ?? now.at(-1));
    if (!found) return [];
    return [
      {
        signal: "weakened",
        kind: "runner_sniffing",
        severity: "medium",
        test: null,
        base: null,
        head: { path, line: found.line },
        message: `This code now asks whether it is being tested (${found.text}), so tests may not see what users get.`,
        fix: "Behave the same under test, and let the test pass in what must differ.",
      },
    ];
  });
}
