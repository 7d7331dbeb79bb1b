// Brings a folder to a layout by writing only what differs. Nothing on disk is trusted: a file stays only if its
// stamp is the one noted when we wrote it, so a killed run or a test that edits the copy costs a rewrite and no more.

import {
  constants,
  copyFileSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  rmSync,
  symlinkSync,
  unlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { folderOf, inFolder } from "../core/paths";
import { runToolSync } from "../core/process";
import { checkOut } from "./checkout";
import type { Item, Layout } from "./layout";

/** For each file, the key of the item written there and the stamp that it then had. */
export type Ledger = Map<string, [key: string, stamp: string]>;

function stampOf(place: string): string {
  const { ino, size, ctimeMs } = lstatSync(place);
  return `${ino} ${size} ${ctimeMs}`;
}

export function removeTree(place: string): void {
  try {
    rmSync(place, { recursive: true, force: true });
  } catch {
    // A test may leave a folder that it made read-only.
    runToolSync(["chmod", "-R", "u+rwX", place], { cwd: "/", env: process.env });
    rmSync(place, { recursive: true, force: true });
  }
}

function foldersOf(layout: Layout): Set<string> {
  const folders = new Set([""]);
  for (const [path, { kind }] of layout) {
    for (let folder = kind === "folder" ? path : folderOf(path); !folders.has(folder); folder = folderOf(folder))
      folders.add(folder);
  }
  return folders;
}

/** Removes all that is not wanted, or not as we left it. Returns the files and folders that stay. */
function sweep(root: string, folders: ReadonlySet<string>, isCurrent: (path: string) => boolean): Set<string> {
  const kept = new Set<string>();
  const visit = (folder: string): void => {
    kept.add(folder);
    let hasBytecode = false;
    for (const entry of readdirSync(`${root}/${folder}`, { withFileTypes: true })) {
      const path = inFolder(folder, entry.name);
      if (entry.isDirectory() && folders.has(path)) visit(path);
      else if (entry.isDirectory() && entry.name === "__pycache__") hasBytecode = true;
      else if (entry.isDirectory()) removeTree(`${root}/${path}`);
      else if (!folders.has(path) && isCurrent(path)) kept.add(path);
      else unlinkSync(`${root}/${path}`);
    }
    // Python would take bytecode for current if only the size and the second matched.
    for (const name of hasBytecode ? readdirSync(`${root}/${folder}/__pycache__`) : []) {
      if (!kept.has(inFolder(folder, name.replace(/\..*/, ".py")))) removeTree(`${root}/${folder}/__pycache__/${name}`);
    }
  };
  visit("");
  return kept;
}

function write(place: string, item: Item): void {
  if (item.kind === "link") symlinkSync(item.target, place);
  else if (item.kind === "bytes")
    writeFileSync(place, item.bytes, { flag: "wx", mode: item.executable ? 0o777 : 0o666 });
  else if (item.kind === "file") {
    copyFileSync(item.source, place, constants.COPYFILE_EXCL);
    // A clone keeps its source's time, which would let cargo or make take an old build for current.
    if (process.platform === "darwin") utimesSync(place, new Date(), new Date());
  }
}

export async function sync(root: string, layout: Layout, before: Ledger): Promise<Ledger> {
  mkdirSync(root, { recursive: true });
  const folders = foldersOf(layout);
  const kept = sweep(root, folders, (path) => {
    const [key, stamp] = before.get(path) ?? [];
    return key !== undefined && key === layout.get(path)?.key && stamp === stampOf(`${root}/${path}`);
  });
  for (const folder of [...folders].filter((one) => !kept.has(one)).sort())
    mkdirSync(`${root}/${folder}`, { recursive: true });

  // Where a link and a folder want the same path the folder wins, so nothing is ever written through a link.
  const files = [...layout].filter(([path]) => !folders.has(path));
  const missing = files.filter(([path]) => !kept.has(path));
  const blobs = missing.flatMap(([path, item]) =>
    item.kind === "blob" ? { ...item, below: path.slice(0, -item.entry.path.length) } : [],
  );
  for (const [path, item] of missing) if (item.kind !== "link") write(`${root}/${path}`, item);
  for (const [repository, own] of Map.groupBy(blobs, (blob) => blob.repository)) {
    await checkOut(
      repository,
      own.map(({ entry }) => entry),
      `${root}/${own[0]?.below}`.replace(/\/$/, ""),
    );
  }
  for (const [path, item] of missing) if (item.kind === "link") write(`${root}/${path}`, item);

  return new Map(
    files.map(([path, { key }]) => [path, (kept.has(path) && before.get(path)) || [key, stampOf(`${root}/${path}`)]]),
  );
}

/** A copy as a build left it. */
export interface Seal {
  folders: Set<string>;
  stamps: Map<string, string>;
}

export function seal(root: string): Seal {
  const sealed: Seal = { folders: new Set(), stamps: new Map() };
  const visit = (folder: string): void => {
    sealed.folders.add(folder);
    for (const entry of readdirSync(`${root}/${folder}`, { withFileTypes: true })) {
      const path = inFolder(folder, entry.name);
      if (entry.isDirectory()) visit(path);
      else sealed.stamps.set(path, stampOf(`${root}/${path}`));
    }
  };
  visit("");
  return sealed;
}

/** Clears away what came after the seal. False when something under it has changed. */
export function restore(root: string, { folders, stamps }: Seal): boolean {
  const kept = sweep(root, folders, (path) => stamps.get(path) === stampOf(`${root}/${path}`));
  return kept.size === folders.size + stamps.size;
}
