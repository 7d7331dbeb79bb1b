import { existsSync, lstatSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import { locate } from "../change/git";
import { type Entry, MODE, type Snapshot } from "../change/snapshot";
import { commitSnapshot } from "../change/trees";
import { readWorkTree } from "../change/worktree";
import { sha256 } from "../core/hash";
import { inFolder, isWithin } from "../core/paths";
import { isStatePath } from "../core/state";

/** One thing in a copy. Two with the same `key` have the same content. */
export type Item = { key: string } & (
  | { kind: "file"; source: string }
  | { kind: "blob"; repository: string; entry: Entry }
  | { kind: "bytes"; bytes: Uint8Array | string; executable: boolean }
  | { kind: "link"; target: string }
  | { kind: "folder" }
);

/** What a copy is to hold, by path. */
export type Layout = Map<string, Item>;

export const FOLDER: Item = { kind: "folder", key: "folder" };

export const linkItem = (target: string): Item => ({ kind: "link", key: `link ${target}`, target });

export const bytesItem = (bytes: Uint8Array | string, executable = false): Item => ({
  kind: "bytes",
  key: `bytes ${executable} ${sha256(bytes)}`,
  bytes,
  executable,
});

/** A file on disk, or null when there is none. */
export function fileItem(source: string): (Item & { size: number }) | null {
  const stat = lstatSync(source, { throwIfNoEntry: false });
  if (!stat?.isFile()) return null;
  return {
    kind: "file",
    key: `file ${stat.ino} ${stat.size} ${stat.mtimeMs} ${stat.ctimeMs}`,
    source,
    size: stat.size,
  };
}

/** A link of the user's, aimed so that from a copy it leads to the copy's own files, or to the same place outside. */
export function movedLink(root: string, path: string, target: string): Item {
  const from = dirname(join(root, path));
  const place = resolve(from, target);
  if (!isWithin(root, place)) return linkItem(place);
  return linkItem(
    isAbsolute(target) || !isWithin("/_", resolve("/_", dirname(path), target)) ? relative(from, place) || "." : target,
  );
}

const items = new WeakMap<Entry, Item>();

function itemOf(snapshot: Snapshot, entry: Entry): Item {
  const { root } = snapshot.repo;
  const { path, mode, oid } = entry;
  if (mode === MODE.symlink) return movedLink(root, path, Buffer.from(snapshot.bytes(path) ?? []).toString());
  const onDisk = entry.onDisk ? fileItem(`${root}/${path}`) : null;
  if (onDisk) return onDisk;
  if (oid !== null) return { kind: "blob", key: `blob ${mode} ${oid}`, repository: root, entry };
  return bytesItem(snapshot.bytes(path) ?? "", mode === MODE.executable);
}

/** Git can store a tree that no checkout would accept. */
const UNSAFE = /(^|\/)(\.\.?|\.git|)(\/|$)/i;

/** A snapshot's files, with those of its submodules where they are checked out. */
export async function layoutOf(snapshot: Snapshot): Promise<Layout> {
  const layout: Layout = new Map();
  for (const entry of snapshot.entries().values()) {
    if (UNSAFE.test(entry.path) || isStatePath(entry.path)) continue;
    if (entry.mode === MODE.submodule) {
      layout.set(entry.path, FOLDER);
      for (const [path, item] of await submoduleLayout(snapshot, entry)) layout.set(inFolder(entry.path, path), item);
      continue;
    }
    if (!items.has(entry)) items.set(entry, itemOf(snapshot, entry));
    layout.set(entry.path, items.get(entry) as Item);
  }
  return layout;
}

const submodules = new WeakMap<Entry, Promise<Layout>>();

function submoduleLayout({ repo }: Snapshot, entry: Entry): Promise<Layout> {
  const read = async (): Promise<Layout> => {
    const folder = join(repo.root, entry.path);
    if (!existsSync(join(folder, ".git"))) return new Map();
    const inner = (await locate(folder)).repo;
    const pinned = entry.onDisk ? null : entry.oid;
    return layoutOf(pinned ? await commitSnapshot(inner, pinned, entry.path) : (await readWorkTree(inner)).snapshot);
  };
  // A commit that was never fetched leaves the folder empty, as it would in a checkout.
  if (!submodules.has(entry))
    submodules.set(
      entry,
      read().catch(() => new Map()),
    );
  return submodules.get(entry) as Promise<Layout>;
}
