// Other people's work that came in during the session, by a pull, merge, rebase or checkout. The reflog tells it from
// the agent's own commits, even once those are pushed or rebased, and it is replayed on the origin.

import { applyPatch, structuredPatch } from "diff";
import { ask, type Repository } from "../change/git";
import { type Entry, entryWith, overlay, type Snapshot } from "../change/snapshot";
import { type Before, differences } from "../change/trees";
import { languageIdOf } from "../languages/registry";
import type { Origin } from "./origin";

/** The difference between these two commits is not the agent's work. */
interface Pull {
  from: string;
  to: string;
}

const MOST_MOVES = 2000;
const OWN_COMMIT = /^(commit( \((amend|initial)\))?|revert|am):/;

/** The moves of HEAD since the work began, oldest first. With no reflog to go by, one of unknown cause. */
async function movesSince(repo: Repository, { commit: origin, at }: Origin): Promise<(Pull & { cause: string })[]> {
  if (!repo.head || repo.head === origin) return [];
  const format = ["--no-show-signature", "--date=unix", "--format=%H %gd %gs"];
  const log = ["log", "--walk-reflogs", `-${MOST_MOVES}`, ...format, "HEAD", "--"];
  const entries = ((await ask(repo.root, log)) ?? "").split("\n").map((line) => {
    const [commit = "", when = "", ...words] = line.split(" ");
    return { commit, cause: words.join(" "), isRecent: Number(when.replace(/\D/g, "")) >= Math.floor(at / 1000) };
  });
  // The agent may have come back to the origin since, to compare with it or to merge its branch there.
  const visits = entries.flatMap(({ commit }, index) => (commit === origin ? index : []));
  const began = visits.findLast((index) => entries[index - 1]?.isRecent) ?? visits[0] ?? -1;
  const start = origin ? began : entries.length - 1;
  if (origin && start < 0) return [{ from: origin, to: repo.head, cause: "" }];
  return entries
    .slice(0, start)
    .map(({ commit, cause }, index) => ({ from: entries[index + 1]?.commit ?? commit, to: commit, cause }))
    .reverse();
}

/** What the other side brings to a merge that has conflicts. How they are resolved is the agent's work. */
async function otherSide({ root }: Repository, ours: string, theirs: string): Promise<Pull[]> {
  const from = await ask(root, ["merge-base", ours, theirs]);
  return from ? [{ from, to: theirs }] : [];
}

async function pullsSince(repo: Repository, origin: Origin): Promise<Pull[]> {
  const goesBack = async ({ from, to }: Pull): Promise<boolean> =>
    (await ask(repo.root, ["merge-base", "--is-ancestor", to, from])) !== null;
  const pulls: Pull[] = [];
  for (const { cause, ...move } of await movesSince(repo, origin)) {
    if (OWN_COMMIT.test(cause) || (cause.startsWith("reset:") && (await goesBack(move)))) continue;
    const last = pulls.at(-1);
    if (cause.startsWith("commit (merge):")) pulls.push(...(await otherSide(repo, move.from, `${move.to}^2`)));
    // Only the sum of a rebase's steps is what it pulled.
    else if (last?.to === move.from) last.to = move.to;
    else pulls.push(move);
  }
  return [...pulls, ...(await otherSide(repo, "HEAD", "MERGE_HEAD"))];
}

/** The origin's version of a file with a pulled edit made to it. Null when the two collide. */
function merged(path: string, origin: Snapshot, from: Snapshot, to: Snapshot): Entry | null {
  if (!languageIdOf(path)) return null;
  const [text, old, pulled] = [origin.text(path), from.text(path), to.text(path)];
  if (text === null || old === null || pulled === null) return null;
  const patch = structuredPatch(path, path, old, pulled, "", "", { context: 1, maxEditLength: 2000 });
  const result = patch && applyPatch(text, patch);
  return typeof result === "string" ? entryWith(path, result, to.entry(path)?.mode) : null;
}

/** Adds what was pulled to `before`, which holds how the origin differs from `head`. */
export async function layPulls(origin: Origin, head: Snapshot, before: Before): Promise<void> {
  const { repo } = head;
  const isSame = (a?: Entry | null, b?: Entry | null): boolean => (a && b ? !!a.oid && a.oid === b.oid : !a && !b);
  for (const { from, to } of await pullsSince(repo, origin)) {
    const [old, pulled] = await Promise.all([differences(repo, from, to), differences(repo, to, from)]);
    const sides = [overlay(head, before), overlay(head, old), overlay(head, pulled)] as const;
    for (const [path, theirs] of pulled) {
      const isUntouched = isSame(sides[0].entry(path), old.get(path));
      const entry = isUntouched ? theirs : (merged(path, ...sides) ?? theirs);
      if (isSame(entry, head.entry(path))) before.delete(path);
      else before.set(path, entry);
    }
  }
}
