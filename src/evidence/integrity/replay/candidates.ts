// Which of the base's tests a change may have masked.

import type { FileChange } from "../../../change/change";
import { folderOf, foldersAbove, isWithin, nameOf } from "../../../core/paths";
import type { Test } from "../../../languages/code";
import { LANGUAGE_IDS } from "../../../languages/facts";
import { languageIdOf } from "../../../languages/registry";
import { isTestCode } from "../../../languages/test-code";
import { isRunnerConfig } from "../../../runners";
import { pytestSettings } from "../../../runners/python/pytest-settings";
import type { Comparison } from "../comparison";
import { isReframed } from "../reach";
import { keptTests } from "../reduced/deselected";
import { absenceOf } from "../reduced/standing";
import type { Suspicion } from "../suspicion";
import { isSetupFile } from "../weakened/rigged-setup";

export interface Candidate {
  base: Test;
  /** Null when it was removed. */
  head: Test | null;
}

/** Of the tests that only share a folder with an edited fixture or setting. */
const MOST_BYSTANDERS = 1000;

/** The folder whose tests a file can bear on without their naming it, if there is one. */
function swayOf({ change, base, head }: Comparison, { path, basePath, status }: FileChange): string | undefined {
  if (isRunnerConfig(path)) return folderOf(path);
  const settings = [change.base, change.head].map((side) =>
    JSON.stringify(pytestSettings(nameOf(path), side.text(path) ?? "")),
  );
  if (settings[0] !== settings[1]) return folderOf(path);
  if (!isTestCode(path)) return undefined;
  const holdsTests = head.tests(path).length > 0 || base.tests(basePath ?? path).length > 0;
  if (holdsTests || (status === "added" && !isSetupFile(path))) return undefined;
  if (nameOf(path) === "conftest.py") return folderOf(path);
  const hasTests = (folder: string) =>
    [...(change.head.children(folder) ?? [])].some((name) => /test|spec/i.test(name) && languageIdOf(name));
  return foldersAbove(path).find(hasTests) ?? "";
}

export async function candidatesOf(comparison: Comparison, suspicions: readonly Suspicion[]): Promise<Candidate[]> {
  const { change, base, head, touched, removed, pairs, unseen } = comparison;
  const found = new Map<Test, Test | null>();
  for (const pair of touched) found.set(pair.base, pair.head);
  for (const test of removed) found.set(test, null);
  for (const test of unseen) found.set(test, test);
  for (const { test, signal } of suspicions) {
    if (signal !== "reduced" || !test || found.has(test)) continue;
    found.set(test, pairs.find((pair) => pair.base === test)?.head ?? test);
  }

  const reframed = change.files.filter((file) => head.tests(file.path).length > 0 && isReframed(base, head, file));
  for (const pair of pairs) if (reframed.some(({ path }) => path === pair.head.path)) found.set(pair.base, pair.head);

  const folders = [...new Set(change.files.flatMap((file) => swayOf(comparison, file) ?? []))];
  for (const folder of folders.filter((each) => !folders.some((other) => other !== each && isWithin(other, each)))) {
    const bystanders = await keptTests(comparison, folder, LANGUAGE_IDS);
    for (const pair of bystanders.slice(0, MOST_BYSTANDERS)) if (!found.has(pair.base)) found.set(pair.base, pair.head);
  }
  return [...found].filter(([test]) => !absenceOf(base, test)).map(([test, heir]) => ({ base: test, head: heir }));
}
