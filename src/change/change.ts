import { isWithin } from "../core/paths";
import type { Location, Repository } from "./git";
import { objectIds } from "./object-ids";
import { type Range, resolveRange, type Selection } from "./range";
import { findRenames } from "./renames";
import { type Entry, overlay, type Snapshot } from "./snapshot";
import { type Before, commitSnapshot, differences, emptySnapshot, indexSnapshot } from "./trees";
import { readWorkTree, type WorkTree } from "./worktree";

export interface FileChange {
  status: "added" | "modified" | "deleted" | "renamed";
  /** At head; for a deleted file, at base. */
  path: string;
  /** Null for an added file. */
  basePath: string | null;
}

export interface Change {
  repo: Repository;
  selection: Selection;
  base: Snapshot;
  head: Snapshot;
  /** Every changed file, whatever the target, in path order. */
  files: FileChange[];
  /** The repository path that reports are narrowed to; "" for all of it. */
  target: string;
  inTarget(path: string): boolean;
  /** The head's files that git does not track. */
  untracked: ReadonlySet<string>;
}

interface Sides {
  head: Snapshot;
  before: Before;
  untracked: ReadonlySet<string>;
}

export async function openChange({ repo, target }: Location, selection: Selection): Promise<Change> {
  // Finding the base can take several git calls, and the work tree need not wait for them.
  const [range, workTree] = await Promise.all([
    resolveRange(repo, selection),
    selection.kind === "default" ? readWorkTree(repo) : undefined,
  ]);
  const { head, before, untracked } = await readSides(repo, range, workTree);
  // The base is the head with the changes undone, so the two share every file that they agree on.
  const base = range.base ? overlay(head, before, { kind: "commit", ...range.base }) : emptySnapshot(repo);
  const paths = [...(range.base ? before : head.entries()).keys()].sort();
  const files = await pairFiles(base, head, paths);
  return { repo, selection, base, head, files, target, inTarget: (path) => isWithin(target, path), untracked };
}

export async function readSides(repo: Repository, { base, head }: Range, workTree?: WorkTree): Promise<Sides> {
  const since = (to: string | null): Promise<Before> | Before =>
    base && to ? differences(repo, base.commit, to) : new Map();
  if (head !== "worktree") {
    const [snapshot, before] = await Promise.all(
      head === "index"
        ? [indexSnapshot(repo), since("index")]
        : [commitSnapshot(repo, head.commit, head.label), since(head.commit)],
    );
    return { head: snapshot, before, untracked: new Set() };
  }

  const [{ snapshot, sinceHead, staged, untracked }, committed] = await Promise.all([
    workTree ?? readWorkTree(repo),
    since(repo.head),
  ]);
  const before: Before = new Map([...sinceHead, ...committed]);
  // A file changed in two steps (committed or staged, then edited) may be back where it began.
  const twice = [...sinceHead.keys()].filter((path) => before.get(path) && (committed.has(path) || staged.has(path)));
  const entries = twice.flatMap((path): Entry | [] => snapshot.entry(path) ?? []);
  const ids = await objectIds(snapshot, entries);
  for (const [at, { path, mode }] of entries.entries()) {
    const old = before.get(path);
    if (old?.mode === mode && old.oid === ids[at]) before.delete(path);
  }
  return { head: snapshot, before, untracked };
}

/** What became of each of `paths`, which are sorted and differ between the two sides. */
export async function pairFiles(base: Snapshot, head: Snapshot, paths: string[]): Promise<FileChange[]> {
  const removed = paths.filter((path) => base.has(path) && !head.has(path));
  const added = paths.filter((path) => !base.has(path) && head.has(path));
  const renames = await findRenames(base, head, removed, added);
  const moved = new Set(renames.values());
  return paths.flatMap((path): FileChange | [] => {
    if (base.has(path))
      return moved.has(path) ? [] : { status: head.has(path) ? "modified" : "deleted", path, basePath: path };
    const basePath = renames.get(path) ?? null;
    return head.has(path) ? { status: basePath === null ? "added" : "renamed", path, basePath } : [];
  });
}

/** Every path that the change touches, on either side. */
export const touchedPaths = ({ files }: Change): string[] => [
  ...new Set(files.flatMap(({ path, basePath }) => [path, basePath ?? path])),
];

/** For an empty change, the flag that was probably meant. */
export function emptyChangeHint({ selection, target, files }: Change): string {
  if (target && files.length > 0) return `Nothing changed under ${target}. Leave the path out to check everything.`;
  if (selection.kind === "staged") return "Nothing is staged. Stage the change, or use --changed for unstaged edits.";
  if (selection.kind === "changed")
    return "Nothing is uncommitted. Use --from BRANCH, or --from HEAD~1 for the last commit.";
  if (selection.kind === "default") return "For work that is already committed, use --from HEAD~1 or --from BRANCH.";
  return "The two sides are the same. Check their order, or use --changed for uncommitted edits.";
}
