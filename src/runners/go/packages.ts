import type { Snapshot } from "../../change/snapshot";
import { memo } from "../../core/memo";
import { folderOf, isWithin, nameOf } from "../../core/paths";
import { parseModuleFile } from "../../languages/go/go-mod";

const goModules = memo((snapshot: Snapshot) =>
  [...snapshot.entries().keys()]
    .filter((path) => nameOf(path) === "go.mod")
    .map((path) => ({
      folder: folderOf(path),
      name: parseModuleFile(snapshot.text(path) ?? "").module,
    }))
    .sort((a, b) => b.name.length - a.name.length),
);

/** The folder that an import path leads to, if it is one of the project's. */
export function goPackage(snapshot: Snapshot, importPath: string): string | undefined {
  const module = goModules(snapshot).find(({ name }) => name !== "" && isWithin(name, importPath));
  return module && [module.folder, importPath.slice(module.name.length + 1)].filter(Boolean).join("/");
}
