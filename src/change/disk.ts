// The files that lie on disk, whatever git knows of them.

import { type Dirent, lstatSync, readdirSync } from "node:fs";
import { orElse } from "../core/errors";
import { lazy, memo } from "../core/memo";
import { folderOf, inFolder, nameOf } from "../core/paths";
import { gitSync, type Repository, records } from "./git";
import { type Entry, type Identity, MODE, makeSnapshot, type Snapshot } from "./snapshot";
import { grep } from "./trees";

/** Installed packages and tool caches are never the project's own files, even where nobody told git to ignore them. */
export const isInstalled = (path: string): boolean =>
  /(^|\/)(node_modules|__pycache__|\.pytest_cache|\.mypy_cache|\.ruff_cache|\.venv|\.tox|site-packages)\/|^node_modules$/.test(
    path,
  );

export const workTreeOf = (repo: Repository): Identity => ({
  repo,
  kind: "worktree",
  label: "work tree",
  commit: null,
});

export const unstoredEntry = (path: string, mode: string): Entry => ({ path, mode, oid: null, onDisk: true });

/** Null unless there is a file or a symlink at the path. */
export function diskEntry(root: string, path: string): Entry | null {
  const stat = lstatSync(`${root}/${path}`, { throwIfNoEntry: false });
  if (stat?.isSymbolicLink()) return unstoredEntry(path, MODE.symlink);
  return stat?.isFile() ? unstoredEntry(path, stat.mode & 0o100 ? MODE.executable : MODE.file) : null;
}

const LIST_UNIGNORED = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];

export interface DiskSnapshot extends Snapshot {
  /** The files that it has answered for so far. */
  found(): string[];
}

/**
 * Each folder is read when it is first asked about, so this costs the same in a repository of any size. Unlike a
 * work tree from `readWorkTree`, it answers for ignored files too, and `pathsWith` may name a deleted one.
 */
export function diskSnapshot(repo: Repository): DiskSnapshot {
  const { root, commonDir } = repo;

  // Names are compared here, since some file systems ignore their case.
  const itemAt = (path: string): Dirent | undefined => itemsIn(folderOf(path)).get(nameOf(path));
  const itemsIn = memo((folder: string): Map<string, Dirent> => {
    if (folder !== "" && !itemAt(folder)?.isDirectory()) return new Map();
    const isOwn = (item: Dirent): boolean =>
      item.name !== ".git" && !isInstalled(inFolder(folder, item.name) + (item.isDirectory() ? "/" : ""));
    // Git, too, passes over a folder that it may not read.
    const items = orElse(() => readdirSync(`${root}/${folder}`, { withFileTypes: true }), []);
    return new Map(items.filter(isOwn).map((item) => [item.name, item]));
  });

  const found = new Map<string, Entry>();
  function entry(path: string): Entry | undefined {
    const item = found.has(path) ? undefined : itemAt(path);
    if (item?.isFile() || item?.isSymbolicLink())
      found.set(path, unstoredEntry(path, item.isFile() ? MODE.file : MODE.symlink));
    return found.get(path);
  }
  const children = memo((folder: string) => (itemsIn(folder).size > 0 ? new Set(itemsIn(folder).keys()) : undefined));

  const walk = (folder: string): string[] =>
    [...itemsIn(folder).keys()]
      .map((name) => inFolder(folder, name))
      .flatMap((path) => (entry(path) ? path : walk(path)));
  const listed = lazy(() => (commonDir === null ? walk("") : records(gitSync(root, LIST_UNIGNORED))));
  const entries = lazy(
    () =>
      new Map(
        listed()
          .flatMap((path) => entry(path) ?? [])
          .map((each) => [each.path, each]),
      ),
  );
  const pathsWith = (text: string): string[] => listed().filter((path) => path.includes(text) && !isInstalled(path));

  const search = commonDir === null ? undefined : grep(repo, ["--untracked"]);
  return {
    ...makeSnapshot(workTreeOf(repo), { entries, entry, children, pathsWith }, search),
    found: () => [...found.keys()],
  };
}
