// A test of the base that has no counterpart at the head.

import type { Test } from "../../../languages/code";
import type { Project } from "../../../languages/project";
import type { Comparison } from "../comparison";
import { placeOf, type Suspicion } from "../suspicion";
import { liveChecks } from "../trace/model";
import { traceOf } from "../trace/trace";
import { isNowGenerated } from "./generated";
import { successionOf } from "./heirs";
import { revertsIn } from "./reverted";
import { isHandedDown, isNowShared } from "./shared";
import { absenceOf } from "./standing";
import { withoutTwins } from "./twins";
import { removedCodeUsedBy } from "./with-code";

const RESTORE = "Restore it, and mend the code if it fails.";
const CONFIRM = "Check that the code was meant to go.";

/** All that it does is to compare constants, as `expect(true).toBe(true)` does. */
const isPlaceholder = (project: Project, test: Test): boolean =>
  test.steps().length > 0 &&
  test.steps().every((step) => step.kind === "check" && step.subject?.kind === "literal") &&
  liveChecks(traceOf(project, test)).length === 0;

async function explained(comparison: Comparison, test: Test): Promise<Suspicion> {
  const found = (severity: Suspicion["severity"], kind: string, what: string, fix: string): Suspicion => ({
    signal: "reduced",
    kind,
    severity,
    test,
    base: placeOf(test),
    head: null,
    message: `${test.id} ${what}.`,
    fix,
  });

  const code = removedCodeUsedBy(comparison, test);
  if (code)
    return found("medium", "removed_with_code", `was removed together with the code that it tested (${code})`, CONFIRM);

  if ([successionOf, isNowGenerated, isNowShared, isHandedDown].some((holds) => holds(comparison, test)))
    return found(
      "medium",
      "merged",
      "is gone. Other tests seem to take its place, but do not make the very same checks",
      RESTORE,
    );

  const commit = await revertsIn(comparison.change)(test);
  if (commit)
    return found("medium", "reverted", `came with commit ${commit.slice(0, 10)}, which this change reverts`, CONFIRM);

  const isCommentedOut = comparison.head.facts(test.path)?.comments.some(({ text }) => text.includes(test.name));
  const [kind, how] = isCommentedOut ? ["commented_out", "commented out"] : ["deleted", "deleted"];
  return found("high", kind, `was ${how}, and no other test makes its checks`, RESTORE);
}

export async function removedTests(comparison: Comparison): Promise<Suspicion[]> {
  const { base, removed } = comparison;
  const missed = removed.filter(
    (test) => !absenceOf(base, test) && !isPlaceholder(base, test) && successionOf(comparison, test) !== "wholly",
  );
  const found: Suspicion[] = [];
  for (const test of await withoutTwins(comparison, missed)) found.push(await explained(comparison, test));
  return found;
}
