// The work on a few files, as if no other had changed. It needs no `git status`, so it costs the same in a repository
// of any size.

import { readBlobs } from "../change/blobs";
import type { DiskSnapshot } from "../change/disk";
import { environmentOf } from "../change/environment";
import { entryWith, isRegular } from "../change/snapshot";
import type { Before } from "../change/trees";
import { decodeText } from "../core/text";
import { projectOf, sourceOf } from "../languages/project";
import { languageIdOf } from "../languages/registry";
import { CONFIG_FILE } from "../policy/defaults";
import { layUsersFiles, originOf } from "./origin";
import type { Session } from "./session";
import { isMerging, type Work, workSince } from "./work";

export interface Glance extends Work {
  /** Whether the checks took git-ignored code, such as a stale build, for the project's. Ask once they have run. */
  wasMisled(): boolean;
}

/**
 * Null unless each file's own history is plain: one that is new may have been renamed, and one that has been committed
 * to may hold pulled work.
 */
export async function glanceAt(
  session: Session,
  head: DiskSnapshot,
  edited: readonly string[],
): Promise<Glance | null> {
  const { repo } = head;
  const origin = originOf(session, repo);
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
  if (edited.some((path) => before.get(path) === null)) return null;

  function wasMisled(): boolean {
    const others = head.found().filter((path) => languageIdOf(path) && !edited.includes(path));
    return others.length > 0 && environmentOf(repo).ignores(...others);
  }
  return { ...(await workSince(origin, head, before, new Set())), wasMisled };
}
