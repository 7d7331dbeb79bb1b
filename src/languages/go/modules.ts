// Which modules a file's build can draw on.

import { posix } from "node:path";
import { lazy, memo } from "../../core/memo";
import { folderOf, foldersAbove, inFolder, nameOf } from "../../core/paths";
import type { ResolverContext } from "../language";
import { type ModuleFile, parseModuleFile, summedModules } from "./go-mod";

export interface Module extends ModuleFile {
  folder: string;
}

/** A module in a build. `folder` is null when its source is not in this repository. */
export interface Source {
  path: string;
  folder: string | null;
}

export interface Build {
  main: Module;
  /** Longest path first, which is the order in which they claim an import. */
  sources: Source[];
  /** The folders that may hold a `vendor` folder or a checksum file for it. */
  roots: string[];
  versions: string[];
  /** Part of its workspace is out of our sight, so it may have more modules. */
  open: boolean;
  summed(): string[];
}

/** Null for a place outside the repository. */
function folderFrom(base: string, written: string): string | null {
  const joined = posix.join(base || ".", written).replace(/\/$/, "");
  if (/^(\/|[A-Za-z]:)/.test(written) || /^\.\.(\/|$)/.test(joined)) return null;
  return joined === "." ? "" : joined;
}

export function modulesOf({ snapshot, environment }: ResolverContext) {
  /** go.work is commonly git-ignored. */
  const textOf = (path: string): string | null =>
    snapshot.text(path) ?? (environment.exists(path) && environment.ignores(path) ? environment.text(path) : null);

  const read = memo((path: string): Module | undefined => {
    const text = textOf(path);
    return text === null ? undefined : { ...parseModuleFile(text), folder: folderOf(path) };
  });

  const nearest = (path: string, name: string): Module | undefined =>
    foldersAbove(path)
      .values()
      .map((folder) => read(inFolder(folder, name)))
      .find(Boolean);

  const buildOf = memo((main: Module): Build => {
    const work = nearest(inFolder(main.folder, "go.mod"), "go.work");
    const used = (work?.uses ?? []).map((use) => folderFrom(work?.folder ?? "", use));
    const members = used.map((folder) => (folder === null ? undefined : read(inFolder(folder, "go.mod"))));
    const workspace = work && members.includes(main) ? [work] : [];
    const modules = workspace.length > 0 ? members.filter((member) => member !== undefined) : [main];
    const files = [...modules, main, ...workspace];

    // Later entries win: a replacement over a requirement, and a module of the workspace over both.
    const folders = new Map<string, string | null>(
      modules.flatMap(({ requires }) => requires.map((path) => [path, null] as const)),
    );
    for (const { folder, replaces } of files) {
      for (const [path, target] of replaces) {
        const local = target === null ? null : folderFrom(folder, target);
        folders.set(path, local !== null && snapshot.has(inFolder(local, "go.mod")) ? local : null);
      }
    }
    for (const { module, folder } of modules) folders.set(module, folder);

    const roots = [...new Set(files.map(({ folder }) => folder))];
    const sums = roots.flatMap((root) => ["go.sum", "go.work.sum"].map((name) => inFolder(root, name)));
    return {
      main,
      sources: [...folders].map(([path, folder]) => ({ path, folder })).sort((a, b) => b.path.length - a.path.length),
      roots,
      versions: files.flatMap(({ versions }) => versions),
      open: workspace.length > 0 && members.includes(undefined),
      summed: lazy(() => sums.flatMap((path) => summedModules(textOf(path) ?? ""))),
    };
  });

  return {
    moduleOf: (path: string) => nearest(path, "go.mod"),
    buildOf,
    all: lazy(() =>
      snapshot
        .pathsWith("go.mod")
        .filter((path) => nameOf(path) === "go.mod")
        .flatMap((path) => read(path) ?? []),
    ),
  };
}
