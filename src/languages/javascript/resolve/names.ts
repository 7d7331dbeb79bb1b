// Whether a module has a name.

import { foldersAbove, inFolder, nameOf } from "../../../core/paths";
import type { Import } from "../../facts";
import type { Lookup, Resolution } from "../../language";
import { isVariable, type Node } from "../ast";
import type { ModuleFacts } from "../facts";
import { isDeclarationFile, isTypeScript } from "../file-kinds";
import { treeOf } from "../tree";
import { builtinOf, namesOfBuiltin } from "./builtins";
import { splitExtension } from "./files";
import type { Layout } from "./layout";
import { mayBeTyped } from "./specifiers";

export type Resolve = (from: string, specifier: string) => Resolution;

const FOUND: Lookup = { status: "found" };
const UNKNOWN: Lookup = { status: "unknown" };

/** Looks through the files of a module and all that they pass on with `export *`, nearest first. */
function lookupInFiles(layout: Layout, resolve: Resolve, paths: readonly string[], name: string): Lookup {
  const known = new Set<string>();
  const files = new Set(paths);
  let complete = true;
  for (const path of files) {
    // A loader decides what a file of another language exports.
    const facts = /\.[cm]?[jt]sx?$/.test(path) ? (layout.facts(path) as ModuleFacts | null) : null;
    if (facts?.exports.names.includes(name)) return FOUND;
    complete &&= facts !== null && !facts.exports.open && !declaresInComment(facts, name);
    for (const other of facts?.exports.names ?? []) known.add(other);
    // `export *` leaves the default behind.
    for (const specifier of (name !== "default" && facts?.exports.stars) || []) {
      const star = resolve(path, specifier);
      if ("paths" in star) for (const file of star.paths) files.add(file);
      else complete = false;
    }
  }
  return complete ? { status: "missing", known: [...known] } : UNKNOWN;
}

/** A JSDoc `@typedef` is a type that TypeScript lets other files import. */
const declaresInComment = ({ comments }: ModuleFacts, name: string): boolean =>
  comments.some(({ text }) => /@(typedef|callback)\b/.test(text) && text.includes(name));

function isInType({ parent }: Node): boolean {
  if (parent?.type === "TSQualifiedName" || parent?.type === "MemberExpression") return isInType(parent);
  return /^(TSTypeReference|TSInterfaceHeritage|TSClassImplements|ImportSpecifier|ExportSpecifier)$/.test(
    parent?.type ?? "",
  );
}

/** Node's type declarations add interfaces that no running Node has. */
function mayBeType(layout: Layout, from: string, imported: Import, name: string): boolean {
  const taken = imported.names.find((other) => other.name === name);
  const source = layout.facts(from)?.source;
  if (!mayBeTyped(from) || !/^[A-Z]/.test(name)) return false;
  if (source === undefined) return true;
  if (!taken?.local) return imported.alias === null;
  const uses = treeOf(from, source)
    .all("Identifier")
    .filter((node) => node.name === taken.local && isVariable(node));
  return uses.every(isInType);
}

function lookupInBuiltin(layout: Layout, from: string, imported: Import, name: string): Lookup {
  const module = builtinOf(imported.specifier);
  const underBun = layout.manifests
    .above(from)
    .some(({ dependencies }) => dependencies.has("@types/bun") || dependencies.has("bun-types"));
  const known = module === undefined ? undefined : namesOfBuiltin(module, underBun);
  if (known?.includes(name)) return FOUND;
  return known && !mayBeType(layout, from, imported, name) ? { status: "missing", known } : UNKNOWN;
}

/** A test runner may put a hand-written mock, with names of its own, in a module's place. */
function hasManualMock({ snapshot }: Layout, from: string, specifier: string): boolean {
  const mock = `__mocks__/${splitExtension(nameOf(specifier.replace(/^node:/, "")))[0]}.`;
  return /\bmock\(/.test(snapshot.text(from) ?? "") && snapshot.pathsWith(mock).length > 0;
}

/** What a CommonJS module exports is an ordinary object, to which the files around it often attach more. */
function isAddedByNeighbour({ snapshot }: Layout, path: string, name: string): boolean {
  if (!/\bmodule\.exports\b|\bexports\./.test(snapshot.text(path) ?? "")) return false;
  const assignment = new RegExp(`(?<!exports|this)\\.${RegExp.escape(name)}\\s*=[^=]`);
  return foldersAbove(path)
    .slice(0, 2)
    .flatMap((folder) => [...(snapshot.children(folder) ?? [])].map((file) => inFolder(folder, file)))
    .some((file) => /\.c?js$/.test(file) && assignment.test(snapshot.text(file) ?? ""));
}

function lookupInModule(layout: Layout, resolve: Resolve, from: string, imported: Import, name: string): Lookup {
  const resolution = resolve(from, imported.specifier);
  if (resolution.status === "found" && resolution.origin === "standard")
    return lookupInBuiltin(layout, from, imported, name);
  // With a query, a bundler makes another module of the file. And an alias called `util` is not the built-in module
  // whose members were noted.
  if (!("paths" in resolution) || imported.specifier.includes("?") || builtinOf(imported.specifier)) return UNKNOWN;
  // JavaScript runs the code, whatever its declarations say.
  const code = mayBeTyped(from) ? [] : resolution.paths.filter((path) => !isDeclarationFile(path));
  const lookup = lookupInFiles(layout, resolve, code.length > 0 ? code : resolution.paths, name);
  // Declarations need not describe all of the code behind them, and interop gives it a default.
  const isOnlyDeclared = resolution.paths.every(isDeclarationFile) && (!isTypeScript(from) || name === "default");
  if (lookup.status !== "missing") return lookup;
  return isOnlyDeclared || resolution.paths.some((path) => isAddedByNeighbour(layout, path, name)) ? UNKNOWN : lookup;
}

export function lookupName(layout: Layout, resolve: Resolve, from: string, imported: Import, name: string): Lookup {
  const lookup = lookupInModule(layout, resolve, from, imported, name);
  if (lookup.status !== "missing") return lookup;
  // Compiler plugins add names such as `__RewireAPI__`.
  return /^__\w+__$/.test(name) || hasManualMock(layout, from, imported.specifier) ? UNKNOWN : lookup;
}
