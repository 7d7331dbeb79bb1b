// The project's own modules, found as Python finds them.

import { isRegular } from "../../../change/snapshot";
import { memo } from "../../../core/memo";
import { folderOf, foldersAbove, inFolder, nameOf } from "../../../core/paths";
import type { ResolverContext } from "../../language";

export interface Module {
  /** Its source and stub. None for a namespace package. */
  files: string[];
  /** Where its submodules are. None for a plain module. */
  folders: string[];
  /** We cannot see inside: it is compiled, generated or behind a link. */
  opaque?: boolean;
}

export const hasSource = ({ files }: Module): boolean => files.length > 0;

export const isRegularPackage = (module: Module): boolean => hasSource(module) && module.folders.length > 0;

export interface Modules {
  /** What `name` is in any of these folders. */
  child(folders: readonly string[], name: string): Module | null;
  /** The package that a folder is. */
  packageAt(folder: string): Module;
  /** Goes down from `start` as far as there are modules. `rest` is what is left of `parts`. */
  descend(start: Module, parts: readonly string[]): { reached: Module; rest: string[] };
  /** Whether git would ignore a module of this name in any of the folders. */
  isIgnored(folders: readonly string[], name: string): boolean;
  /** The same, or a build or a code generator may put it there. */
  isGenerated(folders: readonly string[], name: string): boolean;
  /** Whether a submodule that the snapshot lacks may exist when the code runs. */
  mayAppear(parent: Module, name: string): boolean;
  /** Whether a folder of another name may be installed as the package `top`. */
  isRenamedByBuild(from: string, top: string): boolean;
}

const COMPILED = /^\.(([\w-]+\.)?(so|pyd)|pyc|pyx|pxd|pyf|c|cc|cpp|f90|rs|pyx?\.\w+)$/;
const BUILD_FILES = ["pyproject.toml", "setup.py", "setup.cfg", "meson.build", "CMakeLists.txt"];
const NATIVE_BUILD = /maturin|setuptools[-_]rust|scikit[-_]build|mesonpy|pybind11|ext_modules|cffi_modules/;
/** `f(__path__=__path__)` only passes it on. */
const EXTENDS_PATH =
  /\b__path__\s*(\+?=(?!=|\s*__path__\s*[,)])|:|\.(append|insert|extend))|declare_namespace|\bmeta_path\b/;
const REGISTERS_MODULE = /\bmodules\[(?:["']([\w.]+)["']|[^\n]*)\]\s*=[^=]|\bmodules\.(?:update|setdefault)/g;
const RENAMES_FOLDERS = /package[-_]dir|force-include|\.sources\]|^sources\s*=/m;

/** Whether a file may put itself, or something below it, in `sys.modules`. A key that is spelled out may show it does not. */
function registersModules(path: string, text: string): boolean {
  const own = nameOf(path.replace(/(\/__init__)?\.pyi?$/, ""));
  return text.matchAll(REGISTERS_MODULE).some(([, key]) => key === undefined || key.split(".").includes(own));
}

export function modulesIn({ snapshot, environment }: ResolverContext): Modules {
  const sources = (stem: string) => [`${stem}.py`, `${stem}.pyi`].filter(snapshot.has);
  const packageAt = (folder: string): Module => ({ files: sources(inFolder(folder, "__init__")), folders: [folder] });
  const isCompiledFrom = (file: string, name: string) =>
    file.startsWith(name) && COMPILED.test(file.slice(name.length));

  const at = memo((path: string): Module | null => {
    const entry = snapshot.entry(path);
    if (entry && !isRegular(entry)) return { files: [], folders: [], opaque: true };
    const asPackage = snapshot.children(path) && packageAt(path);
    if (asPackage?.files.length) return asPackage;
    const files = sources(path);
    if (files.length > 0) return { files, folders: [] };
    const siblings = [...(snapshot.children(folderOf(path)) ?? [])];
    if (siblings.some((file) => isCompiledFrom(file, nameOf(path)))) return { files, folders: [], opaque: true };
    return asPackage ?? null;
  });

  function child(folders: readonly string[], name: string): Module | null {
    const found = folders.flatMap((folder) => at(inFolder(folder, name)) ?? []);
    const regular = found.find(({ files, opaque }) => opaque || files.length > 0);
    return regular ?? (found.length > 0 ? { files: [], folders: found.flatMap(({ folders }) => folders) } : null);
  }

  function descend(start: Module, parts: readonly string[]): { reached: Module; rest: string[] } {
    if (start.opaque) return { reached: start, rest: [] };
    const next = parts[0] === undefined ? null : child(start.folders, parts[0]);
    return next ? descend(next, parts.slice(1)) : { reached: start, rest: [...parts] };
  }

  const buildsAbove = (path: string): string[] =>
    foldersAbove(path).flatMap((folder) => BUILD_FILES.flatMap((file) => snapshot.text(inFolder(folder, file)) ?? []));

  /** The build names it, as `pkg._speedups` or `pkg/_version.py`, or compiles modules that it does not name. */
  function isBuilt(folder: string, name: string): boolean {
    const mentions = [
      `${nameOf(folder)}/${name}.py`,
      ...['"', "'"].map((quote) => `${nameOf(folder)}.${name}${quote}`),
    ];
    return buildsAbove(inFolder(folder, name)).some((text) => {
      const isOutput = (line: string) =>
        mentions.some((mention) => line.includes(mention)) && /version|write|module-name|Extension/.test(line);
      return (
        text.split("\n").some(isOutput) ||
        (NATIVE_BUILD.test(text) &&
          (name.startsWith("_") || text.split(/\W+/).includes(name) || name === nameOf(folder)))
      );
    });
  }

  const isIgnored = (folders: readonly string[], name: string): boolean =>
    folders.length > 0 &&
    environment.ignores(
      ...folders.flatMap((folder) => [`${name}.py`, `${name}/__init__.py`].map((file) => inFolder(folder, file))),
    );

  function isGenerated(folders: readonly string[], name: string): boolean {
    const isOnDisk = (folder: string) =>
      environment.list(folder).some((file) => /\.(so|pyd)$/.test(file) && isCompiledFrom(file, name));
    return (
      /_pb2(_grpc)?$/.test(name) ||
      folders.some((folder) => isBuilt(folder, name) || isOnDisk(folder)) ||
      isIgnored(folders, name)
    );
  }

  function mayAppear({ files, folders }: Module, name: string): boolean {
    const textOf = (path: string) => snapshot.text(path) ?? "";
    const around = folders.flatMap(foldersAbove).flatMap((folder) => packageAt(folder).files);
    return (
      [...files, ...around].some((path) => EXTENDS_PATH.test(textOf(path))) ||
      files.some((path) => registersModules(path, textOf(path))) ||
      around.some((path) => textOf(path).includes(name) && registersModules(path, textOf(path))) ||
      isGenerated(folders, name)
    );
  }

  function isRenamedByBuild(from: string, top: string): boolean {
    const isRepository = snapshot.has("__init__.py") && nameOf(environment.root).replaceAll("-", "_") === top;
    const namesIt = new RegExp(`(["']|^\\s*)${RegExp.escape(top)}(["'/.]|\\s*=)`, "m");
    return isRepository || buildsAbove(from).some((text) => RENAMES_FOLDERS.test(text) && namesIt.test(text));
  }

  return { child, packageAt, descend, isIgnored, isGenerated, mayAppear, isRenamedByBuild };
}
