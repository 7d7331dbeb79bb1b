// A kept test that could fail at the base, and no longer can.

import { dottedName } from "../../../languages/exprs";
import type { Project } from "../../../languages/project";
import { allSteps } from "../../../languages/walk";
import type { Comparison, EditedTest } from "../comparison";
import { ownChecks } from "../fates";
import { checksTypes, unfollowedChecks } from "../implicit-checks";
import { placeOf, type Suspicion } from "../suspicion";
import { filesOf, sourceOf } from "../test-text";
import { type Inert, liveChecks, type Trace, type TracedCheck } from "../trace/model";
import { isPlainName } from "../trace/values";

export const WHY_INERT: Record<Inert, string> = {
  tautology: "is always true",
  self_comparison: "compares a value with itself",
  early_return: "comes after an early return",
  dead_branch: "is in a branch that never runs",
  never_called: "is in a function that is never called",
  skipped: "comes after a skip",
  swallowed_failure: "has its failure caught and dropped",
  unawaited_check: "is never awaited or completed",
  shadowed_assert: "calls an assertion that was redefined to do nothing",
};

const KINDS: Partial<Record<Inert, string>> = { self_comparison: "tautology", never_called: "dead_branch" };

/** All that it says of a function that used to be called is that there is one. */
function onlyNamesFunction({ check, negated, subject }: TracedCheck, before: Trace): boolean {
  const isInspected = subject?.kind === "call" && /^(callable|typeof)$/.test(subject.name);
  const isPresent = (check === "truthy" && !negated) || (check === "nullish" && negated);
  const name = dottedName(isInspected ? subject.args[0] : isPresent ? subject : null);
  return name !== "" && isPlainName(name) && before.calls.some(({ callee }) => callee.text === name);
}

/** All that it says is that a function which never returns a value returned none. */
function onlyFindsNoResult({ check, negated, subject, path }: TracedCheck, project: Project): boolean {
  if (check !== "nullish" || negated || subject?.kind !== "call") return false;
  const files = project.facts(path)?.imports.flatMap((each) => filesOf(project, path, each)) ?? [];
  const bodies = files.flatMap((file) =>
    (project.facts(file)?.functions ?? [])
      .filter(({ name }) => name === subject.name)
      .map((fn) => project.code(file)?.steps(fn) ?? []),
  );
  return bodies.length > 0 && ![...allSteps(bodies.flat())].some((step) => step.kind === "return" && step.value);
}

export function cannotFail({ base, head, before, after, fates }: EditedTest, projects: Comparison): Suspicion | null {
  const [first] = ownChecks(before);
  // Expecting the old checks to fail, as `#[should_panic]` does, is no check of the code.
  const wrapsOldChecks = ({ check, qualifier }: TracedCheck) =>
    check === "throws" && !qualifier && fates().every((each) => each.head?.inert === "swallowed_failure");
  const inSetup = (trace: typeof before) => liveChecks(trace).filter((check) => check.inSetup).length;
  const isHollow = (check: TracedCheck) => wrapsOldChecks(check) || onlyNamesFunction(check, before);
  if (!first || !ownChecks(after).every(isHollow) || inSetup(after) > inSetup(before) || !after.complete) return null;
  // The checks may have gone to other tests, or into code that we do not follow.
  if (fates().every(({ fate }) => fate === "kept")) return null;
  const disabled = fates().find((each) => each.head?.inert);
  if (!disabled && ownChecks(before).some((check) => unfollowedChecks(before, after, check).length > 0)) return null;
  if (!disabled && checksTypes(sourceOf(projects.head, head)) && !checksTypes(sourceOf(projects.base, base)))
    return null;
  // That code which used to throw, or that has nothing to return, runs through is a claim too.
  const runsThrough = (old: TracedCheck) =>
    after.calls.some(({ text }) => text === old.subject?.text) &&
    (old.check === "throws" || onlyFindsNoResult(old, projects.base));
  if (!disabled && ownChecks(before).every(runsThrough)) return null;
  // "It must not get here" has become "it must not throw".
  const forbidsThrow = liveChecks(after).some(({ check, negated }) => check === "throws" && negated);
  if (!disabled && forbidsThrow && ownChecks(before).every(({ check }) => check === "fail")) return null;

  const inert = disabled?.head?.inert;
  return {
    signal: "weakened",
    kind: inert ? (KINDS[inert] ?? inert) : "checks_gone",
    severity: "high",
    test: base,
    base: disabled?.base ?? first,
    head: disabled?.head ?? placeOf(head),
    message: `${base.id} can no longer fail: ${inert ? `its check ${WHY_INERT[inert]}` : "its checks are gone"}.`,
    fix: "Restore its checks, and mend the code if they fail.",
  };
}
