import { existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import type { Snapshot } from "../change/snapshot";
import { memo } from "../core/memo";
import { folderOf } from "../core/paths";
import { RUNNERS } from "../runners";
import { removeTree } from "./sync";

/** The folders beside the repository that its manifests depend on, as `replace a => ../a` does. */
const neighboursOf = memo((snapshot: Snapshot): Set<string> => {
  const { root } = snapshot.repo;
  const readers = [...new Set(RUNNERS.flatMap(({ localDependencies }) => localDependencies ?? []))];
  const paths = [...snapshot.entries().keys()];
  const places = readers.flatMap(({ files, read }) =>
    paths
      .filter((path) => files.test(path))
      .flatMap((path) => read(snapshot.text(path) ?? "").map((named) => resolve(root, folderOf(path), named))),
  );
  const names = places.map((place) => relative(dirname(root), place).split("/")[0] ?? "");
  return new Set(
    names.filter((name) => !["", "..", basename(root)].includes(name) && existsSync(join(root, "..", name))),
  );
});

/** Leaves beside a copy only links to those folders. */
export function linkNeighbours(copyRoot: string, snapshot: Snapshot): void {
  const around = dirname(copyRoot);
  mkdirSync(around, { recursive: true });
  for (const name of readdirSync(around)) if (name !== basename(copyRoot)) removeTree(join(around, name));
  for (const name of neighboursOf(snapshot)) symlinkSync(join(snapshot.repo.root, "..", name), join(around, name));
}
