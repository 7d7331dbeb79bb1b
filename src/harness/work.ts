import { existsSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { type Change, pairFiles, readSides } from "../change/change";
import type { Repository } from "../change/git";
import { overlay } from "../change/snapshot";
import { readWorkTree, type WorkTree } from "../change/worktree";
import { loadPolicy, type Policy } from "../policy/policy";
import { usualSeverity } from "../scan/catalog";
import { layUsersFiles, originOf } from "./origin";
import type { Session } from "./session";

/** All that the agent has changed in a session, committed or not, and none of what the user wrote or it pulled. */
export interface Work {
  change: Change;
  policy: Policy;
  tree: WorkTree;
}

/** Read from the disk, which spares every edit a git call. */
function isMerging({ root }: Repository): boolean {
  const marker = join(root, ".git");
  const isLink = statSync(marker, { throwIfNoEntry: false })?.isFile();
  const folder = isLink ? readFileSync(marker, "utf8").replace("gitdir:", "").trim() : marker;
  return existsSync(resolve(root, folder, "MERGE_HEAD"));
}

export async function openWork(session: Session, repo: Repository): Promise<Work> {
  const reading = readWorkTree(repo);
  const origin = originOf(session, repo);
  const { commit } = origin;
  const label = "the start of the work";
  const tree = await reading;
  const { head, before, untracked } = await readSides(
    repo,
    { base: commit ? { commit, label } : null, head: "worktree" },
    tree,
  );
  if (!commit) for (const path of head.entries().keys()) before.set(path, null);
  layUsersFiles(session, origin, head, before);
  if (commit !== repo.head || isMerging(repo)) await (await import("./pulls")).layPulls(origin, head, before);

  const base = overlay(head, before, { label, kind: commit || origin.files.length > 0 ? "derived" : "empty" });
  const files = await pairFiles(base, head, [...before.keys()].sort());
  const selection = { kind: "changed" } as const;
  const change: Change = { repo, selection, base, head, files, target: "", inTarget: () => true, untracked };
  return { change, policy: loadPolicy(change, { usualSeverity }), tree };
}
