// Whether a module that is not the project's comes from a dependency.

import { lazy, memo } from "../../../core/memo";
import { folderOf } from "../../../core/paths";
import type { Resolution, ResolverContext } from "../../language";
import { isTestCode } from "../../test-code";
import { pythonInstallation } from "../environment";
import type { Declarations, Declared } from "./declared";
import { isMeasured, isNamedAfter, isTabled, isWellKnown, mayProvide, provides } from "./distributions";
import { type Installed, installedIn } from "./installed";
import { IN_ENVIRONMENT } from "./location";
import type { Requirement } from "./requirements";

export interface Packages {
  /** Null when nothing declares, locks or installs it. `spellings` are the module's parts, then those of what it takes. */
  find(from: string, spellings: string[][]): Resolution | null;
  /** Whether the package whose `__init__.py` this is belongs to a distribution that the repository builds. */
  isBuiltHere(init: string, top: string): boolean;
  /** Whether a dependency may put modules of its own under this top-level name. */
  mayShare(from: string, top: string): boolean;
  /** For a module that nothing was found to provide: `missing`, unless there is a reason to doubt that. */
  explainAbsence(from: string, parts: string[]): Resolution;
}

/** Modules that the program which runs a script provides, and Python's own test suite. */
const FROM_HOST =
  /^(bpy|bmesh|mathutils|gdb|lldb|sublime(_plugin)?|js|pyodide|pyscript|micropython|machine|uwsgi|maya|unreal|vim|java|__pypy__|awsglue|_typeshed|test)$/;
/** The tool that runs a file need not be declared for that file to import it. */
const RUNNERS: [(path: string) => boolean, RegExp][] = [
  [isTestCode, /^_?pytest$/],
  [(path) => /(^|\/)setup\.py$/.test(path), /^(setuptools|distutils|pkg_resources|wheel|pip)$/],
  [(path) => /(^|\/)noxfile\.py$/.test(path), /^nox$/],
  [(path) => /(^|\/)docs?\//.test(path), /^(sphinx|docutils)$/],
];
const INSTALL_SCRIPT =
  /(^|\/)([^/]*Dockerfile[^/]*|Makefile|justfile|noxfile\.py|[^/]*\.sh|\.gitlab-ci\.yml)$|^\.github\/.*\.ya?ml$/;

/** Plugins and stubs, which nobody installs for the libraries that they pull in. */
const TOOL = /^(pytest|flake8|sphinx\w*|mkdocs\w*|types|tox|setuptools|hatch\w*|flit|poetry)(-|$)|-(stubs|theme)$/;

/** It only finds reasons for doubt, so it need not be exact. */
const IMPORTED = /(?<=^\s*(?:from|import) )\w[\w.]*/gm;

const DECLARED: Resolution = { status: "found", origin: "declared" };

/** Why something that the project declares may yet provide a module. */
function doubtAbout(top: string, declared: Declared, installed: Installed): string | undefined {
  const locked = declared.locked();
  const absent = declared.requirements.filter(({ name }) => !installed.hasDistribution(name) || !installed.dedicated);
  const unread = [
    ...absent.map(({ name }) => name),
    ...(locked ?? []).filter((name) => !installed.hasDistribution(name)),
  ];
  const alike = unread.find((name) => mayProvide(name, top));
  if (alike) return `${alike} may provide it`;
  const isSettled = locked !== null || installed.dedicated;
  if (declared.incomplete && !isSettled) return "some of the project's requirements could not be read";
  // Any package may have come to need a well-known one, and one that we know nothing of may bring anything.
  const isOpaque = ({ name, extras, optional }: Requirement) =>
    !(optional && isSettled) && !TOOL.test(name) && (extras.length > 0 || !isMeasured(name));
  // A lock leaves out some optional ones for good, such as those of the build.
  const unlocked = absent.filter(({ name, optional }) => !locked || !(optional || locked.includes(name)));
  const mayBePulledIn = unlocked.some(isOpaque) || (unlocked.length > 0 && isWellKnown(top));
  return mayBePulledIn ? "a declared package that is neither locked nor installed may pull it in" : undefined;
}

export function packagesIn({ snapshot, environment }: ResolverContext, declarations: Declarations): Packages {
  const byInstallation = memo((key: string) => installedIn(environment, JSON.parse(key)));
  const installedFor = memo((folder: string) =>
    byInstallation(JSON.stringify(pythonInstallation(environment.root, folder))),
  );
  const installedByScripts = lazy(() => {
    const scripts = [...snapshot.entries().keys()].filter((path) => INSTALL_SCRIPT.test(path));
    const lines = scripts.flatMap((path) => snapshot.text(path)?.replaceAll("\\\n", " ").split("\n") ?? []);
    const commands = lines.flatMap((line) => /(?:pip3?|conda|mamba|session)[ .]install\b(.*)/.exec(line)?.[1] ?? []);
    return commands.flatMap(
      (words) =>
        words
          .toLowerCase()
          .replaceAll("_", "-")
          .match(/(?<![\w./-])[a-z][\w-]+/g) ?? [],
    );
  });

  function find(from: string, spellings: string[][]): Resolution | null {
    const declared = declarations.of(from);
    const names = declared.requirements.flatMap(({ name, extras }) => [name, ...extras]);
    const among = (candidates: string[]) =>
      candidates.find((name) => spellings.some((parts) => isNamedAfter(name, parts))) ??
      candidates.find((name) => spellings.some((parts) => provides(name, parts)));
    // A workspace's root may use what its members declare.
    if (among(names) || among(declarations.within(declarations.homeOf(from)))) return DECLARED;
    const pulledIn = (name: string): Resolution =>
      declared.hasManifest && !declared.incomplete
        ? { status: "found", origin: "transitive", package: name }
        : IN_ENVIRONMENT;
    const installed = installedFor(folderOf(from));
    const owners = installed.ownersOf(spellings[0] as string[]);
    const isOwn = owners?.some((owner) => declared.own.includes(owner));
    if (owners?.some((owner) => names.includes(owner))) return DECLARED;
    if (RUNNERS.some(([runs, modules]) => runs(from) && modules.test(spellings[0]?.[0] ?? ""))) return IN_ENVIRONMENT;
    // An installed copy of the project itself says nothing of this version of it.
    if (owners && !isOwn && installed.dedicated) return owners[0] ? pulledIn(owners[0]) : IN_ENVIRONMENT;
    const locked = among(declared.locked() ?? []);
    if (locked) return pulledIn(locked);
    if (among(declarations.within(""))) return DECLARED;
    if (among(installedByScripts())) return IN_ENVIRONMENT;
    return owners && !isOwn ? (owners[0] ? pulledIn(owners[0]) : IN_ENVIRONMENT) : null;
  }

  const importedIn = memo((path: string) => snapshot.text(path)?.match(IMPORTED) ?? []);
  const isImported = memo((distribution: string) =>
    snapshot
      .pathsWith(".py")
      .filter((path) => path.endsWith(".py"))
      .some((path) => importedIn(path).some((module) => provides(distribution, module.split(".")))),
  );

  /** A lock file does not say what a distribution is imported as. One that no import accounts for may be this one. */
  function unaccountedFor(top: string, { requirements }: Declared, installed: Installed): string | undefined {
    if (isWellKnown(top)) return undefined;
    const obscure = requirements.filter(({ name, optional }) => !optional && !TOOL.test(name) && !isTabled(name));
    const found = obscure.find(({ name }) => !installed.hasDistribution(name) && !isImported(name));
    return found && `${found.name} may provide it, but is not installed`;
  }

  function explainAbsence(from: string, parts: string[]): Resolution {
    const top = parts[0] as string;
    if (FROM_HOST.test(top)) return { status: "unknown" };
    const [declared, installed] = [declarations.of(from), installedFor(folderOf(from))];
    const doubt = doubtAbout(top, declared, installed) ?? unaccountedFor(top, declared, installed);
    if (doubt) return { status: "unknown", doubt };
    const detail = `${parts.join(".")} is not in the standard library, and no declared, locked or installed package provides it`;
    return { status: "missing", subtype: "undeclared_package", detail };
  }

  return {
    find,
    explainAbsence,
    isBuiltHere: (init, top) =>
      declarations.of(init).own.some((name) => provides(name, [top]) || mayProvide(name, top)),
    mayShare(from, top) {
      const { requirements, locked } = declarations.of(from);
      return [...requirements.map(({ name }) => name), ...(locked() ?? [])].some((name) => mayProvide(name, top));
    },
  };
}
