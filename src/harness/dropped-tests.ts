// Tests that the agent added, saw fail, and took out again. The base never had them, so they are no reduction, and a
// scratch test may well go. But the user would want to know.

import { lstatSync } from "node:fs";
import { join } from "node:path";
import type { Change } from "../change/change";
import { openSpool, type Run, sameSelection } from "../evidence/passed/spool";
import { pathOfTest } from "../languages/code";
import { projectOf } from "../languages/project";
import { mayHoldTests } from "../languages/test-code";

type DatedRun = Run & { at: number };

/** A test's own name, without its groups or its table row. */
const nameOfTest = (id: string): string => id.split("::").at(-1)?.split(/[[/]/)[0] ?? "";

export const isInBase = ({ base }: Change, id: string): boolean =>
  base.text(pathOfTest(id))?.includes(nameOfTest(id)) ?? false;

const sizeOf = ({ counts }: Run): number => counts.passed + counts.failed + counts.skipped;

/** Runs list only their failures. So a later one may have passed the test while it was still there, or renamed. */
function mayHavePassed(root: string, id: string, failed: Run, later: DatedRun[]): boolean {
  const path = pathOfTest(id);
  const editedAt = lstatSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? Number.POSITIVE_INFINITY;
  const repeated = later.find((run) => sameSelection(run.selection, failed.selection));
  return (
    later.some(({ at, files }) => at < editedAt && files.includes(path)) ||
    (repeated !== undefined && sizeOf(repeated) >= sizeOf(failed))
  );
}

/** Their ids. `since` is when the work began. */
export async function droppedTests(change: Change, since: number): Promise<string[]> {
  const entries = (await openSpool(change)).since(since);
  const runs = entries.flatMap(({ at, runs }) => runs.map((run) => ({ ...run, at })));
  const lastFailures = new Map(runs.flatMap((run, at) => run.failing.map((id) => [id, at] as const)));
  const suspects = [...lastFailures].flatMap(([id, at]) => {
    const isNew = id.includes("::") && !isInBase(change, id);
    return isNew && !mayHavePassed(change.repo.root, id, runs[at] as Run, runs.slice(at + 1)) ? id : [];
  });
  if (suspects.length === 0) return [];
  const texts = change.files.flatMap(({ path }) => (mayHoldTests(path) && change.head.text(path)) || []);
  // It may have moved to another file, or have a title that is computed, and so is nowhere spelt out.
  const mayRemain = (id: string): boolean =>
    texts.some((text) => text.includes(nameOfTest(id))) ||
    projectOf(change.head)
      .tests(pathOfTest(id))
      .some(({ dynamic }) => dynamic);
  return suspects.filter((id) => !mayRemain(id));
}
