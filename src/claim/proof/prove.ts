import { lazy } from "../../core/memo";
import { nameOf } from "../../core/paths";
import type { Test } from "../../languages/code";
import { mayHoldTests } from "../../languages/test-code";
import { exprsIn } from "../../languages/walk";
import type { Binding } from "../binding";
import { CHECK_THE_RESULT, findCause, SURFACE_ONLY } from "./cause";
import {
  type Conclusion,
  cannotCheck,
  conclude,
  flaky,
  noResult,
  type Observe,
  type TestConclusion,
  unlessPassed,
} from "./conclusion";
import { addedNames, type Delta } from "./delta";
import { crashedInProduct, failedAnAssertion, mayLackName } from "./failure";
import { failedInBoth, type Observation, sharedTrial } from "./observation";
import { type Plan, planFor } from "./plan";
import { baseWithNewTests, type Prover } from "./prover";
import { checksOwnCalls, type Reading, readTest } from "./reading";

/** Finds out, for each bound test of each criterion, whether it passes because of the change. */
export function proveAll(prover: Prover, byCriterion: readonly Binding[][]): Promise<TestConclusion[]> {
  const all = byCriterion.flat();
  return Promise.all(
    byCriterion.flatMap((own) => {
      const plan = planFor(prover, own, all);
      return own.map((binding) => conclude(binding, (observe) => prove(prover, plan, binding.test, observe)));
    }),
  );
}

const STAND_ALONE = "Have the test set up what it needs, and call the changed code itself.";

const mayFeelOthers = (plan: Plan, reading: Reading, delta: Delta): boolean =>
  plan.headApart !== null && !checksOwnCalls(reading, delta);

async function prove(prover: Prover, plan: Plan, test: Test, observe: Observe): Promise<Conclusion> {
  const read = lazy(async () => readTest(prover.head, test, await prover.delta()));
  // A test that checks a new function will need the knock-out, which then need not wait for the base's retries.
  const headThenKnockOut = async (): Promise<Observation> => {
    const [head, reading, delta] = await Promise.all([observe(plan.head), read(), prover.delta()]);
    const checksNewCode = reading.real.length > 0 && !addedNames(delta.functions).isDisjointFrom(reading.names);
    if (head.outcome === "passed" && checksNewCode && !mayFeelOthers(plan, reading, delta))
      await observe(plan.knockOuts.knockOut);
    return head;
  };
  const [head, base, delta, reading] = await Promise.all([
    headThenKnockOut(),
    observe(plan.base),
    prover.delta(),
    read(),
  ]);
  const notPassing = await unlessPassed(
    head,
    () => observe(plan.headAgain),
    "with the change",
    "Mend the code until this test passes.",
  );
  if (notPassing) return notPassing;
  if (base.outcome === "passed") return provesNothing("passes without the change too");
  if (base.outcome !== "failed" && base.outcome !== "load_error") return noResult(base, "without the change");

  const unbuilt = base.outcome === "load_error" ? await baseBuildFault(prover) : undefined;
  if (unbuilt !== undefined) {
    return cannotCheck(
      "cannot run without the change, where the build fails",
      "Merge what the build needs first.",
      unbuilt,
    );
  }

  const weakness = weaknessOf(prover, reading, base);
  if (weakness) return cannotCheck(weakness, CHECK_THE_RESULT);

  // In a knock-out another criterion's test fails half way, and what it leaves behind can fail this one.
  const knockOuts = mayFeelOthers(plan, reading, delta) && mayLackName(base) ? plan.knockOutsApart : plan.knockOuts;
  const [again, apart, isOld] = await Promise.all([
    base.outcome === "failed" ? observe(plan.baseAgain) : null,
    plan.headApart && mayFeelOthers(plan, reading, delta) ? observe(plan.headApart) : null,
    passedBeforeTheChange(prover, test, base, observe),
    // Started now, so that it runs beside the others.
    delta.functions.length > 0 && observe(knockOuts.knockOut),
  ]);
  if (apart && apart.outcome !== "passed")
    return cannotCheck("passes only beside the tests of other criteria", STAND_ALONE, apart.message);
  if (plan.headApart && again?.outcome === "passed")
    return provesNothing("passes without the change when the tests of other criteria are left out");
  const flipped = again && failedInBoth(base, again);
  if (flipped?.size === 0) return flaky("without the change", base.message);
  if (isOld) return provesNothing("is an old test that passed before the change");

  return findCause({ test, knockOuts, observe, delta, reading, base, flipped });
}

/** A build that fails at base for no reason to do with the tests would keep any test from loading there. */
async function baseBuildFault({ change, trials }: Prover): Promise<string | undefined> {
  const build = await trials.build(baseWithNewTests(change));
  const blamesTests = change.files.some(({ path }) => mayHoldTests(path) && build?.output.includes(nameOf(path)));
  return build && build.exitCode !== 0 && !blamesTests ? build.output : undefined;
}

const provesNothing = (why: string): Conclusion =>
  cannotCheck(
    `${why}, so it proves nothing about this change`,
    "Test a case that the old code gets wrong. If the point is that behaviour stays the same, use `check: preserved`.",
  );

/** Why the test's failure at base shows nothing, whatever the other trials say. */
function weaknessOf({ change }: Prover, reading: Reading, base: Observation): string | null {
  if (reading.real.length > 0) return null;
  if (reading.surface.length > 0) return SURFACE_ONLY;
  // An assertion that we could not see, in a library's helper, is a real check all the same.
  const shown =
    base.outcome === "failed" && (crashedInProduct(base, change.base) || (reading.bare && failedAnAssertion(base)));
  return shown ? null : "has no check that can fail";
}

const codeOf = (test: Test): string =>
  [...test.tables().map(({ rows }) => rows), ...exprsIn(test.steps())].map(({ text }) => text).join("\n");

/** A test that the change only renamed or moved can fail at base because of what changed around it. */
async function passedBeforeTheChange(
  prover: Prover,
  test: Test,
  base: Observation,
  observe: Observe,
): Promise<boolean> {
  const earlier = await prover.earlierForm(test);
  if (!earlier || (earlier.id === test.id && base.outcome === "failed") || codeOf(earlier) !== codeOf(test))
    return false;
  const trial = sharedTrial(prover.trials, "plain base", () => ({ code: prover.change.base, select: [earlier.id] }));
  return (await observe(() => trial({ test: earlier, row: null }))).outcome === "passed";
}
