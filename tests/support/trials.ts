import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { openTrials } from "../../src/trial/trials";
import { makeRepo } from "./repo";

const OUR_PACKAGES = join(import.meta.dir, "../../node_modules");

/** A repository whose `node_modules` is ours, which has Jest, Vitest, Mocha and Bun. */
export function makeNodeRepo(base, head = {}) {
  const repo = makeRepo({ ".gitignore": "node_modules\n", ...base }, head);
  symlinkSync(OUR_PACKAGES, join(repo.root, "node_modules"));
  return repo;
}

/** Calls `work` with trials over a repository's uncommitted change. */
export async function withTrials(repo, work, settings = {}, selection = undefined) {
  const change = await repo.change(selection);
  const trials = openTrials(change.repo, { timeoutMs: 240_000, ...settings });
  try {
    return await work(trials, change);
  } finally {
    trials.close();
  }
}

/** Runs tests at head, and returns their results by id. */
export const runAtHead = (repo, select, settings = {}) =>
  withTrials(
    repo,
    async (trials, { head }) => Object.fromEntries((await trials.tests({ code: head, select })).tests),
    settings,
  );

/** Runs the head's tests on the base's code. */
export const runAtBase = (repo, select, settings = {}, isolate = true) =>
  withTrials(
    repo,
    async (trials, { base, head }) =>
      Object.fromEntries((await trials.tests({ code: base, testsFrom: head, select, isolate })).tests),
    settings,
  );

export const runSuite = (repo, settings = {}) =>
  withTrials(repo, (trials, { head }) => trials.suite({ code: head }), settings);

/** Each result's outcome, by the last part of its id. */
export const outcomes = (results) =>
  Object.fromEntries(Object.values(results).map(({ id, outcome }) => [id.split("::").at(-1), outcome]));

export const idsIn = (prefix, names) => names.map((name) => `${prefix}::${name}`);
