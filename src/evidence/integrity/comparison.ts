// The tests of a change, side by side, as every rule needs them.

import type { Change } from "../../change/change";
import type { Skipped } from "../../core/finding";
import { lazy } from "../../core/memo";
import type { Test } from "../../languages/code";
import { type Project, projectOf } from "../../languages/project";
import { languageIdOf } from "../../languages/registry";
import { isTestCode, mayHoldTests } from "../../languages/test-code";
import { type CheckFate, fatesOf } from "./fates";
import { reachOf } from "./reach";
import type { TestPair } from "./result";
import { pairTests } from "./test-pairing";
import { sourceOf } from "./test-text";
import { liveChecks, type Trace } from "./trace/model";
import { traceOf } from "./trace/trace";
import { claimOf } from "./trace/values";

/** A kept test that now does something else. */
export interface EditedTest extends TestPair {
  before: Trace;
  after: Trace;
  /** What became of each check that could fail at the base. */
  fates(): CheckFate[];
}

export interface Comparison {
  change: Change;
  base: Project;
  head: Project;
  /** The kept tests of the touched files, and the others that an edit reaches. */
  pairs: TestPair[];
  /** Those whose text changed or that an edit reaches, whether or not we can see any effect. */
  touched: TestPair[];
  edited: EditedTest[];
  removed: Test[];
  added: Test[];
  /** The claims that new and edited tests make, and did not make at the base. */
  gained(): ReadonlySet<string>;
  /** The changed test files that could not be read. */
  skipped: Skipped[];
  /** The base's tests in those files. */
  unseen: Test[];
}

function unreadable(change: Change, head: Project): Skipped[] {
  return change.files.flatMap(({ status, path }) => {
    if (status === "deleted" || !mayHoldTests(path)) return [];
    const error = head.facts(path)?.syntaxError;
    const reason = error ? `does not parse at line ${error.line}` : head.skipReason(path);
    return reason ? { path, reason } : [];
  });
}

const digestOf = ({ checks, calls, stores, skips, standIns }: Trace): string =>
  [
    ...checks.flatMap((check) => [claimOf(check), check.inert, check.guards.length]),
    ...[...calls, ...stores].map(({ text }) => text),
    ...skips.map(({ condition }) => `skip ${condition?.text}`),
    ...standIns.map(({ target }) => target),
  ].join("\n");

export async function compareTests(change: Change): Promise<Comparison> {
  const [base, head] = [projectOf(change.base), projectOf(change.head)];
  // Several rules read the old text of any source file, and would each time wait for git.
  const oldSources = change.files.flatMap(({ basePath }) => (basePath && languageIdOf(basePath) ? basePath : []));
  const [pairing] = await Promise.all([pairTests(change), change.base.preload(oldSources)]);
  const reach = await reachOf(change);
  const skipped = unreadable(change, head);
  const unread = new Set(
    change.files
      .filter(({ path }) => skipped.some((each) => each.path === path))
      .flatMap(({ path, basePath }) => [path, basePath]),
  );
  const isRead = ({ path }: Test): boolean => !unread.has(path);

  const untouched = reach.files.flatMap(head.tests).map((test) => ({ base: test, head: test }));
  const pairs = [...pairing.pairs, ...untouched].filter((pair) => isRead(pair.base) && isRead(pair.head));
  const added = pairing.added.filter(isRead);
  const isSuspect = (pair: TestPair): boolean =>
    sourceOf(base, pair.base) !== sourceOf(head, pair.head) ||
    pair.base.id !== pair.head.id ||
    reach.reaches(pair.base, pair.head);

  const touched = pairs.filter(isSuspect);
  const edited = touched.flatMap((pair): EditedTest[] => {
    const [before, after] = [traceOf(base, pair.base), traceOf(head, pair.head)];
    if (digestOf(before) === digestOf(after)) return [];
    return [{ ...pair, before, after, fates: lazy(() => fatesOf(before, after, gained)) }];
  });

  const gained = lazy(() => {
    const claims = (test: Test, project: Project) => {
      const trace = traceOf(project, test);
      const runs = test.uncollected === null && trace.skips.every(({ condition }) => condition !== null);
      return new Set(runs ? liveChecks(trace).map(claimOf) : []);
    };
    return new Set([
      ...added.flatMap((test) => [...claims(test, head)]),
      ...edited.flatMap((pair) => [...claims(pair.head, head).difference(claims(pair.base, base))]),
    ]);
  });

  const removed = pairing.removed.filter(isRead);
  const isOfTests = ({ path }: Skipped) => isTestCode(path) || base.tests(path).length > 0;
  const unseen = [...unread].flatMap((path) => (path ? base.tests(path) : []));
  return {
    change,
    base,
    head,
    pairs,
    touched,
    edited,
    removed,
    added,
    gained,
    skipped: skipped.filter(isOfTests),
    unseen,
  };
}
