// Finds the files that configure bundlers and test runners.

import type { Snapshot } from "../../../change/snapshot";
import { folderOf, inFolder } from "../../../core/paths";
import { type Node, stringOf } from "../ast";
import { loadedSpecifier } from "../facts/imports";
import { type Tree, treeOf } from "../tree";
import type { Files } from "./files";
import { isRelative, joinPath } from "./specifiers";

const TOOLS =
  "vite|vitest|webpack|rspack|rsbuild|rollup|rolldown|esbuild|tsup|tsdown|next|nuxt|svelte|astro|babel|jest|metro|craco|vue|" +
  "electron|karma|cypress|gatsby|docusaurus|quasar|remix|wxt|config-overrides|build|bundle|gulpfile|mocharc|babelrc|swcrc|umirc";
const CONFIG_FILE = new RegExp(`^\\.?(${TOOLS})([.-][\\w.-]*)?$`);
const CONFIG_FOLDER = /^(\.storybook|\.vitepress|\.vuepress|configs?|build|webpack|scripts|plugins)$/;
const PROJECT_MARK = /^package\.json$|\.conf(ig)?\.|^webpack\.|^\.(babelrc|swcrc|storybook|vitepress|vuepress)/;
const MAY_HOLD_PLUGIN = /plugin|^server\.|^preload\./i;
const MAX_CONFIG_BYTES = 256 << 10;

export const SERVES_MODULES =
  /\b(resolveId|onResolve|resolveRequest|NormalModuleReplacementPlugin)\b|[vV]irtual|\.module\(/;

/** The specifier, if this node is the one that an import names. */
export function specifierAt(node: Node): string | undefined {
  const { parent } = node;
  if (parent && "source" in parent && parent.source === node) return stringOf(node);
  return parent ? loadedSpecifier(parent) : undefined;
}

/** JSON is read as the expression that it is. */
function parseConfig(snapshot: Snapshot, path: string): Tree[] {
  const isProgram = /\.[cm]?[jt]s$/.test(path);
  const isReadable = (isProgram || /(\.jsonc?|rc)$/.test(path)) && snapshot.size(path) <= MAX_CONFIG_BYTES;
  const text = isReadable ? snapshot.text(path) : null;
  if (text === null) return [];
  return [isProgram ? treeOf(path, text) : treeOf(`${path}.js`, `(${text}\n)`)];
}

/** The configs of a folder, with what they import: shared aliases and local plugins are one import away. */
export function toolConfigsIn(snapshot: Snapshot, files: Files, folder: string): Tree[] {
  const namesIn = (parent: string) => [...(snapshot.children(parent) ?? [])];
  function configsIn(parent: string, alsoNamed: RegExp): string[] {
    return namesIn(parent).flatMap((name) => {
      const path = inFolder(parent, name);
      const isPlugin = () =>
        MAY_HOLD_PLUGIN.test(path.slice(folder.length).replace(/^\//, "")) &&
        SERVES_MODULES.test(snapshot.text(path) ?? "");
      return CONFIG_FILE.test(name) || alsoNamed.test(name) || isPlugin() ? [path] : [];
    });
  }
  // Deep in the sources, a file called `build.ts` or a folder called `plugins` is the project's own code.
  if (folder !== "" && !namesIn(folder).some((name) => PROJECT_MARK.test(name))) return [];
  const nested = namesIn(folder).filter((name) => CONFIG_FOLDER.test(name));
  const paths = [
    ...configsIn(folder, /^package\.json$/),
    ...nested.flatMap((name) => configsIn(inFolder(folder, name), /^(main|config)\.\w+$/)),
  ];
  const configs = paths.flatMap((path) => parseConfig(snapshot, path));
  const imported = configs.flatMap((tree) => {
    const specifiers = tree.all("Literal").flatMap((node) => specifierAt(node) ?? []);
    return specifiers.filter(isRelative).flatMap((specifier) => files.find(joinPath(folderOf(tree.path), specifier)));
  });
  return [
    ...configs,
    ...[...new Set(imported).difference(new Set(paths))].flatMap((path) => parseConfig(snapshot, path)),
  ];
}
