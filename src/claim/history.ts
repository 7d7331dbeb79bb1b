// How the head's acceptance set stands to the base's.

import { type Finding, makeFinding } from "../core/finding";
import type { Project } from "../languages/project";
import type { AcceptanceSet, Criterion } from "./acceptance/criteria";
import { type FoundSet, setIn, setPathsIn } from "./acceptance/find";
import { type Bound, bindAll } from "./binding";
import { checkArtifact } from "./checks";
import { evaluate, type Supporting } from "./evaluate";
import { agree } from "./intent/agreement";
import type { IntentSource } from "./intent/intent";
import type { Prover } from "./proof/prover";

/** The base's tests for the `test` criteria, or none if a required one lacks them. */
async function testsAtBase(base: Project, criteria: readonly Criterion[]): Promise<string[]> {
  const bound = [
    ...(await bindAll(
      base,
      criteria.filter(({ check }) => check === "test"),
    )),
  ];
  const lacksTests = ({ bindings, unknown }: Bound): boolean => bindings.length === 0 || unknown.length > 0;
  if (bound.some(([{ required }, each]) => required && lacksTests(each))) return [];
  return [...new Set(bound.flatMap(([, { bindings }]) => bindings.map(({ test }) => test.id)))];
}

/** Whether the base already has passing tests for every required `test` criterion, and for each other one that has any. */
async function testsPassAtBase({ base, change, trials }: Prover, criteria: readonly Criterion[]): Promise<boolean> {
  const select = await testsAtBase(base, criteria);
  if (select.length === 0) return false;
  const { tests } = await trials.tests({ code: change.base, select });
  return [...tests.values()].every(({ outcome }) => outcome === "passed");
}

const mayBeStale = (set: FoundSet): set is FoundSet & { goal: string } =>
  set.approval === "before" && set.goal !== undefined;

export const isForOtherTask = (set: FoundSet, [first]: readonly IntentSource[]): boolean =>
  mayBeStale(set) && first !== undefined && !agree(first.text, set.goal);

/** Whether `staleness` is sure to find nothing, told without running a test. */
export const isPlainlyCurrent = async (base: Project, set: FoundSet): Promise<boolean> =>
  !mayBeStale(set) || (await testsAtBase(base, set.criteria)).length === 0;

/** Why a set that the base already had belongs to an earlier task, or null if it is this one's. */
export async function staleness(
  prover: Prover,
  set: FoundSet,
  given: readonly IntentSource[],
  cells: Supporting,
): Promise<string | null> {
  if (!mayBeStale(set)) return null;
  if (isForOtherTask(set, given)) return "its goal is not the given intent";
  if (!(await testsPassAtBase(prover, set.criteria))) return null;
  // A set that was agreed ahead of the work may list an old table test, to which this change adds the row that proves it.
  const byList = [...(await bindAll(prover.base, set.criteria))].filter(
    ([{ check }, { tagged }]) => check === "test" && !tagged,
  );
  const proven = await evaluate(
    prover,
    byList.map(([criterion]) => criterion),
    cells,
  );
  return proven.some(({ result }) => result !== "cannot_check") ? null : "its tests already pass without this change";
}

/** Whether the base had already done what its set asked. */
async function wasFinished(prover: Prover, { goal, criteria }: AcceptanceSet): Promise<boolean> {
  const { change, trials } = prover;
  const tasks = criteria.filter(({ check, required }) => required && ["test", "artifact", "command"].includes(check));
  if (goal === undefined || tasks.length === 0) return false;
  const held = await Promise.all([
    !tasks.some(({ check }) => check === "test") || testsPassAtBase(prover, criteria),
    ...tasks.map(async (each) => {
      if (each.check === "command")
        return (await trials.command({ code: change.base }, each.run as string)).exitCode === 0;
      return each.check === "test" || checkArtifact(change.base, each).result === "satisfied";
    }),
  ]);
  return held.every(Boolean);
}

/** Whether `now` asks at least as much as `was`. */
function upholds(now: Criterion, was: Criterion): boolean {
  const keeps = (key: "tests" | "contains"): boolean => was[key].every((item) => now[key].includes(item));
  const sameCheck =
    now.check === was.check && now.run === was.run && now.path === was.path && keeps("tests") && keeps("contains");
  return (
    now.tag === was.tag &&
    (now.required || !was.required) &&
    (sameCheck || (was.check === "judgment" && now.check === "test"))
  );
}

/** The base's sets for the task in hand: the one that was edited, and any other that this one would stand in for. */
function earlierSets({ change }: Prover, set: FoundSet | null, given: readonly IntentSource[]): AcceptanceSet[] {
  const goals = [set?.goal, ...given.map(({ text }) => text)].filter((goal) => goal !== undefined);
  return setPathsIn(change.base).flatMap((path) => {
    const earlier = setIn(change.base, path);
    if (!earlier) return [];
    const replaced = path === set?.path || !change.head.has(path);
    if (earlier.goal === undefined || goals.length === 0) return replaced ? earlier : [];
    const shared = earlier.criteria.filter(({ tag }) => set?.criteria.some((each) => each.tag === tag));
    // A set that keeps a behaviour to be proven is for the same task, however its goal is reworded.
    const keepsTask = replaced && shared.some(({ check }) => check === "test");
    const sameGoal = goals.some((goal) => agree(goal, earlier.goal as string));
    return keepsTask || (sameGoal && (replaced || shared.length > 0)) ? earlier : [];
  });
}

/** A finding for each criterion that was agreed, is still unmet, and is now gone or asks less. */
export async function relaxations(
  prover: Prover,
  set: FoundSet | null,
  given: readonly IntentSource[],
  cells: Supporting,
): Promise<Finding[]> {
  if (set?.approval === "before") return [];
  const kept = set?.criteria ?? [];
  const findings: Finding[] = [];
  for (const earlier of earlierSets(prover, set, given)) {
    const lost = earlier.criteria.filter((was) => !kept.some((now) => upholds(now, was)));
    if (lost.length === 0 || (await wasFinished(prover, earlier))) continue;
    for (const { criterion, result } of await evaluate(prover, lost, cells)) {
      const metEarlier = criterion.check === "test" && (await testsPassAtBase(prover, [criterion]));
      if (result !== "satisfied" && !metEarlier) findings.push(relaxed(criterion, set));
    }
  }
  return findings;
}

function relaxed(was: Criterion, set: FoundSet | null): Finding {
  const now = set?.criteria.find(({ tag, id }) => tag === was.tag || id === was.id);
  return makeFinding({
    rule_id: "gate.acceptance_relaxed",
    subtype: now ? "relaxed" : "dropped",
    severity: was.required ? "high" : "medium",
    path: set?.path ?? ".shipmoor/acceptance.yaml",
    start_line: now?.line ?? 1,
    message: `This change ${now ? "relaxes" : "drops"} the agreed criterion "${was.text}", which is not yet met.`,
    recommendation:
      "Put it back and meet it. If it is no longer wanted, change the set in a reviewed change of its own.",
    evidence: { criterion: was.text, tag: was.tag },
    identity: was.tag,
  });
}
