import type { ParseResult } from "oxc-parser";
import type { Exports } from "../../facts";
import { declaredNames, dottedName, isVariable, keyOf, type Node, propertyOf, unwrap } from "../ast";
import { isDeclarationFile } from "../parse";
import type { Tree } from "../tree";

export interface ModuleExports extends Exports {
  /** The specifiers of its `export * from` statements. */
  stars: string[];
}

const OUTSIDE_THE_RECORD = /\bmodule\.exports\b|\bexports\.\w+\s*=|\bexport\s*=/;

/** Reads the parser's module record, and the tree only for CommonJS and declaration files. */
export function exportsOf(path: string, source: string, parsed: ParseResult, tree: () => Tree): ModuleExports {
  const { staticExports, hasModuleSyntax } = parsed.module;
  const names: string[] = [];
  const stars: string[] = [];
  for (const { exportName, moduleRequest } of staticExports.flatMap(({ entries }) => entries)) {
    if (String(exportName.kind) !== "None") names.push(exportName.name ?? "default");
    else if (moduleRequest) stars.push(moduleRequest.value);
  }
  let open = parsed.errors.length > 0;
  if (isDeclarationFile(path)) {
    names.push(...tree().program.body.flatMap(declaredNames));
    open ||= !hasModuleSyntax;
  }
  if (!hasModuleSyntax || OUTSIDE_THE_RECORD.test(source)) {
    const common = commonJsExports(tree(), hasModuleSyntax);
    names.push(...common.names);
    open ||= common.open || tree().all("TSExportAssignment").length > 0;
  }
  return { names: [...new Set(names)], stars, open };
}

const assignedValue = (node: Node): Node | undefined =>
  node.parent?.type === "AssignmentExpression" && node.parent.left === node ? unwrap(node.parent.right) : undefined;

/** The names that one mention of the exports object adds to it; undefined when it could add any. */
function namesAddedAt(exportsObject: Node): string[] | undefined {
  const { parent } = exportsObject;
  if (parent?.type === "MemberExpression" && parent.object === exportsObject) {
    const name = propertyOf(parent);
    return name === undefined ? undefined : assignedValue(parent) ? [name] : [];
  }
  const value = assignedValue(exportsObject);
  // Held under a second name, as in `const api = (module.exports = {})`, it can be added to anywhere.
  if (value?.type !== "ObjectExpression" || parent?.parent?.type !== "ExpressionStatement") return undefined;
  const keys = value.properties.map((part) => (part.type === "Property" ? keyOf(part.key, part.computed) : undefined));
  return keys.length > 0 && keys.every((key) => key !== undefined) ? keys : undefined;
}

function namesAddedThrough(variable: Node): string[] | undefined {
  const { parent } = variable;
  if (dottedName(variable) === "exports") return namesAddedAt(variable);
  if (parent && propertyOf(parent) === "exports") return namesAddedAt(parent);
  return parent?.type === "MemberExpression" || parent?.type === "BinaryExpression" ? [] : undefined;
}

function commonJsExports(tree: Tree, isModule: boolean): Exports {
  const mentions = tree
    .all("Identifier")
    .filter((node) => (node.name === "exports" || node.name === "module") && isVariable(node));
  // A script that never mentions its exports may be AMD, UMD or a dialect; only an empty file provably has none.
  if (mentions.length === 0) return { names: [], open: !isModule && tree.program.body.length > 0 };
  const added = mentions.map(namesAddedThrough);
  const setOnThis = tree.all("ThisExpression").map(namesAddedAt);
  return {
    names: ["default", ...[...added, ...setOnThis].flatMap((names) => names ?? [])],
    open: added.includes(undefined),
  };
}
