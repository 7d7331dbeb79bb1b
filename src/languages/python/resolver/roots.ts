// The folders that can be on `sys.path` when a file runs.

import type { Snapshot } from "../../../change/snapshot";
import { lazy, memo } from "../../../core/memo";
import { folderOf, foldersAbove, inFolder, nameOf } from "../../../core/paths";

export interface Roots {
  /** Those that the layout implies: a script's folder, the folders above its package, and their `src`. */
  near(from: string): string[];
  /**
   * Every other folder that holds a module of this name. Workspaces, `PYTHONPATH`, pytest's `pythonpath`, build
   * settings and `sys.path` edits can each make any of them a root, and not all of those can be seen from here.
   */
  far(from: string, top: string): string[];
  /** The folder of some package of this name, wherever it is. */
  packageNamed(name: string): string | undefined;
  /** Whether a folder is a package or lies in one. */
  isPackaged(folder: string): boolean;
}

const EDITS_PATH = /\bsys\.path\b|\baddsitedir\b|\bsyspath_prepend\b/;

export function rootsIn(snapshot: Snapshot): Roots {
  const isPackage = (folder: string) => folder !== "" && snapshot.has(inFolder(folder, "__init__.py"));
  const nearFolder = memo((folder: string) =>
    foldersAbove(inFolder(folder, "_"))
      .filter((above) => !isPackage(above))
      .flatMap((above) => [above, inFolder(above, "src")])
      .filter((root) => snapshot.children(root)),
  );

  const holders = lazy(() => {
    const byName = new Map<string, Set<string>>();
    const add = (path: string): void => {
      const name = nameOf(path).split(".", 1)[0] as string;
      const folders = byName.get(name) ?? new Set();
      if (path === "" || folders.has(folderOf(path))) return;
      byName.set(name, folders.add(folderOf(path)));
      add(folderOf(path));
    };
    for (const path of snapshot.entries().keys()) if (/\.(py[ix]?|so)$/.test(path)) add(path);
    return byName;
  });

  const editsPath = memo((from: string) =>
    [
      from,
      ...foldersAbove(from).flatMap((folder) =>
        ["conftest.py", "__init__.py", "manage.py"].map((name) => inFolder(folder, name)),
      ),
    ].some((path) => EDITS_PATH.test(snapshot.text(path) ?? "")),
  );

  return {
    isPackaged: (folder) => foldersAbove(inFolder(folder, "_")).some(isPackage),
    packageNamed: (name) => [...(holders().get(name) ?? [])].map((folder) => inFolder(folder, name)).find(isPackage),
    near: (from) => nearFolder(folderOf(from)),
    far(from, top) {
      const above = foldersAbove(from);
      // The inside of a package is a root only for a script within it, a path edit, or a `src` that is one by mistake.
      return [...(holders().get(top) ?? [])].filter(
        (folder) => !isPackage(folder) || above.includes(folder) || nameOf(folder) === "src" || editsPath(from),
      );
    },
  };
}

/** Whether a file may put folders that we cannot see, or modules of its own making, within reach of its imports. */
export function reachesOutside(snapshot: Snapshot, from: string, top: string): "path" | "modules" | null {
  const texts = [from, ...foldersAbove(from).map((folder) => inFolder(folder, "conftest.py"))].map(
    (path) => snapshot.text(path) ?? "",
  );
  const makesIt = (text: string) =>
    /\bsys\.modules\b|\bsyspath|\bsys\.path\b/.test(text) && new RegExp(`["'/]${RegExp.escape(top)}["'.]`).test(text);
  if (texts.some(makesIt)) return "modules";
  return texts.some((text) => /\bsys\.path\.(insert|append|extend)|\bsys\.path\S*\s*\+?=[^=]|\baddsitedir\b/.test(text))
    ? "path"
    : null;
}
