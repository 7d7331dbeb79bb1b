import { lstatSync, readFileSync, readlinkSync } from "node:fs";
import { codeOf } from "../core/errors";
import { type InputLimit, refuseOversized } from "../core/files";
import { lazy, memo } from "../core/memo";
import { childrenIn, inFolder } from "../core/paths";
import { decodeText } from "../core/text";
import { readBlobSync, readBlobs } from "./blobs";
import type { Repository } from "./git";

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

export const isRegular = (entry: Entry | null | undefined): boolean => entry?.mode.startsWith("100") ?? false;

/** The files of a commit, the index or the work tree. */
export interface Snapshot {
  readonly repo: Repository;
  readonly kind: "commit" | "index" | "worktree" | "empty" | "derived";
  /** How reports name it. */
  readonly label: string;
  readonly commit: string | null;
  /** Costs far more than the next four, in a large repository. */
  entries(): ReadonlyMap<string, Entry>;
  entry(path: string): Entry | undefined;
  has(path: string): boolean;
  /** The names directly inside a folder; undefined when there is no such folder. */
  children(folder: string): ReadonlySet<string> | undefined;
  /** The files whose path holds some text. */
  pathsWith(text: string): string[];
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

export type Files = Pick<Snapshot, "entries" | "entry" | "children" | "pathsWith">;

export const NO_FILES: Files = {
  entries: () => new Map(),
  entry: () => undefined,
  children: () => undefined,
  pathsWith: () => [],
};

/** For each path, the version that replaces another; null where the file is removed. */
export type Changes = ReadonlyMap<string, Entry | null>;

function changedFiles(parent: Files, changes: Changes): Files {
  const entry = (path: string) => (changes.has(path) ? (changes.get(path) ?? undefined) : parent.entry(path));
  const entries = lazy(() => {
    if (changes.size === 0) return parent.entries();
    const merged = new Map(parent.entries());
    for (const [path, changed] of changes) {
      if (changed) merged.set(path, changed);
      else merged.delete(path);
    }
    return merged;
  });
  const changedIn = lazy(() => childrenIn(changes.keys()));
  const children = memo((folder: string): ReadonlySet<string> | undefined => {
    const changed = changedIn().get(folder);
    if (!changed) return parent.children(folder);
    const names = new Set(parent.children(folder));
    for (const name of changed) {
      const path = inFolder(folder, name);
      if (entry(path) || children(path)) names.add(name);
      else names.delete(name);
    }
    return names.size > 0 ? names : undefined;
  });
  const pathsWith = (text: string): string[] => [
    ...parent.pathsWith(text).filter((path) => !changes.has(path)),
    ...[...changes.keys()].filter((path) => changes.get(path) && path.includes(text)),
  ];
  return { entries, entry, children, pathsWith };
}

/** `parent` with some files replaced or removed. */
export function overlay(parent: Snapshot, changes: Changes, identity: Partial<Identity> = {}): Snapshot {
  const snapshot: Snapshot = makeSnapshot(
    { repo: parent.repo, kind: "derived", label: parent.label, commit: null, ...identity },
    changedFiles(parent, changes),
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

/** A version of a file that exists only in memory. */
export const entryWith = (path: string, content: string | Uint8Array, mode: string = MODE.file): Entry => ({
  path,
  mode,
  oid: null,
  onDisk: false,
  content: Buffer.from(content),
});

/** `parent` with some files rewritten, or removed where the text is null. */
export function withTexts(parent: Snapshot, texts: ReadonlyMap<string, string | null>): Snapshot {
  const entryFor = (path: string, text: string): Entry =>
    entryWith(path, text, parent.entry(path)?.mode === MODE.executable ? MODE.executable : MODE.file);
  return overlay(
    parent,
    new Map([...texts].map(([path, text]) => [path, text === null ? null : entryFor(path, text)])),
  );
}

/** Far past any source or settings file: this is data, and is not worth the memory. */
const MAX_SEARCHED_BYTES = 64 << 20;

async function containing(snapshot: Snapshot, paths: string[], words: readonly string[]): Promise<string[]> {
  await snapshot.preload(paths);
  return paths.filter((path) => {
    const text = snapshot.size(path) > MAX_SEARCHED_BYTES ? null : snapshot.text(path);
    return text !== null && words.some((word) => text.includes(word));
  });
}

export function makeSnapshot(identity: Identity, files: Files, search?: Search): Snapshot {
  const { root } = identity.repo;
  const { entries, entry } = files;
  const snapshot: Snapshot = {
    ...identity,
    ...files,
    has: (path) => entry(path) !== undefined,
    children: (folder) => files.children(folder) ?? (folder === "" ? new Set() : undefined),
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
        const filled = fill(root, fresh);
        for (const found of fresh) loading.set(found, filled);
      }
      await Promise.all(new Set(wanted.map((found) => loading.get(found))));
    },
    search: search ?? ((words) => containing(snapshot, [...entries().keys()], words)),
  };
  return snapshot;
}

/** Blobs that git has been asked for, so that two callers share one call. */
const loading = new WeakMap<Entry, Promise<void>>();

const isUnread = (entry: Entry): boolean => !entry.content && entry.oid !== null && entry.mode !== MODE.submodule;

async function fill(root: string, entries: Entry[]): Promise<void> {
  const ids = entries.map(({ oid }) => oid as string);
  const blobs = await readBlobs(root, ids);
  for (const [at, entry] of entries.entries()) entry.content = blobs[at]?.content;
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
  if (isUnread(entry)) entry.content = readBlobSync(root, entry.oid as string)?.content;
  return entry.content ?? null;
}
