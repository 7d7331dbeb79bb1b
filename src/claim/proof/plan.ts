import type { TrialRequest } from "../../trial/trial";
import type { Binding } from "../binding";
import type { ChangedFunction } from "./delta";
import { type Disabling, knockOutEdits, undoneEdits } from "./knock-out";
import { sharedTrial, type Trial } from "./observation";
import { baseWithNewTests, type Prover } from "./prover";

export interface KnockOuts {
  knockOut: Trial;
  emptied: Trial;
  addedEmptied: Trial;
  undone: Trial;
  insideTests(functions: readonly ChangedFunction[]): Trial;
  alone(fn: ChangedFunction): Trial;
}

export interface Plan {
  head: Trial;
  headAgain: Trial;
  /** Without the tests of other criteria. Null when there are none. */
  headApart: Trial | null;
  base: Trial;
  /** Also without them. */
  baseAgain: Trial;
  knockOuts: KnockOuts;
  /** Also without them. */
  knockOutsApart: KnockOuts;
}

/** A knock-out can turn a loop endless, so it gets a multiple of the time that the head took. */
const KNOCK_OUT_TIME = { factor: 10, leastMs: 30_000 };

const idsOf = (bindings: readonly Binding[]): string[] => [...new Set(bindings.map(({ test }) => test.id))];

/** The knock-outs for the tests in `select`. `atHead` is a run that holds them all, and sets the time limit. */
function knockOutsOf({ head, trials, delta }: Prover, atHead: TrialRequest, select: string[]): KnockOuts {
  const apart = select.length < atHead.select.length ? ", apart" : "";
  const rewritten = (name: string, rewrite: (functions: ChangedFunction[]) => Map<string, string>): Trial =>
    sharedTrial(trials, `${name}${apart}`, async () => {
      const edits = rewrite((await delta()).functions);
      const tookMs = (await trials.tests(atHead)).executions.reduce((sum, { durationMs }) => sum + durationMs, 0);
      const timeoutMs = Math.max(KNOCK_OUT_TIME.leastMs, tookMs * KNOCK_OUT_TIME.factor);
      return { ...atHead, select, edits, isolate: true, timeoutMs };
    });
  const knockOut = (name: string, how: Disabling, only = (_: ChangedFunction) => true): Trial =>
    rewritten(name, (functions) => knockOutEdits(head, functions.filter(only), how));
  return {
    knockOut: knockOut("knock-out", { mode: "throw" }),
    emptied: knockOut("knock-out, nothing throwing", { mode: "empty" }),
    addedEmptied: knockOut("knock-out, added functions only", { mode: "empty" }, ({ how }) => how === "added"),
    undone: rewritten("knock-out, edits undone", (functions) => undoneEdits(head, functions)),
    insideTests: (suspects) =>
      knockOut("knock-out, inside tests only", { mode: "throw", insideTests: true }, (each) => suspects.includes(each)),
    alone: (fn) =>
      knockOut(`knock-out of ${fn.item.qualifiedName || fn.path}`, { mode: "throw" }, (each) => each === fn),
  };
}

/** The trials for one criterion's tests. Most of them run `all` the bound tests, and so serve every criterion. */
export function planFor(prover: Prover, own: readonly Binding[], all: readonly Binding[]): Plan {
  const { change, trials } = prover;
  const select = idsOf(all);
  const apart = { select: idsOf(own), attempt: 2 };
  const atHead: TrialRequest = { code: change.head, select };
  const atBase: TrialRequest = { ...baseWithNewTests(change), select, isolate: true };
  return {
    head: sharedTrial(trials, "head", () => atHead),
    headAgain: sharedTrial(trials, "head, again", () => ({ ...atHead, attempt: 2 })),
    headApart:
      apart.select.length < select.length ? sharedTrial(trials, "head, apart", () => ({ ...atHead, ...apart })) : null,
    base: sharedTrial(trials, "base", () => atBase),
    baseAgain: sharedTrial(trials, "base, again", () => ({ ...atBase, ...apart })),
    knockOuts: knockOutsOf(prover, atHead, select),
    knockOutsApart: knockOutsOf(prover, atHead, apart.select),
  };
}
