// Imports that lead to the project's own files.

import { fieldsOf } from "../../../core/fields";
import { folderOf, isWithin, nameOf } from "../../../core/paths";
import { nearest } from "../../../core/suggest";
import type { Resolution } from "../../language";
import { splitExtension } from "./files";
import { isGeneratedPath } from "./frameworks";
import type { Layout } from "./layout";
import { joinPath } from "./specifiers";

export const UNKNOWN: Resolution = { status: "unknown" };
export const FROM_ENVIRONMENT: Resolution = { status: "found", origin: "environment" };

export const inProject = (paths: string[]): Resolution | undefined =>
  paths.length > 0 ? { status: "found", origin: "project", paths: [...new Set(paths)] } : undefined;

export const missingLocal = (detail: string): Resolution => ({
  status: "missing",
  subtype: "unresolved_local",
  detail,
});

/** The same path in the other folders that `rootDirs` lays over its own. */
function overlaid(rootDirs: readonly string[], path: string): string[] {
  const below = rootDirs.filter((root) => isWithin(root, path)).map((root) => path.slice(root.length));
  return below.flatMap((rest) => rootDirs.map((root) => joinPath(root, `./${rest}`)));
}

/** A manifest's `browser` map can send a path that does not exist to one that does. */
function isReplacedInBrowser({ manifests }: Layout, from: string, path: string): boolean {
  const stemOf = (file: string) => splitExtension(file)[0].replace(/\/index$/, "");
  return manifests
    .above(from)
    .some(({ folder, fields }) =>
      Object.keys(fieldsOf(fields?.browser)).some((key) => stemOf(joinPath(folder, key)) === stemOf(path)),
    );
}

function describeAbsence({ snapshot }: Layout, path: string): string {
  const stems = [...(snapshot.children(folderOf(path)) ?? [])].map((name) => splitExtension(name)[0]);
  const wanted = splitExtension(nameOf(path))[0];
  const similar = stems.find((stem) => stem.toLowerCase() === wanted.toLowerCase()) ?? nearest(wanted, stems);
  return `there is no module at ${path || "the root"}${similar && similar !== wanted ? ` (the nearest is ${similar})` : ""}`;
}

/** The module at any of `paths`, of which there is at least one. */
export function resolvePaths(layout: Layout, from: string, paths: readonly string[]): Resolution {
  const { files, configs, manifests } = layout;
  const found = inProject(paths.flatMap(files.find));
  if (found) return found;

  const { rootDirs, moduleSuffixes } = configs.all(folderOf(from));
  const places = paths.flatMap((path) => [path, ...overlaid(rootDirs, path)]);
  const suffixes = [...moduleSuffixes, ...layout.tools(from).flatMap((tool) => tool.suffixes)];
  const variant = inProject(places.flatMap((path) => [...files.find(path), ...files.findVariants(path, suffixes)]));
  if (variant) return variant;
  if (paths.some((path) => isReplacedInBrowser(layout, from, path))) return UNKNOWN;
  // A package whose entry is not built yet, or a glob that a bundler expands.
  if (paths.some((path) => files.isOutOfSight(path) || manifests.at(path) || path.includes("*"))) return UNKNOWN;
  if (paths.some((path) => isGeneratedPath(manifests.above(from), `/${path}`) || files.isIgnored(path, from)))
    return FROM_ENVIRONMENT;
  return missingLocal(describeAbsence(layout, paths[0] ?? ""));
}
