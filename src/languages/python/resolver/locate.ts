// Where an import leads: the standard library, the project, or a dependency.

import { memo } from "../../../core/memo";
import { folderOf, foldersAbove, inFolder } from "../../../core/paths";
import type { Import } from "../../facts";
import type { Resolution, ResolverContext } from "../../language";
import { candidateFinder } from "./candidates";
import type { Declarations } from "./declared";
import { isNamedAfter } from "./distributions";
import { hasSource, isRegularPackage, type Module, type Modules } from "./modules";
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

export function locator(context: ResolverContext, modules: Modules, declarations: Declarations) {
  const { snapshot } = context;
  const roots = rootsIn(snapshot);
  const packages = packagesIn(context, declarations);
  const candidatesFor = candidateFinder(roots, modules);
  const { oldestFor } = declarations;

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

  function absolute(from: string, { specifier, names }: Import): Location {
    const parts = specifier.split(".");
    const [top = "", ...below] = parts;
    const { near, firm, loose } = candidatesFor(from, top);
    const reaches = (start: Module) => modules.descend(start, below).rest.length === 0;
    if (isStandard(specifier, oldestFor(from))) {
      // A script's neighbour of the same name would come first.
      const isShared = () => modules.isIgnored(roots.near(from), top);
      const shadows = near
        .filter(hasSource)
        .filter(reaches)
        .map((start) => modules.descend(start, below).reached);
      return { resolution: { status: "found", origin: "standard" }, modules: shadows, isShared };
    }
    // A workspace member is declared and installed like any dependency, but its source is here.
    const isMember = () =>
      firm().some((start) => isRegularPackage(start) && packages.isBuiltHere(start.files[0] as string, top));
    const dependency = (spellings: string[][]) => (isMember() ? null : packages.find(from, spellings));
    const among = (starts: Module[]): Location => ({
      ...follow(starts, below, specifier),
      isShared: (name) => dependency([[...parts, name]]) !== null,
    });

    const own = near.filter(isRegularPackage);
    if (own.some(reaches)) return among(own);
    // All of the package `acme.reports` is the project's, though `acme.db` may be a dependency.
    const isOwned = (start: Module) =>
      start.folders.length > 0 && !hasSource(start) && hasSource(modules.descend(start, below).reached);
    // A dependency's regular package hides a plain folder of the same name.
    const isHidden = () => declarations.of(from).requirements.some(({ name }) => isNamedAfter(name, [top]));
    if (firm().some(isOwned) && !isHidden()) return follow(firm(), below, specifier);
    const found = dependency([parts, ...names.map(({ name }) => [...parts, name])]);
    if (found) return at(found);
    const closest = [near.filter(hasSource), firm()].find((starts) => starts.some(reaches));
    if (closest) return among(closest);
    if (loose().some(reaches)) return { ...among(loose()), isShared: () => true };

    const outside = reachesOutside(snapshot, from, top);
    if (outside === "modules") return at({ status: "unknown" });
    if (isStandard(top, oldestFor(from)) && !near.some(hasSource)) {
      return at({
        status: "missing",
        subtype: "undeclared_package",
        detail: `the standard library has no module ${specifier}`,
      });
    }
    const isLocal = firm().length > 0 && (own.length > 0 || isMember() || !packages.mayShare(from, top));
    return isLocal ? follow(firm(), below, specifier) : at(absence(from, parts, outside === "path"));
  }

  /** For a top-level name that is nowhere to be seen. */
  function absence(from: string, parts: string[], editsPath: boolean): Resolution {
    const top = parts[0] as string;
    if (modules.isGenerated([...new Set([folderOf(from), ...roots.near(from)])], top)) return IN_ENVIRONMENT;
    if (modules.isRenamedByBuild(from, top)) return { status: "unknown" };
    const verdict = packages.explainAbsence(from, parts);
    if (verdict.status !== "missing") return verdict;
    const inner = roots.packageNamed(top);
    if (inner) return { status: "unknown", doubt: `only an edit to sys.path would make it mean ${inner}` };
    return editsPath ? { status: "unknown", doubt: "an edit to sys.path may reach it" } : verdict;
  }

  const ofFile = memo((from: string) =>
    memo((imported: Import) =>
      imported.specifier.startsWith(".") ? relative(from, imported.specifier) : absolute(from, imported),
    ),
  );
  return (from: string, imported: Import): Location => ofFile(from)(imported);
}
