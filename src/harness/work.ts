import { existsSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { type Change, pairFiles, readSides } from "../change/change";
import { workTreeOf } from "../change/disk";
import type { Repository } from "../change/git";
import { type Entry, overlay, type Snapshot } from "../change/snapshot";
import type { Before } from "../change/trees";
import { readWorkTree, type WorkTree } from "../change/worktree";
import { loadPolicy, type Policy } from "../policy/policy";
import { usualSeverity } from "../scan/catalog";
import { layUsersFiles, type Origin, originOf } from "./origin";
import type { Session } from "./session";

/** What the agent has changed in a session, committed or not, and none of what the user wrote or it pulled. */
export interface Work {
  change: Change;
  policy: Policy;
}

const LABEL = "the start of the work";

/** Read from the disk, which spares every edit a git call. */
export function isMerging({ root }: Repository): boolean {
  const marker = join(root, ".git");
  const isLink = statSync(marker, { throwIfNoEntry: false })?.isFile();
  const folder = isLink ? readFileSync(marker, "utf8").replace("gitdir:", "").trim() : marker;
  return existsSync(resolve(root, folder, "MERGE_HEAD"));
}

/** `before` holds how the origin differs from `head`. */
export async function workSince(
  origin: Origin,
  head: Snapshot,
  before: Before,
  untracked: ReadonlySet<string>,
): Promise<Work> {
  const kind = origin.commit || origin.files.length > 0 ? "derived" : "empty";
  const base = overlay(head, before, { label: LABEL, kind });
  const files = await pairFiles(base, head, [...before.keys()].sort());
  const [{ repo }, selection] = [head, { kind: "changed" } as const];
  const change: Change = { repo, selection, base, head, files, target: "", inTarget: () => true, untracked };
  return { change, policy: loadPolicy(change, { usualSeverity }) };
}

/** All of the work. `parsed` are files on disk that have been read already, and need not be again. */
export async function openWork(
  session: Session,
  repo: Repository,
  parsed: Entry[] = [],
): Promise<Work & { tree: WorkTree }> {
  const origin = originOf(session, repo);
  const { commit } = origin;
  const tree = await readWorkTree(repo);
  const range = { base: commit ? { commit, label: LABEL } : null, head: "worktree" } as const;
  const { head, before, untracked } = await readSides(repo, range, tree);
  if (!commit) for (const path of head.entries().keys()) before.set(path, null);
  layUsersFiles(session, origin.files, head, before);
  if (commit !== repo.head || isMerging(repo)) await (await import("./pulls")).layPulls(origin, head, before);
  const reused = new Map(parsed.filter(({ path }) => head.has(path)).map((entry) => [entry.path, entry]));
  return { ...(await workSince(origin, overlay(head, reused, workTreeOf(repo)), before, untracked)), tree };
}
