import { lstatSync, readFileSync, readlinkSync } from "node:fs";
import { codeOf } from "../core/errors";
import { type InputLimit, refuseOversized } from "../core/files";
import { lazy } from "../core/memo";
import { folderOf, nameOf } from "../core/paths";
import { decodeText } from "../core/text";
import { git, gitSync, type Repository } from "./git";

export const MODE = { file: "100644", executable: "100755", symlink: "120000", submodule: "160000" } as const;

/** One version of one file. Snapshots that agree on a file share its Entry, so it serves as a cache key. */
export interface Entry {
  readonly path: string;
  readonly mode: string;
  /** Null when git does not hold this content: an edited or untracked file, or one made in memory. */
  readonly oid: string | null;
  /** The work tree holds this content, which is quicker to read than a blob. */
  readonly onDisk: boolean;
  /** The content, once a blob has been read or when it was made in memory. */
  content?: Uint8Array;
}

export const isRegular = (entry: Entry): boolean => entry.mode.startsWith("100");

/** The files of a commit, the index or the work tree. */
export interface Snapshot {
  readonly repo: Repository;
  readonly kind: "commit" | "index" | "worktree" | "empty" | "derived";
  /** How reports name it. */
  readonly label: string;
  readonly commit: string | null;
  entries(): ReadonlyMap<string, Entry>;
  entry(path: string): Entry | undefined;
  has(path: string): boolean;
  /** The names directly inside a folder; undefined when there is no such folder. */
  children(folder: string): ReadonlySet<string> | undefined;
  /** Null for a missing file or a submodule. A symlink reads as its target's name. */
  bytes(path: string): Uint8Array | null;
  /** With LF line ends and no byte order mark. */
  text(path: string): string | null;
  /** In bytes, without reading a file that is on disk. */
  size(path: string): number;
  /** Reads many blobs in one git call. Never required: it only makes later reads quick. */
  preload(paths: Iterable<string>): Promise<void>;
  /** The text files that contain any of the words. */
  search(words: readonly string[]): Promise<string[]>;
}

/** The bytes of an input that has a limit. One that is over it is refused unread. */
export function inputIn(snapshot: Snapshot, path: string, limit: InputLimit): Uint8Array | null {
  if (snapshot.has(path)) refuseOversized(path, snapshot.size(path), limit);
  return snapshot.bytes(path);
}

export type Identity = Pick<Snapshot, "repo" | "kind" | "label" | "commit">;
export type Search = Snapshot["search"];

export type Files = Pick<Snapshot, "entries" | "entry">;

export const filesIn = (entries: ReadonlyMap<string, Entry>): Files => ({
  entries: () => entries,
  entry: (path) => entries.get(path),
});

/** `parent` with some files replaced, or removed where the value is null. */
export function overlay(
  parent: Snapshot,
  changes: ReadonlyMap<string, Entry | null>,
  identity: Partial<Identity> = {},
): Snapshot {
  const entries = lazy(() => {
    const merged = new Map(parent.entries());
    for (const [path, entry] of changes) {
      if (entry) merged.set(path, entry);
      else merged.delete(path);
    }
    return merged;
  });
  const snapshot: Snapshot = makeSnapshot(
    { repo: parent.repo, kind: "derived", label: parent.label, commit: null, ...identity },
    { entries, entry: (path) => (changes.has(path) ? (changes.get(path) ?? undefined) : parent.entry(path)) },
    async (words) => {
      const [inherited, own] = await Promise.all([
        parent.search(words),
        containing(snapshot, [...changes.keys()], words),
      ]);
      return [...inherited.filter((path) => !changes.has(path)), ...own];
    },
  );
  return snapshot;
}

/** `parent` with some files rewritten, or removed where the text is null. */
export function withTexts(parent: Snapshot, texts: ReadonlyMap<string, string | null>): Snapshot {
  const entryFor = (path: string, text: string): Entry => {
    const mode = parent.entry(path)?.mode === MODE.executable ? MODE.executable : MODE.file;
    return { path, mode, oid: null, onDisk: false, content: Buffer.from(text) };
  };
  return overlay(
    parent,
    new Map([...texts].map(([path, text]) => [path, text === null ? null : entryFor(path, text)])),
  );
}

async function containing(snapshot: Snapshot, paths: string[], words: readonly string[]): Promise<string[]> {
  await snapshot.preload(paths);
  return paths.filter((path) => {
    const text = snapshot.text(path);
    return text !== null && words.some((word) => text.includes(word));
  });
}

export function makeSnapshot(identity: Identity, { entries, entry }: Files, search?: Search): Snapshot {
  const { root } = identity.repo;
  const folders = lazy(() => indexFolders(entries().keys()));
  const snapshot: Snapshot = {
    ...identity,
    entries,
    entry,
    has: (path) => entry(path) !== undefined,
    children: (folder) => folders().get(folder),
    bytes(path) {
      const found = entry(path);
      return found ? read(root, found) : null;
    },
    text(path) {
      const bytes = snapshot.bytes(path);
      return bytes && decodeText(bytes);
    },
    size(path) {
      const stat = entry(path)?.onDisk ? lstatSync(`${root}/${path}`, { throwIfNoEntry: false }) : undefined;
      return stat?.size ?? snapshot.bytes(path)?.length ?? 0;
    },
    async preload(paths) {
      const wanted = [...paths]
        .flatMap((path) => entry(path) ?? [])
        .filter((found) => !found.onDisk && isUnread(found));
      const fresh = wanted.filter((found) => !loading.has(found));
      if (fresh.length > 0) {
        const filled = git(root, CAT_FILE, request(fresh)).then((output) => fill(fresh, output));
        for (const found of fresh) loading.set(found, filled);
      }
      await Promise.all(new Set(wanted.map((found) => loading.get(found))));
    },
    search: search ?? ((words) => containing(snapshot, [...entries().keys()], words)),
  };
  return snapshot;
}

function indexFolders(paths: Iterable<string>): Map<string, Set<string>> {
  const folders = new Map([["", new Set<string>()]]);
  const add = (path: string): void => {
    const folder = folderOf(path);
    if (!folders.has(folder)) {
      folders.set(folder, new Set());
      add(folder);
    }
    folders.get(folder)?.add(nameOf(path));
  };
  for (const path of paths) add(path);
  return folders;
}

/** Blobs that git has been asked for, so that two callers share one call. */
const loading = new WeakMap<Entry, Promise<void>>();

const CAT_FILE = ["cat-file", "--batch"];
const isUnread = (entry: Entry): boolean => !entry.content && entry.oid !== null && entry.mode !== MODE.submodule;
const request = (entries: Entry[]): string => entries.map(({ oid }) => `${oid}\n`).join("");

function fill(entries: Entry[], output: Buffer): void {
  let at = 0;
  for (const entry of entries) {
    const start = output.indexOf(10, at) + 1;
    const size = Number(output.toString("latin1", at, start).split(" ")[2]);
    const missing = Number.isNaN(size);
    if (!missing) entry.content = output.subarray(start, start + size);
    at = missing ? start : start + size + 1;
  }
}

function read(root: string, entry: Entry): Uint8Array | null {
  if (entry.onDisk && entry.mode !== MODE.submodule) {
    const path = `${root}/${entry.path}`;
    try {
      return entry.mode === MODE.symlink ? readlinkSync(path, "buffer") : readFileSync(path);
    } catch (error) {
      // A sparse checkout leaves files off the disk, and core.symlinks=false writes links as plain files.
      if (!["ENOENT", "ENOTDIR", "EINVAL"].includes(codeOf(error) ?? "")) throw error;
    }
  }
  if (isUnread(entry)) fill([entry], gitSync(root, CAT_FILE, request([entry])));
  return entry.content ?? null;
}
