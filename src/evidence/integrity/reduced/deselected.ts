// A test that the runner's settings, or the commands that start it, now leave out.

import { folderOf, isWithin, nameOf } from "../../../core/paths";
import type { Test } from "../../../languages/code";
import type { LanguageId } from "../../../languages/facts";
import type { Project } from "../../../languages/project";
import { languageIdOf } from "../../../languages/registry";
import { mayHoldTests } from "../../../languages/test-code";
import type { Comparison } from "../comparison";
import { editedCommands } from "../edited-commands";
import type { TestPair } from "../result";
import type { TestCommand } from "../selection/commands";
import type { Filter } from "../selection/filter";
import { folderSetBy, languagesSetBy, leftOutBy, runOfCommand, runsIn, whyDeselected } from "../selection/selection";
import type { Suspicion } from "../suspicion";
import { filesOf } from "../test-text";
import { noLongerRuns } from "./disabled";
import { absenceBy, absenceOf } from "./standing";

/** Every kept test of some languages below a folder, touched or not. */
export async function keptTests(
  comparison: Comparison,
  folder: string,
  languages: readonly LanguageId[],
): Promise<TestPair[]> {
  const { change, head, pairs } = comparison;
  const isWanted = (path: string) =>
    isWithin(folder, path) && mayHoldTests(path) && languages.includes(languageIdOf(path) as LanguageId);
  const seen = new Set([...change.files.map(({ path }) => path), ...pairs.map((pair) => pair.head.path)]);
  const others = [...change.head.entries().keys()].filter((path) => isWanted(path) && !seen.has(path));
  await head.load(others);
  return [
    ...pairs.filter((pair) => isWanted(pair.head.path)),
    ...others.flatMap(head.tests).map((test) => ({ base: test, head: test })),
  ];
}

const spell = (project: Project, path: string | null): string =>
  (path && project.snapshot.has(path) ? runsIn(project, path) : [])
    .flat()
    .map(({ text }) => text)
    .join();

/** A new list of what to run may leave out a far folder that was never meant to be run this way. */
const judged = (filter: Filter, { path }: Test): Filter =>
  filter.looksIn?.every((folder) => !folder.includes("*") && !isWithin(folder, path))
    ? { ...filter, unsure: true }
    : filter;

/** It leaves out something that ran under the base's filter. */
const isNew = (filter: Filter, old: Filter | null): boolean => !old || (!!old.namesRows && old.text !== filter.text);

const testedModules = (project: Project, path: string): Set<string> =>
  new Set(project.facts(path)?.modules?.flatMap(({ name, tested }) => (tested === false ? [] : `${name} ${tested}`)));

/** A JavaScript file that the runner passes over still gives its tests to each collected file that imports it. */
function runsThroughImport(project: Project, test: Test, importers: readonly string[]): boolean {
  const loadsIt = (path: string) =>
    project.facts(path)?.imports.some((each) => {
      const isRun = each.context === "plain" && !each.deferred && each.names.length === 0 && !each.alias;
      return isRun && filesOf(project, path, each).includes(test.path);
    });
  return importers.some(
    (path) => mayHoldTests(path) && loadsIt(path) && !whyDeselected(project, { ...test, path }, true),
  );
}

async function bySettings(comparison: Comparison): Promise<[Test, Filter][]> {
  const { change, base, head, touched } = comparison;
  const isMoved = (pair: TestPair) => pair.base.path !== pair.head.path;
  const suspects = touched.filter(
    (pair) => pair.base.id !== pair.head.id || pair.base.labels.join() !== pair.head.labels.join(),
  );
  for (const { path, basePath } of change.files) {
    const languages = languagesSetBy(path);
    if (languages.length > 0 && spell(base, basePath) !== spell(head, path))
      suspects.push(...(await keptTests(comparison, folderSetBy(path), languages)));
    if (path.endsWith(".rs") && basePath && !testedModules(base, basePath).isSubsetOf(testedModules(head, path)))
      suspects.push(...(await keptTests(comparison, folderOf(path), ["rust"])));
  }
  const homes = suspects.flatMap((pair) =>
    isMoved(pair) && /\.[cm]?[jt]sx?$/.test(pair.head.path) ? pair.head.path : [],
  );
  const importers = homes.length > 0 ? await head.possibleImporters([...new Set(homes)]) : [];
  return suspects.flatMap((pair): [Test, Filter][] => {
    const filter = whyDeselected(head, pair.head, isMoved(pair));
    if (!filter || !isNew(filter, whyDeselected(base, pair.base, isMoved(pair)))) return [];
    if (homes.includes(pair.head.path) && runsThroughImport(head, pair.head, importers)) return [];
    return [[pair.base, isMoved(pair) ? filter : judged(filter, pair.head)]];
  });
}

async function byCommands(comparison: Comparison): Promise<[Test, Filter][]> {
  const { gone, come, kept } = editedCommands(comparison);
  const found: [Test, Filter][] = [];
  for (const old of gone) {
    const languages = old.known?.runner.languages ?? [];
    const isHeir = ({ known }: TestCommand) =>
      !known || known.runner.languages.some((language) => languages.includes(language));
    const isBeside = ({ known, label, origin, standing }: TestCommand) =>
      known &&
      standing === "counts" &&
      label === old.label &&
      origin.path === old.origin.path &&
      origin.folder === old.origin.folder;
    const runs = [...come, ...kept.filter(isBeside)].filter(isHeir).map(runOfCommand);
    const was = runOfCommand(old);
    const isNarrower = (run: Filter[]) => run.some(({ text }) => !was.some((filter) => filter.text === text));
    const isSameJob = come.some(
      ({ label, origin }) => label === old.label && nameOf(origin.path) === nameOf(old.origin.path),
    );
    if (!old.known || runs.length === 0 || !isSameJob || !runs.every(isNarrower)) continue;
    for (const pair of await keptTests(comparison, old.origin.folder, languages)) {
      const filter = leftOutBy(runs, pair.head);
      if (!filter || !old.known.runner.testFiles.test(pair.base.path)) continue;
      if (isNew(filter, leftOutBy([was], pair.base)) && isNew(filter, whyDeselected(comparison.base, pair.base, false)))
        found.push([pair.base, judged(filter, pair.head)]);
    }
  }
  return found;
}

export async function deselectedTests(comparison: Comparison): Promise<Suspicion[]> {
  const found = new Map([...(await byCommands(comparison)), ...(await bySettings(comparison))]);
  return [...found].flatMap(([test, filter]) =>
    absenceOf(comparison.base, test) ? [] : noLongerRuns(test, absenceBy(filter)),
  );
}
