// What a top-level name may mean within the project.

import { lazy } from "../../../core/memo";
import { foldersAbove } from "../../../core/paths";
import { isWellKnown } from "./distributions";
import { hasSource, isRegularPackage, type Module, type Modules } from "./modules";
import type { Roots } from "./roots";

export interface Candidates {
  /** Under the roots that the layout implies. */
  near: Module[];
  /** Surely what is meant, unless a dependency is: what these lack is missing. */
  firm(): Module[];
  /** All of them. Some only happen to have the name, as `backends/redis.py` does, so they prove nothing. */
  loose(): Module[];
}

export function candidateFinder(roots: Roots, modules: Modules): (from: string, top: string) => Candidates {
  return (from, top) => {
    /** With the parts of a namespace package joined. A module does not import itself. */
    function under(folders: string[]): Module[] {
      const found = [...new Set(folders)].flatMap((folder) => modules.child([folder], top) ?? []);
      const [whole, portions] = [
        found.filter((one) => hasSource(one) || one.opaque),
        found.filter((one) => !hasSource(one)),
      ];
      const others = whole.filter((one) => isRegularPackage(one) || !one.files.includes(from));
      const namespace = portions.flatMap((portion) => portion.folders);
      return namespace.length > 0 ? [...others, { files: [], folders: namespace }] : others;
    }

    const near = roots.near(from);
    const far = lazy(() => roots.far(from, top));

    function isFirm(root: string): boolean {
      const found = modules.child([root], top);
      if (!found) return false;
      if (near.includes(root) && (hasSource(found) || found.opaque)) return true;
      // `far` has only the folders that hold code, and not one of settings that is named after a package.
      if (!far().includes(root)) return false;
      if (roots.isPackaged(root)) return foldersAbove(from).includes(root) && !isWellKnown(top);
      return isRegularPackage(found) || /^$|(^|\/)src$/.test(root) || !isWellKnown(top);
    }

    return {
      near: under(near),
      firm: lazy(() => under([...near, ...far()].filter(isFirm))),
      loose: lazy(() => under([...near, ...far()])),
    };
  };
}
