import { git, type Repository, records, succeeded, tryGit } from "./git";
import { type Entry, makeSnapshot, type Search, type Snapshot } from "./snapshot";

/** For each path that differs, the version on the older side; null where that side lacks the file. */
export type Before = Map<string, Entry | null>;

export function storedEntry(path: string, mode = "", oid = ""): Entry | null {
  return mode === "000000" ? null : { path, mode, oid, onDisk: false };
}

/**
 * Parses `ls-files -v --stage` (tag, mode, oid, stage) or `ls-tree` (mode, type, oid). `unwatched` is told of the files
 * that git takes on trust: those marked assume-unchanged or skip-worktree.
 */
export function parseListing(
  output: Buffer,
  oidField: 1 | 2,
  onDisk: boolean,
  unwatched?: string[],
): Map<string, Entry> {
  const entries = new Map<string, Entry>();
  const start = oidField === 1 ? 2 : 0;
  for (const record of records(output)) {
    const tab = record.indexOf("\t");
    const path = record.slice(tab + 1);
    const oid = oidField === 1 ? record.slice(9, tab - 2) : record.slice(record.lastIndexOf(" ", tab) + 1, tab);
    entries.set(path, { path, mode: record.slice(start, start + 6), oid, onDisk });
    if (unwatched && "hsS".includes(record[0] as string)) unwatched.push(path);
  }
  return entries;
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
  const list = (): Map<string, Entry> => parseListing(listing, 2, false);
  return makeSnapshot({ repo, kind: "commit", label, commit }, list, grep(repo, [commit], `${commit}:`));
}

export async function indexSnapshot(repo: Repository): Promise<Snapshot> {
  // `git add -N` lists a file in the index, though no commit would hold it.
  const [listing, announced] = await Promise.all([
    listIndex(repo),
    git(repo.root, ["diff-files", "--name-only", "-z", "--diff-filter=A"]),
  ]);
  const list = (): Map<string, Entry> => {
    const entries = parseListing(listing, 1, false);
    for (const path of records(announced)) entries.delete(path);
    return entries;
  };
  return makeSnapshot({ repo, kind: "index", label: "index", commit: null }, list, grep(repo, ["--cached"]));
}

export const emptySnapshot = (repo: Repository): Snapshot =>
  makeSnapshot({ repo, kind: "empty", label: "nothing", commit: null }, () => new Map());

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
