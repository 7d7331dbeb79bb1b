import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Snapshot } from "../change/snapshot";
import { memo } from "../core/memo";
import { folderOf, inFolder, nameOf } from "../core/paths";
import { readManifest } from "../languages/python/resolver/manifests";
import { isTestCode } from "../languages/test-code";
import type { Site } from "../runners/runner";
import { isAside } from "../runners/suite-files";
import importGuard from "./shipmoor_imports.py" with { type: "text" };

/** A top-level package or module of the project. */
interface Importable {
  name: string;
  folder: string;
  /** The project is installed under this name. A folder called `alembic` must not hide the real one. */
  published: boolean;
}

const MANIFESTS = ["pyproject.toml", "setup.cfg", "setup.py"];
const plain = (name: string): string => name.toLowerCase().replace(/[-_.]/g, "");

function importablesOf(snapshot: Snapshot, home: string): Importable[] {
  const isPackage = (folder: string): boolean => snapshot.has(inFolder(folder, "__init__.py"));
  const roots = [
    home,
    ...["src", "lib", "python"].map((name) => inFolder(home, name)).filter((folder) => !isPackage(folder)),
  ];
  const found = roots.flatMap((folder) =>
    [...(snapshot.children(folder) ?? [])]
      .filter((name) => name.endsWith(".py") || isPackage(inFolder(folder, name)))
      .map((name) => ({
        name: name.replace(/\.py$/, ""),
        folder,
        isOwnPackage: !name.endsWith(".py") && !isTestCode(`${name}/`),
      })),
  );
  const named = MANIFESTS.values()
    .map((name) => inFolder(home, name))
    .filter(snapshot.has)
    .map((path) => readManifest(path, snapshot.text).name);
  const distribution = plain(named.find(Boolean) ?? "");
  const hasOnePackage = found.filter(({ isOwnPackage }) => isOwnPackage).length === 1;
  return found.map(({ name, folder, isOwnPackage }) => ({
    name,
    folder,
    published: plain(name) === distribution || (isOwnPackage && (hasOnePackage || distribution.includes(plain(name)))),
  }));
}

const importables = memo((snapshot: Snapshot): Importable[] => {
  const manifests = [...snapshot.entries().keys()].filter(
    (path) => MANIFESTS.includes(nameOf(path)) && !isAside(path) && !isTestCode(path),
  );
  return [...new Set(manifests.map(folderOf))].flatMap((home) => importablesOf(snapshot, home));
});

/** Writes the import guard, and returns the folder that Python is to find it in. */
export function guardImports({ root, scratch, cache, project: { snapshot } }: Site): string {
  const folder = join(scratch, "python");
  const all = importables(snapshot);
  // Two packages' `utils` or `tests` are for the runner to tell apart.
  const unique = [...Map.groupBy(all, ({ name }) => name).values()].flatMap((group) =>
    group.length === 1 ? group : [],
  );
  const places = {
    ORIGIN: snapshot.repo.root,
    COPY: root,
    SCRATCH: scratch,
    BYTECODE: join(cache, "bytecode"),
    FOLDERS: Object.fromEntries(unique.map(({ name, folder }) => [name, folder])),
    PUBLISHED: unique.filter(({ published }) => published).map(({ name }) => name),
  };
  const files = {
    "sitecustomize.py": "import shipmoor_imports\n\nshipmoor_imports.run_next_sitecustomize()\n",
    "shipmoor_imports.py": importGuard,
    "shipmoor_places.py": Object.entries(places)
      .map(([name, value]) => `${name} = ${JSON.stringify(value)}\n`)
      .join(""),
  };
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}
