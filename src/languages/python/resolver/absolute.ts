// An absolute import may mean the standard library, the project or a dependency. Each is asked in turn.

import { folderOf } from "../../../core/paths";
import type { Import } from "../../facts";
import type { Resolution, ResolverContext } from "../../language";
import { type Candidates, candidateFinder } from "./candidates";
import type { Declarations } from "./declared";
import { isNamedAfter } from "./distributions";
import { at, follow, IN_ENVIRONMENT, type Location } from "./location";
import { hasSource, isRegularPackage, type Module, type Modules } from "./modules";
import { packagesIn } from "./packages";
import { editsPathFor, providesAtRunTime } from "./path-edits";
import type { Roots } from "./roots";
import { isStandard } from "./standard";

interface Query extends Candidates {
  from: string;
  imported: Import;
  /** The specifier's parts: the first, and the others. */
  top: string;
  below: string[];
}

export function absoluteLocator(context: ResolverContext, modules: Modules, roots: Roots, declarations: Declarations) {
  const packages = packagesIn(context, declarations);
  const candidatesFor = candidateFinder(roots, modules);

  const reaching = (starts: Module[], { below }: Query): Module[] =>
    starts.filter((start) => modules.descend(start, below).rest.length === 0);
  const followFrom = (starts: Module[], { below, imported }: Query): Location =>
    follow(modules, starts, below, imported.specifier);

  /** A workspace member is declared and installed like any dependency, but its source is here. */
  const isMember = ({ firm, top }: Query): boolean =>
    firm().some((start) => isRegularPackage(start) && packages.isBuiltHere(start.files[0] as string, top));

  function dependency(query: Query, spellings: string[][]): Resolution | null {
    return isMember(query)
      ? null
      : packages.find(
          query.from,
          spellings.map((names) => [query.top, ...query.below, ...names]),
        );
  }

  function unlessDependency(starts: Module[], query: Query): Location | null {
    if (reaching(starts, query).length === 0) return null;
    return { ...followFrom(starts, query), isShared: (name) => dependency(query, [[name]]) !== null };
  }

  function inStandardLibrary(query: Query): Location | null {
    if (!isStandard(query.imported.specifier, declarations.oldestFor(query.from))) return null;
    return {
      resolution: { status: "found", origin: "standard" },
      // A script's neighbour of the same name would come first.
      modules: reaching(query.near.filter(hasSource), query).map(
        (start) => modules.descend(start, query.below).reached,
      ),
      isShared: () => modules.isIgnored(roots.near(query.from), query.top),
    };
  }

  /** All of the package `acme.reports` is the project's, though `acme.db` may be a dependency. */
  function inOwnPartOfNamespace(query: Query): Location | null {
    const isOwned = (start: Module) => !hasSource(start) && hasSource(modules.descend(start, query.below).reached);
    if (!query.firm().some(isOwned)) return null;
    // A dependency's regular package hides a plain folder of the same name.
    const isHidden = declarations.of(query.from).requirements.some(({ name }) => isNamedAfter(name, [query.top]));
    return isHidden ? null : followFrom(query.firm(), query);
  }

  function inDependency(query: Query): Location | null {
    const found = dependency(query, [[], ...query.imported.names.map(({ name }) => [name])]);
    return found && at(found);
  }

  function inLooseCandidates(query: Query): Location | null {
    return reaching(query.loose(), query).length > 0
      ? { ...followFrom(query.loose(), query), isShared: () => true }
      : null;
  }

  function whyNotFound(query: Query): Resolution {
    const { top, near, firm, imported } = query;
    if (providesAtRunTime(context.snapshot, query.from, top)) return { status: "unknown" };
    if (isStandard(top, declarations.oldestFor(query.from)) && !near.some(hasSource)) {
      const detail = `the standard library has no module ${imported.specifier}`;
      return { status: "missing", subtype: "undeclared_package", detail };
    }
    const isLocal =
      firm().length > 0 && (near.some(isRegularPackage) || isMember(query) || !packages.mayShare(query.from, top));
    if (isLocal) return followFrom(firm(), query).resolution;
    if (modules.isGenerated([...new Set([folderOf(query.from), ...roots.near(query.from)])], top))
      return IN_ENVIRONMENT;
    if (modules.isRenamedByBuild(query.from, top)) return { status: "unknown" };
    const verdict = packages.explainAbsence(query.from, [top, ...query.below]);
    if (verdict.status !== "missing") return verdict;
    const inner = roots.packageNamed(top);
    if (inner) return { status: "unknown", doubt: `only an edit to sys.path would make it mean ${inner}` };
    return editsPathFor(context, query.from, imported)
      ? { status: "unknown", doubt: "an edit to sys.path may reach it" }
      : verdict;
  }

  return (path: string, imported: Import): Location => {
    const [top = "", ...below] = imported.specifier.split(".");
    const query: Query = { from: path, imported, top, below, ...candidatesFor(path, top) };
    return (
      inStandardLibrary(query) ??
      unlessDependency(query.near.filter(isRegularPackage), query) ??
      inOwnPartOfNamespace(query) ??
      inDependency(query) ??
      unlessDependency(query.near.filter(hasSource), query) ??
      unlessDependency(query.firm(), query) ??
      inLooseCandidates(query) ??
      at(whyNotFound(query))
    );
  };
}
