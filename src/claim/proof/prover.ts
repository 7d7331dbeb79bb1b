import type { Change } from "../../change/change";
import { lazy } from "../../core/memo";
import { pairTests } from "../../evidence/integrity/test-pairing";
import type { Test } from "../../languages/code";
import type { Pairing } from "../../languages/pairing";
import { type Project, projectOf } from "../../languages/project";
import type { Contents, Trials } from "../../trial/trial";
import { type Delta, deltaOf } from "./delta";

/** What every proof about one change works from. */
export interface Prover {
  change: Change;
  base: Project;
  head: Project;
  trials: Trials;
  delta(): Promise<Delta>;
  tests(): Promise<Pairing<Test>>;
  /** The base's version of a head test, wherever it was and whatever it was called. */
  earlierForm(test: Test): Promise<Test | undefined>;
}

/** The old code, run the way the new code is. */
export const baseWithNewTests = ({ base, head }: Change): Contents => ({
  code: base,
  testsFrom: head,
  withRunnerConfig: true,
});

export function proverFor(change: Change, trials: Trials): Prover {
  const base = projectOf(change.base);
  const tests = lazy(() => pairTests(change));
  return {
    change,
    base,
    head: projectOf(change.head),
    trials,
    delta: lazy(() => deltaOf(change)),
    tests,
    async earlierForm({ id, path }) {
      const paired = (await tests()).pairs.find(({ head }) => head.id === id);
      return paired?.base ?? base.tests(path).findLast((test) => test.id === id);
    },
  };
}
