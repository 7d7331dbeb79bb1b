// What the import rules share.

import type { Severity } from "../core/finding";
import type { Import } from "../languages/facts";
import type { Resolution } from "../languages/language";
import type { ScannedFile } from "./file";

export interface ResolvedImport {
  imported: Import;
  resolution: Resolution;
}

const IN_DOCS = /(^|\/)(docs?|docs_src|snippets)\//i;
const BUILDS_DOCS = /\/(conf\.py$|[\w.]*config\.\w+$|(_?(sphinx)?ext(ensions)?|\.\w+|src|scripts)\/)/;

const resolved = new WeakMap<ScannedFile, ResolvedImport[]>();

/** A file's imports, less those that it expects may fail. */
export function importsOf(file: ScannedFile): ResolvedImport[] {
  if (!resolved.has(file)) {
    const needed = file.role === "specimen" ? [] : file.imports.filter(({ context }) => context !== "guarded");
    resolved.set(
      file,
      needed.map((imported) => ({ imported, resolution: file.project.resolve(file.path, imported) })),
    );
  }
  return resolved.get(file) as ResolvedImport[];
}

/** How bad it is that something is provably missing from the project. Python runs without its types; TypeScript does not build. */
export function severityOfMissing({ language, path, role }: ScannedFile, context: Import["context"]): Severity {
  const neverRuns = (context === "type" && language !== "typescript") || path.endsWith(".pyi");
  const isExcerpt = role === "example" && IN_DOCS.test(path) && !BUILDS_DOCS.test(path);
  return neverRuns || isExcerpt ? "medium" : "high";
}
