import { sha256 } from "../core/hash";
import { foldersAbove, inFolder } from "../core/paths";
import { isStatePath } from "../core/state";
import { ask, git } from "./git";
import { type Entry, isRegular, MODE, type Snapshot } from "./snapshot";

const computed = new WeakMap<Entry, string>();

export const MAX_HASHED_HERE = 1 << 20;

/** Git's id for some bytes, made with the same hash as the id `like`. */
export const blobId = (bytes: Uint8Array, like: string | null): string =>
  new Bun.CryptoHasher(like?.length === 64 ? "sha256" : "sha1")
    .update(`blob ${bytes.length}\0`)
    .update(bytes)
    .digest("hex");

/** Without attributes, git changes nothing but line ends on the way in. Most files are thereby spared a git call. */
const mayBeFiltered = (snapshot: Snapshot, path: string): boolean =>
  foldersAbove(path).some((folder) => snapshot.has(inFolder(folder, ".gitattributes"))) ||
  snapshot.size(path) > MAX_HASHED_HERE ||
  (snapshot.bytes(path)?.includes(13) ?? true);

/** The id that each entry has, or would have if it were committed. Writes nothing. */
export async function objectIds(snapshot: Snapshot, entries: readonly Entry[]): Promise<string[]> {
  const { root, head } = snapshot.repo;
  const unknown = entries.filter((entry) => entry.oid === null && !computed.has(entry));
  // Git hashes what is on disk, so that its line-end and LFS filters apply as they would in a commit.
  const files = unknown.filter((entry) => entry.onDisk && isRegular(entry) && mayBeFiltered(snapshot, entry.path));
  if (files.length > 0) {
    const paths = files.map(({ path }) => `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"\n`).join("");
    const ids = (await git(root, ["hash-object", "--stdin-paths"], paths)).toString().split("\n");
    for (const [at, entry] of files.entries()) computed.set(entry, ids[at] as string);
  }
  for (const entry of unknown.filter((other) => !computed.has(other))) {
    if (entry.mode === MODE.submodule) {
      computed.set(entry, (await ask(`${root}/${entry.path}`, ["rev-parse", "HEAD"])) ?? "");
    } else {
      const bytes = snapshot.bytes(entry.path) ?? new Uint8Array();
      computed.set(entry, blobId(bytes, head));
    }
  }
  return entries.map((entry) => entry.oid ?? (computed.get(entry) as string));
}

/** Names a snapshot's content outside `.shipmoor/`. Staging or committing the same content does not change it. */
export async function contentDigest(snapshot: Snapshot, omit?: (path: string) => boolean): Promise<string> {
  const entries = [...snapshot.entries().values()].filter(({ path }) => !isStatePath(path) && !omit?.(path));
  const ids = await objectIds(snapshot, entries);
  return sha256(
    entries
      .map(({ path, mode }, at) => `${path}\0${mode} ${ids[at]}\0`)
      .sort()
      .join(""),
  );
}
