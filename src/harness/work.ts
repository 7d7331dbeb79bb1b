import { existsSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { readBlobs } from "../change/blobs";
import { type Change, pairFiles, readSides } from "../change/change";
import { diskSnapshot } from "../change/disk";
import type { Repository } from "../change/git";
import { entryWith, isRegular, overlay, type Snapshot } from "../change/snapshot";
import type { Before } from "../change/trees";
import { readWorkTree, type WorkTree } from "../change/worktree";
import { decodeText } from "../core/text";
import { projectOf, sourceOf } from "../languages/project";
import { CONFIG_FILE } from "../policy/defaults";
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
function isMerging({ root }: Repository): boolean {
  const marker = join(root, ".git");
  const isLink = statSync(marker, { throwIfNoEntry: false })?.isFile();
  const folder = isLink ? readFileSync(marker, "utf8").replace("gitdir:", "").trim() : marker;
  return existsSync(resolve(root, folder, "MERGE_HEAD"));
}

async function workSince(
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

/** All of the work. */
export async function openWork(session: Session, repo: Repository): Promise<Work & { tree: WorkTree }> {
  const origin = originOf(session, repo);
  const { commit } = origin;
  const tree = await readWorkTree(repo);
  const range = { base: commit ? { commit, label: LABEL } : null, head: "worktree" } as const;
  const { head, before, untracked } = await readSides(repo, range, tree);
  if (!commit) for (const path of head.entries().keys()) before.set(path, null);
  layUsersFiles(session, origin.files, head, before);
  if (commit !== repo.head || isMerging(repo)) await (await import("./pulls")).layPulls(origin, head, before);
  return { ...(await workSince(origin, head, before, untracked)), tree };
}

/**
 * The work on a few files, as if no other had changed. It needs no `git status`, so it costs the same in a repository
 * of any size. Null unless each file's own history is plain: one that is new may have been renamed, and one that has
 * been committed to may hold pulled work.
 */
export async function glanceAt(session: Session, repo: Repository, edited: readonly string[]): Promise<Work | null> {
  const [origin, head] = [originOf(session, repo), diskSnapshot(repo)];
  const canAskFor = (path: string): boolean => isRegular(head.entry(path)) && !/[\r\n]/.test(path);
  if (!origin.commit || isMerging(repo) || !edited.every(canAskFor)) return null;
  const paths = [...edited, CONFIG_FILE];
  const names = [...new Set([origin.commit, repo.head])].flatMap((commit) => paths.map((path) => `${commit}:${path}`));
  const reading = readBlobs(repo.root, names);
  // The files are parsed while git answers.
  edited.forEach(projectOf(head).facts);
  const blobs = await reading;
  if (blobs.some((blob, at) => blob?.oid !== blobs[at % paths.length]?.oid)) return null;

  const before: Before = new Map();
  for (const [at, path] of paths.entries()) {
    const [then, now] = [blobs[at]?.content, head.has(path) ? sourceOf(head, path) : undefined];
    if (typeof now === "string") return null;
    if ((then && decodeText(then)) !== now?.source) before.set(path, then ? entryWith(path, then) : null);
  }
  const usersFiles = origin.files.filter(({ path }) => paths.includes(path));
  layUsersFiles(session, usersFiles, head, before);
  return edited.some((path) => before.get(path) === null) ? null : workSince(origin, head, before, new Set());
}
