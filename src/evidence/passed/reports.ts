import { join } from "node:path";
import type { Change } from "../../change/change";
import type { Snapshot } from "../../change/snapshot";
import { readWorkTree, type WorkTree } from "../../change/worktree";
import { messageOf } from "../../core/errors";
import { memo } from "../../core/memo";
import { isStatePath } from "../../core/state";
import { listSome, plural } from "../../core/text";
import type { Test } from "../../languages/code";
import { projectOf } from "../../languages/project";
import { languageIdOf } from "../../languages/registry";
import { RUNNERS } from "../../runners";
import { identify, plainJUnitName } from "../../runners/identify";
import { type JUnitCase, keyOf, mergeReports, readJUnitFile } from "../../runners/junit";
import { countCases } from "../../runners/results";
import { whyDeselected } from "../integrity/selection/selection";
import { contentsOf, isRunOutput, testedContent } from "./content";
import { ciMismatch, inCi, lastEdit } from "./freshness";
import { findReports, type ReportFile, usualPlaces } from "./report-files";
import { conclude, notChecked, type Observed, type Passed } from "./result";
import { collectedTests } from "./suite";

/** The result in the reports that the globs match, or else in the usual places. Null when there are none to speak of. */
export async function passedInReports(
  change: Change,
  globs: readonly string[],
  suite: string[],
): Promise<Passed | null> {
  // A CI cache may restore an earlier job's reports to their usual places.
  if (globs.length === 0 && inCi()) return null;
  const tree = await readWorkTree(change.repo);
  const found = findReports(tree, globs.length > 0 ? globs : usualPlaces(tree.snapshot));
  if (found.length === 0) {
    const next = { text: "Have the test runner write JUnit XML there, and keep it out of git." };
    return globs.length > 0 ? notChecked(`No untracked report matches ${listSome(globs)}.`, next) : null;
  }
  const paths = new Set(found.map(({ path }) => path));
  const isOutput = (path: string): boolean =>
    paths.has(path) || (tree.untracked.has(path) && isRunOutput(tree.snapshot, path));
  const source = inCi() ? "ci_report" : "disk_report";
  const usable =
    source === "ci_report"
      ? await usableInCi(change, tree, found, isOutput)
      : await usableOnDisk(change, tree, found, isOutput);
  if (typeof usable === "string") return notChecked(`${listSome([...paths])} cannot be used: ${usable}.`);

  const seen = await readReports(change.head, usable, suite);
  if (seen.unreadable && seen.counts.failed === 0) return notChecked(`${seen.unreadable}.`);
  // With no test files of our own to check it against, an outdated report may be the missing shard.
  const outdated =
    suite.length === 0 && usable.length < found.length ? "some reports are older than the last edit" : null;
  const { counts, failing, flaky } = seen;
  const inputs = usable.map(({ path }) => path);
  return conclude({ source, counts, failing, flaky, inputs, fault: null, gap: seen.gap ?? outdated });
}

type IsOutput = (path: string) => boolean;

async function usableInCi(
  change: Change,
  tree: WorkTree,
  found: ReportFile[],
  isOutput: IsOutput,
): Promise<ReportFile[] | string> {
  const dirty = [...tree.sinceHead.keys()].filter((path) => !isStatePath(path) && !isOutput(path));
  if (dirty.length > 0) return `the tree is not clean (${listSome(dirty)})`;
  return (await ciMismatch(change)) ?? found;
}

async function usableOnDisk(
  change: Change,
  tree: WorkTree,
  found: ReportFile[],
  isOutput: IsOutput,
): Promise<ReportFile[] | string> {
  if (change.head.kind !== "worktree") {
    const [selected, onDisk] = await Promise.all([contentsOf(change), testedContent(tree.snapshot, tree.untracked)]);
    if (!selected.includes(onDisk)) return `the work tree differs from ${change.head.label}`;
  }
  const edit = lastEdit(tree, change, isOutput);
  const fresh = found.filter(({ writtenAt }) => writtenAt > edit.at);
  return fresh.length > 0 ? fresh : `${edit.path} has changed since`;
}

export interface ReportedRun extends Pick<Observed, "counts" | "failing" | "flaky" | "gap"> {
  /** What is wrong with the first report that could not be read. */
  unreadable: string | null;
}

/** Merges reports as shards of one run, and holds them against the tests in `suite`. */
export async function readReports(snapshot: Snapshot, files: ReportFile[], suite: string[]): Promise<ReportedRun> {
  let unreadable: string | null = null;
  const reports = files.map(({ path }) => {
    try {
      return readJUnitFile(join(snapshot.repo.root, path), path);
    } catch (error) {
      unreadable ??= messageOf(error);
      return [];
    }
  });
  const cases = mergeReports(reports);
  const tests = await collectedTests(snapshot, suite);
  const idOf = identifier(snapshot, suite);
  const ids = (wanted: (each: JUnitCase) => boolean): string[] => [...new Set(cases.filter(wanted).map(idOf))];
  const missing = missingTests(snapshot, tests, reports, idOf).map(({ id }) => id);
  return {
    counts: countCases(cases),
    failing: ids(({ outcome }) => outcome === "failed" || outcome === "load_error"),
    flaky: ids(({ flaky }) => flaky),
    gap: missing.length > 0 ? `no report holds ${plural(missing.length, "test")}: ${listSome(missing)}` : null,
    unreadable,
  };
}

/** A report does not say who wrote it, so each runner's way of naming is tried until one leads to a test of ours. */
function identifier(snapshot: Snapshot, suite: string[]): (each: JUnitCase) => string {
  const project = projectOf(snapshot);
  const languages = new Set(suite.map(languageIdOf));
  const runners = RUNNERS.filter((runner) => runner.languages.some((language) => languages.has(language)));
  const likeliestFirst = runners.toSorted((a, b) => +b.detect(snapshot, "") - +a.detect(snapshot, ""));
  const namings = [...new Set([...likeliestFirst.map(({ junitName }) => junitName), plainJUnitName])];
  const idsIn = memo((path: string) => new Set(project.tests(path).map(({ id }) => id)));
  return (each) => {
    for (const nameOf of namings) {
      const { id } = identify(project, "", nameOf(each));
      const [path = "", name] = id.split("::");
      const isOurs = name === undefined ? each.outcome === "load_error" && snapshot.has(path) : idsIn(path).has(id);
      if (isOurs) return id;
    }
    return [each.file ?? each.classname, each.name].filter(Boolean).join("::");
  };
}

/** The tests that certainly should be in a whole run's report, and are not. */
function missingTests(
  snapshot: Snapshot,
  tests: Test[],
  reports: JUnitCase[][],
  idOf: (each: JUnitCase) => string,
): Test[] {
  const expected = tests.filter(({ skips }) => skips.length === 0);
  if (expected.length === 0) return [];
  const known = new Set(tests.map(({ id }) => id));
  const reported = reports.flatMap(oneRowEach).map((each) => ({ id: idOf(each), name: each.name }));
  const seen = new Set(reported.map(({ id }) => id));
  const isLeftOut = (test: Test): boolean => {
    const setting = whyDeselected(projectOf(snapshot), test, false);
    return setting !== null && !setting.unsure;
  };
  const unseen = expected.filter((test) => !seen.has(test.id) && !isLeftOut(test));
  // An inherited test is reported under the class that inherits it, so what we could not place is matched by name.
  const unplaced = reported.flatMap(({ id, name }) => (known.has(id) ? [] : `${name.replace(/\(\)$/, "")}\n`)).join("");
  const namesakes = Map.groupBy(unseen, ({ name }) => name);
  const isAccountedFor = memo(
    (name: string) => unplaced.split(`${name}\n`).length > (namesakes.get(name)?.length ?? 0),
  );
  // Computed titles cannot be matched for certain, so for those any word from their file will do.
  const files = new Set(reported.map(({ id }) => id.split("::")[0]));
  return unseen.filter(({ name, path, dynamic }) => (dynamic ? !files.has(path) : !isAccountedFor(name)));
}

/** The rows of a table are one test, and there may be a great many. */
function oneRowEach(cases: JUnitCase[]): JUnitCase[] {
  const bare = cases.map((each) => ({ ...each, name: each.name.replace(/^([\w.]+(?:\(.*?\))?)\[.*\]$/s, "$1") }));
  return [...new Map(bare.map((each) => [keyOf(each), each])).values()];
}
