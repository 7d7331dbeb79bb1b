import { lstatSync, readdirSync } from "node:fs";
import { inFolder } from "../core/paths";
import { wronglyAssumed } from "./assumed";
import { git, type Repository, records } from "./git";
import { indexEntry, listedFiles } from "./listing";
import { type Entry, filesIn, type Identity, MODE, makeSnapshot, overlay, type Snapshot } from "./snapshot";
import { type Before, grep, listIndex, storedEntry } from "./trees";

export interface WorkTree {
  snapshot: Snapshot;
  /** How HEAD differs from it. May list a file that was changed and then changed back. */
  sinceHead: Before;
  /** Paths where the index differs from HEAD. */
  staged: ReadonlySet<string>;
  /** Paths that are not in the index. */
  untracked: ReadonlySet<string>;
}

/** Installed packages and tool caches are never the project's own files, even where nobody told git to ignore them. */
const INSTALLED =
  /(^|\/)(node_modules|__pycache__|\.pytest_cache|\.mypy_cache|\.ruff_cache|\.venv|\.tox|site-packages)\//;

const identityOf = (repo: Repository): Identity => ({ repo, kind: "worktree", label: "work tree", commit: null });

function diskEntry(root: string, path: string): Entry | null {
  const stat = lstatSync(`${root}/${path}`, { throwIfNoEntry: false });
  if (stat?.isSymbolicLink()) return { path, mode: MODE.symlink, oid: null, onDisk: true };
  return stat?.isFile()
    ? { path, mode: stat.mode & 0o100 ? MODE.executable : MODE.file, oid: null, onDisk: true }
    : null;
}

// Unlike `git diff`, `git status` compares content and still leaves the index unwritten.
const STATUS = ["status", "--porcelain=v2", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=dirty"];

export async function readWorkTree(repo: Repository): Promise<WorkTree> {
  if (repo.commonDir === null) return readFolder(repo);
  const [status, listing] = await Promise.all([git(repo.root, STATUS), listIndex(repo)]);
  const dirty = new Map<string, Entry | null>();
  const sinceHead: Before = new Map();
  const staged = new Set<string>();
  const untracked = new Set<string>();

  for (const record of records(status)) {
    if (record[0] === "?") {
      const path = record.slice(2);
      const entry = INSTALLED.test(path) || path === "node_modules" ? null : diskEntry(repo.root, path);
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
      if (record[3] !== ".") dirty.set(path, mode === "000000" ? null : { path, mode, oid: null, onDisk: true });
    }
  }
  for (const entry of wronglyAssumed(repo.root, listing)) {
    dirty.set(entry.path, diskEntry(repo.root, entry.path));
    if (!sinceHead.has(entry.path)) sinceHead.set(entry.path, entry);
  }
  const files = listedFiles(listing, (record) => trackedEntry(repo.root, record));
  const tracked = makeSnapshot(identityOf(repo), files, grep(repo, []));
  return { snapshot: overlay(tracked, dirty, identityOf(repo)), sinceHead, staged, untracked };
}

/** Git takes on trust the files that are marked assume-unchanged or skip-worktree. */
const UNWATCHED_TAGS = "hsS";

/** `git status` keeps quiet about edits to some files. Even those that are not the change's, the digest has to see. */
function trackedEntry(root: string, record: string): Entry {
  const entry = indexEntry(record, true);
  return UNWATCHED_TAGS.includes(record.charAt(0)) && diskEntry(root, entry.path) ? { ...entry, oid: null } : entry;
}

function readFolder(repo: Repository): WorkTree {
  const entries = new Map<string, Entry>();
  const walk = (folder: string): void => {
    for (const item of readdirSync(`${repo.root}/${folder}`, { withFileTypes: true })) {
      const path = inFolder(folder, item.name);
      const entry = item.isDirectory() ? null : diskEntry(repo.root, path);
      if (entry) entries.set(path, entry);
      else if (item.isDirectory() && item.name !== ".git" && !INSTALLED.test(`${path}/`)) walk(path);
    }
  };
  walk("");
  const snapshot = makeSnapshot(identityOf(repo), filesIn(entries));
  return { snapshot, sinceHead: new Map(), staged: new Set(), untracked: new Set(entries.keys()) };
}
