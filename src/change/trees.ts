import { git, type Repository, records, succeeded, tryGit } from "./git";
import { indexEntry, listedFiles, treeEntry } from "./listing";
import { type Entry, makeSnapshot, NO_FILES, overlay, type Search, type Snapshot } from "./snapshot";

/** For each path that differs, the version on the older side; null where that side lacks the file. */
export type Before = Map<string, Entry | null>;

/** The mode that git gives a side which lacks the file. */
export const ABSENT = "000000";

export function storedEntry(path: string, mode = "", oid = ""): Entry | null {
  return mode === ABSENT ? null : { path, mode, oid, onDisk: false };
}

export const listIndex = (repo: Repository): Promise<Buffer> => git(repo.root, ["ls-files", "-v", "--stage", "-z"]);

export function grep(repo: Repository, where: string[], prefix = ""): Search {
  return async (words) => {
    if (words.length === 0) return [];
    const args = ["grep", "-lzIF", "--no-color", "--no-recurse-submodules", "-f", "-", ...where, "--"];
    const result = await tryGit(repo.root, args, `${words.join("\n")}\n`);
    return result.exitCode === 1 ? [] : records(succeeded(args, result)).map((path) => path.slice(prefix.length));
  };
}

export async function commitSnapshot(repo: Repository, commit: string, label: string): Promise<Snapshot> {
  const listing = await git(repo.root, ["ls-tree", "-rz", "--full-tree", commit]);
  const files = listedFiles(listing, treeEntry);
  return makeSnapshot({ repo, kind: "commit", label, commit }, files, grep(repo, [commit], `${commit}:`));
}

export async function indexSnapshot(repo: Repository): Promise<Snapshot> {
  // `git add -N` lists a file in the index, though no commit would hold it.
  const [listing, announced] = await Promise.all([
    listIndex(repo),
    git(repo.root, ["diff-files", "--name-only", "-z", "--diff-filter=A"]),
  ]);
  const identity = { repo, kind: "index", label: "index", commit: null } as const;
  const files = listedFiles(listing, (record) => indexEntry(record, false));
  const listed = makeSnapshot(identity, files, grep(repo, ["--cached"]));
  return overlay(listed, new Map(records(announced).map((path) => [path, null])), identity);
}

export const emptySnapshot = (repo: Repository): Snapshot =>
  makeSnapshot({ repo, kind: "empty", label: "nothing", commit: null }, NO_FILES);

/** How commit `from` differs from commit `to`, or from the index. */
export async function differences(repo: Repository, from: string, to: string | "index"): Promise<Before> {
  if (from === to) return new Map();
  const [command, ...sides] = to === "index" ? ["diff-index", "--cached", from] : ["diff-tree", "-r", from, to];
  const flags = ["--raw", "-z", "--no-renames", "--no-abbrev", "--ignore-submodules=none"];
  const fields = records(await git(repo.root, [command as string, ...flags, ...sides, "--"]));
  const before: Before = new Map();
  for (let at = 0; at < fields.length; at += 2) {
    const [mode, , oid] = (fields[at] as string).slice(1).split(" ");
    const path = fields[at + 1] as string;
    before.set(path, storedEntry(path, mode, oid));
  }
  return before;
}

/** The existing files that were edited by the last commit, up to `commit`, to touch `path`. */
export async function editedAlongside(repo: Repository, commit: string, path: string): Promise<string[]> {
  const last = (await git(repo.root, ["--literal-pathspecs", "rev-list", "-1", commit, "--", path])).toString().trim();
  const listing = ["diff-tree", "-r", "-z", "--no-commit-id", "--name-only", "--diff-filter=M", last];
  return last ? records(await git(repo.root, listing)) : [];
}
