// Copies use the packages that are installed. A version that the change asks for, and nobody installed, is never tested.

import type { Change, FileChange } from "../change/change";
import { environmentOf } from "../change/environment";
import { folderOf, foldersAbove, inFolder, nameOf } from "../core/paths";
import { parseFields, stringsOf } from "../languages/javascript/resolve/json";
import { manifestsIn } from "../languages/javascript/resolve/manifests";
import { pythonInstallation } from "../languages/python/environment";
import { installedIn } from "../languages/python/resolver/installed";
import { isManifest, readManifest } from "../languages/python/resolver/manifests";
import { isAside } from "../runners/detect";

export interface Outdated {
  name: string;
  wanted: string;
  installed: string;
}

/** A range of versions, and not a tag, a path or a `workspace:` link. */
const RANGE = /^[\^~<>=\s]*\d/;
const RELEASE = /^\d+(\.\d+){0,2}$/;

function inNode({ repo, base, head }: Change, { path, basePath }: FileChange): Outdated[] {
  const before = manifestsIn(base).at(folderOf(basePath ?? path))?.dependencies;
  const asked = [...(manifestsIn(head).at(folderOf(path))?.dependencies ?? [])];
  return asked.flatMap(([name, wanted]) => {
    if (before?.get(name) === wanted || !RANGE.test(wanted)) return [];
    const [installed] = foldersAbove(path).flatMap((folder) =>
      stringsOf(parseFields(environmentOf(repo).text(inFolder(folder, `node_modules/${name}/package.json`)))?.version),
    );
    return installed && !Bun.semver.satisfies(installed, wanted) ? { name, wanted, installed } : [];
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

function inPython({ repo, base, head }: Change, { path, basePath }: FileChange): Outdated[] {
  const environment = installedIn(environmentOf(repo), pythonInstallation(repo.root, folderOf(path)));
  const before = readManifest(basePath ?? path, base.text).requirements;
  return readManifest(path, head.text).requirements.flatMap(({ name, specifier: wanted }) => {
    if (!environment.dedicated || before.some((old) => old.name === name && old.specifier === wanted)) return [];
    const installed = environment.versionOf(name);
    return wanted && installed && fallsShort(installed, wanted) ? { name, wanted, installed } : [];
  });
}

/** The dependencies that the change moves to a version other than the installed one. Go, Rust and Java fetch their own. */
export function outdatedInstalls(change: Change): Outdated[] {
  return change.files.flatMap((file) => {
    if (isAside(file.path)) return [];
    if (nameOf(file.path) === "package.json") return inNode(change, file);
    return isManifest(file.path) ? inPython(change, file) : [];
  });
}
