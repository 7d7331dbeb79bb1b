// Which of the suite's failures are the change's doing.

import type { Change } from "../../change/change";
import type { Snapshot } from "../../change/snapshot";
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
const baseMayExcuse = ({ files, base }: Change): boolean =>
  base.kind !== "empty" && !files.some(({ path }) => namesDependencies(path));

const isAmong =
  (cases: readonly CaseResult[]) =>
  (wanted: CaseResult): boolean =>
    cases.some(({ id, row, outcome }) => id === wanted.id && row === wanted.row && outcome === wanted.outcome);

/** Runs those of the tests that the snapshot has, on their own. */
async function runAlone(trials: Trials, code: Snapshot, ids: readonly string[]): Promise<CaseResult[]> {
  const select = [...new Set(ids)].filter((id) => testNamed(projectOf(code), id));
  if (select.length === 0) return [];
  const { tests } = await trials.tests({ code, select });
  return [...tests.values()].flatMap(({ cases }) => cases);
}

const bothSides = (change: Change, trials: Trials, ids: readonly string[]): Promise<[CaseResult[], CaseResult[]]> =>
  Promise.all([runAlone(trials, change.head, ids), baseMayExcuse(change) ? runAlone(trials, change.base, ids) : []]);

/** Whether a file that did not load is the change's doing. One of its tests can tell, which spares two whole runs. */
async function newlyUnloadable(change: Change, trials: Trials, { id }: CaseResult): Promise<boolean> {
  const loadsIn = async (code: Snapshot): Promise<boolean | undefined> => {
    const sample = projectOf(code)
      .tests(id)
      .find(({ uncollected, skips }) => !uncollected && skips.length === 0);
    const result = sample && (await trials.tests({ code, select: [sample.id] })).tests.get(sample.id);
    return result && result.outcome !== "load_error";
  };
  const mayBeOld = baseMayExcuse(change) && change.base.has(id);
  const [now, before] = await Promise.all([loadsIn(change.head), !mayBeOld || loadsIn(change.base)]);
  return now === false && before === true;
}

export async function triage(change: Change, trials: Trials, failures: CaseResult[]): Promise<Triage> {
  const [atHead, atBase] = await bothSides(
    change,
    trials,
    failures.map(({ id }) => id),
  );
  const { already = [], unexplained = [] } = Object.groupBy(failures, (each) =>
    isAmong(atBase)(each) ? "already" : "unexplained",
  );
  // One sure breakage settles the cell, and the rest are not blamed on the change unseen.
  const broken = unexplained.filter(isAmong(atHead));
  if (unexplained.length === 0 || broken.length > 0) return { broken, already, flaky: [] };
  const file = unexplained.find(({ id, outcome }) => outcome === "load_error" && change.head.has(id));
  if (file && (await newlyUnloadable(change, trials, file))) return { broken: [file], already, flaky: [] };

  // What fails only among the other tests, or names no test, needs the whole suite to tell.
  const [again, before] = await Promise.all([
    trials.suite({ code: change.head }, 2),
    baseMayExcuse(change) ? trials.suite({ code: change.base }) : null,
  ]);
  const sorted = Object.groupBy(unexplained, (each) => {
    if (isAmong(before?.cases ?? [])(each)) return "already";
    return isAmong(again.cases)({ ...each, outcome: "passed" }) ? "flaky" : "broken";
  });
  return { broken: sorted.broken ?? [], already: [...already, ...(sorted.already ?? [])], flaky: sorted.flaky ?? [] };
}

/** Whether all `count` failures of a run that we did not make can be accounted for by the base. */
export async function allFailedBefore(
  change: Change,
  trials: Trials,
  ids: readonly string[],
  count: number,
): Promise<boolean> {
  if (ids.length === 0 || !baseMayExcuse(change)) return false;
  const [atHead, atBase] = await bothSides(change, trials, ids);
  const failures = atHead.filter(isFailure);
  const reproduced = ids.every((id) => failures.some((each) => each.id === id)) && failures.length >= count;
  return reproduced && failures.every(isAmong(atBase));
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
