import type { Snapshot } from "../../../change/snapshot";
import { folderOf, inFolder, nameOf } from "../../../core/paths";
import type { Resolver, ResolverContext } from "../../language";
import { declarationsIn } from "./declared";
import { locator } from "./locate";
import { lookups } from "./lookup";
import { modulesIn } from "./modules";

/** From the keyword to the end of the line, or of the brackets or continued lines that follow. */
const IMPORT_STATEMENT = /(?:^|[;:])[ \t]*(?:from|import)\b(?:\\\n|\((?:#.*\n|[^)#])*\)|.)*/gm;

function importWords(snapshot: Snapshot, path: string): string[] {
  const stem = path.replace(/(\/__init__)?\.pyi?$/, "");
  // A package is also reached by dots alone, from inside.
  const words = path.includes("__init__.") ? [nameOf(stem), ". import"] : [nameOf(stem)];
  const parent = inFolder(folderOf(stem), "__init__.py");
  const isPassedOn = parent !== path && snapshot.text(parent)?.includes("import *");
  return isPassedOn ? [...words, ...importWords(snapshot, parent)] : words;
}

export function resolver(context: ResolverContext): Resolver {
  const declarations = declarationsIn(context);
  const modules = modulesIn(context);
  const locate = locator(context, modules, declarations);
  const inOutlines = lookups(context.outline, modules, locate, declarations.oldestFor);
  const inFull = lookups(context.facts, modules, locate, declarations.oldestFor);
  return {
    resolve: (from, imported) => locate(from, imported).resolution,
    lookup(from, imported, name) {
      const quick = inOutlines(from, imported, name);
      return quick.status === "found" ? quick : inFull(from, imported, name);
    },
    importWords: (path) => importWords(context.snapshot, path),
    importText: (source) => source.match(IMPORT_STATEMENT)?.join("\n") ?? "",
  };
}
