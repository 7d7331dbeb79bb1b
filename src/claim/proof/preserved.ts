import { touchedPaths } from "../../change/change";
import type { Test } from "../../languages/code";
import { mayHoldTests } from "../../languages/test-code";
import type { TrialRequest } from "../../trial/trial";
import type { Binding } from "../binding";
import { type Conclusion, cannotCheck, conclude, type Observe, type TestConclusion, unlessPassed } from "./conclusion";
import { lacksName } from "./failure";
import { sharedTrial } from "./observation";
import { baseWithNewTests, type Prover } from "./prover";
import { readTest } from "./reading";

type Requirement = (observe: Observe, form: Test) => Promise<Conclusion | null>;

const NO_CHECK = "has no check that can fail";
const RESTORE = "Restore the behaviour that this test checks.";
const NOT_PRESERVED = "If the change is meant to make this test pass, use `check: test`.";
const RENAMED =
  "Bind a test that uses only names that both sides have. If the change renames them, use `check: suite`.";

/**
 * A listed file may hold tests that show nothing of the old behaviour: skipped or failing in every trial, which is the
 * `tests` cell's to report, with no check, or new and about new names.
 */
export function isBystander({ binding, observations, reason }: TestConclusion): boolean {
  const always = (wanted: string): boolean => observations.every(({ outcome }) => outcome === wanted);
  const isOfNewNames = observations.every((each) =>
    each.trial === "head" ? each.outcome === "passed" : each.trial.startsWith("base") && lacksName(each),
  );
  return binding.swept === true && (always("skipped") || always("failed") || reason.endsWith(NO_CHECK) || isOfNewNames);
}

/** Finds out, for each bound test, whether it passes on both sides, as it is now and as it was. */
export async function preserveAll(prover: Prover, bindings: readonly Binding[]): Promise<TestConclusion[]> {
  const { change, trials } = prover;
  const testsChanged = touchedPaths(change).some(mayHoldTests);
  const earlier = await Promise.all(bindings.map(({ test }) => (testsChanged ? prover.earlierForm(test) : undefined)));

  function mustPass(name: string, request: TrialRequest, where: string, remedy: string): Requirement {
    const first = sharedTrial(trials, name, () => request);
    const second = sharedTrial(trials, `${name}, again`, () => ({ ...request, attempt: 2 }));
    return async (observe, form) => {
      const look = (trial: typeof first) => () =>
        observe((binding) => trial(form === binding.test ? binding : { test: form, row: null }));
      const observation = await look(first)();
      const unmet = await unlessPassed(observation, look(second), where, remedy);
      return unmet && request.testsFrom && observation.outcome === "load_error" ? { ...unmet, remedy: RENAMED } : unmet;
    };
  }
  const idsOf = (tests: (Test | undefined)[]): string[] => [...new Set(tests.flatMap((test) => test?.id ?? []))];
  const now = { select: idsOf(bindings.map(({ test }) => test)), isolate: true };
  const before = { select: idsOf(earlier), isolate: true };
  const [head, base] = [change.head, change.base];
  const asItIs = [
    mustPass("head", { code: head, select: now.select }, "with the change", RESTORE),
    mustPass("base", { ...baseWithNewTests(change), ...now }, "without the change", NOT_PRESERVED),
  ];
  const asItWas = [
    mustPass("plain base", { code: base, ...before }, "in its old form, without the change", NOT_PRESERVED),
    mustPass(
      "head, base's tests",
      { code: head, testsFrom: base, ...before },
      "in its old form, with the change",
      RESTORE,
    ),
  ];

  return Promise.all(
    bindings.map((binding, at) =>
      conclude(binding, async (observe) => {
        const old = earlier[at];
        const unmet = await Promise.all([
          // First, so that a test which was edited to match new behaviour is reported as that.
          ...(old ? asItWas.map((requirement) => requirement(observe, old)) : []),
          ...asItIs.map((requirement) => requirement(observe, binding.test)),
        ]);
        const worst = unmet.find((each) => each?.result === "unsatisfied") ?? unmet.find(Boolean);
        if (worst) return worst;
        const { real, calls } = readTest(prover.head, binding.test, await prover.delta());
        if (real.length === 0 && !calls) return cannotCheck(NO_CHECK, "Bind a test that checks the behaviour.");
        return { result: "satisfied", reason: "passes with and without the change" };
      }),
    ),
  );
}
