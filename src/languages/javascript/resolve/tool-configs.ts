// What bundlers and test runners are told about modules. Their configs are programs, which we read and never run.

import type { Snapshot } from "../../../change/snapshot";
import { memo } from "../../../core/memo";
import { folderOf, foldersAbove } from "../../../core/paths";
import { applyEdits } from "../../edits";
import { ancestorsOf, childrenOf, fieldOf, keyOf, type Node, propertyOf, stringOf, unwrap } from "../ast";
import type { Tree } from "../tree";
import type { Files } from "./files";
import { type Alias, joinPath, prefixAliases } from "./specifiers";
import { SERVES_MODULES, specifierAt, toolConfigsIn } from "./tool-files";

export interface ToolSettings {
  aliases: Alias[];
  /** Folders in which bare names are looked up. */
  roots: string[];
  /** Extensions and platform suffixes that imports may leave out. */
  suffixes: string[];
  /** What is left to the host, and the strings and patterns of plugins, which must name the modules that they serve. */
  words: string[];
  /** Some aliases are computed. */
  incomplete: boolean;
  /** The configs themselves, less what they import. */
  text: string;
}

const ALIAS_KEY =
  /^(alias|aliases|resolveAlias|_moduleAliases|moduleNameMapper|extraNodeModules|fallback|remotes|externals)$/;
const ROOTS_KEY = /^(modules|modulePaths|moduleDirectories|_moduleDirectories|roots?)$/;
/** A package's config, whose aliases we cannot read. A tool's own, such as `vitest/config`, brings none. */
const SHARED_CONFIG = /^(@.*\/|\w[^/]*-)(config|preset)\b/;

/** The text that a regular expression's matches must start with. */
function fixedStartOf(pattern: string): string {
  return (/^\^?((?:[\w@#~:/-]|\\\W)*)/.exec(pattern)?.[1] ?? "").replaceAll("\\", "");
}

function definedValue(tree: Tree, expression: Node): Node {
  const node = unwrap(expression);
  const declared = node.type === "Identifier" ? tree.bindingOf(node.name, node)?.node : undefined;
  return declared?.type === "VariableDeclarator" && declared.init ? unwrap(declared.init) : node;
}

/** The strings in an expression, in order: the parts of `resolve(__dirname, "src", "lib")`. */
function stringsIn(node: Node): string[] {
  const text = node.type === "TemplateElement" ? node.value.cooked : stringOf(node);
  return typeof text === "string" ? [text] : childrenOf(node).flatMap(stringsIn);
}

/** Reads one config into `settings`. `homes` are the folders that its paths may start from. */
function readConfig(snapshot: Snapshot, tree: Tree, homes: string[], settings: ToolSettings): void {
  /** The folders of the snapshot that a value names. A guess that names none is no target. */
  function foldersNamed(parts: string[]): string[] {
    const path = parts.join("/").replace(/<rootDir>|\/?\$1$/g, "");
    return parts.length === 0
      ? []
      : homes.map((home) => joinPath(home, `./${path}`)).filter((folder) => snapshot.children(folder));
  }

  function addAlias(key: string | undefined, isPattern: boolean, value: Node | undefined): void {
    const prefix = isPattern ? fixedStartOf(key ?? "") : key?.replace(/\$$(?<=.\$)/, "");
    if (key === undefined) settings.incomplete = true;
    if (!prefix) return;
    const targets = value ? foldersNamed(stringsIn(definedValue(tree, value))) : [];
    const isPlainPrefix = !isPattern || (prefix.endsWith("/") && /\/\(\.[*+]\)\$?$|\/$/.test(key ?? ""));
    settings.aliases.push(
      ...(isPlainPrefix ? prefixAliases(prefix, targets) : [{ pattern: `${prefix}*`, targets: [] }]),
    );
  }

  function addAliases(expression: Node | null): void {
    const node = expression && definedValue(tree, expression);
    const find = fieldOf(node ?? undefined, "find");
    if (node?.type === "ArrayExpression") node.elements.forEach(addAliases);
    else if (node?.type === "SpreadElement") addAliases(node.argument);
    else if (node && find) {
      const pattern = find.type === "Literal" && "regex" in find ? find.regex.pattern : undefined;
      addAlias(pattern ?? stringOf(find), pattern !== undefined, fieldOf(node, "replacement"));
    } else if (node?.type === "ObjectExpression") {
      for (const part of node.properties) {
        const key = part.type === "Property" ? keyOf(part.key, part.computed) : undefined;
        if (part.type === "Property") addAlias(key, /^\^|\(\.[*+]\)/.test(key ?? ""), part.value);
        else addAliases(part);
      }
    } else if (node && node.type !== "Literal" && !ALIAS_KEY.test(propertyOf(node) ?? "")) settings.incomplete = true;
  }

  function addSetting(key: string, value: Node): void {
    if (ALIAS_KEY.test(key) && (/alias|Mapper/i.test(key) || definedValue(tree, value).type === "ObjectExpression"))
      addAliases(value);
    if (ROOTS_KEY.test(key))
      settings.roots.push(...stringsIn(definedValue(tree, value)).flatMap((root) => foldersNamed([root])));
  }

  for (const { key, computed, value, parent } of tree.all("Property")) {
    if (parent?.type === "ObjectExpression") addSetting(keyOf(key, computed) ?? "", value);
  }
  for (const { left, right } of tree.all("AssignmentExpression")) {
    if (left.type === "MemberExpression" && propertyOf(left.object) === "alias")
      addAlias(propertyOf(left), false, right);
    else addSetting(propertyOf(left) ?? "", right);
  }
  const servesModules = SERVES_MODULES.test(tree.source);
  for (const node of tree.all("Literal", "TemplateElement")) {
    const word = "regex" in node ? `${fixedStartOf(node.regex.pattern)}*` : (stringsIn(node)[0] ?? "");
    if (/^\.[\w.]+$/.test(word) && node.parent?.type === "ArrayExpression") settings.suffixes.push(word);
    else if ((servesModules && specifierAt(node) === undefined) || isListedAsExternal(node)) settings.words.push(word);
  }
}

const isListedAsExternal = (node: Node): boolean =>
  ancestorsOf(node).some((above) => above.type === "Property" && /^externals?$/.test(keyOf(above.key) ?? ""));

/** The settings of every tool configured in the folders that hold a file. */
export function toolSettingsIn(snapshot: Snapshot, files: Files): (path: string) => ToolSettings[] {
  const settingsAt = memo((folder: string): ToolSettings => {
    const settings: ToolSettings = { aliases: [], roots: [], suffixes: [], words: [], incomplete: false, text: "" };
    for (const tree of toolConfigsIn(snapshot, files, folder)) {
      const imports = tree.all("Literal").filter((node) => specifierAt(node) !== undefined);
      settings.incomplete ||= imports.some((node) => SHARED_CONFIG.test(specifierAt(node) ?? ""));
      settings.text += applyEdits(
        tree.source,
        imports.map(({ start, end }) => ({ start, end, text: "" })),
      );
      readConfig(snapshot, tree, [...new Set([folderOf(tree.path), folder])], settings);
    }
    return settings;
  });
  return (path) => foldersAbove(path).map(settingsAt);
}
