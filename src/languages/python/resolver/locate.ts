// Where an import leads: the standard library, the project, or a dependency.

import { memo } from "../../../core/memo";
import { folderOf, foldersAbove, inFolder } from "../../../core/paths";
import type { Import } from "../../facts";
import type { Resolution, ResolverContext } from "../../language";
import type { Declarations } from "./declared";
import type { Module, Modules } from "./modules";
import { packagesIn } from "./packages";
import { reachesOutside, rootsIn } from "./roots";
import { isStandard } from "./standard";

export interface Location {
  resolution: Resolution;
  /** The project's modules that it may be. */
  modules: Module[];
  /** Whether a dependency may be meant instead of `modules`, or may add to them. Slow, so asked last. */
  isShared(name: string): boolean;
}

const IN_ENVIRONMENT: Resolution = { status: "found", origin: "environment" };

const at = (resolution: Resolution): Location => ({ resolution, modules: [], isShared: () => false });

function inProject(modules: Module[]): Location {
  if (modules.some(({ opaque }) => opaque)) return at(IN_ENVIRONMENT);
  return { ...at({ status: "found", origin: "project", paths: modules.flatMap(({ files }) => files) }), modules };
}

const isRegularPackage = ({ files, folders }: Module): boolean => files.length > 0 && folders.length > 0;

export function locator(context: ResolverContext, modules: Modules, declarations: Declarations) {
  const { snapshot } = context;
  const roots = rootsIn(snapshot);
  const packages = packagesIn(context, declarations);

  /** A workspace member is declared and installed like any dependency, but its source is here. */
  const hasMember = (starts: Module[], top: string): boolean =>
    starts.some((start) => isRegularPackage(start) && packages.isBuiltHere(start.files[0] as string, top));

  /** The modules that `parts` leads to from any of `starts`, or why there are none. */
  function follow(starts: Module[], parts: string[], specifier: string): Location {
    const ends = starts.map((start) => modules.descend(start, parts));
    const complete = ends.filter(({ rest }) => rest.length === 0).map(({ reached }) => reached);
    if (complete.length > 0) return inProject(complete);
    if (ends.some(({ reached, rest }) => modules.mayAppear(reached, rest[0] as string))) return at(IN_ENVIRONMENT);
    return at({ status: "missing", subtype: "unresolved_local", detail: `the project has no module ${specifier}` });
  }

  function relative(from: string, specifier: string): Location {
    const dotted = specifier.replace(/^\.+/, "");
    const folder = foldersAbove(from)[specifier.length - dotted.length - 1];
    // The repository may itself be checked out inside a package, and a template's siblings are made with it.
    if (folder === undefined || from.includes("{{")) return at({ status: "unknown" });
    const start = modules.packageAt(folder);
    return follow(
      [start.files.length > 0 ? start : withPortions(from, start)],
      dotted.split(".").filter(Boolean),
      specifier,
    );
  }

  /** A namespace package can have parts under several roots. */
  function withPortions(from: string, namespace: Module): Module {
    const name = namespace.folders[0]?.split("/").at(-1) ?? "";
    const isSameRole = (folder: string) => /(^|\/)src$/.test(folder);
    const others = roots
      .far(from, name)
      .filter(isSameRole)
      .map((folder) => inFolder(folder, name));
    return { ...namespace, folders: [...new Set([...namespace.folders, ...others])] };
  }

  /** What `top` is under each root, with the parts of a namespace package joined. */
  function startsUnder(folders: string[], top: string, from: string): Module[] {
    const found = folders.flatMap((folder) => modules.child([folder], top) ?? []);
    const isNamespace = ({ files, opaque }: Module) => files.length === 0 && !opaque;
    const portions = found.filter(isNamespace).flatMap((portion) => portion.folders);
    const regular = found.filter(
      (module) => !isNamespace(module) && (isRegularPackage(module) || !module.files.includes(from)),
    );
    return portions.length > 0 ? [...regular, { files: [], folders: portions }] : regular;
  }

  function absolute(from: string, { specifier, names }: Pick<Import, "specifier" | "names">): Location {
    const parts = specifier.split(".");
    const [top = "", ...below] = parts;
    const oldest = () => declarations.of(from).oldestMinor;
    const near = startsUnder(roots.near(from), top, from);
    const isShadowed = () => near.some(({ files }) => files.length > 0);
    if (isStandard(specifier, oldest)) return { ...at({ status: "found", origin: "standard" }), isShared: isShadowed };

    const spellings = [parts, ...names.map(({ name }) => [...parts, name])];
    const reaches = (start: Module) => modules.descend(start, below).rest.length === 0;
    const own = near.filter(isRegularPackage);
    const starts = own.some(reaches)
      ? own
      : startsUnder([...new Set([...roots.near(from), ...roots.far(from, top)])], top, from);

    const dependency = (asked: string[][]) => (hasMember(starts, top) ? null : packages.find(from, asked));
    const isShared = (name: string) => dependency([[...parts, name]]) !== null;
    if (own.some(reaches)) return { ...follow(own, below, specifier), isShared };

    const found = dependency(spellings);
    const isHere = starts.some((start) => reaches(start) && modules.descend(start, below).reached.files.length > 0);
    if (found && !(isHere && below.length > 0)) return at(found);
    const nearby = near.filter(reaches);
    if (starts.some(reaches))
      return { ...follow(nearby.length > 0 && isShadowed() ? nearby : starts, below, specifier), isShared };
    return at(absence(from, parts, starts, near));
  }

  function absence(from: string, parts: string[], starts: Module[], near: Module[]): Resolution {
    const [top = "", ...below] = parts;
    const outside = reachesOutside(snapshot, from, top);
    if (outside === "modules") return { status: "unknown" };
    const external = packages.explainAbsence(from, parts);
    if (isStandard(top, () => declarations.of(from).oldestMinor) && !near.some(({ files }) => files.length > 0)) {
      return {
        status: "missing",
        subtype: "undeclared_package",
        detail: `the standard library has no module ${parts.join(".")}`,
      };
    }
    // A folder that only happens to have the name, such as one of settings for redis, does not make the import local.
    const holdsCode = ({ files, folders }: Module) =>
      files.length > 0 || (folders.length > 0 && roots.far(from, top).length > 0);
    if (starts.some(holdsCode)) {
      const mayBeDependency = !near.some(isRegularPackage) && !hasMember(starts, top) && packages.mayShare(from, top);
      return mayBeDependency ? external : follow(starts, below, parts.join(".")).resolution;
    }
    if (modules.mayAppear({ files: [], folders: [...new Set([folderOf(from), ...roots.near(from)])] }, top))
      return IN_ENVIRONMENT;
    return outside && external.status === "missing"
      ? { status: "unknown", doubt: "an edit to sys.path may reach it" }
      : external;
  }

  const ofFile = memo((from: string) =>
    memo((imported: Import) =>
      imported.specifier.startsWith(".") ? relative(from, imported.specifier) : absolute(from, imported),
    ),
  );
  return (from: string, imported: Import): Location => ofFile(from)(imported);
}
