import type { Snapshot } from "../../change/snapshot";
import { folderOf } from "../../core/paths";
import type { Test } from "../../languages/code";
import { projectOf } from "../../languages/project";
import { totalOf } from "./result";
import type { Run } from "./spool";

/** The tests in these files that a runner would find. */
export async function collectedTests(snapshot: Snapshot, files: readonly string[]): Promise<Test[]> {
  const project = projectOf(snapshot);
  await project.load(files);
  return files.flatMap((file) => project.tests(file)).filter(({ uncollected }) => uncollected === null);
}

/** Reading tests without running them overcounts a little: mixins, platform-only tests, marks that config leaves out. */
const TOLERANCE = 0.9;

/**
 * For a run that may have stopped early or started somewhere else: how its totals fall short of the tests in its files,
 * as a clause. Null when they do not.
 */
export async function shortfallOf(snapshot: Snapshot, { files, counts, selection }: Run): Promise<string | null> {
  if (selection.filters.length > 0 || selection.shard) return null;
  const tests = await collectedTests(snapshot, files);
  const byPackage = files.every((file) => file.endsWith(".go"));
  const expected = byPackage ? new Set(tests.map(({ path }) => folderOf(path))).size : tests.length;
  if (totalOf(counts) >= expected * (byPackage ? 1 : TOLERANCE)) return null;
  return `the output accounts for only ${totalOf(counts)} of ${expected} ${byPackage ? "packages" : "tests"}`;
}
