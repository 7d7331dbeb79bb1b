// The folders that can be on `sys.path` when a file runs.

import type { Snapshot } from "../../../change/snapshot";
import { memo } from "../../../core/memo";
import { folderOf, foldersAbove, inFolder, nameOf } from "../../../core/paths";

import { mayEditPath } from "./path-edits";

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

export function rootsIn(snapshot: Snapshot): Roots {
  const isPackage = (folder: string) => folder !== "" && snapshot.has(inFolder(folder, "__init__.py"));
  const nearFolder = memo((folder: string) =>
    foldersAbove(inFolder(folder, "_"))
      .filter((above) => !isPackage(above))
      .flatMap((above) => [above, inFolder(above, "src")])
      .filter((root) => snapshot.children(root)),
  );

  /** The folders that hold a module or package of this name. */
  const holders = memo((name: string): string[] => {
    const modules = snapshot.pathsWith(name).filter((path) => /\.(py[ix]?|so)$/.test(path));
    const places = new Set([
      ...modules,
      ...[...new Set(modules.map(folderOf))].flatMap((folder) => [folder, ...foldersAbove(folder)]),
    ]);
    return [...new Set([...places].filter((place) => nameOf(place).split(".", 1)[0] === name).map(folderOf))];
  });

  const editsPath = memo((from: string) => mayEditPath(snapshot, from));

  return {
    isPackaged: (folder) => foldersAbove(inFolder(folder, "_")).some(isPackage),
    packageNamed: (name) =>
      holders(name)
        .map((folder) => inFolder(folder, name))
        .find(isPackage),
    near: (from) => nearFolder(folderOf(from)),
    far(from, top) {
      const above = foldersAbove(from);
      // The inside of a package is a root only for a script within it, a path edit, or a `src` that is one by mistake.
      return holders(top).filter(
        (folder) => !isPackage(folder) || above.includes(folder) || nameOf(folder) === "src" || editsPath(from),
      );
    },
  };
}
