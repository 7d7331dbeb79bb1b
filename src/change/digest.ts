import { sha256 } from "../core/hash";
import { isStatePath } from "../core/state";
import { type Repository, submoduleAt } from "./git";
import { objectIds } from "./object-ids";
import { MODE, type Snapshot } from "./snapshot";
import { commitSnapshot } from "./trees";
import { readWorkTree } from "./worktree";

type IsOmitted = (path: string) => boolean;

/** Names a snapshot's content outside `.shipmoor/`. Staging or committing the same content does not change it. */
export async function contentDigest(snapshot: Snapshot, omit: IsOmitted = () => false): Promise<string> {
  const entries = [...snapshot.entries().values()].filter(({ path }) => !isStatePath(path) && !omit(path));
  const ids = await objectIds(snapshot, entries);
  const lines = entries.map(({ path, mode }, at) => `${path}\0${mode} ${ids[at]}\0`);
  for (const { path } of entries.filter(({ mode, onDisk }) => mode === MODE.submodule && onDisk)) {
    const submodule = await submoduleAt(snapshot.repo, path);
    const edited = submodule && (await digestIfEdited(submodule, (inner) => omit(`${path}/${inner}`)));
    if (edited) lines.push(`${path}/\0${edited}\0`);
  }
  return sha256(lines.sort().join(""));
}

/** A submodule's id names its commit alone. Null when that is all that its folder holds. */
async function digestIfEdited(repo: Repository, omit: IsOmitted): Promise<string | null> {
  const [onDisk, committed] = await Promise.all([
    readWorkTree(repo).then(({ snapshot }) => contentDigest(snapshot, omit)),
    repo.head && commitSnapshot(repo, repo.head, "HEAD").then((snapshot) => contentDigest(snapshot, omit)),
  ]);
  return onDisk === committed ? null : onDisk;
}
