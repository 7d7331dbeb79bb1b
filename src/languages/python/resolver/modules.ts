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
  /** Whether a submodule that the snapshot lacks may exist when the code runs. */
  mayAppear(parent: Module, name: string): boolean;
}

const COMPILED = /^\.(([\w-]+\.)?(so|pyd)|pyc|pyx|pxd|pyf|c|cc|cpp|f90|rs|pyx?\.\w+)$/;
const BUILD_FILES = ["pyproject.toml", "setup.py", "setup.cfg", "meson.build", "CMakeLists.txt"];
const NATIVE_BUILD = /maturin|setuptools[-_]rust|scikit[-_]build|mesonpy|pybind11|ext_modules|cffi_modules/;
const EDITS_IMPORTS =
  /\b__path__\b|declare_namespace|\bmodules\[[^\n]*\]\s*=|\bmodules\.(update|setdefault)|\bmeta_path\b/;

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

  /** The build names it, as `pkg._speedups` or `pkg/_version.py`, or compiles modules that it does not name. */
  function isBuilt(folder: string, name: string): boolean {
    const builds = foldersAbove(inFolder(folder, name)).flatMap((above) =>
      BUILD_FILES.map((file) => inFolder(above, file)),
    );
    const mentions = [
      `${nameOf(folder)}/${name}.py`,
      ...['"', "'"].map((quote) => `${nameOf(folder)}.${name}${quote}`),
    ];
    return builds.some((path) => {
      const text = snapshot.text(path) ?? "";
      const isOutput = (line: string) =>
        mentions.some((mention) => line.includes(mention)) && /version|write|module-name|Extension/.test(line);
      return (
        text.split("\n").some(isOutput) ||
        (NATIVE_BUILD.test(text) && (name.startsWith("_") || text.includes(name) || name === nameOf(folder)))
      );
    });
  }

  function mayAppear({ files, folders }: Module, name: string): boolean {
    const around = folders
      .flatMap((folder) => foldersAbove(inFolder(folder, name)))
      .flatMap((folder) => packageAt(folder).files);
    if ([...files, ...around].some((path) => EDITS_IMPORTS.test(snapshot.text(path) ?? ""))) return true;
    const stems = folders.map((folder) => inFolder(folder, name));
    return (
      /_pb2(_grpc)?$/.test(name) ||
      folders.some(
        (folder) =>
          isBuilt(folder, name) ||
          environment.list(folder).some((file) => /\.(so|pyd)$/.test(file) && isCompiledFrom(file, name)),
      ) ||
      (stems.length > 0 && environment.ignores(...stems.flatMap((stem) => [`${stem}.py`, `${stem}/__init__.py`])))
    );
  }

  return { child, packageAt, descend, mayAppear };
}
