// Copies use the packages that are installed. A version that the change asks for, and nobody installed, is never tested.

import type { Change, FileChange } from "../change/change";
import { environmentOf } from "../change/environment";
import { parseFields, stringsOf } from "../core/fields";
import { folderOf, foldersAbove, inFolder, nameOf } from "../core/paths";
import { LOCK_READERS } from "../languages/javascript/resolve/locks";
import { manifestsIn } from "../languages/javascript/resolve/manifests";
import { pythonInstallation } from "../languages/python/environment";
import { installedIn } from "../languages/python/resolver/installed";
import { isManifest, readManifest } from "../languages/python/resolver/manifests";
import { namesDependencies } from "../runners";
import { isAside } from "../runners/suite-files";

export interface Bump {
  name: string;
  wanted: string;
  installed: string;
  /** What is installed is not what is wanted. */
  outdated: boolean;
}

/** A range of versions, and not a tag, a path or a `workspace:` link. */
const RANGE = /^[\^~<>=\s]*\d/;
const RELEASE = /^\d+(\.\d+){0,2}$/;

type VersionOf = (name: string) => string | undefined;

/** pnpm keeps the packages that the project does not name itself in a folder of its own. */
const installedForNode =
  ({ repo }: Change, path: string): VersionOf =>
  (name) =>
    foldersAbove(path)
      .flatMap((folder) => ["node_modules", "node_modules/.pnpm/node_modules"].map((each) => inFolder(folder, each)))
      .flatMap((folder) =>
        stringsOf(parseFields(environmentOf(repo).text(`${folder}/${name}/package.json`))?.version),
      )[0];

function installedForPython({ repo }: Change, path: string): VersionOf {
  const environment = installedIn(environmentOf(repo), pythonInstallation(repo.root, folderOf(path)));
  return (name) => (environment.dedicated ? environment.versionOf(name) : undefined);
}

function inPackageJson(change: Change, { path, basePath }: FileChange): Bump[] {
  const before = manifestsIn(change.base).at(folderOf(basePath ?? path))?.dependencies;
  const asked = [...(manifestsIn(change.head).at(folderOf(path))?.dependencies ?? [])];
  return asked.flatMap(([name, wanted]) => {
    if ((before?.get(name) ?? wanted) === wanted || !RANGE.test(wanted)) return [];
    const installed = installedForNode(change, path)(name);
    return installed ? { name, wanted, installed, outdated: !Bun.semver.satisfies(installed, wanted) } : [];
  });
}

type Pins = readonly (readonly [name: string, version: string])[];

/** A lock may hold several versions of a package, so only one that it has let go of is surely outdated. */
function inLock(before: Pins, after: Pins, versionOf: VersionOf): Bump[] {
  const [earlier, later] = [before, after].map((pins) => Map.groupBy(pins, ([name]) => name));
  return [...(later ?? [])].flatMap(([name, pins]) => {
    const [was, now] = [earlier?.get(name), pins].map((list) => new Set(list?.map(([, version]) => version))) as [
      Set<string>,
      Set<string>,
    ];
    const dropped = was.difference(now);
    const installed = dropped.size > 0 && versionOf(name);
    return installed ? { name, wanted: [...now].join(" or "), installed, outdated: dropped.has(installed) } : [];
  });
}

/** Judges plain releases only, by the clauses that name the lowest one allowed. */
function fallsShort(installed: string, specifier: string): boolean {
  const padded = (release: string): string => [...release.split("."), "0", "0"].slice(0, 3).join(".");
  return specifier.split(",").some((clause) => {
    const [, operator, release = ""] = /^(==|>=|~=)(.*)/.exec(clause) ?? [];
    if (!RELEASE.test(release) || !RELEASE.test(installed)) return false;
    const order = Bun.semver.order(padded(installed), padded(release));
    return operator === "==" ? order !== 0 : order < 0;
  });
}

function inPython(change: Change, { path, basePath }: FileChange): Bump[] {
  const versionOf = installedForPython(change, path);
  const [before, after] = [readManifest(basePath ?? path, change.base.text), readManifest(path, change.head.text)];
  if (after.pins) return inLock(before.pins ?? [], after.pins, versionOf);
  return after.requirements.flatMap(({ name, specifier: wanted }) => {
    const earlier = before.requirements.filter((old) => old.name === name).map(({ specifier }) => specifier);
    const installed = earlier.length > 0 && !earlier.includes(wanted) && versionOf(name);
    return wanted && installed ? { name, wanted, installed, outdated: fallsShort(installed, wanted) } : [];
  });
}

function inFile(change: Change, file: FileChange): Bump[] {
  const { path, basePath } = file;
  const readLock = LOCK_READERS.get(nameOf(path));
  if (readLock) {
    const pinsIn = (text: string | null): Pins => readLock(text ?? "") ?? [];
    return inLock(
      pinsIn(change.base.text(basePath ?? path)),
      pinsIn(change.head.text(path)),
      installedForNode(change, path),
    );
  }
  if (nameOf(path) === "package.json") return inPackageJson(change, file);
  return isManifest(path) ? inPython(change, file) : [];
}

/** The installed dependencies for which the change asks another version. Go, Rust and Java fetch their own. */
export const bumpsIn = (change: Change): Bump[] =>
  change.files.flatMap((file) => (namesDependencies(file.path) && !isAside(file.path) ? inFile(change, file) : []));
