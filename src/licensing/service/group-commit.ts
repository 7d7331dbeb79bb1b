// Every commit waits for the disk, so that a power cut loses nothing that was answered. Requests that arrive together
// share one commit, and so one wait.

import type { Database } from "bun:sqlite";
import { atomically } from "./database";

/** Does `work` in the next commit, and gives its result once that is on disk. If any work fails, all of it does. */
export type InTurn = <T>(work: () => T) => Promise<T>;

export function groupCommits(db: Database): InTurn {
  let next: { jobs: (() => unknown)[]; results: Promise<unknown[]> } | null = null;

  async function commit(jobs: (() => unknown)[]): Promise<unknown[]> {
    await new Promise((resolve) => setImmediate(resolve));
    next = null;
    return atomically(db, () => jobs.map((job) => job()));
  }

  return async <T>(work: () => T) => {
    const jobs = next?.jobs ?? [];
    next ??= { jobs, results: commit(jobs) };
    const at = jobs.push(work) - 1;
    return (await next.results)[at] as T;
  };
}
