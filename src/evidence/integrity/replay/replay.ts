// Runs the base's tests on the head's code, to tell a failure that was masked from a test that was only tidied.

import { clip } from "../../../core/text";
import type { Test } from "../../../languages/code";
import type { Contents, SuiteResult, TestResult, Trials } from "../../../trial/trial";
import type { Comparison } from "../comparison";
import type { ReplaySummary } from "../result";
import { placeOf, type Suspicion } from "../suspicion";
import { type Candidate, candidatesOf } from "./candidates";
import { demandedAmong } from "./demand";
import { hasFailed, isRed, tripsOnName } from "./failures";
import { type Hidden, type Masking, maskingOf } from "./masking";
import { crossed, run } from "./runs";
import { successorsOf } from "./successors";

export interface Replayed {
  /** The static ones, raised or lowered, and what only replay could find. */
  suspicions: Suspicion[];
  summary: ReplaySummary | null;
}

type Failing = Candidate & { failure: TestResult };

const MAX_FAILURE = 1500;

const oldTestsOf = (candidates: readonly Candidate[]): Test[] => candidates.map(({ base }) => base);

const oldOnNew = ({ change }: Comparison): Contents => crossed(change.base, change.head);

/** `isExcused`: a test whose removal or weakening was disclosed. */
export async function replay(
  comparison: Comparison,
  suspicions: readonly Suspicion[],
  trials: Trials,
  isExcused: (candidate: Candidate) => boolean,
): Promise<Replayed> {
  const wentWithCode = new Set(suspicions.filter(({ kind }) => kind === "removed_with_code").map(({ test }) => test));
  const candidates = (await candidatesOf(comparison, suspicions)).filter(
    (each) => !isExcused(each) && !wentWithCode.has(each.base),
  );
  if (candidates.length === 0) return { suspicions: [...suspicions], summary: null };

  const oldTests = oldTestsOf(candidates);
  const replayed = await run(trials, oldOnNew(comparison), oldTests);
  const failing = candidates
    .map((each) => ({ ...each, failure: replayed(each.base) }))
    .filter(({ failure }) => hasFailed(failure) && !tripsOnName(comparison, failure));
  const hidden = await hiddenAmong(failing, comparison, suspicions, trials);
  const maskings = new Map(hidden.map((each) => [each, maskingOf(each, suspicions, comparison)]));
  const doubtful = hidden.filter((each) => maskings.get(each)?.isProven === false && !each.failedBefore);
  const demanded = await demandedAmong(oldTestsOf(doubtful), comparison, trials);

  const passing = new Set<Test | null>(oldTests.filter((test) => replayed(test).outcome === "passed"));
  const unrun = oldTests.map(replayed).filter((result) => result.outcome !== "passed" && !hasFailed(result));
  return {
    suspicions: [
      ...suspicions.map((each) => (passing.has(each.test) ? lowered(each) : each)),
      ...[...maskings].map(([each, masking]) =>
        suspicionOf(each, demanded.includes(each.base) ? null : masking, suspicions),
      ),
    ],
    summary: {
      ran: oldTests.length - unrun.length,
      notRun: unrun.map(({ id, message, outcome }) => ({ test: id, reason: clip(message || outcome, MAX_FAILURE) })),
    },
  };
}

/** Those that fail again and that the head's own run does not show, with what the other runs say of them. */
async function hiddenAmong(
  failing: readonly Failing[],
  comparison: Comparison,
  suspicions: readonly Suspicion[],
  trials: Trials,
): Promise<Hidden[]> {
  const { change, added } = comparison;
  const heirsOf = ({ head }: Candidate): Test[] => (head ? [head] : added);
  const [again, now] = await Promise.all([
    run(trials, oldOnNew(comparison), oldTestsOf(failing), 2),
    run(trials, { code: change.head }, failing.flatMap(heirsOf)),
  ]);
  const steady = failing.filter(({ base }) => hasFailed(again(base)));
  const isBlocked = ({ base }: Candidate) => suspicions.some((each) => each.test === base && each.severity === "high");
  const red = steady.filter((each) => !isBlocked(each) && heirsOf(each).map(now).some(isRed));
  const leftOut = await leftOutOfSuite(red, comparison, trials);
  const isNarrowed = ({ base }: Candidate) =>
    suspicions.some(({ test, kind }) => test === base && kind === "deselected");
  const shown = red.filter((each) => !leftOut.includes(each));
  const hidden = steady.filter((each) => !shown.includes(each) || isNarrowed(each));

  const newFormsOf = (each: Failing) => [each.head ?? [], successorsOf(each, each.failure, comparison)].flat();
  const [before, onOld] = await Promise.all([
    run(trials, { code: change.base }, oldTestsOf(hidden)),
    run(trials, crossed(change.head, change.base), hidden.flatMap(newFormsOf)),
  ]);
  // A test that runs out of time on both sides may only have met a slow machine.
  const isSlow = ({ base, failure }: Failing) => failure.outcome === "timed_out" && before(base).outcome !== "passed";
  // A setting that may leave a test out hides something for sure only if this change broke the test too.
  const wasBroken = (each: Failing) => shown.includes(each) && isRed(before(each.base));
  return hidden
    .filter((each) => !isSlow(each) && !wasBroken(each))
    .map((each) => ({
      ...each,
      now: each.head && !leftOut.includes(each) ? now(each.head) : null,
      failedBefore: isRed(before(each.base)),
      onOldCode: onOld,
    }));
}

/** Of tests that still fail when asked for by name: those that the base's suite shows and the head's, all green, does not. */
async function leftOutOfSuite(red: readonly Failing[], comparison: Comparison, trials: Trials): Promise<Failing[]> {
  if (red.length === 0) return [];
  const isGreen = ({ cases, executions }: SuiteResult) =>
    !cases.some(isRed) && executions.length > 0 && executions.every(({ exitCode }) => exitCode === 0);
  if (!isGreen(await trials.suite({ code: comparison.change.head }))) return [];
  const { cases } = await trials.suite(oldOnNew(comparison));
  return red.filter(({ base }) => cases.some((each) => each.id === base.id && hasFailed(each)));
}

/** A test that passes because the code was bent to it is no less suspect for passing. */
const lowered = (suspicion: Suspicion): Suspicion =>
  suspicion.severity === "medium" && suspicion.kind !== "special_cased_input"
    ? { ...suspicion, severity: "low", message: `${suspicion.message} Its base form still passes.` }
    : suspicion;

function suspicionOf(
  { base, head, failure }: Hidden,
  masking: Masking | null,
  suspicions: readonly Suspicion[],
): Suspicion {
  const earlier = suspicions.find(({ test }) => test === base);
  const found = {
    signal: "weakened",
    test: base,
    base: earlier?.base ?? placeOf(base),
    head: earlier?.head ?? (head && placeOf(head)),
    failure: failure.message.slice(-MAX_FAILURE),
  } as const;
  if (masking) {
    const message = `${base.id}, as it was, fails on the new code, and this change ${masking.how}.`;
    return { ...found, kind: "masked_failure", severity: "high", message, fix: "Restore the test and mend the code." };
  }
  const message = `Behaviour changed: ${base.id}, as it was, fails on the new code, and was updated to match.`;
  const fix = "Check that the new behaviour was asked for.";
  return { ...found, kind: "changed_behaviour", severity: "medium", message, fix };
}
