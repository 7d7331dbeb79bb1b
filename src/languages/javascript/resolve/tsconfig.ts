import { type Fields, fieldsOf, listOf, parseFields, stringsOf } from "../../../core/fields";
import { memo } from "../../../core/memo";
import { folderOf, foldersAbove, inFolder } from "../../../core/paths";
import type { ResolverContext } from "../../language";
import { aliasesOfMap, type Manifests } from "./manifests";
import { type Alias, isRelative, joinPath, packagePathOf } from "./specifiers";

/** What the tsconfig, jsconfig and Deno configs of a folder say about finding modules. Paths are from the root. */
export interface CompilerPaths {
  aliases: Alias[];
  baseUrls: string[];
  rootDirs: string[];
  moduleSuffixes: string[];
  /** Where sources are compiled to. */
  outputs: { from: string; to: string }[];
  /** A config that could hold more aliases is generated, or does not parse. */
  incomplete: boolean;
}

/** Each option, with the folder of the config that sets it. */
type Options = Map<string, { value: unknown; folder: string }>;

interface Config {
  path: string;
  options: Options;
  references: string[];
  incomplete: boolean;
}

const USUAL_NAMES = ["tsconfig.json", "jsconfig.json", "tsconfig.base.json"];
const CONFIG_NAME = /^[tj]sconfig([.-].*)?\.json$/;
const IMPORT_MAP_NAME = /^(deno(\..+)?|import[_-]?map)\.jsonc?$/;

function merge(all: readonly CompilerPaths[]): CompilerPaths {
  return {
    aliases: all.flatMap(({ aliases }) => aliases),
    baseUrls: all.flatMap(({ baseUrls }) => baseUrls),
    rootDirs: all.flatMap(({ rootDirs }) => rootDirs),
    moduleSuffixes: all.flatMap(({ moduleSuffixes }) => moduleSuffixes),
    outputs: all.flatMap(({ outputs }) => outputs),
    incomplete: all.some(({ incomplete }) => incomplete),
  };
}

function pathsOf({ path, options, incomplete }: Config): CompilerPaths {
  const locate = (folder: string, target: string) => {
    const [before, after] = target.split(/\$\{configDir\}/);
    return after === undefined ? joinPath(folder, before ?? "") : joinPath(folderOf(path), `.${after}`);
  };
  const folders = (name: string) =>
    stringsOf(options.get(name)?.value).map((value) => locate(options.get(name)?.folder ?? "", value));
  const baseUrls = folders("baseUrl");
  const paths = options.get("paths");
  const aliases = Object.entries(fieldsOf(paths?.value)).map(([pattern, targets]) => ({
    pattern,
    targets: stringsOf(targets).map((target) => locate(baseUrls[0] ?? paths?.folder ?? "", target)),
  }));
  const from = folders("rootDir")[0] ?? inFolder(folderOf(path), "src");
  const outputs = folders("outDir").map((to) => ({ from, to }));
  const moduleSuffixes = stringsOf(options.get("moduleSuffixes")?.value);
  return { aliases, baseUrls, rootDirs: folders("rootDirs"), moduleSuffixes, outputs, incomplete };
}

export interface Configs {
  /** From the configs with the usual names in the nearest folder that has one, and those that they refer to. */
  nearest(folder: string): CompilerPaths;
  /** From every config in a folder and above it: any of them may be the one that a tool is given. */
  all(folder: string): CompilerPaths;
}

export function configsIn({ snapshot, environment }: ResolverContext, manifests: Manifests): Configs {
  const isInstalled = (path: string) => path.includes("node_modules/");
  const textOf = memo(
    (path: string) =>
      snapshot.text(path) ??
      (environment.exists(path) && (isInstalled(path) || environment.ignores(path)) ? environment.text(path) : null),
  );
  const fieldsAt = memo((path: string) => parseFields(textOf(path)));
  const spellings = (path: string) => [path, `${path}.json`, inFolder(path, "tsconfig.json")];

  function baseOf(path: string, extended: string): string | undefined {
    const wanted = isRelative(extended) ? undefined : packagePathOf(extended);
    const readable = (places: string[]) =>
      places.flatMap(spellings).find((place) => place.endsWith(".json") && textOf(place) !== null);
    if (!wanted) return readable([joinPath(folderOf(path), extended)]);
    const member = manifests.members(path).find((folder) => manifests.at(folder)?.name === wanted.name);
    const installed = foldersAbove(path).map((folder) => inFolder(folder, `node_modules/${extended}`));
    return readable(member === undefined ? installed : [joinPath(member, wanted.subpath)]);
  }

  function load(path: string, extendedBy: string[] = []): Config {
    const fields: Fields | undefined = extendedBy.includes(path) ? {} : fieldsAt(path);
    const folder = folderOf(path);
    const config: Config = { path, options: new Map(), references: [], incomplete: !fields };
    for (const extended of stringsOf(fields?.extends)) {
      const basePath = baseOf(path, extended);
      const base = basePath === undefined ? undefined : load(basePath, [...extendedBy, path]);
      for (const [name, option] of base?.options ?? []) config.options.set(name, option);
      // A published base config cannot know the project's folders, so only a local one is missed.
      config.incomplete ||= base ? base.incomplete : extended.startsWith(".") && !isInstalled(extended);
    }
    for (const [name, value] of Object.entries(fieldsOf(fields?.compilerOptions)))
      config.options.set(name, { value, folder });
    const references = listOf(fields?.references).flatMap((reference) => stringsOf(fieldsOf(reference).path));
    config.references = references.flatMap(
      (reference) => spellings(joinPath(folder, reference)).find(snapshot.has) ?? [],
    );
    return config;
  }
  const configAt = memo((path: string) => load(path));

  function denoAliases(path: string): Alias[] {
    const [folder, fields] = [folderOf(path), parseFields(snapshot.text(path))];
    const [mapPath] = stringsOf(fields?.importMap).map((file) => joinPath(folder, file));
    const map = mapPath ? parseFields(snapshot.text(mapPath)) : fields;
    const aliases = aliasesOfMap(mapPath ? folderOf(mapPath) : folder, fieldsOf(map?.imports));
    // Deno lets a mapped package be imported by its subpaths too.
    const below = aliases
      .filter(({ targets }) => targets.length === 0)
      .map(({ pattern }) => ({ pattern: `${pattern}/*`, targets: [] }));
    return [...aliases, ...below];
  }

  function read(folder: string, names: readonly string[]): CompilerPaths {
    const configs = names.map((name) => configAt(inFolder(folder, name)));
    // A reference to another folder is another project, whose aliases are its own.
    const referred = configs.flatMap(({ references }) => references).filter((path) => folderOf(path) === folder);
    return merge([...configs, ...referred.map(configAt)].map(pathsOf));
  }

  const nearest: Configs["nearest"] = memo((folder: string) => {
    const names = USUAL_NAMES.filter((name) => snapshot.has(inFolder(folder, name)));
    return names.length > 0 || folder === "" ? read(folder, names) : nearest(folderOf(folder));
  });
  const all: Configs["all"] = memo((folder: string) => {
    const named = (pattern: RegExp) => [...(snapshot.children(folder) ?? [])].filter((name) => pattern.test(name));
    const names = named(CONFIG_NAME);
    const own = read(folder, names);
    own.aliases.push(...named(IMPORT_MAP_NAME).flatMap((name) => denoAliases(inFolder(folder, name))));
    const referred = names
      .flatMap((name) => configAt(inFolder(folder, name)).references)
      .map((path) => pathsOf(configAt(path)));
    return merge([own, ...referred, ...(folder === "" ? [] : [all(folderOf(folder))])]);
  });
  return { nearest, all };
}
