// A test passes at head and not at base. This tells whether what the changed code does is the cause.

import type { Test } from "../../languages/code";
import { type Conclusion, cannotCheck, noResult, type Observe } from "./conclusion";
import { addedNames, type Delta } from "./delta";
import { failedOnSurface, lacksName, mayLackName, missedFile } from "./failure";
import type { Observation, Trial } from "./observation";
import type { KnockOuts } from "./plan";
import { checkedDeclaration, type Reading } from "./reading";

/** How many functions are knocked out one at a time, for a test that cannot load without all of them. */
const MOST_ALONE = 5;

export const CHECK_THE_RESULT = "Have the test call the changed code and check what comes back.";
export const SURFACE_ONLY = "looks for a name, a file or source text, which is no proof";

interface Inquiry {
  test: Test;
  knockOuts: KnockOuts;
  observe: Observe;
  delta: Delta;
  reading: Reading;
  base: Observation;
  /** The rows that fail at base; null when the test cannot load there. */
  flipped: ReadonlySet<string> | null;
}

export async function findCause(inquiry: Inquiry): Promise<Conclusion> {
  const { test, knockOuts, observe, delta, reading, base, flipped } = inquiry;
  const proven = (how: string): Conclusion =>
    flipped
      ? { result: "satisfied", proof: "failed_at_base", reason: `fails without the change${how}` }
      : { result: "satisfied", proof: "needs_change", reason: `cannot load without the change${how}` };
  const onSurface = failedOnSurface(base, test, reading) || missedFile(base, reading, delta);
  const suspects = onSurface || failsForNewName(base, reading, delta) ? "added" : "all";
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
  const knockedOut = delta.functions.length > 0 ? await observe(knockOuts.knockOut) : null;
  // Through unchanged code, a test can still feel an edited constant, or a value that changed code computes on loading.
  const changesValues = delta.editsValues() || knockedOut?.outcome === "load_error";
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
async function passesUndone({ knockOuts, observe, delta, reading }: Inquiry): Promise<boolean> {
  const usesNewValue = !addedNames(delta.declarations).isDisjointFrom(reading.usedNames);
  if (usesNewValue || !delta.functions.some(({ how }) => how === "edited")) return false;
  return (await observe(knockOuts.undone)).outcome === "passed";
}

/** Whether the test fails with the suspects knocked out: all the changed functions, or only the added ones. */
async function noticesKnockOut(
  { knockOuts, observe, delta, reading, flipped }: Inquiry,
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
  const together = functions.length < delta.functions.length ? knockOuts.addedEmptied : knockOuts.knockOut;
  if (await failsInAny([together])) return true;
  const neverLoaded = (): boolean => seen.at(-1)?.outcome === "load_error";
  // A fixture, or the file as it loads, may need one of them. The test may call it again, or check another.
  if (neverLoaded() && (await failsInAny([knockOuts.insideTests(functions)]))) return true;
  // A throw goes unnoticed by a test that expects one.
  if (functions.some(({ how }) => how === "edited") && (await failsInAny([knockOuts.emptied]))) return true;
  if (functions.length === 1 || !neverLoaded()) return false;
  const { named = [], others = [] } = Object.groupBy(functions, ({ item }) =>
    reading.names.has(item.name) || reading.strings.has(item.name) ? "named" : "others",
  );
  return failsInAny([...named, ...others.toReversed()].slice(0, MOST_ALONE).map(knockOuts.alone));
}
