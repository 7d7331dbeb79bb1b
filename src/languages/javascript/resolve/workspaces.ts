// Imports of packages that live in the repository.

import { stringsOf } from "../../../core/fields";
import { folderOf, isWithin, nameOf } from "../../../core/paths";
import type { Resolution } from "../../language";
import { isDeclarationFile } from "../file-kinds";
import type { Layout } from "./layout";
import { FROM_ENVIRONMENT, inProject, missingLocal, resolvePaths, UNKNOWN } from "./local";
import { entriesOf, exportsMapOf, type Manifest } from "./manifests";
import { expand, joinPath, type PackagePath } from "./specifiers";

/** The package of this name among the workspaces that a file lies in. Its folder usually bears its name. */
export function memberNamed({ manifests }: Layout, from: string, name: string, searchAll = true): Manifest | undefined {
  const members = manifests.members(from);
  const likely = members.filter((folder) => nameOf(name).endsWith(nameOf(folder)));
  const folder = [...likely, ...(searchAll ? members : [])].find((member) => manifests.at(member)?.name === name);
  return folder === undefined ? undefined : manifests.at(folder);
}

/** The package in the repository that a declared dependency stands for, if it is not one from a registry. */
export function linkedPackage(layout: Layout, from: string, declarer: Manifest, name: string): Manifest | undefined {
  const range = declarer.dependencies.get(name) ?? "";
  const linked = /^(?:file:|link:|portal:|workspace:(?=\.)|(?=\.\.?\/))(.*)/.exec(range)?.[1];
  if (linked !== undefined) return layout.manifests.at(joinPath(declarer.folder, linked));
  if (/^workspace:[^@]*$|^\*?$/.test(range)) return memberNamed(layout, from, name);
  const member = memberNamed(layout, from, name, false);
  const [version] = stringsOf(member?.fields?.version);
  return version && !range.includes(":") && Bun.semver.satisfies(version, range) ? member : undefined;
}

/** The sources that the compiler turns into a path that is not built yet. */
function sourcesOf({ configs, files }: Layout, { folder }: Manifest, path: string): string[] {
  return configs
    .all(folder)
    .outputs.filter(({ to }) => to !== folder && isWithin(folder, to) && isWithin(to, path))
    .flatMap(({ from, to }) => files.find(from + path.slice(to.length)));
}

/** The module that some targets of a package's `exports`, `imports` or `main` name. */
export function resolveTargets(
  layout: Layout,
  from: string,
  manifest: Manifest,
  targets: readonly string[],
): Resolution {
  const found = targets.map((target) => {
    const files = layout.files.find(target);
    return files.length > 0 ? files : sourcesOf(layout, manifest, target);
  });
  // Declarations that stand beside unbuilt code may lag behind it.
  const isWhole = found.every((files) => files.length > 0) || !found.flat().every(isDeclarationFile);
  const resolution = inProject(found.flat());
  if (resolution) return isWhole ? resolution : FROM_ENVIRONMENT;
  const isBuildOutput = (target: string) =>
    /^\/?(dist|build|out|lib|es|esm|cjs)\//.test(target.slice(manifest.folder.length));
  // A package that is built in two formats makes `a.cjs` and `a.mjs` from `a.ts`, wherever it puts them.
  const hasSource = targets.some((target) => layout.files.find(target.replace(/\.[cm]js$/, ".js")).length > 0);
  const isUnbuilt = (target: string) =>
    (hasSource || isBuildOutput(target)) && !layout.snapshot.children(folderOf(target));
  return targets.some(isUnbuilt) ? FROM_ENVIRONMENT : resolvePaths(layout, from, targets);
}

export function resolveInPackage(
  layout: Layout,
  from: string,
  manifest: Manifest,
  { name, subpath }: PackagePath,
): Resolution {
  const exported = exportsMapOf(manifest);
  if (exported) {
    const [match] = expand(exported, subpath);
    if (match) return match.paths.length > 0 ? resolveTargets(layout, from, manifest, match.paths) : UNKNOWN;
  }
  const entries = subpath === "." ? entriesOf(manifest) : [];
  const direct = resolveTargets(
    layout,
    from,
    manifest,
    entries.length > 0 ? entries : [joinPath(manifest.folder, subpath)],
  );
  if (direct.status !== "missing") return direct;
  // It maps its subpaths by rules that only the compiler follows.
  if (manifest.fields?.typesVersions && !exported) return UNKNOWN;
  return exported ? missingLocal(`the package ${name} does not export ${subpath}`) : direct;
}
