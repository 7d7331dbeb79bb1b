import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Change } from "../../change/change";
import { inputIn, MODE, type Snapshot } from "../../change/snapshot";
import { usageError } from "../../core/errors";
import { readInputBytes } from "../../core/files";
import { inFolder } from "../../core/paths";
import { agree } from "../intent/agreement";
import { type AcceptanceSet, hashesOf, parseSet, SET_LIMIT } from "./criteria";
import { type Pin, verifiedPin } from "./pin";
import { BRANCH_SETS, fromRoot, isSetPath, pinPathOf, SET_PATH } from "./places";

export interface FoundSet extends AcceptanceSet {
  path: string;
  /** Approved means tracked by git. */
  approval: "before" | "in this change" | "none";
  pin: Pin | null;
}

/** A set that some snapshot holds. One that does not parse there promises nothing. */
export function setIn(snapshot: Snapshot, path: string): AcceptanceSet | null {
  try {
    const bytes = inputIn(snapshot, path, SET_LIMIT);
    return bytes && parseSet(path, bytes);
  } catch {
    return null;
  }
}

export function setPathsIn(snapshot: Snapshot): string[] {
  const named = [...(snapshot.children(BRANCH_SETS) ?? [])].map((name) => inFolder(BRANCH_SETS, name));
  return [SET_PATH, ...named].filter((path) => isSetPath(path) && snapshot.has(path));
}

function applicablePath({ files, head }: Change, intent: string | undefined): string {
  const touched = files.filter(({ path, status }) => isSetPath(path) && status !== "deleted").map(({ path }) => path);
  if (touched.length > 1) {
    throw usageError(
      `this change touches more than one acceptance set: ${touched.join(", ")}`,
      "Choose one with --acceptance PATH.",
    );
  }
  if (touched[0] || intent === undefined) return touched[0] ?? SET_PATH;
  // A branch's set may have been merged ahead of its work.
  const agreeing = setPathsIn(head).filter((path) => agree(setIn(head, path)?.goal ?? "", intent));
  return agreeing.length === 1 ? (agreeing[0] as string) : SET_PATH;
}

/** The set that applies to a change, checked against its pin. */
export function findSet(change: Change, intent: string | undefined, typedPath?: string): FoundSet | null {
  const { base, head, repo, untracked } = change;
  const path = typedPath ? fromRoot(repo.root, typedPath) : applicablePath(change, intent);
  if (head.entry(path)?.mode === MODE.symlink)
    throw usageError(
      `acceptance set malformed: ${path}: it is a symlink`,
      "Name the file itself with --acceptance PATH.",
    );
  // A set that git ignores, or that lies outside the repository, can be read but is not approved.
  const onDisk = resolve(repo.root, path);
  const readsDisk = (typedPath !== undefined || head.kind === "worktree") && existsSync(onDisk);
  const bytes = inputIn(head, path, SET_LIMIT) ?? (readsDisk ? readInputBytes(onDisk, SET_LIMIT, path) : null);
  if (!bytes && typedPath) throw usageError(`no acceptance set at ${typedPath}`, "Check the path.");
  if (!bytes) return null;

  const set = parseSet(path, bytes);
  const pinBytes = inputIn(head, pinPathOf(path), SET_LIMIT);
  const pin = pinBytes && verifiedPin(path, set, pinBytes);
  if (!head.has(path) || untracked.has(path)) return { ...set, path, pin, approval: "none" };
  const basePath = change.files.find((file) => file.path === path)?.basePath ?? path;
  const earlier = setIn(base, basePath);
  const unchanged = earlier && Bun.deepEquals(hashesOf(earlier), hashesOf(set));
  return { ...set, path, pin, approval: unchanged ? "before" : "in this change" };
}
