// Whether a module has a name.

import type { Facts, Import } from "../../facts";
import type { Lookup, Resolution, ResolverContext } from "../../language";
import { stringsListedIn } from "../text/statements";
import type { Location } from "./location";
import type { Module, Modules } from "./modules";
import { isStandard, type Oldest, standardLookup } from "./standard";

const FOUND: Lookup = { status: "found" };
const UNKNOWN: Lookup = { status: "unknown" };

/** Found in any place, or missing from all. Later places are not searched once it is found. */
function inAny(places: (() => Lookup)[]): Lookup {
  let known: string[] | null = [];
  for (const place of places) {
    const result = place();
    if (result.status === "found") return result;
    known = known && result.status === "missing" ? known.concat(result.known) : null;
  }
  return known ? { status: "missing", known } : UNKNOWN;
}

const isFromStandard = (resolution: Resolution): boolean =>
  resolution.status === "found" && resolution.origin === "standard";

const isQuotedIn = (text: string, name: string): boolean => text.includes(`"${name}"`) || text.includes(`'${name}'`);

/** Whether `import *` passes a name over: `__all__` is one plain list without it, or there is none and it is private. */
function isHiddenFromStar({ source, declarations }: Facts, name: string): boolean {
  const mentions = source.split("__all__").length - 1;
  if (mentions === 0) return name.startsWith("_");
  const span = declarations.find(({ qualifiedName }) => qualifiedName === "__all__")?.span;
  if (mentions > 1 || !span) return false;
  const value = source.slice(span.start, span.end).replace(/^[^=]*=/, "");
  return stringsListedIn(value)?.includes(name) === false;
}

/** Whether a statement other than `from . import name` binds the name, or may. */
function bindsOtherwise(facts: Facts, name: string, isOwnImport: (imported: Import) => boolean): boolean {
  const takesIt = ({ alias, names }: Import) => alias === name || names.some(({ local }) => local === name);
  const imports = facts.imports.filter(takesIt);
  if (imports.length === 0) return facts.exports.names.includes(name);
  const isRenamed = imports.some(({ names }) => names.some((taken) => taken.local === name && taken.name !== name));
  const defines = [...facts.functions, ...facts.declarations].some(({ qualifiedName }) => qualifiedName === name);
  return facts.exports.names.includes(name) && (defines || isRenamed || !imports.every(isOwnImport));
}

export function lookups(
  factsOf: ResolverContext["facts"],
  modules: Modules,
  locate: (from: string, imported: Import) => Location,
  oldestFor: (from: string) => Oldest,
) {
  function inFile(path: string, name: string, seen: Set<string>): Lookup {
    if (seen.has(path)) return { status: "missing", known: [] };
    seen.add(path);
    const facts = factsOf(path);
    if (!facts || facts.syntaxError) return UNKNOWN;
    const isOwnImport = (imported: Import) =>
      imported.context === "plain" && locate(path, imported).modules.some(({ files }) => files.includes(path));
    const isBound = path.includes("__init__.")
      ? bindsOtherwise(facts, name, isOwnImport)
      : facts.exports.names.includes(name);
    // A module's `__getattr__` is taken to serve the names that the module quotes.
    const isServed = () =>
      facts.exports.open && facts.exports.names.includes("__getattr__") && isQuotedIn(facts.source, name);
    if (isBound || isServed()) return FOUND;
    const own: Lookup = facts.exports.open
      ? UNKNOWN
      : { status: "missing", known: facts.exports.names.filter((other) => other !== name) };
    const stars = facts.imports.filter(({ star }) => star);
    return inAny([() => own, ...stars.map((star) => () => throughStar(path, star, name, seen))]);
  }

  function throughStar(from: string, star: Import, name: string, seen: Set<string>): Lookup {
    const { resolution, modules: sources } = locate(from, star);
    if (isFromStandard(resolution)) return standardLookup(star.specifier, name, oldestFor(from));
    if (sources.length === 0) return UNKNOWN;
    const hides = (path: string) => {
      const facts = factsOf(path);
      return !!facts && !facts.syntaxError && isHiddenFromStar(facts, name);
    };
    const open = sources.filter(({ files }) => files.length === 0 || !files.every(hides));
    return inAny(open.map((source) => () => inModule(source, name, seen)));
  }

  function inModule(module: Module, name: string, seen = new Set<string>()): Lookup {
    if (modules.child(module.folders, name)) return FOUND;
    // A stub alone describes a compiled module, and may leave names out.
    const isStubOnly = module.files.length > 0 && module.files.every((path) => path.endsWith(".pyi"));
    const inFiles = module.files.map((path) => () => inFile(path, name, seen));
    return inAny(isStubOnly || module.opaque ? [...inFiles, () => UNKNOWN] : inFiles);
  }

  /** `steps` is a path of names, of which only the last is judged. */
  function alongModules(module: Module, [name = "", ...rest]: string[]): Lookup {
    if (rest.length === 0) {
      const result = inModule(module, name);
      return result.status === "missing" && modules.mayAppear(module, name) ? UNKNOWN : result;
    }
    const submodule = modules.child(module.folders, name);
    const result = submodule ? alongModules(submodule, rest) : UNKNOWN;
    // A package often gives a submodule's name to a function from it.
    const isRebound = () => inModule({ ...module, folders: [] }, name).status !== "missing";
    return result.status === "missing" && isRebound() ? UNKNOWN : result;
  }

  function alongStandard(module: string, steps: string[], oldest: Oldest): Lookup {
    const holder = [module, ...steps.slice(0, -1)].join(".");
    // `unittest.main` is a submodule and a class.
    const isModule = isStandard(holder, oldest) && holder !== "unittest.main";
    return isModule ? standardLookup(holder, steps.at(-1) as string, oldest) : UNKNOWN;
  }

  return (from: string, imported: Import, name: string): Lookup => {
    const steps = name.split(".");
    if (
      /^__(name|file|doc|path|package|spec|loader|dict|class|builtins|cached|annotations)__$/.test(
        steps.at(-1) as string,
      )
    )
      return FOUND;
    const { resolution, modules: found, isShared } = locate(from, imported);
    const isStandardModule = isFromStandard(resolution);
    if (!isStandardModule && found.length === 0) return UNKNOWN;
    const inStandard = isStandardModule ? [() => alongStandard(imported.specifier, steps, oldestFor(from))] : [];
    const result = inAny([...inStandard, ...found.map((module) => () => alongModules(module, steps))]);
    return result.status === "missing" && isShared(steps[0] as string) ? UNKNOWN : result;
  };
}
