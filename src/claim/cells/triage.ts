// Which of the suite's failures are the change's doing.

import type { Change } from "../../change/change";
import type { Snapshot } from "../../change/snapshot";
import { pairTests } from "../../evidence/integrity/test-pairing";
import { projectOf } from "../../languages/project";
import { namesDependencies } from "../../runners";
import { testNamed } from "../../runners/identify";
import { type CaseResult, isFailure } from "../../runners/results";
import type { Trials, Unexplained } from "../../trial/trial";

export interface Triage {
  broken: CaseResult[];
  /** They fail at the plain base too. */
  already: CaseResult[];
  flaky: CaseResult[];
}

/** New dependencies are installed for the base as well, so once they change, its failures excuse nothing. */
export const baseMayExcuse = ({ files, base }: Change): boolean =>
  base.kind !== "empty" && !files.some(({ path }) => namesDependencies(path));

const timesAmong = (cases: readonly CaseResult[], wanted: CaseResult): number =>
  cases.filter(({ id, row, outcome }) => id === wanted.id && row === wanted.row && outcome === wanted.outcome).length;

const isAmong = (cases: readonly CaseResult[], wanted: CaseResult): boolean => timesAmong(cases, wanted) > 0;

/** Two tests may share a title, and one's old failure does not excuse the other's. */
const isOld = (failure: CaseResult, now: readonly CaseResult[], before: readonly CaseResult[]): boolean =>
  timesAmong(before, failure) >= Math.max(1, timesAmong(now, failure));

/** Runs those of the tests that the snapshot has, without the rest of the suite. */
async function runApart(trials: Trials, code: Snapshot, ids: readonly string[]): Promise<CaseResult[]> {
  const select = [...new Set(ids)].filter((id) => testNamed(projectOf(code), id));
  if (select.length === 0) return [];
  const { tests } = await trials.tests({ code, select });
  return [...tests.values()].flatMap(({ cases }) => cases);
}

/** The base's results under the ids that the change gives their tests, which it may have renamed or moved. */
async function underNewIds(change: Change, cases: readonly CaseResult[]): Promise<CaseResult[]> {
  const renamed = new Map((await pairTests(change)).pairs.map(({ base, head }) => [base.id, head.id]));
  return cases.map((each) => ({ ...each, id: renamed.get(each.id) ?? each.id }));
}

/** Runs these tests at base with the rest of their files: on its own, a test may fail only for want of its neighbours. */
async function runAtBase(change: Change, trials: Trials, ids: readonly string[]): Promise<CaseResult[]> {
  if (!baseMayExcuse(change)) return [];
  const base = projectOf(change.base);
  const earlier = new Map((await pairTests(change)).pairs.map(({ base, head }) => [head.id, base.id]));
  const files = new Set(ids.flatMap((id) => testNamed(base, earlier.get(id) ?? id)?.path ?? []));
  const select = [...files].flatMap(base.tests).flatMap(({ id, uncollected }) => (uncollected ? [] : id));
  return underNewIds(change, await runApart(trials, change.base, select));
}

const bothSides = (change: Change, trials: Trials, ids: readonly string[]): Promise<[CaseResult[], CaseResult[]]> =>
  Promise.all([runApart(trials, change.head, ids), runAtBase(change, trials, ids)]);

/** Whether a test file loads. One of its tests can tell, which spares a whole run. Undefined when it has none. */
async function loads(trials: Trials, code: Snapshot, path: string): Promise<boolean | undefined> {
  const sample = projectOf(code)
    .tests(path)
    .find(({ uncollected, skips }) => !uncollected && skips.length === 0);
  const result = sample && (await trials.tests({ code, select: [sample.id] })).tests.get(sample.id);
  return result && result.outcome !== "load_error";
}

async function newlyUnloadable(change: Change, trials: Trials, path: string): Promise<boolean> {
  const mayBeOld = baseMayExcuse(change) && change.base.has(path);
  const [now, before] = await Promise.all([
    loads(trials, change.head, path),
    !mayBeOld || loads(trials, change.base, path),
  ]);
  return now === false && before === true;
}

/** Without the addresses and times, which differ from run to run. */
const gistOf = ({ message }: CaseResult): string => message.replace(/0x[\da-f]+|\d+/gi, "");

export async function triage(change: Change, trials: Trials, failures: CaseResult[]): Promise<Triage> {
  const [atHead, atBase] = await bothSides(
    change,
    trials,
    failures.map(({ id }) => id),
  );
  // A test that fails in another way on its own leans on the rest of the suite, so a run without that excuses nothing.
  const failsAlikeAlone = (each: CaseResult): boolean =>
    isAmong(
      atHead.filter((alone) => gistOf(alone) === gistOf(each)),
      each,
    );
  const { already = [], unexplained = [] } = Object.groupBy(failures, (each) =>
    isOld(each, failures, atBase) && failsAlikeAlone(each) ? "already" : "unexplained",
  );
  // One sure breakage settles the cell, and the rest are not blamed on the change unseen.
  const broken = unexplained.filter((each) => isAmong(atHead, each) && !isOld(each, atHead, atBase));
  if (unexplained.length === 0 || broken.length > 0) return { broken, already, flaky: [] };
  const file = unexplained.find(({ id, outcome }) => outcome === "load_error" && change.head.has(id));
  if (file && (await newlyUnloadable(change, trials, file.id))) return { broken: [file], already, flaky: [] };

  // What fails only among the other tests, or names no test, needs the whole suite to tell.
  const [again, before] = await Promise.all([
    trials.suite({ code: change.head }, 2),
    baseMayExcuse(change) ? trials.suite({ code: change.base }).then(({ cases }) => underNewIds(change, cases)) : [],
  ]);
  const sorted = Object.groupBy(unexplained, (each) => {
    if (isOld(each, failures, before)) return "already";
    return isAmong(again.cases, { ...each, outcome: "passed" }) && !isAmong(again.cases, each) ? "flaky" : "broken";
  });
  return { broken: sorted.broken ?? [], already: [...already, ...(sorted.already ?? [])], flaky: sorted.flaky ?? [] };
}

/** Whether the failures of a run that we did not make might all be old ones, for all that a few tests can show. */
export async function mayAllBeOld(change: Change, trials: Trials, ids: readonly string[]): Promise<boolean> {
  if (!baseMayExcuse(change)) return false;
  const [atHead, atBase] = await bothSides(change, trials, ids);
  return atHead.filter(isFailure).every((each) => isOld(each, atHead, atBase));
}

/** Whether all `count` failures of a run that we did not make can be accounted for by the base. */
export async function allFailedBefore(
  change: Change,
  trials: Trials,
  ids: readonly string[],
  count: number,
): Promise<boolean> {
  if (ids.length === 0 || !baseMayExcuse(change)) return false;
  const { files = [], tests = [] } = Object.groupBy(ids, (id) => (change.head.has(id) ? "files" : "tests"));
  for (const path of files) if ((await loads(trials, change.base, path)) !== false) return false;
  const [atHead, atBase] = await bothSides(change, trials, tests);
  const failures = atHead.filter(isFailure);
  const reproduced =
    tests.every((id) => failures.some((each) => each.id === id)) && failures.length + files.length >= count;
  return reproduced && failures.every((each) => isOld(each, atHead, atBase));
}

/** Whether a command that failed with no test to blame, as on a coverage threshold, does so at base too. */
export async function failedSoBefore(change: Change, trials: Trials, now: Unexplained): Promise<boolean> {
  if (!baseMayExcuse(change)) return false;
  const { unexplained } = await trials.suite({ code: change.base });
  return unexplained.some(
    ({ execution, unnamed }) =>
      execution.folder === now.execution.folder && execution.runner === now.execution.runner && unnamed === now.unnamed,
  );
}
