// The work tree as git sees it: what the index lists, with what `git status` reports laid over it.

import { diskEntry, diskSnapshot, isInstalled, unstoredEntry, workTreeOf } from "./disk";
import { git, type Repository, records } from "./git";
import { indexEntry, listedFiles, recordsWith } from "./listing";
import { idsOnDisk } from "./object-ids";
import { type Entry, isRegular, makeSnapshot, overlay, type Snapshot } from "./snapshot";
import { ABSENT, type Before, grep, listIndex, storedEntry } from "./trees";

export interface WorkTree {
  snapshot: Snapshot;
  /** How HEAD differs from it. May list a file that was changed and then changed back. */
  sinceHead: Before;
  /** Paths where the index differs from HEAD. */
  staged: ReadonlySet<string>;
  /** Paths that are not in the index. */
  untracked: ReadonlySet<string>;
}

// Unlike `git diff`, `git status` compares content and still leaves the index unwritten.
const STATUS = ["status", "--porcelain=v2", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=dirty"];

/** How `ls-files -v` tags the files that git takes on trust: assume-unchanged, skip-worktree, and both. */
const [ASSUMED, SKIPPED, BOTH] = ["h ", "S ", "s "];

export async function readWorkTree(repo: Repository): Promise<WorkTree> {
  if (repo.commonDir === null) {
    const snapshot = diskSnapshot(repo);
    return { snapshot, sinceHead: new Map(), staged: new Set(), untracked: new Set(snapshot.entries().keys()) };
  }
  const [status, listing] = await Promise.all([git(repo.root, STATUS), listIndex(repo)]);
  const { dirty, ...found } = readStatus(repo.root, status);
  for (const entry of await wronglyAssumed(repo.root, listing)) {
    dirty.set(entry.path, diskEntry(repo.root, entry.path));
    if (!found.sinceHead.has(entry.path)) found.sinceHead.set(entry.path, entry);
  }
  const files = listedFiles(listing, (record) => trackedEntry(repo.root, record));
  const tracked = makeSnapshot(workTreeOf(repo), files, grep(repo, []));
  return { snapshot: overlay(tracked, dirty, workTreeOf(repo)), ...found };
}

/** `dirty` is how the disk differs from the index. */
function readStatus(root: string, status: Buffer): Omit<WorkTree, "snapshot"> & { dirty: Map<string, Entry | null> } {
  const dirty = new Map<string, Entry | null>();
  const sinceHead: Before = new Map();
  const staged = new Set<string>();
  const untracked = new Set<string>();
  for (const record of records(status)) {
    if (record[0] === "?") {
      const path = record.slice(2);
      const entry = isInstalled(path) ? null : diskEntry(root, path);
      if (!entry) continue;
      untracked.add(path);
      dirty.set(path, entry);
      if (!sinceHead.has(path)) sinceHead.set(path, null);
    } else if (record[0] === "1" || record[0] === "u") {
      // Field positions of HEAD's mode and oid, the disk's mode, and the path. In a conflict, HEAD is stage 2.
      const [headMode, headOid, diskMode, name] = record[0] === "1" ? [3, 6, 5, 8] : [4, 8, 6, 10];
      const fields = record.split(" ");
      const path = fields.slice(name).join(" ");
      const mode = fields[diskMode] as string;
      sinceHead.set(path, storedEntry(path, fields[headMode], fields[headOid]));
      if (record[2] !== ".") staged.add(path);
      if (record[3] !== ".") dirty.set(path, mode === ABSENT ? null : unstoredEntry(path, mode));
    }
  }
  return { dirty, sinceHead, staged, untracked };
}

/** The index's entries for the files that git assumes to be unchanged, and that are not. */
async function wronglyAssumed(root: string, listing: Buffer): Promise<Entry[]> {
  const assumed = recordsWith(listing, ASSUMED)
    .filter((record) => record.startsWith(ASSUMED))
    .map((record) => indexEntry(record, false))
    .filter(isRegular);
  const present = assumed.filter(({ path }) => isRegular(diskEntry(root, path)));
  const ids = await idsOnDisk(root, present);
  const unchanged = new Set(present.filter(({ oid }, at) => oid === ids[at]));
  return assumed.filter((entry) => !unchanged.has(entry));
}

/** Edits to a skip-worktree file are the user's own settings, and no part of a change. The digest has to see them. */
function trackedEntry(root: string, record: string): Entry {
  const entry = indexEntry(record, true);
  const isSkipped = record.startsWith(SKIPPED) || record.startsWith(BOTH);
  return isSkipped && diskEntry(root, entry.path) ? { ...entry, oid: null } : entry;
}
