// The ids that git gives to content. Nothing is written.

import { foldersAbove, inFolder } from "../core/paths";
import { git, submoduleAt } from "./git";
import { type Entry, isRegular, MODE, type Snapshot } from "./snapshot";

const MAX_HASHED_HERE = 1 << 20;
const CARRIAGE_RETURN = 13;

const computed = new WeakMap<Entry, string>();

/** Git's id for some bytes, made with the same hash as the id `like`. */
const blobId = (bytes: Uint8Array, like: string | null): string =>
  new Bun.CryptoHasher(like?.length === 64 ? "sha256" : "sha1")
    .update(`blob ${bytes.length}\0`)
    .update(bytes)
    .digest("hex");

/** Git hashes the files on disk, so that its line-end and LFS filters apply as they would in a commit. */
export async function idsOnDisk(root: string, entries: readonly Entry[]): Promise<string[]> {
  if (entries.length === 0) return [];
  const lines = entries.map(({ path }) => `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"\n`);
  return (await git(root, ["hash-object", "--stdin-paths"], lines.join(""))).toString().split("\n");
}

/** Without attributes, git changes nothing but line ends on the way in. Most files are thereby spared a git call. */
const mayBeFiltered = (snapshot: Snapshot, path: string): boolean =>
  foldersAbove(path).some((folder) => snapshot.has(inFolder(folder, ".gitattributes"))) ||
  snapshot.size(path) > MAX_HASHED_HERE ||
  (snapshot.bytes(path)?.includes(CARRIAGE_RETURN) ?? true);

/** The id that each entry has, or would have if it were committed. */
export async function objectIds(snapshot: Snapshot, entries: readonly Entry[]): Promise<string[]> {
  const { root, head } = snapshot.repo;
  const unknown = entries.filter((entry) => entry.oid === null && !computed.has(entry));
  const files = unknown.filter((entry) => entry.onDisk && isRegular(entry) && mayBeFiltered(snapshot, entry.path));
  const ids = await idsOnDisk(root, files);
  for (const [at, entry] of files.entries()) computed.set(entry, ids[at] as string);
  for (const entry of unknown.filter((other) => !computed.has(other))) {
    const id =
      entry.mode === MODE.submodule
        ? (await submoduleAt(snapshot.repo, entry.path))?.head
        : blobId(snapshot.bytes(entry.path) ?? new Uint8Array(), head);
    computed.set(entry, id ?? "");
  }
  return entries.map((entry) => entry.oid ?? (computed.get(entry) as string));
}
