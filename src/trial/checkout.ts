// Git's part in making a copy. It works on an index of ours, so the user's `.git` is only read.

import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { git, type Repository, succeeded } from "../change/git";
import type { Entry } from "../change/snapshot";
import { onExit } from "../core/cleanup";
import { childEnv, runTool } from "../core/process";
import { bytesItem, FOLDER, fileItem, type Layout } from "./layout";

const LEAVE_NO_TRACE = ["splitIndex=false", "sparseCheckout=false", "fsmonitor=false", "hooksPath=/dev/null"].flatMap(
  (setting) => ["-c", `core.${setting}`],
);

async function withOwnIndex(root: string, commands: { args: string[]; stdin?: string }[]): Promise<Buffer> {
  const folder = mkdtempSync(join(tmpdir(), "shipmoor-index-"));
  const remove = (): void => rmSync(folder, { recursive: true, force: true });
  const withdraw = onExit(remove);
  try {
    const env = childEnv({ GIT_INDEX_FILE: join(folder, "index"), GIT_TERMINAL_PROMPT: "0" });
    for (const { args, stdin } of commands) {
      succeeded(args, await runTool(["git", ...LEAVE_NO_TRACE, ...args], { cwd: root, env, stdin }));
    }
    return readFileSync(join(folder, "index"));
  } finally {
    withdraw();
    remove();
  }
}

/** Writes blobs below `folder` as a checkout would: through the repository's line-end and smudge filters. */
export async function checkOut(root: string, entries: readonly Entry[], folder: string): Promise<void> {
  await withOwnIndex(root, [
    {
      args: ["update-index", "-z", "--index-info"],
      stdin: entries.map(({ mode, oid, path }) => `${mode} ${oid}\t${path}\0`).join(""),
    },
    { args: ["checkout-index", "--all", "--force", `--prefix=${folder}/`] },
  ]);
}

/** A `.git` for tests that ask for a version or a root. Whatever a copy holds, it is at the user's HEAD. */
export async function gitFolder({ root, commonDir, head }: Repository): Promise<Layout> {
  if (commonDir === null) return new Map();
  const [index, tags] = await Promise.all([
    withOwnIndex(root, [{ args: ["read-tree", head ?? "--empty"] }]),
    git(root, ["for-each-ref", "--format=%(objectname) %(refname)", "refs/tags"]),
  ]);
  const shallow = fileItem(join(commonDir, "shallow"));
  const format = head?.length === 64 ? "1\n[extensions]\nobjectformat = sha256" : "0";
  return new Map([
    [".git/HEAD", bytesItem(`${head ?? "ref: refs/heads/main"}\n`)],
    [".git/config", bytesItem(`[core]\nrepositoryformatversion = ${format}\n`)],
    [".git/objects/info/alternates", bytesItem(`${commonDir}/objects\n`)],
    [".git/packed-refs", bytesItem(tags)],
    [".git/index", bytesItem(index)],
    [".git/refs", FOLDER],
    ...(shallow ? [[".git/shallow", shallow] as const] : []),
  ]);
}
