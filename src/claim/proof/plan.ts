import type { KnockOut } from "../../languages/code";
import type { TrialRequest } from "../../trial/trial";
import type { Binding } from "../binding";
import type { ChangedFunction } from "./delta";
import { knockOutEdits, undoneEdits } from "./knock-out";
import { sharedTrial, type Trial } from "./observation";
import { baseWithNewTests, type Prover } from "./prover";

type TrialName = "head" | "headAgain" | "base" | "baseAgain" | "knockOut" | "emptied" | "addedEmptied" | "undone";
export type Plan = Record<TrialName, Trial> & { alone(fn: ChangedFunction): Trial };

/** A knock-out can turn a loop endless, so it gets a multiple of the time that the head took. */
const KNOCK_OUT_TIME = { factor: 10, leastMs: 30_000 };

/** Every trial runs the same tests, so that one which leans on a neighbour fares alike in all of them. */
export function planFor({ change, head, trials, delta }: Prover, bindings: readonly Binding[]): Plan {
  const select = [...new Set(bindings.map(({ test }) => test.id))];
  const atHead: TrialRequest = { code: change.head, select };
  const atBase: TrialRequest = { ...baseWithNewTests(change), select, isolate: true };
  const rewritten = (name: string, rewrite: (functions: ChangedFunction[]) => Map<string, string>): Trial =>
    sharedTrial(trials, name, async () => {
      const edits = rewrite((await delta()).functions);
      const tookMs = (await trials.tests(atHead)).executions.reduce((sum, { durationMs }) => sum + durationMs, 0);
      const timeoutMs = Math.max(KNOCK_OUT_TIME.leastMs, tookMs * KNOCK_OUT_TIME.factor);
      return { ...atHead, edits, isolate: true, timeoutMs };
    });
  const knockOut = (name: string, editedMode: KnockOut["mode"], only = (_: ChangedFunction) => true): Trial =>
    rewritten(name, (functions) => knockOutEdits(head, functions.filter(only), editedMode));
  return {
    head: sharedTrial(trials, "head", () => atHead),
    headAgain: sharedTrial(trials, "head, again", () => ({ ...atHead, attempt: 2 })),
    base: sharedTrial(trials, "base", () => atBase),
    baseAgain: sharedTrial(trials, "base, again", () => ({ ...atBase, attempt: 2 })),
    knockOut: knockOut("knock-out", "throw"),
    emptied: knockOut("knock-out, nothing throwing", "empty"),
    addedEmptied: knockOut("knock-out, added functions only", "empty", ({ how }) => how === "added"),
    undone: rewritten("knock-out, edits undone", (functions) => undoneEdits(head, functions)),
    alone: (fn) => knockOut(`knock-out of ${fn.item.qualifiedName || fn.path}`, "throw", (each) => each === fn),
  };
}
