// Specifiers that are not paths: aliases, built-in modules, packages and virtual modules, in the order that tools try them.

import { fieldsOf } from "../../../core/fields";
import { folderOf } from "../../../core/paths";
import type { Resolution } from "../../language";
import { mappedByPages } from "./ambient";
import { builtinOf } from "./builtins";
import { splitExtension } from "./files";
import { frameworkAliases, isHostModule } from "./frameworks";
import type { Layout } from "./layout";
import { FROM_ENVIRONMENT, inProject, missingLocal, resolvePaths, UNKNOWN } from "./local";
import { aliasesOfMap } from "./manifests";
import { resolveDeclared, resolveUndeclared } from "./packages";
import { expand, joinPath, matchPattern, packagePathOf } from "./specifiers";
import { resolveTargets } from "./workspaces";

/** One way for a specifier to be resolved. `missing` is kept only if no later way finds the module. */
type Way = (layout: Layout, from: string, specifier: string) => Resolution | undefined;

const byCompilerPaths: Way = ({ configs, files }, from, specifier) => {
  const [match] = expand(configs.nearest(folderOf(from)).aliases, specifier);
  // Like `baseUrl`, a pattern that takes every name waits until built-in and declared packages have had their turn.
  if (!match || match.pattern === "*") return undefined;
  return inProject(match.paths.map(files.find).find((modules) => modules.length > 0) ?? []);
};

const bySubpathImports: Way = (layout, from, specifier) => {
  for (const manifest of specifier.startsWith("#") ? layout.manifests.above(from) : []) {
    const [match] = expand(aliasesOfMap(manifest.folder, fieldsOf(manifest.fields?.imports)), specifier);
    if (match) return match.paths.length > 0 ? resolveTargets(layout, from, manifest, match.paths) : UNKNOWN;
  }
  return undefined;
};

const byRuntime: Way = ({ manifests }, from, specifier) => {
  if (builtinOf(specifier)) {
    // A browser's stand-in, such as the `buffer` package, has names of its own.
    const isStandIn = manifests.above(from).some(({ dependencies }) => dependencies.has(specifier));
    return { status: "found", origin: isStandIn ? "declared" : "standard" };
  }
  if (specifier.startsWith("node:")) {
    return { status: "missing", subtype: "undeclared_package", detail: `Node has no built-in module ${specifier}` };
  }
  // A scheme, a loader chain or a plugin's private prefix: `npm:`, `https:`, `virtual:`, `raw-loader!`, `\0`.
  return /^[^#/][^/]*:|!|^\0/.test(specifier) || isHostModule(specifier) ? FROM_ENVIRONMENT : undefined;
};

const byDeclaration: Way = (layout, from, specifier) => {
  const wanted = packagePathOf(specifier);
  return wanted && resolveDeclared(layout, from, wanted);
};

const byAnyAlias: Way = (layout, from, specifier) => {
  const { aliases, baseUrls } = layout.configs.all(folderOf(from));
  const tools = layout.tools(from);
  const all = [...aliases, ...tools.flatMap((tool) => tool.aliases), ...frameworkAliases(layout.manifests.above(from))];
  const matches = expand(all, specifier);
  const roots = [...baseUrls, ...tools.flatMap((tool) => tool.roots)];
  const paths = [...matches.flatMap((match) => match.paths), ...roots.map((root) => joinPath(root, specifier))];
  const found = inProject(paths.flatMap(layout.files.find));
  if (found) return found;
  if (matches.some((match) => match.paths.length === 0)) return FROM_ENVIRONMENT;
  // A root, or a pattern that takes every name, claims a specifier only when its first part is a folder there.
  const [first = ""] = specifier.split("/");
  const claimed = [
    ...matches.filter(({ pattern }) => pattern !== "*").flatMap((match) => match.paths),
    ...paths.filter(
      (path) => path.endsWith(specifier) && layout.snapshot.children(path.slice(0, -specifier.length) + first),
    ),
  ];
  return claimed.length > 0 ? resolvePaths(layout, from, claimed) : undefined;
};

function isNamedByTool(word: string, specifier: string): boolean {
  const prefix = word.replace(/\*$/, "");
  if (prefix === specifier) return true;
  // The start of a family of virtual modules: "~icons/", "$data", /^my-plugin\//.
  return /^[^\w./].*\w|\w[/-]$/.test(prefix) && specifier.startsWith(prefix);
}

const byPromise: Way = (layout, from, specifier) => {
  // `declare module "*.svg"` gives types to files; it does not say that one exists.
  const declared = layout.declaredModules().filter((pattern) => !pattern.startsWith("*."));
  const isPromised =
    [...declared, ...mappedByPages(layout.snapshot, from)].some(
      (pattern) => matchPattern(pattern, specifier) !== undefined,
    ) || layout.tools(from).some(({ words }) => words.some((word) => isNamedByTool(word, specifier)));
  return isPromised ? FROM_ENVIRONMENT : undefined;
};

/** A specifier that nothing declares or claims. */
function resolveUnclaimed(layout: Layout, from: string, specifier: string): Resolution {
  const wanted = packagePathOf(specifier);
  if (wanted) return resolveUndeclared(layout, from, wanted);
  // "@/x" and "~/x" are aliases by custom. If such a file exists, a config that we did not find may well say so.
  const rest = specifier.replace(/^[@~#$]+\/?/, "");
  const homes = [...layout.manifests.above(from).map(({ folder }) => folder), ""];
  const guesses = homes.flatMap((home) => ["", "src", "app"].map((folder) => joinPath(joinPath(home, folder), rest)));
  const detail = `no alias matches ${specifier}, and no package can have that name`;
  if (!guesses.some((path) => layout.files.find(path).length > 0)) return missingLocal(detail);
  const isConfigured =
    layout.configs.all(folderOf(from)).incomplete || layout.tools(from).some((tool) => tool.incomplete);
  return isConfigured ? UNKNOWN : { status: "unknown", doubt: detail };
}

/** An alias that we cannot read gets its name from somewhere: a config's text, or a file, folder or package. */
function mayBeHiddenAlias({ configs, tools, snapshot, manifests }: Layout, from: string, specifier: string): boolean {
  const computing = tools(from).filter(({ incomplete }) => incomplete);
  if (computing.length === 0 && !configs.all(folderOf(from)).incomplete) return false;
  const name = packagePathOf(specifier)?.name;
  if (name === undefined || computing.some(({ text }) => text.includes(name))) return true;
  const [first = ""] = name.split("/");
  if (first !== name && computing.some(({ text }) => text.includes(first))) return true;
  const bare = first.replace("@", "");
  const isNamedAlike = (path: string) => `/${path}`.includes(`/${bare}/`);
  const stems = snapshot.pathsWith(bare).map((path) => `${splitExtension(path)[0]}/`);
  return stems.some(isNamedAlike) || manifests.folders().some((folder) => manifests.at(folder)?.name === name);
}

/** A generated config can point a framework's alias at any folder, so a file of that name anywhere may be the one. */
function mayLeadElsewhere({ configs, snapshot }: Layout, from: string, specifier: string): boolean {
  if (!configs.all(folderOf(from)).incomplete || !specifier.includes("/")) return false;
  const rest = splitExtension(specifier.slice(specifier.indexOf("/")))[0];
  return snapshot.pathsWith(rest).some((path) =>
    splitExtension(path)[0]
      .replace(/\/index$/, "")
      .endsWith(rest),
  );
}

const WAYS = [byCompilerPaths, bySubpathImports, byRuntime, byDeclaration, byAnyAlias, byPromise];

export function resolveBare(layout: Layout, from: string, specifier: string): Resolution {
  let claimed: Resolution | undefined;
  for (const way of WAYS) {
    const resolution = way(layout, from, specifier);
    if (resolution && resolution.status !== "missing") return resolution;
    claimed ??= resolution;
  }
  const last = resolveUnclaimed(layout, from, specifier);
  // An alias such as "@app/*" can overlap with installed packages.
  if (claimed && last.status === "found" && last.origin === "transitive") return last;
  if (claimed) return mayLeadElsewhere(layout, from, specifier) ? UNKNOWN : claimed;
  if (last.status !== "missing" || !mayBeHiddenAlias(layout, from, specifier)) return last;
  return { status: "unknown", doubt: `${last.detail}, unless a computed alias provides it` };
}
