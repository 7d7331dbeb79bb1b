import { nameOf } from "../../core/paths";
import type { Test } from "../../languages/code";
import { mayHoldTests } from "../../languages/test-code";
import { exprsIn } from "../../languages/walk";
import type { Binding } from "../binding";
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
import { crashedInProduct, failedAnAssertion, failedOnSurface, lacksName, mayLackName, missedFile } from "./failure";
import { failedInBoth, type Observation, sharedTrial, type Trial } from "./observation";
import { type Plan, planFor } from "./plan";
import { baseWithNewTests, type Prover } from "./prover";
import { checkedDeclaration, checksOwnCalls, type Reading, readTest } from "./reading";

/** How many functions are knocked out one at a time, for a test that cannot load without all of them. */
const MOST_ALONE = 5;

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

const CHECK_THE_RESULT = "Have the test call the changed code and check what comes back.";
const STAND_ALONE = "Have the test set up what it needs, and call the changed code itself.";
const SURFACE_ONLY = "looks for a name, a file or source text, which is no proof";

async function prove(prover: Prover, plan: Plan, test: Test, observe: Observe): Promise<Conclusion> {
  const [head, base, delta] = await Promise.all([observe(plan.head), observe(plan.base), prover.delta()]);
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

  const reading = readTest(prover.head, test, delta);
  const weakness = weaknessOf(prover, reading, base);
  if (weakness) return cannotCheck(weakness, CHECK_THE_RESULT);

  const [again, apart, knockedOut, isOld] = await Promise.all([
    base.outcome === "failed" ? observe(plan.baseAgain) : null,
    plan.headApart && !checksOwnCalls(reading, delta) ? observe(plan.headApart) : null,
    delta.functions.length > 0 ? observe(plan.knockOut) : null,
    passedBeforeTheChange(prover, test, base, observe),
  ]);
  if (apart && apart.outcome !== "passed")
    return cannotCheck("passes only beside the tests of other criteria", STAND_ALONE, apart.message);
  if (plan.headApart && again?.outcome === "passed")
    return provesNothing("passes without the change when the tests of other criteria are left out");
  const flipped = again && failedInBoth(base, again);
  if (flipped?.size === 0) return flaky("without the change", base.message);
  if (isOld) return provesNothing("is an old test that passed before the change");

  const proven = (how: string): Conclusion =>
    flipped
      ? { result: "satisfied", proof: "failed_at_base", reason: `fails without the change${how}` }
      : { result: "satisfied", proof: "needs_change", reason: `cannot load without the change${how}` };
  const onSurface = failedOnSurface(base, test, reading) || missedFile(base, reading, delta);
  const suspects = onSurface || failsForNewName(base, reading, delta) ? "added" : "all";
  const inquiry = { plan, observe, delta, reading, flipped };
  const [noticed, needsOnlyNames] = await Promise.all([
    noticesKnockOut(inquiry, suspects),
    suspects === "all" && mayLackName(base) && passesUndone(inquiry),
  ]);
  if (noticed && !needsOnlyNames) {
    return proven(", and fails with the changed code knocked out");
  }
  const declaration = checkedDeclaration(reading, delta);
  if (declaration) return proven(`, and checks the value of ${declaration.item.qualifiedName}`);
  if (onSurface) return cannotCheck(SURFACE_ONLY, CHECK_THE_RESULT);
  // Through unchanged code, a test can still feel an edited constant, or a value that changed code computes on loading.
  const changesValues = delta.editsValues || knockedOut?.outcome === "load_error";
  const classes = delta.declarations.filter(({ item }) => item.kind === "class");
  const namesNewCode = !addedNames([...delta.functions, ...classes]).isDisjointFrom(
    reading.names.union(reading.strings),
  );
  const testsBehaviour = !lacksName(base) && !reading.looksAround && reading.surface.length === 0 && !namesNewCode;
  if (changesValues && testsBehaviour && suspects === "all") return proven(", which edits a value that the code reads");

  if (!knockedOut || (suspects === "added" && addedNames(delta.functions).size === 0))
    return cannotCheck("checks no result and no value that the change added or edited", CHECK_THE_RESULT);
  if (knockedOut.outcome === "passed" || knockedOut.outcome === "failed") {
    const remedy = `${CHECK_THE_RESULT} If that should be empty or false, check a case where it is not, too.`;
    return cannotCheck("still passes with the changed code knocked out", remedy);
  }
  const { reason, output } = noResult(knockedOut, "with the changed code knocked out");
  return cannotCheck(reason, "Call the changed code inside the test, and not while its file loads.", output);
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

interface Inquiry {
  plan: Plan;
  observe: Observe;
  delta: Delta;
  reading: Reading;
  /** The rows that fail at base; null when the test cannot load there. */
  flipped: ReadonlySet<string> | null;
}

/** Naming something new fails at base, and calling an edited function fails in the knock-out, with no check of either. */
function failsForNewName(
  base: Observation,
  { names, usedNames, surface }: Reading,
  { functions, declarations }: Delta,
): boolean {
  return (
    (mayLackName(base) || surface.length > 0) &&
    !addedNames([...functions, ...declarations]).isDisjointFrom(names) &&
    addedNames(declarations).isDisjointFrom(usedNames)
  );
}

/** Where the text does not show which new name a test trips on, this tells whether names are all that it needs. */
async function passesUndone({ plan, observe, delta, reading }: Inquiry): Promise<boolean> {
  const usesNewValue = !addedNames(delta.declarations).isDisjointFrom(reading.usedNames);
  if (usesNewValue || !delta.functions.some(({ how }) => how === "edited")) return false;
  return (await observe(plan.undone)).outcome === "passed";
}

/** Whether the test fails with the suspects knocked out: all the changed functions, or only the added ones. */
async function noticesKnockOut(
  { plan, observe, delta, reading, flipped }: Inquiry,
  suspects: "all" | "added",
): Promise<boolean> {
  const functions = delta.functions.filter(({ how }) => suspects === "all" || how === "added");
  if (functions.length === 0) return false;
  const seen: Observation[] = [];
  const failsInAny = async (trials: Trial[]): Promise<boolean> => {
    for (const trial of trials) {
      const observation = await observe(trial);
      seen.push(observation);
      if (observation.outcome === "failed" && !flipped?.isSubsetOf(observation.passedRows)) return true;
    }
    return false;
  };
  const together = functions.length < delta.functions.length ? plan.addedEmptied : plan.knockOut;
  // A throw goes unnoticed by a test that expects one, and gives no result in code that runs as the file loads.
  if (await failsInAny(functions.some(({ how }) => how === "edited") ? [together, plan.emptied] : [together]))
    return true;
  if (seen.at(-1)?.outcome !== "load_error") return false;
  // A fixture, or the file as it loads, needs one of them. The test may call it again, or check another.
  if (await failsInAny([plan.insideTests(functions)])) return true;
  if (functions.length === 1 || seen.at(-1)?.outcome !== "load_error") return false;
  const { named = [], others = [] } = Object.groupBy(functions, ({ item }) =>
    reading.names.has(item.name) || reading.strings.has(item.name) ? "named" : "others",
  );
  return failsInAny([...named, ...others.toReversed()].slice(0, MOST_ALONE).map(plan.alone));
}
