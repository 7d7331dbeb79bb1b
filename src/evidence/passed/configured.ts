import type { Snapshot } from "../../change/snapshot";
import { readShellLine } from "../../runners/shell-line";
import { filesOfSnapshot } from "../../runners/shell-line/scripts/workspaces";
import { joinSelections, repositoryPath, selectionOf, testStepOf } from "./coverage";
import { type Run, sameSelection } from "./spool";

/** Whether the runs did all that `tests.command` does. That is the whole suite by the project's own word. */
export function fulfil(runs: readonly Run[], command: string, snapshot: Snapshot): boolean {
  const { root } = snapshot.repo;
  const complete = runs.filter(({ gap }) => !gap);
  const wanted = readShellLine(command, { folder: root, ...filesOfSnapshot(snapshot, root) })
    .steps.flatMap((step) => testStepOf(step) ?? [])
    .map((test) => selectionOf(test, snapshot, repositoryPath(root, test.step.folder) ?? ""));
  if (wanted.length === 0) return false;
  const joined = [...Map.groupBy(wanted, ({ runner }) => runner).values()].map(joinSelections);
  const isMet = (selection: Run["selection"]): boolean =>
    complete.some((run) => sameSelection(run.selection, selection));
  return wanted.every(isMet) || joined.every(isMet);
}
