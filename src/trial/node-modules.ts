// A copy's `node_modules` is a real folder of links. One link to the whole folder would be written to, and its
// workspace links would lead back to the user's code.

import { existsSync, readdirSync, realpathSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { inFolder, isWithin } from "../core/paths";
import { type Layout, linkItem } from "./layout";

/** Folders that only group packages. */
const GROUP = /^(@.*|\.bin|\.pnpm|\.bun)$/;
/** Generated clients such as Prisma's are needed; other dot entries are caches and package managers' state. */
const SKIPPED = /^\.(?!prisma$|bin$|pnpm$|bun$|store$)/;

/** `packages` are the folders that may have a `node_modules`. */
export function linkPackages(root: string, packages: readonly string[]): Layout {
  const layout: Layout = new Map();
  const home = installRoot(root, packages.length > 0);

  function link(folder: string, isTop: boolean): void {
    for (const entry of readdirSync(join(home, folder), { withFileTypes: true })) {
      const path = `${folder}/${entry.name}`;
      if (SKIPPED.test(entry.name)) continue;
      if (isTop && entry.isDirectory() && GROUP.test(entry.name)) link(path, false);
      else layout.set(path, linkItem((entry.isSymbolicLink() && workspaceTarget(home, path)) || join(home, path)));
    }
  }
  for (const folder of new Set(["", ...packages])) {
    const modules = inFolder(folder, "node_modules");
    if (existsSync(join(home, modules, "."))) link(modules, true);
  }
  return layout;
}

/** A work tree kept inside another checkout, as agents make them, finds its packages in that one. */
function installRoot(root: string, isJavaScript: boolean): string {
  for (let folder = root; isJavaScript && folder !== "/"; folder = dirname(folder)) {
    if (existsSync(join(folder, "node_modules"))) return folder;
  }
  return root;
}

/** Where a link to the project's own code leads in a copy; null for a link to an installed package. */
function workspaceTarget(home: string, path: string): string | null {
  const place = join(home, path);
  if (!existsSync(place)) return null;
  const real = realpathSync(place);
  const isOwn = isWithin(home, real) && !relative(home, real).split("/").includes("node_modules");
  return isOwn ? relative(dirname(place), real) : null;
}
