// Finds the package behind an import path, as the go command would: https://go.dev/ref/mod#resolve-pkg-mod

import { memo } from "../../core/memo";
import { folderOf, inFolder, isWithin, nameOf } from "../../core/paths";
import type { Expr } from "../code";
import type { Import } from "../facts";
import type { Lookup, NameUse, Resolution, Resolver, ResolverContext } from "../language";
import { constraintOf, isBuiltByDefault, tagsIn } from "./build-tags";
import { customaryName } from "./imports";
import { type Build, modulesOf, type Source } from "./modules";
import { packagesOf, type Readers } from "./packages";
import { isNewerThanTable, isStandard, minorOf, standardNames } from "./standard";
import { bareUses, declares, mustBeDeclared } from "./undefined-names";

const UNKNOWN = { status: "unknown" } as const;
const DECLARED = { status: "found", origin: "declared" } as const;

/** The go command never builds these, so they are samples or templates, and their imports need not resolve. */
const NEVER_BUILT = /(^|\/)([_.]|vendor\/)/;
const TEST_DATA = /(^|\/)testdata\//;

/** Before Go 1.17, go.mod did not have to list the modules that come in through others. */
const listsEveryModule = ({ main }: Build): boolean => minorOf(main.versions[0] ?? "") >= 17;

const isTestFile = (path: string): boolean => path.endsWith("_test.go");

export function goResolver(context: ResolverContext, readers: Readers): Resolver {
  const { snapshot } = context;
  const modules = modulesOf(context);
  const packages = packagesOf(context, readers);

  const textOf = memo((path: string) => snapshot.text(path) ?? "");

  const constraintOn = memo((path: string): Expr | null => {
    const facts = context.facts(path);
    return facts && constraintOf(facts);
  });

  function tagsOf(path: string): string[] {
    const constraint = constraintOn(path);
    return constraint ? tagsIn(constraint) : [];
  }

  /** A tag of the project's own may stand for a patched toolchain. */
  function mayUseOtherLibrary(from: string): boolean {
    const constraint = constraintOn(from);
    return TEST_DATA.test(from) || mayUseNewerGo(from) || (!!constraint && !isBuiltByDefault(constraint));
  }

  /** Undefined for a file that no module builds. */
  function buildFor(from: string): Build | undefined {
    const main = modules.moduleOf(from);
    const isBuilt =
      main?.module && !/^(std|cmd)$/.test(main.module) && !NEVER_BUILT.test(from.slice(main.folder.length));
    return isBuilt && !TEST_DATA.test(from) ? modules.buildOf(main) : undefined;
  }

  const mayUseNewerGo = (from: string): boolean =>
    [...(buildFor(from)?.versions ?? []), ...tagsOf(from)].some(isNewerThanTable);

  /** A package's own test files add to it, but only for the tests beside them. */
  const visibleFiles = (folder: string, from: string): string[] =>
    packages
      .filesIn(folder)
      .filter((path) => !isTestFile(path) || (isTestFile(from) && folderOf(from) === folder && path !== from));

  function inProject(from: string, specifier: string, { path, folder: root }: Source & { folder: string }): Resolution {
    const folder = [root, specifier.slice(path.length + 1)].filter(Boolean).join("/");
    const paths = visibleFiles(folder, from);
    if (paths.length > 0) return { status: "found", origin: "project", paths };
    if (packages.isOutOfSight(folder)) return UNKNOWN;
    if (packages.isGenerated(folder)) return { status: "found", origin: "environment" };
    const detail = `there is no Go package in ${folder || "the repository's root"}`;
    if (!packages.mayBeGenerated(folder)) return { status: "missing", subtype: "unresolved_local", detail };
    return snapshot.children(folder) ? UNKNOWN : { status: "unknown", doubt: `${detail}, unless it is generated` };
  }

  /** For a path that none of the build's modules claims. */
  function unclaimed(from: string, specifier: string, build: Build): Resolution {
    if (build.roots.some((root) => snapshot.children(inFolder(root, `vendor/${specifier}`)))) return DECLARED;
    const summed = build.summed().find((path) => isWithin(path, specifier));
    if (summed) return { status: "found", origin: "transitive", package: summed };
    const looksStandard = !specifier.split("/", 1)[0]?.includes(".");
    if (build.open || (looksStandard && mayUseNewerGo(from))) return UNKNOWN;
    const manifest = inFolder(build.main.folder, "go.mod");
    const detail = looksStandard
      ? `it is not in the standard library, nor in a module of ${manifest}`
      : `no module that ${manifest} requires provides it`;
    const mayComeIn =
      !looksStandard && !listsEveryModule(build) && build.main.requires.length > 0 && build.summed().length === 0;
    return mayComeIn
      ? { status: "unknown", doubt: detail }
      : { status: "missing", subtype: "undeclared_package", detail };
  }

  /** A module of this repository that the build does not name may still be joined to it by an uncommitted go.work. */
  function inSibling(from: string, specifier: string): Resolution | undefined {
    const siblings = modules.all().filter(({ module }) => module && isWithin(module, specifier));
    const found = siblings.map(({ module, folder }) => inProject(from, specifier, { path: module, folder }));
    return found.find(({ status }) => status === "found");
  }

  function inBuild(from: string, specifier: string, build: Build): Resolution {
    const source = build.sources.find(({ path }) => isWithin(path, specifier));
    if (source?.folder === null) return DECLARED;
    const resolution = source
      ? inProject(from, specifier, { ...source, folder: source.folder })
      : unclaimed(from, specifier, build);
    return (resolution.status === "missing" && inSibling(from, specifier)) || resolution;
  }

  function resolve(from: string, { specifier }: Import): Resolution {
    if (specifier === "C" || isStandard(specifier)) return { status: "found", origin: "standard" };
    const build = buildFor(from);
    if (!build || specifier.startsWith(".")) return UNKNOWN;
    const resolution = inBuild(from, specifier, build);
    // `go mod tidy` passes over files tagged `ignore`, so go.mod says nothing about what they import.
    return resolution.status !== "found" && tagsOf(from).includes("ignore") ? UNKNOWN : resolution;
  }

  function lookupIn(paths: string[], name: string, isMeant: (packageName: string) => boolean): Lookup {
    const exportsIt = (path: string, words: string) =>
      textOf(path).includes(words) && packages.outlineOf(path)?.exports.names.includes(name);
    // Parsing is the cost, so the files that seem to declare the name go first.
    const spellings = [`type ${name} `, `func ${name}(`, name];
    if (spellings.some((words) => paths.some((path) => exportsIt(path, words)))) return { status: "found" };
    if (paths.some((path) => textOf(path).includes(name) && !packages.factsOf(path))) return UNKNOWN;
    const files = paths.flatMap((path) => packages.factsOf(path) ?? []);
    const folder = folderOf(paths[0] ?? "");
    if (!files.some((file) => isMeant(file.package ?? ""))) return UNKNOWN;
    if (packages.isGenerated(folder) || packages.mayBeGenerated(folder)) return UNKNOWN;
    return { status: "missing", known: files.flatMap(({ exports }) => exports.names) };
  }

  function lookup(from: string, imported: Import, name: string): Lookup {
    const { specifier, alias, names } = imported;
    const isMeant = (packageName: string) =>
      alias !== null || names.every((use) => use.name !== name || use.qualifier === packageName);
    const resolution = resolve(from, imported);
    if (resolution.status !== "found") return UNKNOWN;
    if (resolution.origin === "project") return lookupIn(resolution.paths, name, isMeant);
    const known = standardNames(specifier);
    if (known?.includes(name)) return { status: "found" };
    const isProvable = known && isMeant(customaryName(specifier)) && !mayUseOtherLibrary(from);
    return isProvable ? { status: "missing", known } : UNKNOWN;
  }

  function undefinedAmong(from: string, names: readonly string[]): NameUse[] {
    const file = context.facts(from);
    const folder = folderOf(from);
    const sharing = [from, ...visibleFiles(folder, from)];
    const mayDeclare = (path: string, name: string): boolean => {
      const outline = packages.outlineOf(path);
      return !outline || declares(outline, name) || !packages.factsOf(path);
    };
    if (!file || !buildFor(from) || mayUseOtherLibrary(from)) return [];
    const wanted = names.filter((name) => mustBeDeclared(file, name));
    const absent = bareUses(file, wanted).filter(
      ({ name }) => !sharing.some((path) => textOf(path).includes(name) && mayDeclare(path, name)),
    );
    const isOpen = () =>
      sharing.some(packages.isOutOfSight) || packages.isGenerated(folder) || packages.mayBeGenerated(folder);
    return absent.length > 0 && isOpen() ? [] : absent;
  }

  function importWords(path: string): string[] {
    const module = modules.moduleOf(path);
    const folder = folderOf(path);
    // Below a module's root the folder's name ends the import path, whatever name a `replace` gives the module.
    return [module && folder === module.folder ? module.module : `/${nameOf(folder)}`];
  }

  return { resolve, lookup, undefinedAmong, importWords };
}
