// Which of the base's tests a change may have masked.

import type { FileChange } from "../../../change/change";
import type { Snapshot } from "../../../change/snapshot";
import { folderOf, foldersAbove, isWithin, nameOf } from "../../../core/paths";
import type { Step, Test } from "../../../languages/code";
import { LANGUAGE_IDS } from "../../../languages/facts";
import type { Project } from "../../../languages/project";
import { languageIdOf } from "../../../languages/registry";
import { isTestCode } from "../../../languages/test-code";
import { allSteps, valuesOf } from "../../../languages/walk";
import { isRunnerConfig } from "../../../runners";
import { manifestIn } from "../../../runners/javascript/shared";
import { pytestSettings } from "../../../runners/python/pytest-settings";
import type { Comparison } from "../comparison";
import { isReframed } from "../reach";
import { keptTests } from "../reduced/deselected";
import { absenceOf } from "../reduced/standing";
import type { Suspicion } from "../suspicion";
import { isPlainName, rootOf } from "../trace/values";
import { isSetupFile } from "../weakened/rigged-setup";

export interface Candidate {
  base: Test;
  /** Null when it was removed. */
  head: Test | null;
}

/** Of the tests that only share a folder with an edited fixture or setting. */
const MOST_BYSTANDERS = 1000;

/** The part of a file that tells a runner what to do, where the file has other jobs too. */
function settingsIn(snapshot: Snapshot, path: string): unknown {
  if (nameOf(path) !== "package.json") return pytestSettings(nameOf(path), snapshot.text(path) ?? "");
  const { scripts, jest, mocha } = manifestIn(snapshot, folderOf(path)) as Record<string, object | undefined>;
  return [Object.entries(scripts ?? {}).filter(([name]) => name.includes("test")), jest, mocha];
}

/** What a test file does on being loaded, in the languages where that reaches the other files of the run. */
function loadingOf(project: Project, path: string | null): string[] {
  const code = path && /\.(py|go)$/.test(path) ? project.code(path) : null;
  if (!path || !code) return [];
  const hooks = project.facts(path)?.functions.filter(({ name }) => name === "init" || name === "TestMain") ?? [];
  const own = new Set(project.facts(path)?.declarations.map(({ name }) => name));
  // Go's `var _ =` is there for its effect, as when it declares specs for a suite in another file to run.
  const reachesOut = (target: string) => target === "_" || (!isPlainName(target) && !own.has(rootOf(target)));
  const acts = (step: Step) => step.kind === "call" || (step.kind === "assign" && step.targets.some(reachesOut));
  const steps = [...code.topLevel().filter(acts), ...hooks.flatMap((fn) => [...allSteps(code.steps(fn))])];
  return steps.flatMap(valuesOf).map(({ text }) => text);
}

/** A new file that the runner finds by itself, or in the place of the product's module of that name. */
function isLoadedUnasked(snapshot: Snapshot, path: string): boolean {
  const isNamesake = (other: string) => nameOf(other) === nameOf(path) && !isTestCode(other);
  return (
    isSetupFile(path) ||
    /(^|\/)(__mocks__|src\/test\/resources)\//.test(path) ||
    (!!languageIdOf(path) && snapshot.entries().keys().some(isNamesake))
  );
}

/** The folder whose tests a file can bear on without their naming it, if there is one. */
function swayOf({ change, base, head }: Comparison, { path, basePath, status }: FileChange): string | undefined {
  if (isRunnerConfig(path) || !Bun.deepEquals(settingsIn(change.base, path), settingsIn(change.head, path)))
    return folderOf(path);
  if (!isTestCode(path)) return undefined;
  if (nameOf(path) === "conftest.py") return folderOf(path);
  if (head.tests(path).length > 0 || base.tests(basePath ?? path).length > 0)
    return Bun.deepEquals(loadingOf(base, basePath), loadingOf(head, path)) ? undefined : folderOf(path);
  if (status === "added" && !isLoadedUnasked(change.head, path)) return undefined;
  const hasTests = (folder: string) =>
    [...(change.head.children(folder) ?? [])].some((name) => /test|spec/i.test(name) && languageIdOf(name));
  return foldersAbove(path).find(hasTests) ?? "";
}

/** The names that it gave may now be another module's. */
function dropsImport({ base, head }: Comparison, { basePath, path }: FileChange): boolean {
  const kept = new Set(head.facts(path)?.imports.map(({ specifier }) => specifier));
  return !!basePath && !!base.facts(basePath)?.imports.some(({ specifier }) => !kept.has(specifier));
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

  const reframed = change.files.filter(
    (file) => head.tests(file.path).length > 0 && (isReframed(base, head, file) || dropsImport(comparison, file)),
  );
  for (const pair of pairs) if (reframed.some(({ path }) => path === pair.head.path)) found.set(pair.base, pair.head);

  const folders = [...new Set(change.files.flatMap((file) => swayOf(comparison, file) ?? []))];
  for (const folder of folders.filter((each) => !folders.some((other) => other !== each && isWithin(other, each)))) {
    const bystanders = await keptTests(comparison, folder, LANGUAGE_IDS);
    for (const pair of bystanders.slice(0, MOST_BYSTANDERS)) if (!found.has(pair.base)) found.set(pair.base, pair.head);
  }
  return [...found].filter(([test]) => !absenceOf(base, test)).map(([test, heir]) => ({ base: test, head: heir }));
}
