// From a path as an import spells it to the files that it names.

import { isRegular } from "../../../change/snapshot";
import { folderOf, foldersAbove, inFolder, nameOf } from "../../../core/paths";
import type { ResolverContext } from "../../language";
import { entriesOf, type Manifests } from "./manifests";
import { mayBeTyped } from "./specifiers";

const EXTENSIONS = [".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs", ".json"];
const RARE_EXTENSIONS = [
  ".node",
  ".vue",
  ".svelte",
  ".wasm",
  ".coffee",
  ".gjs",
  ".gts",
  ".js.flow",
  ".d.mts",
  ".d.cts",
];
const PLATFORMS = [".ios", ".android", ".native", ".web", ".windows", ".macos"];
const DENSITIES = ["@1x", "@1.5x", "@2x", "@3x", "@4x"];

/** The sources that an import of compiled output stands for. */
const SOURCES: Record<string, string[]> = {
  ".js": [".ts", ".tsx", ".d.ts", ".jsx"],
  ".jsx": [".tsx", ".ts"],
  ".mjs": [".mts", ".d.mts"],
  ".cjs": [".cts", ".d.cts"],
  ".d.ts": [".ts", ".tsx"],
  ".d.mts": [".mts"],
  ".d.cts": [".cts"],
};

export function splitExtension(path: string): [stem: string, extension: string] {
  const extension = /(\.d\.[cm]?ts|\.[cm]?[jt]sx?)$/.exec(path)?.[0] ?? "";
  return [path.slice(0, path.length - extension.length), extension];
}

function spellingsOf(path: string, extensions: readonly string[]): string[] {
  const [stem, extension] = splitExtension(path);
  const sources = (SOURCES[extension] ?? []).map((source) => stem + source);
  return [path, ...sources, ...extensions.map((added) => path + added)];
}

export interface Files {
  /** The files that a path names: a module, with its declarations. None when there is no such module. */
  find(path: string): string[];
  /** The entry of a folder: what its manifest names, and its index file. */
  findInFolder(folder: string): string[];
  /** `find` for rarer spellings: platform variants, and suffixes that the project configures. */
  findVariants(path: string, suffixes: readonly string[]): string[];
  /** The path lies where the snapshot cannot see: outside it, or behind a symlink or submodule. */
  isOutOfSight(path: string): boolean;
  /** The path names a git-ignored module, which a build makes or has made. */
  isIgnored(path: string, importer: string): boolean;
}

export function filesIn({ snapshot, environment }: ResolverContext, manifests: Manifests): Files {
  const existing = (path: string, extensions: readonly string[]) => spellingsOf(path, extensions).filter(snapshot.has);

  function find(path: string): string[] {
    const files = existing(path, EXTENSIONS);
    return files.some((file) => !file.endsWith(".json")) ? files : [...files, ...findInFolder(path)];
  }

  function findInFolder(path: string): string[] {
    const manifest = manifests.at(path);
    const entries = (manifest ? entriesOf(manifest) : []).flatMap((entry) => [entry, inFolder(entry, "index")]);
    return [...new Set([...entries, inFolder(path, "index")].flatMap((entry) => existing(entry, EXTENSIONS)))];
  }

  function findVariants(path: string, suffixes: readonly string[]): string[] {
    const endings = [...PLATFORMS, ...suffixes].flatMap((suffix) =>
      ["", ...EXTENSIONS].map((extension) => suffix + extension),
    );
    const stems = [splitExtension(path)[0], inFolder(path, "index")];
    // React Native picks among the variants of an image: "logo@2x.png", "logo.ios.png".
    const assets = [...DENSITIES, ...PLATFORMS].map((variant) => path.replace(/(?=\.\w+$)/, variant));
    return [
      ...stems.flatMap((stem) => existing(stem, [...RARE_EXTENSIONS, ...endings])),
      ...assets.filter(snapshot.has),
    ];
  }

  function isOutOfSight(path: string): boolean {
    const isLink = (folder: string) => {
      const entry = snapshot.entry(folder);
      return entry !== undefined && !isRegular(entry);
    };
    return /^\.\.(\/|$)|^\//.test(path) || foldersAbove(path).some(isLink);
  }

  function isIgnored(path: string, importer: string): boolean {
    if (/(^|\/)node_modules\//.test(path)) return true;
    const names = new Set(spellingsOf(nameOf(path), [...EXTENSIONS, ...RARE_EXTENSIONS]));
    const onDisk = environment.list(folderOf(path)).filter((name) => names.has(name));
    const beside = (name: string) => inFolder(folderOf(path), name);
    const [stem, extension] = splitExtension(path);
    const own = mayBeTyped(importer) ? ".ts" : ".js";
    const asSource = extension
      ? [own === ".ts" ? stem + own : path]
      : [path, path + own, inFolder(path, `index${own}`)];
    const certain = [...onDisk.map(beside), ...asSource];
    const outputs = extension ? [extension] : [".js", ".d.ts", ".json", ".tsx", ".mjs"];
    if (!environment.ignores(...certain, ...outputs.map((output) => stem + output))) return false;
    // A TypeScript project may ignore every `.js`, which must not excuse every import. A rule for this name does.
    const isSingledOut = (output: string) =>
      environment.ignores(stem + output) && !environment.ignores(beside(`any-other-name${output}`));
    return environment.ignores(...certain) || outputs.some(isSingledOut);
  }

  return { find, findInFolder, findVariants, isOutOfSight, isIgnored };
}
