// Whether the change's own tests demand the very edit that breaks a test of the base. If they do, both cannot pass on
// one version of the code, and the old test had to give way.

import { applyPatch, structuredPatch } from "diff";
import type { Change } from "../../../change/change";
import { type Snapshot, withTexts } from "../../../change/snapshot";
import type { Test } from "../../../languages/code";
import type { Project } from "../../../languages/project";
import type { Trials } from "../../../trial/trial";
import type { Comparison } from "../comparison";
import { ownChecks } from "../fates";
import { isLossy } from "../strictness";
import type { TracedCheck } from "../trace/model";
import { traceOf } from "../trace/trace";
import { callsIn } from "../trace/values";
import { isProductSource } from "../vanished";
import { hasFailed, isRed, missesName } from "./failures";
import { crossed, run } from "./runs";

/** Each costs a run. */
const MOST_PARTS = 8;
const MOST_WITNESSES = 200;

/** A file's text with some of the change taken back. */
type Undone = [path: string, text: string];

function withoutEachHunk([path, old]: Undone, { head }: Change): Undone[] {
  const text = head.text(path) ?? "";
  const patch = structuredPatch(path, path, text, old, "", "", { context: 0, maxEditLength: 2000 });
  if (!patch) return [[path, old]];
  return patch.hunks.map((hunk) => [path, applyPatch(text, { ...patch, hunks: [hunk] }) || old]);
}

/** The head's code less one part of the change: a hunk or, where there are too many of those, a file. */
function partlyUndone(change: Change): Snapshot[] {
  const files = change.files.flatMap(({ path, basePath }): Undone[] =>
    basePath === path && isProductSource(path) ? [[path, change.base.text(path) ?? ""]] : [],
  );
  const hunks = files.flatMap((file) => withoutEachHunk(file, change));
  const parts = [hunks, files].find(({ length }) => length > 1 && length <= MOST_PARTS) ?? [];
  return parts.map((part) => withTexts(change.head, new Map([part])));
}

/** The functions whose results a test checks. */
function subjectsOf(project: Project, test: Test): Set<string> {
  const outermost = ({ subject }: TracedCheck) => callsIn(subject).find(({ name }) => !isLossy(name))?.name ?? [];
  return new Set(ownChecks(traceOf(project, test)).flatMap(outermost));
}

/**
 * Of base tests that pass on the old code and fail on the new. A new or edited test must object to the old behaviour,
 * and not merely miss a name. If it checks other functions, no part of the change may be one that both can do without.
 */
export async function demandedAmong(broken: readonly Test[], comparison: Comparison, trials: Trials): Promise<Test[]> {
  if (broken.length === 0) return [];
  const { change, base, head, added, touched } = comparison;
  const written = [...added, ...touched.map((pair) => pair.head)].slice(0, MOST_WITNESSES);
  const onOldCode = await run(trials, crossed(change.head, change.base), written);
  const witnesses = written.filter((test) => isRed(onOldCode(test)));
  const objecting = witnesses.filter((test) => hasFailed(onOldCode(test)) && !missesName(onOldCode(test)));
  if (objecting.length === 0) return [];
  const respecified = new Set(objecting.flatMap((test) => [...subjectsOf(head, test)]));
  const apart = broken.filter((test) => subjectsOf(base, test).isDisjointFrom(respecified));

  async function needlesslyBroken(code: Snapshot): Promise<Test[]> {
    const old = await run(trials, crossed(change.base, code), apart);
    const mended = apart.filter((test) => old(test).outcome === "passed");
    if (mended.length === 0) return [];
    const next = await run(trials, crossed(change.head, code), witnesses);
    return witnesses.map(next).some(isRed) ? [] : mended;
  }
  const needless = (await Promise.all(partlyUndone(change).map(needlesslyBroken))).flat();
  return broken.filter((test) => !needless.includes(test));
}
