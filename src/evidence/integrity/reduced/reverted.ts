// A test that goes because the commit that brought it is taken back, to the line.

import { type Change, type FileChange, openChange } from "../../../change/change";
import { ask, git } from "../../../change/git";
import type { Snapshot } from "../../../change/snapshot";
import { lazy, memo } from "../../../core/memo";
import type { Test } from "../../../languages/code";
import { projectOf } from "../../../languages/project";
import { editedLines } from "../../../scan/edited-lines";
import { isProductSource } from "../vanished";

/** Reverts follow soon after what they revert, and a search of all history would be felt. */
const MOST_COMMITS = 200;
const MOST_OPENED = 5;

/** For each edited source file of the product, the lines that it gained (+) and lost (-). */
const productEdits = memo(
  (change: Change) =>
    new Map(
      change.files
        .filter(({ path }) => isProductSource(path))
        .map((file) => [file.path, editedLines(change, file).surplus]),
    ),
);

/** In each file that `earlier` edited, `change` does the exact opposite and nothing else. */
function undoes(change: Change, earlier: Change): boolean {
  const isEditedNow = ({ path }: FileChange) => !isProductSource(path) || productEdits(change).has(path);
  if (!earlier.files.every(isEditedNow)) return false;
  const edits = [...productEdits(earlier)].filter(([, lines]) => lines.size > 0);
  const opposite = (lines: Map<string, number>) => new Map([...lines].map(([line, count]) => [line, -count]));
  return (
    edits.length > 0 && edits.every(([path, lines]) => Bun.deepEquals(productEdits(change).get(path), opposite(lines)))
  );
}

/** Gives the commit that brought a test, if this change takes back all that it did to the product. */
export const revertsIn = memo((change: Change): ((test: Test) => Promise<string | null>) => {
  const { repo, base } = change;
  const recentCommits = lazy(async () => {
    if (!base.commit || productEdits(change).size === 0) return null;
    return ask(repo.root, [
      "rev-list",
      "--min-parents=1",
      "--max-parents=1",
      `--max-count=${MOST_COMMITS}`,
      base.commit,
    ]);
  });
  /** Of the latest commits that edited a test file. */
  const undoneIn = memo(async (path: string) => {
    const recent = await recentCommits();
    if (!recent) return [];
    const args = ["--literal-pathspecs", "diff-tree", "--stdin", "-r", "-s", "--", path];
    const commits = (await git(repo.root, args, `${recent}\n`)).toString().split("\n").filter(Boolean);
    const opened = commits.slice(0, MOST_OPENED).map(async (commit) => ({
      commit,
      earlier: await openChange({ repo, target: "" }, { kind: "diff", spec: `${commit}~..${commit}` }),
    }));
    return (await Promise.all(opened)).filter(({ earlier }) => undoes(change, earlier));
  });
  return async ({ path, name }) => {
    const has = (side: Snapshot) =>
      projectOf(side)
        .tests(path)
        .some((test) => test.name === name);
    return (await undoneIn(path)).find(({ earlier }) => has(earlier.head) && !has(earlier.base))?.commit ?? null;
  };
});
