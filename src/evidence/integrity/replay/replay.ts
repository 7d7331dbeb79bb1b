// Runs the base's tests on the head's code, to tell a failure that was masked from a test that was only tidied.

import { clip } from "../../../core/text";
import type { Test } from "../../../languages/code";
import type { Contents, TestResult, Trials } from "../../../trial/trial";
import type { Comparison } from "../comparison";
import type { ReplaySummary } from "../result";
import { placeOf, type Suspicion } from "../suspicion";
import { type Candidate, candidatesOf } from "./candidates";
import { type Masking, maskingOf, tripsOnName } from "./masking";

export interface Replayed {
  /** The static ones, raised or lowered, and what only replay could find. */
  suspicions: Suspicion[];
  summary: ReplaySummary | null;
}

/** A test of the base that fails on the head's code, where the head's own run does not show it. */
interface Hidden extends Candidate {
  failure: TestResult;
  masking: Masking | null;
}

type Results = (test: Test) => TestResult;

const MAX_FAILURE = 1500;

async function run(trials: Trials, contents: Contents, tests: readonly Test[], attempt?: number): Promise<Results> {
  const select = [...new Set(tests.map(({ id }) => id))];
  const isolate = contents.testsFrom !== undefined;
  const result = select.length > 0 ? await trials.tests({ ...contents, select, isolate, attempt }) : null;
  return ({ id }) => result?.tests.get(id) as TestResult;
}

/** `isExcused`: a test whose removal or weakening was disclosed. */
export async function replay(
  comparison: Comparison,
  suspicions: readonly Suspicion[],
  trials: Trials,
  isExcused: (candidate: Candidate) => boolean,
): Promise<Replayed> {
  const { change, added } = comparison;
  const wentWithCode = new Set(suspicions.filter(({ kind }) => kind === "removed_with_code").map(({ test }) => test));
  const candidates = (await candidatesOf(comparison, suspicions)).filter(
    (each) => !isExcused(each) && !wentWithCode.has(each.base),
  );
  if (candidates.length === 0) return { suspicions: [...suspicions], summary: null };

  const oldOnNew: Contents = { code: change.head, testsFrom: change.base, withRunnerConfig: true };
  const oldTests = candidates.map(({ base }) => base);
  const first = await run(trials, oldOnNew, oldTests);
  const failing = candidates.filter(
    ({ base }) => first(base).outcome === "failed" && !tripsOnName(comparison, first(base)),
  );

  const heirsOf = ({ head }: Candidate): Test[] => (head ? [head] : added);
  const [again, now] = await Promise.all([
    run(
      trials,
      oldOnNew,
      failing.map(({ base }) => base),
      2,
    ),
    run(trials, { code: change.head }, failing.flatMap(heirsOf)),
  ]);
  const hidden = failing
    .filter(({ base }) => again(base).outcome === "failed")
    .flatMap((each) => hiddenFailure(each, first(each.base), heirsOf(each).map(now), suspicions, comparison) ?? []);

  const doubtful = hidden.flatMap(({ head, masking }) => (head && masking?.certain === false ? head : []));
  const onOld = await run(trials, { code: change.base, testsFrom: change.head, withRunnerConfig: true }, doubtful);
  const confirmed = hidden.map((each) => {
    const holds = each.masking?.certain || (each.masking && each.head && onOld(each.head).outcome === "passed");
    return suspicionOf(holds ? each : { ...each, masking: null }, suspicions);
  });

  const passing = new Set<Test | null>(oldTests.filter((test) => first(test).outcome === "passed"));
  const unrun = oldTests.map(first).filter(({ outcome }) => outcome !== "passed" && outcome !== "failed");
  return {
    suspicions: [...suspicions.map((each) => (passing.has(each.test) ? lowered(each) : each)), ...confirmed],
    summary: {
      ran: oldTests.length - unrun.length,
      notRun: unrun.map(({ id, message, outcome }) => ({ test: id, reason: clip(message || outcome, MAX_FAILURE) })),
    },
  };
}

/** A test that passes because the code was bent to it is no less suspect for passing. */
const lowered = (suspicion: Suspicion): Suspicion =>
  suspicion.severity === "medium" && suspicion.kind !== "special_cased_input"
    ? { ...suspicion, severity: "low", message: `${suspicion.message} Its base form still passes.` }
    : suspicion;

/** `heirs` are the results at the head of the test, or of the tests that may have taken its place. */
function hiddenFailure(
  candidate: Candidate,
  failure: TestResult,
  heirs: readonly TestResult[],
  suspicions: readonly Suspicion[],
  comparison: Comparison,
): Hidden | null {
  const own = suspicions.filter(({ test }) => test === candidate.base);
  const isShown = heirs.some(({ outcome }) => /^(failed|load_error|timed_out)$/.test(outcome));
  if (isShown && !own.some(({ severity }) => severity === "high")) return null;
  const because = (how: string): Hidden => ({ ...candidate, failure, masking: { how, certain: true } });
  if (!candidate.head) return own.length > 0 ? because("removed it") : { ...candidate, failure, masking: null };
  if (heirs[0]?.outcome !== "passed") return because("disabled it");
  return { ...candidate, failure, masking: maskingOf(candidate.base, failure, suspicions, comparison) };
}

function suspicionOf({ base, head, failure, masking }: Hidden, suspicions: readonly Suspicion[]): Suspicion {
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
  return {
    ...found,
    kind: "changed_behaviour",
    severity: "medium",
    message,
    fix: "Check that the new behaviour was asked for.",
  };
}
