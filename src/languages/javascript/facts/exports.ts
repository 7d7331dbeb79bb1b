import type { ParseResult } from "oxc-parser";
import type { Exports } from "../../facts";
import { declaredNames } from "../ast";
import { isDeclarationFile } from "../file-kinds";
import type { Tree } from "../tree";
import { commonJsExports } from "./common-js";

export interface ModuleExports extends Exports {
  /** The specifiers of its `export * from` statements. */
  stars: string[];
}

const OUTSIDE_THE_RECORD = /\bmodule\.exports\b|\bexports\.\w+\s*=|\bexport\s*=/;

/** Reads the parser's module record, and the tree only for CommonJS and declaration files. */
export function exportsOf(tree: Tree, parsed: ParseResult): ModuleExports {
  const { path, source } = tree;
  const { staticExports, hasModuleSyntax } = parsed.module;
  const names: string[] = [];
  const stars: string[] = [];
  for (const { exportName, moduleRequest } of staticExports.flatMap(({ entries }) => entries)) {
    if (String(exportName.kind) !== "None") names.push(exportName.name ?? "default");
    else if (moduleRequest) stars.push(moduleRequest.value);
  }
  let open = parsed.errors.length > 0;
  if (isDeclarationFile(path)) {
    names.push(...tree.program.body.flatMap(declaredNames));
    open ||= !hasModuleSyntax;
  }
  if (!hasModuleSyntax || OUTSIDE_THE_RECORD.test(source)) {
    const common = commonJsExports(tree, hasModuleSyntax);
    names.push(...common.names);
    open ||= common.open || tree.all("TSExportAssignment").length > 0;
  }
  return { names: [...new Set(names)], stars, open };
}
