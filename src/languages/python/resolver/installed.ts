// What an environment holds, read from its folders and metadata.

import { join, resolve } from "node:path";
import type { Environment } from "../../../change/environment";
import { lazy, memo } from "../../../core/memo";
import { isWithin } from "../../../core/paths";
import type { Installation } from "../environment";
import { isNamedAfter, normalName } from "./distributions";

export interface Installed {
  dedicated: boolean;
  hasDistribution(name: string): boolean;
  versionOf(distribution: string): string | undefined;
  /** The distributions that hold a module, which may be none that we can name. Null when it is not installed. */
  ownersOf(parts: readonly string[]): string[] | null;
}

const MODULE_FILE = /^\.(py|pyc|([\w-]+\.)?(so|pyd))$/;

export function installedIn({ root, list, text }: Environment, { sitePackages, dedicated }: Installation): Installed {
  const filesEnding = (pattern: RegExp) =>
    sitePackages.flatMap((site) =>
      list(site)
        .filter((name) => pattern.test(name))
        .map((name) => ({ name, site, path: join(site, name) })),
    );
  const distributions = lazy(
    () =>
      new Map(
        filesEnding(/\.(dist|egg)-info$/).map(({ name, path }) => [
          normalName(name.split(/-|\.egg/)[0] as string),
          path,
        ]),
      ),
  );
  /** Editable installs add folders. Those inside the repository are the snapshot's to answer for. */
  const folders = lazy(() => [
    ...sitePackages,
    ...filesEnding(/\.pth$/)
      .flatMap(({ site, path }) =>
        (text(path) ?? "")
          .split("\n")
          .filter((line) => /^[./]/.test(line))
          .map((line) => resolve(site, line)),
      )
      .filter((folder) => !isWithin(root, folder)),
  ]);
  const editableMaps = lazy(() =>
    filesEnding(/^__editable__.*\.py$/)
      .map(({ path }) => text(path) ?? "")
      .join("\n"),
  );
  const recordOf = memo(
    (path: string) => `\n${text(join(path, "RECORD")) ?? text(join(path, "top_level.txt"))?.replaceAll("\n", "/\n")}`,
  );

  /** The path down to the first module or regular package. Namespace packages are shared, so they prove nothing. */
  function pathOf(folder: string, [name, ...rest]: readonly string[]): string | null {
    if (name === undefined) return "";
    const names = list(folder);
    if (names.some((file) => file.startsWith(name) && MODULE_FILE.test(file.slice(name.length)))) return `${name}.`;
    if (!names.includes(name)) return null;
    const inner = list(join(folder, name)).includes("__init__.py") ? "" : pathOf(join(folder, name), rest);
    return inner === null ? null : `${name}/${inner}`;
  }

  return {
    dedicated,
    hasDistribution: (name) => distributions().has(name),
    versionOf: (name) => /-([^-/]+)\.dist-info$/.exec(distributions().get(name) ?? "")?.[1],
    ownersOf(parts) {
      const path = folders()
        .map((folder) => pathOf(folder, parts))
        .find(Boolean);
      if (!path) {
        const mapped = editableMaps().split(`'${parts[0]}': '`)[1];
        return mapped && !mapped.startsWith(`${root}/`) ? [] : null;
      }
      const all = [...distributions()];
      const named = all.filter(([name]) => isNamedAfter(name, parts));
      return (named.length > 0 ? named : all.filter(([, info]) => recordOf(info).includes(`\n${path}`))).map(
        ([name]) => name,
      );
    },
  };
}
