// Which packages of a workspace a command such as `pnpm --filter api test` or `npm test --workspaces` runs in.

import { posix } from "node:path";
import type { Snapshot } from "../../../change/snapshot";
import { parseFields, stringsOf } from "../../../core/fields";
import { foldersAbove, inFolder, isWithin } from "../../../core/paths";
import { manifestsIn, workspaceMembers } from "../../../languages/javascript/resolve/manifests";
import { folderAt, folderHolding, type ReadText, textAt } from "../state";

export interface ProjectFiles {
  text: ReadText;
  /** The folders below this one that hold a `package.json`, as paths from it. */
  packagesBelow(folder: string): string[];
}

/** A snapshot's files, for a line whose folders start with `root`. */
export function filesOfSnapshot(snapshot: Snapshot, root = ""): ProjectFiles {
  const below = (folder: string, path: string): string => path.slice(folder.length).replace(/^\//, "");
  return {
    text: (path) => (isWithin(root, path) ? snapshot.text(root ? below(root, path) : path) : null),
    packagesBelow: (folder) =>
      manifestsIn(snapshot)
        .folders()
        .map((one) => inFolder(root, one))
        .flatMap((one) => (isWithin(folder, one) ? below(folder, one) : [])),
  };
}

/** Pnpm's ways to pick packages by what they depend on, by what changed, or by leaving some out. */
const COMPUTED = /\.\.\.|[![{]/;

export function workspaceAround(from: string | null, { text }: ProjectFiles): string | undefined {
  if (from === null) return undefined;
  return foldersAbove(`${from}/_`).find(
    (folder) =>
      textAt(text, folder, "pnpm-workspace.yaml") !== null ||
      parseFields(textAt(text, folder, "package.json"))?.workspaces,
  );
}

/** The folders that selectors pick, by name or by path; with no selector, every member. Null when we cannot tell. */
export function selectedPackages(selectors: string[], from: string | null, files: ProjectFiles): string[] | null {
  const root = workspaceAround(from, files);
  if (root === undefined || selectors.some((selector) => COMPUTED.test(selector))) return null;
  const members = workspaceMembers(
    "",
    (path) => textAt(files.text, root, path),
    () => files.packagesBelow(root),
  )
    .filter(Boolean)
    .map((member) => inFolder(root, member));
  // From inside a member, package managers disagree on what "all" means.
  if (selectors.length === 0) return folderHolding(files.text, from, "package.json") === root ? members : null;

  const nameAt = (folder: string): string =>
    stringsOf(parseFields(textAt(files.text, folder, "package.json"))?.name)[0] ?? "";
  const picked = selectors.map((selector) => {
    const [name, path] = [new Bun.Glob(selector), new Bun.Glob(folderAt(from, selector) ?? "")];
    const named = members.filter((folder) => name.match(nameAt(folder)));
    if (named.length > 0) return named;
    const unscoped = members.filter((folder) => posix.basename(nameAt(folder)) === selector);
    return unscoped.length === 1 ? unscoped : members.filter((folder) => path.match(folder));
  });
  return picked.every((folders) => folders.length > 0) ? [...new Set(picked.flat())] : null;
}
