// Copies use the packages that are installed. A version that the change asks for, and nobody installed, is never tested.

import type { Change, FileChange } from "../change/change";
import { environmentOf } from "../change/environment";
import { parseFields, stringsOf } from "../core/fields";
import { folderOf, foldersAbove, inFolder, nameOf } from "../core/paths";
import { manifestsIn } from "../languages/javascript/resolve/manifests";
import { pythonInstallation } from "../languages/python/environment";
import { installedIn } from "../languages/python/resolver/installed";
import { isManifest, readManifest } from "../languages/python/resolver/manifests";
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

function inNode({ repo, base, head }: Change, { path, basePath }: FileChange): Bump[] {
  const before = manifestsIn(base).at(folderOf(basePath ?? path))?.dependencies;
  const asked = [...(manifestsIn(head).at(folderOf(path))?.dependencies ?? [])];
  return asked.flatMap(([name, wanted]) => {
    if ((before?.get(name) ?? wanted) === wanted || !RANGE.test(wanted)) return [];
    const [installed] = foldersAbove(path).flatMap((folder) =>
      stringsOf(parseFields(environmentOf(repo).text(inFolder(folder, `node_modules/${name}/package.json`)))?.version),
    );
    return installed ? { name, wanted, installed, outdated: !Bun.semver.satisfies(installed, wanted) } : [];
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

function inPython({ repo, base, head }: Change, { path, basePath }: FileChange): Bump[] {
  const environment = installedIn(environmentOf(repo), pythonInstallation(repo.root, folderOf(path)));
  const before = readManifest(basePath ?? path, base.text).requirements;
  return readManifest(path, head.text).requirements.flatMap(({ name, specifier: wanted }) => {
    const earlier = before.filter((old) => old.name === name).map(({ specifier }) => specifier);
    if (!environment.dedicated || earlier.length === 0 || earlier.includes(wanted)) return [];
    const installed = environment.versionOf(name);
    return wanted && installed ? { name, wanted, installed, outdated: fallsShort(installed, wanted) } : [];
  });
}

/** The installed dependencies for which the change asks another version. Go, Rust and Java fetch their own. */
export function bumpsIn(change: Change): Bump[] {
  return change.files.flatMap((file) => {
    if (isAside(file.path)) return [];
    if (nameOf(file.path) === "package.json") return inNode(change, file);
    return isManifest(file.path) ? inPython(change, file) : [];
  });
}
