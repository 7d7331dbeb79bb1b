// Imports of packages by name.

import { fieldsOf } from "../../../core/fields";
import { foldersAbove, inFolder } from "../../../core/paths";
import type { Resolution } from "../../language";
import type { Layout } from "./layout";
import { UNKNOWN } from "./local";
import { exportsMapOf, type Manifest } from "./manifests";
import type { PackagePath } from "./specifiers";
import { linkedPackage, memberNamed, resolveInPackage } from "./workspaces";

const DECLARED: Resolution = { status: "found", origin: "declared" };

/** Common packages that pull in no code, so that having no lock file leaves no doubt about them. */
const SELF_CONTAINED =
  /^(typescript|prettier|zod|lodash|lodash-es|dayjs|nanoid|uuid|dotenv|commander|hono|@biomejs\/biome|@types\/node)$/;

const typesPackageOf = (name: string): string => `@types/${name.replace(/^@(.*)\//, "$1__")}`;

/** A package that a manifest above the importer declares, or is. */
export function resolveDeclared(layout: Layout, from: string, wanted: PackagePath): Resolution | undefined {
  const { name } = wanted;
  const above = layout.manifests.above(from);
  for (const manifest of above) {
    if (manifest.dependencies.has(name)) {
      const linked = linkedPackage(layout, from, manifest, name);
      return linked ? resolveInPackage(layout, from, linked, wanted) : DECLARED;
    }
    if (manifest.name === name) {
      // Without `exports` a package cannot import itself, so some tool must be giving the name its meaning.
      return exportsMapOf(manifest) ? resolveInPackage(layout, from, manifest, wanted) : UNKNOWN;
    }
  }
  const provides = ({ dependencies, fields }: Manifest) =>
    dependencies.has(typesPackageOf(name)) || Object.hasOwn(fieldsOf(fields?.browser), name);
  return above.some(provides) ? DECLARED : undefined;
}

/** A package that nothing above the importer declares. */
export function resolveUndeclared(layout: Layout, from: string, wanted: PackagePath): Resolution {
  const { manifests, environment } = layout;
  const { name } = wanted;
  const member = memberNamed(layout, from, name);
  if (member) return resolveInPackage(layout, from, member, wanted);

  const folders = foldersAbove(from);
  const isPresent = (pkg: string) =>
    folders.some(
      (folder) => environment.exists(inFolder(folder, `node_modules/${pkg}`)) || layout.lockedIn(folder)?.has(pkg),
    );
  const isHoisted = manifests.members(from).some((folder) => manifests.at(folder)?.dependencies.has(name));
  if (isHoisted || isPresent(name) || isPresent(typesPackageOf(name)))
    return { status: "found", origin: "transitive", package: name };

  const above = manifests.above(from);
  if (above.some(({ fields }) => !fields)) return UNKNOWN;
  if (above.length === 0) return { status: "unknown", doubt: `no package.json declares ${name}` };
  // A workspace's lock file speaks for all of its members.
  const covered = folders.some(layout.lockedIn) ? manifests.members(from) : [];
  const unseen = above
    .filter(({ folder }) => !layout.lockedIn(folder) && !covered.includes(folder))
    .flatMap((manifest) =>
      [...manifest.dependencies.keys()].filter((pkg) => !linkedPackage(layout, from, manifest, pkg)),
    )
    .some((pkg) => !SELF_CONTAINED.test(pkg) && !isPresent(pkg));
  if (unseen)
    return {
      status: "unknown",
      doubt: `${name} is not declared, and no lock file or install shows whether a dependency pulls it in`,
    };
  return {
    status: "missing",
    subtype: "undeclared_package",
    detail: `${name} is not built in, declared, locked or installed`,
  };
}
