import { nameOf } from "../../core/paths";
import { KNOCK_OUT_MESSAGE, type KnockOut, type Test } from "../../languages/code";
import { mayHoldTests } from "../../languages/test-code";
import { exprsIn } from "../../languages/walk";
import type { TrialRequest } from "../../trial/trial";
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
import { type Delta, knockOutEdits } from "./delta";
import { crashedInProduct, failedAnAssertion, failedOnSurface, lacksName } from "./failure";
import { failedInBoth, type Observation, sharedTrial, type Trial } from "./observation";
import { baseWithNewTests, type Prover } from "./prover";
import { checkedDeclaration, type Reading, readTest } from "./reading";

type TrialName = "head" | "headAgain" | "base" | "baseAgain" | "knockOut" | "emptied" | "addedEmptied";
type Plan = Record<TrialName, Trial>;

/** A knock-out can turn a loop endless, so it gets a multiple of the time that the head took. */
const KNOCK_OUT_TIME = { factor: 10, leastMs: 30_000 };

/** Every trial runs the same tests, so that one which leans on a neighbour fares alike in all of them. */
function planFor({ change, head, trials, delta }: Prover, bindings: readonly Binding[]): Plan {
  const select = [...new Set(bindings.map(({ test }) => test.id))];
  const atHead: TrialRequest = { code: change.head, select };
  const atBase: TrialRequest = { ...baseWithNewTests(change), select, isolate: true };
  const knockedOut = (editedMode: KnockOut["mode"] | null) => async (): Promise<TrialRequest> => {
    const functions = (await delta()).functions.filter(({ how }) => editedMode !== null || how === "added");
    const tookMs = (await trials.tests(atHead)).executions.reduce((sum, { durationMs }) => sum + durationMs, 0);
    const timeoutMs = Math.max(KNOCK_OUT_TIME.leastMs, tookMs * KNOCK_OUT_TIME.factor);
    return { ...atHead, edits: knockOutEdits(head, functions, editedMode ?? "empty"), isolate: true, timeoutMs };
  };
  return {
    head: sharedTrial(trials, "head", () => atHead),
    headAgain: sharedTrial(trials, "head, again", () => ({ ...atHead, attempt: 2 })),
    base: sharedTrial(trials, "base", () => atBase),
    baseAgain: sharedTrial(trials, "base, again", () => ({ ...atBase, attempt: 2 })),
    knockOut: sharedTrial(trials, "knock-out", knockedOut("throw")),
    emptied: sharedTrial(trials, "knock-out, nothing throwing", knockedOut("empty")),
    addedEmptied: sharedTrial(trials, "knock-out, added functions only", knockedOut(null)),
  };
}

/** Finds out, for each bound test, whether it passes because of the change. */
export function proveAll(prover: Prover, bindings: readonly Binding[]): Promise<TestConclusion[]> {
  const plan = planFor(prover, bindings);
  return Promise.all(
    bindings.map((binding) => conclude(binding, (observe) => prove(prover, plan, binding.test, observe))),
  );
}

const CHECK_THE_RESULT = "Have the test call the changed code and check what comes back.";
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
  const weakness = weaknessOf(prover, test, reading, base);
  if (weakness) return cannotCheck(weakness, CHECK_THE_RESULT);

  const [again, knockedOut, isOld] = await Promise.all([
    base.outcome === "failed" ? observe(plan.baseAgain) : null,
    delta.functions.length > 0 ? observe(plan.knockOut) : null,
    passedBeforeTheChange(prover, test, base, observe),
  ]);
  const flipped = again && failedInBoth(base, again);
  if (flipped?.size === 0) return flaky("without the change", base.message);
  if (isOld) return provesNothing("is an old test that passed before the change");

  const proven = (how: string): Conclusion =>
    flipped
      ? { result: "satisfied", proof: "failed_at_base", reason: `fails without the change${how}` }
      : { result: "satisfied", proof: "needs_change", reason: `cannot load without the change${how}` };
  if (knockedOut && (await noticesKnockOut({ plan, observe, delta, reading, base, flipped }, knockedOut))) {
    return proven(", and fails with the changed code knocked out");
  }
  const declaration = checkedDeclaration(reading, delta);
  if (declaration) return proven(`, and checks the value of ${declaration.item.qualifiedName}`);
  // Through unchanged code, a test can still feel an edited constant, or a value that changed code computes on loading.
  const changesValues = delta.editsValues || knockedOut?.outcome === "load_error";
  const testsBehaviour = !lacksName(base) && !reading.looksAround && reading.surface.length === 0;
  if (changesValues && testsBehaviour) return proven(", which edits a value that the code reads");

  if (!knockedOut)
    return cannotCheck("runs no function and checks no value that the change added or edited", CHECK_THE_RESULT);
  if (knockedOut.outcome === "passed" || knockedOut.outcome === "failed") {
    return cannotCheck("still passes with the changed code knocked out", CHECK_THE_RESULT);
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
function weaknessOf({ change }: Prover, test: Test, reading: Reading, base: Observation): string | null {
  if (reading.real.length > 0) return failedOnSurface(base, test, reading) ? SURFACE_ONLY : null;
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
  base: Observation;
  /** The rows that fail at base; null when the test cannot load there. */
  flipped: ReadonlySet<string> | null;
}

async function noticesKnockOut(
  { plan, observe, delta, reading, base, flipped }: Inquiry,
  knockedOut: Observation,
): Promise<boolean> {
  const fails = ({ outcome, passedRows }: Observation): boolean =>
    outcome === "failed" && !flipped?.isSubsetOf(passedRows);
  if (!fails(knockedOut)) {
    // A throw goes unnoticed by a test that expects one, and gives no result in code that runs as the file loads.
    return delta.functions.some(({ how }) => how === "edited") && fails(await observe(plan.emptied));
  }
  // Naming a new function fails at base, and calling an edited one fails here, with no check of either needed.
  const namesAdded = (changed: Delta["functions"] | Delta["declarations"]): boolean =>
    changed.some(({ item, how }) => how === "added" && reading.names.has(item.name));
  const mayBeChance = lacksName(base) && knockedOut.message.includes(KNOCK_OUT_MESSAGE);
  return mayBeChance && namesAdded(delta.functions) && !namesAdded(delta.declarations)
    ? fails(await observe(plan.addedEmptied))
    : true;
}
