// Modules that the project says exist: by `declare module`, or in a page's import map.

import type { Snapshot } from "../../../change/snapshot";
import { fieldsOf, parseFields } from "../../../core/fields";
import { foldersAbove, inFolder } from "../../../core/paths";
import { stringOf } from "../ast";
import { isDeclarationFile } from "../file-kinds";
import { treeOf } from "../tree";
import { aliasesOfMap } from "./manifests";

/** The patterns of every `declare module` in a declaration file. */
export function declaredModules(snapshot: Snapshot): string[] {
  return snapshot
    .pathsWith(".d.")
    .filter(isDeclarationFile)
    .flatMap((path) => {
      const text = snapshot.text(path) ?? "";
      if (!text.includes("declare module")) return [];
      return treeOf(path, text)
        .all("TSModuleDeclaration")
        .flatMap(({ id }) => stringOf(id) ?? []);
    });
}

function importMapsIn(html: string): string[] {
  const maps: string[] = [];
  const collect = {
    element: () => void maps.push(""),
    text: ({ text }: { text: string }) => void maps.push(maps.pop() + text),
  };
  new HTMLRewriter().on('script[type^="importmap"]', collect).transform(html);
  return maps;
}

/** The patterns that the pages beside and above a file map. */
export function mappedByPages(snapshot: Snapshot, path: string): string[] {
  const pages = foldersAbove(path).flatMap((folder) =>
    [...(snapshot.children(folder) ?? [])]
      .filter((name) => name.endsWith(".html"))
      .map((name) => inFolder(folder, name)),
  );
  return pages
    .flatMap((page) => importMapsIn(snapshot.text(page) ?? ""))
    .flatMap((map) => aliasesOfMap("", fieldsOf(parseFields(map)?.imports)))
    .map(({ pattern }) => pattern);
}
