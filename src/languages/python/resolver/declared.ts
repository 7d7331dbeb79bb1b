// Which manifests speak for which files.

import { lazy, memo } from "../../../core/memo";
import { folderOf, foldersAbove, inFolder, isWithin } from "../../../core/paths";
import type { ResolverContext } from "../../language";
import { normalName } from "./distributions";
import { inlineManifest, isLockFile, isManifest, MANIFEST_WORDS, type Manifest, readManifest } from "./manifests";
import type { Requirement } from "./requirements";
import type { Oldest } from "./standard";

export interface Declared {
  /** What the manifests above a file ask for, less the project's own distributions. */
  requirements: Requirement[];
  /** The distributions that those manifests build. */
  own: string[];
  /** Null when there is no lock file. */
  locked(): string[] | null;
  incomplete: boolean;
  hasManifest: boolean;
  /** The x of the oldest Python 3.x that is allowed; 0 when nothing says. */
  oldestMinor: number;
}

export interface Declarations {
  of(path: string): Declared;
  oldestFor(path: string): Oldest;
  /** What any manifest in or below a folder asks for, less the distributions that are built there. */
  within(folder: string): string[];
  /** The folder of the nearest manifest above a file that builds a distribution, else the root. */
  homeOf(path: string): string;
}

function oldestMinorIn(range = ""): number {
  const minors = range.split("||").map((part) => Number(/(?:>=?|[~=]=|[~^]|^)\s*3\.(\d+)/.exec(part.trim())?.[1] ?? 0));
  return Math.min(...minors);
}

function merge(manifests: Manifest[], locks: () => Manifest[]): Declared {
  const own = manifests.flatMap(({ name }) => (name ? normalName(name) : []));
  return {
    own,
    requirements: manifests.flatMap(({ requirements }) => requirements).filter(({ name }) => !own.includes(name)),
    locked: lazy(() => {
      const lists = [...manifests, ...locks()].flatMap(({ locked }) => (locked ? [locked] : []));
      return lists.length > 0 ? lists.flat().filter((name) => !own.includes(name)) : null;
    }),
    incomplete: manifests.some(({ incomplete }) => incomplete),
    hasManifest: manifests.some(({ name, requirements }) => name || requirements.length > 0),
    oldestMinor: oldestMinorIn(manifests.find(({ python }) => python)?.python),
  };
}

export function declarationsIn({ snapshot, facts, outline }: ResolverContext): Declarations {
  const manifestAt = memo((path: string) => readManifest(path, snapshot.text));
  const filesIn = (folder: string) => [...(snapshot.children(folder) ?? [])].map((name) => inFolder(folder, name));
  const pathsIn = memo((folder: string) =>
    filesIn(folder)
      .flatMap((path) => (/requirements$/.test(path) ? filesIn(path) : path))
      // A package's own setup.py is an ordinary module.
      .filter(
        (path) => isManifest(path) && !(path.endsWith("/setup.py") && snapshot.has(inFolder(folder, "__init__.py"))),
      ),
  );

  function above(folder: string, inline: Manifest[] = []): Declared {
    const paths = foldersAbove(inFolder(folder, "_")).flatMap(pathsIn);
    const manifests = paths.filter((path) => !isLockFile(path)).map(manifestAt);
    // A script that lists its own needs runs outside the project's locked environment.
    return merge([...inline, ...manifests], () => (inline.length > 0 ? [] : paths.filter(isLockFile).map(manifestAt)));
  }
  const everyManifest = lazy(() =>
    [...new Set(MANIFEST_WORDS.flatMap(snapshot.pathsWith))].filter((path) => isManifest(path) && !isLockFile(path)),
  );
  const ofFolder = memo((folder: string) => above(folder));

  const of = memo((path: string) => {
    const script = outline(path)?.source.includes("/// script") ? facts(path) : null;
    const inline = script && inlineManifest(script);
    return inline ? above(folderOf(path), [inline]) : ofFolder(folderOf(path));
  });

  return {
    of,
    oldestFor: (path) => () => of(path).oldestMinor,
    within: memo((folder: string) => {
      const manifests = everyManifest()
        .filter((path) => isWithin(folder, path))
        .map(manifestAt);
      return [...new Set(merge(manifests, () => []).requirements.map(({ name }) => name))];
    }),
    homeOf: (path) =>
      foldersAbove(path).find((folder) => pathsIn(folder).some((each) => !isLockFile(each) && manifestAt(each).name)) ??
      "",
  };
}
