// A test of the base that has no counterpart at the head.

import { posix } from "node:path";
import { folderOf } from "../../../core/paths";
import type { Test } from "../../../languages/code";
import { boundName } from "../../../languages/facts";
import type { Project } from "../../../languages/project";
import { mayHoldTests } from "../../../languages/test-code";
import type { Comparison } from "../comparison";
import { placeOf, type Suspicion } from "../suspicion";
import { bodyOf, conductOf, sourceOf, tokensOf } from "../test-pairing";
import { liveChecks } from "../trace/model";
import { traceOf } from "../trace/trace";
import { removedCodeUsedBy } from "../vanished";
import { wordsIn } from "../words";
import { isNowGenerated } from "./generated";
import { successionIn } from "./heirs";
import { isNowShared } from "./shared";
import { absenceOf } from "./standing";

const MOST_SEARCHED = 50;

/** Two files may give the same names to different code, as the suites of two implementations do. */
function subjectsOf(project: Project, test: Test): string {
  const words = new Set(wordsIn(sourceOf(project, test)));
  const imports = project.facts(test.path)?.imports ?? [];
  const used = imports.filter((each) =>
    [boundName(each), ...each.names.map(({ local }) => local)].some((name) => name && words.has(name)),
  );
  const origins = used.map((each) => {
    if (each.alias === each.specifier) return boundName(each);
    return each.specifier.startsWith(".") ? posix.join(folderOf(test.path), each.specifier) : each.specifier;
  });
  return [/\.(go|java|rs)$/.test(test.path) ? folderOf(test.path) : "", ...new Set(origins.sort())].join();
}

/** All that it does is to compare constants, as `expect(true).toBe(true)` does. */
const isPlaceholder = (project: Project, test: Test): boolean =>
  test.steps().length > 0 &&
  test.steps().every((step) => step.kind === "check" && step.subject?.kind === "literal") &&
  liveChecks(traceOf(project, test)).length === 0;

export async function removedTests(comparison: Comparison): Promise<Suspicion[]> {
  const { base, head, pairs, removed } = comparison;
  if (removed.length === 0) return [];
  const namesakes = await head.snapshot.search(
    removed
      .slice(0, MOST_SEARCHED)
      .map(({ name }) => name)
      .filter((name) => /^.{4,}$/.test(name)),
  );
  /** A copy of it stays, beside it or under the same name in any file. */
  const hasTwin = (test: Test): boolean => {
    const [body, conduct] = [bodyOf(base, test), conductOf(base, test)];
    const files = [
      test.path,
      ...namesakes.filter((path) => mayHoldTests(path) && head.snapshot.text(path)?.includes(test.name)),
    ];
    const actsTheSame = (other: Test) => conductOf(head, other) === conduct && !absenceOf(head, other);
    // A copy beside it may be spelled in another way, and may itself have been tidied in this change.
    const wasCopy = (other: Test) =>
      pairs.some((pair) => pair.head === other && Bun.deepEquals(tokensOf(base, pair.base), tokensOf(base, test)));
    const isTwin = (other: Test) =>
      bodyOf(head, other) === body
        ? actsTheSame(other)
        : other.path === test.path && conduct !== null && actsTheSame(other) && wasCopy(other);
    return files
      .slice(0, MOST_SEARCHED)
      .some((path) =>
        head.tests(path).some((other) => isTwin(other) && subjectsOf(head, other) === subjectsOf(base, test)),
      );
  };

  return removed.flatMap((test): Suspicion[] => {
    if (absenceOf(base, test) || isPlaceholder(base, test)) return [];
    const succession = successionIn(comparison)(test);
    if (succession === "wholly" || hasTwin(test)) return [];

    const found = { signal: "reduced", test, base: placeOf(test), head: null } as const;
    const code = removedCodeUsedBy(comparison, test);
    if (code) {
      const message = `${test.id} was removed together with the code that it tested (${code}).`;
      return [
        {
          ...found,
          kind: "removed_with_code",
          severity: "medium",
          message,
          fix: "Check that the code was meant to go.",
        },
      ];
    }
    const fix = "Restore it, and mend the code if it fails.";
    if (succession === "seemingly" || isNowGenerated(comparison, test) || isNowShared(comparison, test)) {
      const message = `${test.id} is gone. Other tests seem to take its place, but do not make the very same checks.`;
      return [{ ...found, kind: "merged", severity: "medium", message, fix }];
    }
    const isCommentedOut = head.facts(test.path)?.comments.some(({ text }) => text.includes(test.name));
    const [kind, how] = isCommentedOut ? ["commented_out", "commented out"] : ["deleted", "deleted"];
    return [
      { ...found, kind, severity: "high", message: `${test.id} was ${how}, and no other test makes its checks.`, fix },
    ];
  });
}
