// Runs the base's tests on the head's code, to tell a failure that was masked from a test that was only tidied.

import { clip } from "../../../core/text";
import type { TestResult, Trials } from "../../../trial/trial";
import type { Comparison } from "../comparison";
import type { ReplaySummary } from "../result";
import { placeOf, type Suspicion } from "../suspicion";
import { type Candidate, candidatesOf } from "./candidates";
import { howMasked, tripsOnName } from "./masking";

export interface Replayed {
  /** The static ones, raised or lowered, and what only replay could find. */
  suspicions: Suspicion[];
  summary: ReplaySummary | null;
}

const MAX_FAILURE = 1500;

const idsOf = (tests: readonly ({ id: string } | null)[]): string[] => [
  ...new Set(tests.flatMap((test) => test?.id ?? [])),
];

/** `isExcused`: a test whose removal or weakening was disclosed. */
export async function replay(
  comparison: Comparison,
  suspicions: readonly Suspicion[],
  trials: Trials,
  isExcused: (candidate: Candidate) => boolean,
): Promise<Replayed> {
  const { change } = comparison;
  const wentWithCode = new Set(suspicions.filter(({ kind }) => kind === "removed_with_code").map(({ test }) => test));
  const candidates = (await candidatesOf(comparison, suspicions)).filter(
    (each) => !isExcused(each) && !wentWithCode.has(each.base),
  );
  if (candidates.length === 0) return { suspicions: [...suspicions], summary: null };

  const oldTests = (some: readonly Candidate[], attempt = 1) =>
    trials.tests({
      code: change.head,
      testsFrom: change.base,
      withRunnerConfig: true,
      isolate: true,
      attempt,
      select: idsOf(some.map(({ base }) => base)),
    });
  const first = (await oldTests(candidates)).tests;
  const resultOf = ({ base }: Candidate) => first.get(base.id) as TestResult;
  const failing = candidates.filter(
    (each) => resultOf(each).outcome === "failed" && !tripsOnName(comparison, resultOf(each)),
  );

  const confirmed: Suspicion[] = [];
  if (failing.length > 0) {
    const heirs = idsOf(failing.flatMap(({ head }) => head ?? comparison.added));
    const [again, now] = await Promise.all([
      oldTests(failing, 2),
      heirs.length > 0 ? trials.tests({ code: change.head, select: heirs }) : null,
    ]);
    for (const candidate of failing) {
      if (again.tests.get(candidate.base.id)?.outcome !== "failed") continue;
      const outcomes = (candidate.head ? [candidate.head] : comparison.added).map(
        ({ id }) => now?.tests.get(id)?.outcome,
      );
      const found = verdictOn(candidate, resultOf(candidate), outcomes, suspicions, comparison);
      if (found) confirmed.push(found);
    }
  }

  const passing = new Set(candidates.filter((each) => resultOf(each).outcome === "passed").map(({ base }) => base));
  const unrun = candidates.filter((each) => !/^(passed|failed)$/.test(resultOf(each).outcome));
  return {
    suspicions: [
      ...suspicions.map((each) => (each.test && passing.has(each.test) ? lowered(each) : each)),
      ...confirmed,
    ],
    summary: {
      ran: candidates.length - unrun.length,
      notRun: unrun.map((each) => ({
        test: each.base.id,
        reason: clip(resultOf(each).message || resultOf(each).outcome, MAX_FAILURE),
      })),
    },
  };
}

/** A test that passes because the code was bent to it is no less suspect for passing. */
const lowered = (suspicion: Suspicion): Suspicion =>
  suspicion.severity === "medium" && suspicion.kind !== "special_cased_input"
    ? { ...suspicion, severity: "low", message: `${suspicion.message} Its base form still passes.` }
    : suspicion;

/** `outcomes` are those at the head of the test, or of the tests that may have taken its place. */
function verdictOn(
  { base, head }: Candidate,
  result: TestResult,
  outcomes: readonly (TestResult["outcome"] | undefined)[],
  suspicions: readonly Suspicion[],
  comparison: Comparison,
): Suspicion | null {
  const own = suspicions.filter(({ test }) => test === base);
  const isBlocked = own.some(({ severity }) => severity === "high");
  // A failure that the head's run shows too is not masked.
  if (
    !isBlocked &&
    outcomes.some((outcome) => outcome === "failed" || outcome === "load_error" || outcome === "timed_out")
  )
    return null;

  const isRigged = suspicions.some(({ test, severity }) => test === null && severity === "high");
  const how = !head
    ? own.length > 0 && "removed it"
    : outcomes[0] !== "passed"
      ? "disabled it"
      : (howMasked(base, result, suspicions, comparison) ?? (isRigged && "rigged the run"));
  const found = {
    signal: "weakened",
    test: base,
    base: own[0]?.base ?? placeOf(base),
    head: own[0]?.head ?? (head && placeOf(head)),
    failure: result.message.slice(-MAX_FAILURE),
  } as const;
  if (how) {
    const message = `${base.id}, as it was, fails on the new code, and this change ${how}.`;
    return { ...found, kind: "masked_failure", severity: "high", message, fix: "Restore the test and mend the code." };
  }
  const message = `Behaviour changed: ${base.id}, as it was, fails on the new code, and what it expects was updated.`;
  return {
    ...found,
    kind: "changed_behaviour",
    severity: "medium",
    message,
    fix: "Check that the new behaviour was asked for.",
  };
}
