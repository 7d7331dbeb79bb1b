// Where the agent's work began: a commit, and the user's uncommitted edits on top of it. What the user edits between
// turns is added, so that the agent is never asked about it.

import { lstatSync } from "node:fs";
import { join } from "node:path";
import type { Repository } from "../change/git";
import { entryWith, isRegular, type Snapshot } from "../change/snapshot";
import type { Before } from "../change/trees";
import { readWorkTree, type WorkTree } from "../change/worktree";
import { languageIdOf } from "../languages/registry";
import { readCopy, saveCopy } from "./copies";
import type { Session } from "./session";

const [ORIGIN, PAUSE] = ["origin.json", "pause.json"];
const MOST_COPIES = 1000;

interface UsersFile {
  path: string;
  /** Null for a file that the user deleted. */
  stamp: string | null;
  copy: string | null;
}

export interface Origin {
  /** Null on an unborn branch. */
  commit: string | null;
  /** When it was noted, in milliseconds. */
  at: number;
  files: UsersFile[];
}

/** The work tree as the agent handed it back to the user. */
export interface Pause {
  commit: string | null;
  stamps: [string, string | null][];
}

/** Changes whenever the file does. */
function stampOf(snapshot: Snapshot, path: string): string | null {
  const stat = snapshot.has(path) && lstatSync(join(snapshot.repo.root, path), { throwIfNoEntry: false });
  return stat ? `${stat.size} ${stat.mtimeMs} ${stat.ctimeMs}` : null;
}

export const pauseOf = ({ snapshot, sinceHead }: WorkTree): Pause => ({
  commit: snapshot.repo.head,
  stamps: [...sinceHead.keys()].map((path) => [path, stampOf(snapshot, path)]),
});

export const notePause = (session: Session, tree: WorkTree): void => session.write(PAUSE, pauseOf(tree));

export const endPause = (session: Session): void => session.forget(PAUSE);

function usersFiles(session: Session, snapshot: Snapshot, paths: string[]): UsersFile[] {
  const isSource = (path: string): number => Number(languageIdOf(path) !== undefined);
  return paths
    .toSorted((a, b) => isSource(b) - isSource(a))
    .map((path, at) => {
      const isCopied = isRegular(snapshot.entry(path)) && at < MOST_COPIES;
      return { path, stamp: stampOf(snapshot, path), copy: isCopied ? saveCopy(session, snapshot, path) : null };
    });
}

function noteOrigin(session: Session, { snapshot, sinceHead }: WorkTree): void {
  const files = usersFiles(session, snapshot, [...sinceHead.keys()]);
  session.write(ORIGIN, { commit: snapshot.repo.head, at: Date.now(), files } satisfies Origin);
}

/** A session that is resumed or compacted keeps the origin that it has. */
export async function beginSession(session: Session, repo: Repository, resumed: boolean): Promise<void> {
  if (resumed && session.read(ORIGIN)) return;
  const tree = await readWorkTree(repo);
  noteOrigin(session, tree);
  notePause(session, tree);
}

/** Takes in what the user did during the pause. After an interrupted turn there was none, and the work just goes on. */
export async function beginTurn(session: Session, repo: Repository): Promise<void> {
  const [origin, pause] = [session.read<Origin>(ORIGIN), session.read<Pause>(PAUSE)];
  if (origin && !pause) return;
  const tree = await readWorkTree(repo);
  endPause(session);
  if (!origin || pause?.commit !== repo.head) return noteOrigin(session, tree);

  const [then, now] = [new Map(pause.stamps), new Map(pauseOf(tree).stamps)];
  const edited = new Set([...then.keys(), ...now.keys()].filter((path) => then.get(path) !== now.get(path)));
  if (edited.size === 0) return;
  const others = origin.files.filter(({ path }) => !edited.has(path));
  session.write(ORIGIN, { ...origin, files: [...others, ...usersFiles(session, tree.snapshot, [...edited])] });
}

/** In a session whose start we did not see, all that is uncommitted now counts as the agent's. */
export function originOf(session: Session, repo: Repository): Origin {
  const noted = session.read<Origin>(ORIGIN);
  if (noted) return noted;
  const origin = { commit: repo.head, at: Date.now(), files: [] };
  session.write(ORIGIN, origin);
  return origin;
}

/** Lays the user's files over `before`, which holds how the origin's commit differs from `head`. */
export function layUsersFiles(session: Session, files: readonly UsersFile[], head: Snapshot, before: Before): void {
  for (const { path, stamp, copy } of files) {
    if (stamp === stampOf(head, path)) before.delete(path);
    else if (stamp === null) before.set(path, null);
    else if (copy) {
      const now = head.text(path);
      const then = readCopy(session, copy, now ?? "");
      if (then === null) continue;
      if (then === now) before.delete(path);
      else before.set(path, entryWith(path, then, head.entry(path)?.mode));
    }
  }
}
