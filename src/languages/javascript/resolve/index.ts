import { fieldsOf } from "../../../core/fields";
import { memo } from "../../../core/memo";
import { folderOf, nameOf } from "../../../core/paths";
import type { Resolution, Resolver, ResolverContext } from "../../language";
import { resolveBare } from "./bare";
import { splitExtension } from "./files";
import { type Layout, layoutOf } from "./layout";
import { inProject, resolvePaths, UNKNOWN } from "./local";
import { aliasesOfMap } from "./manifests";
import { lookupName, type Resolve } from "./names";
import { isRelative, joinPath, mayBeTyped, withoutQuery } from "./specifiers";

function resolveSpecifier(layout: Layout, from: string, written: string): Resolution {
  const specifier = withoutQuery(written);
  // A URL on the project's server, or a path on one machine.
  if (specifier === "" || specifier.startsWith("/")) return UNKNOWN;
  if (!isRelative(specifier)) return resolveBare(layout, from, specifier);
  const path = joinPath(folderOf(from), specifier);
  const entry = /(^|\/)\.{0,2}$/.test(specifier) ? layout.files.findInFolder(path) : [];
  // "#" and "?" may also be part of a file's name.
  const literal = specifier === written ? [] : [joinPath(folderOf(from), written)];
  return inProject(entry) ?? resolvePaths(layout, from, [path, ...literal]);
}

/** How a folder's index file is imported from inside the folder. */
const FOLDER_IMPORTS = [".", "./", "..", "../"]
  .flatMap((dots) => [`'${dots}'`, `"${dots}"`])
  .concat("/..'", '/.."', "../'", '../"');

function importWords({ configs, manifests }: Layout, path: string): string[] {
  const [stem = ""] = nameOf(path).split(/(?<=.)\./);
  const above = manifests.above(path);
  const aliases = [
    ...configs.all(folderOf(path)).aliases,
    ...above.flatMap(({ folder, fields }) => aliasesOfMap(folder, fieldsOf(fields?.imports))),
  ];
  const names = [splitExtension(path)[0], folderOf(path)];
  const exact = aliases.filter(({ targets }) => targets.some((target) => names.includes(splitExtension(target)[0])));
  return [
    stem,
    ...(stem === "index" ? [nameOf(folderOf(path)), ...FOLDER_IMPORTS] : []),
    ...exact.map(({ pattern }) => pattern),
    above[0]?.name ?? "",
  ].filter(Boolean);
}

export function resolverOf(context: ResolverContext): Resolver {
  const layout = layoutOf(context);
  // The answer is the same for all files of one language in one folder.
  const answers = memo((_place: string) => new Map<string, Resolution>());
  const resolve: Resolve = (from, specifier) => {
    const known = answers(`${mayBeTyped(from)} ${folderOf(from)}`);
    if (!known.has(specifier)) known.set(specifier, resolveSpecifier(layout, from, specifier));
    return known.get(specifier) as Resolution;
  };
  return {
    resolve: (from, { specifier }) => resolve(from, specifier),
    lookup: (from, imported, name) => lookupName(layout, resolve, from, imported, name),
    importWords: (path) => importWords(layout, path),
  };
}
