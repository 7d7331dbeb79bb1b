import { isWithin } from "../../core/paths";
import { listSome, plural } from "../../core/text";
import { addCounts, type Counts } from "../../runners/results";
import { conclude, NO_COUNTS, type Passed } from "./result";
import { type Run, sameSelection } from "./spool";

export const hasFailed = ({ counts, fault }: Run): boolean => counts.failed > 0 || fault !== null;

/** It ran every test in its files. */
const isThorough = ({ selection, gap }: Run): boolean => !gap && !selection.shard && selection.filters.length === 0;

/** `later` ran all that `earlier` did, so it has the last word on those tests. */
function repeats(later: Run, earlier: Run): boolean {
  if (sameSelection(later.selection, earlier.selection)) return !later.gap || hasFailed(later);
  const [one, other] = [later.selection.runner, earlier.selection.runner];
  if (!isThorough(later) || (one && other && one !== other)) return false;
  const { folder, targets } = later.selection;
  if (earlier.files.length === 0) return targets.length === 0 && isWithin(folder, earlier.selection.folder);
  const reached = new Set(later.files);
  return earlier.files.every((file) => reached.has(file));
}

/** Whether a run certainly ran this test: it ran its whole file, or picked it by name. */
function ran(run: Run, id: string): boolean {
  const [file = "", ...names] = id.split("::");
  if (!run.files.includes(file) || run.gap || run.selection.shard) return false;
  const picks = (filter: string): boolean => {
    const [, option = "", value = ""] = /^([^=]*)=\^?(.*?)\$?$/s.exec(filter) ?? [];
    return !/deselect|skip|ignore|exclude/i.test(option) && [id, names.at(-1), names.join(" ")].includes(value);
  };
  const { filters } = run.selection;
  const named = filters.filter((filter) => filter.startsWith("test="));
  return filters.every((filter) => picks(filter) || (named.includes(filter) && named.some(picks)));
}

/** A run that is still the latest word on some tests. */
interface Standing {
  run: Run;
  /** Its named failures that no later run has passed. */
  open: string[];
}

/** Whether every failure of the run has a name, so that passing those names clears it. */
const namesAllFailures = ({ fault, counts, failing }: Run): boolean => !fault && failing.length >= counts.failed;

function replay(runs: readonly Run[]): { standing: Standing[]; flaky: Set<string> } {
  const flaky = new Set<string>();
  let standing: Standing[] = [];
  // A run in which nothing passed or failed says nothing of earlier results.
  for (const run of runs.filter((each) => hasFailed(each) || each.counts.passed > 0)) {
    const passes = (id: string): boolean => namesAllFailures(run) && !run.failing.includes(id);
    for (const earlier of standing) {
      const repeated = repeats(run, earlier.run);
      const cleared = earlier.open.filter((id) => passes(id) && (repeated || ran(run, id)));
      for (const id of cleared) flaky.add(id);
      earlier.open = earlier.open.filter((id) => !cleared.includes(id));
      const nameless = earlier.run.counts.failed > 0 && earlier.run.failing.length === 0;
      if (repeated && nameless && !hasFailed(run)) flaky.add(earlier.run.command);
    }
    for (const id of run.flaky) flaky.add(id);
    standing = [...standing.filter((earlier) => !repeats(run, earlier.run)), { run, open: run.failing }];
  }
  return { standing, flaky };
}

const shardSet = ({ selection }: Run): string => JSON.stringify({ ...selection, shard: selection.shard?.total });

function missingShards(run: Run, runs: readonly Run[]): number[] {
  const present = runs.filter((other) => !other.gap && shardSet(other) === shardSet(run));
  const seen = new Set(present.map(({ selection }) => selection.shard?.index));
  const total = Math.min(run.selection.shard?.total ?? 0, 10_000);
  return Array.from({ length: total }, (_, at) => at + 1).filter((index) => !seen.has(index));
}

/** What of the suite the runs leave out, as a clause. */
function gapIn(runs: readonly Run[], suite: readonly string[]): string | null {
  const whole = runs.filter(
    (run) => !run.gap && run.selection.filters.length === 0 && missingShards(run, runs).length === 0,
  );
  const covered = new Set(whole.flatMap(({ files }) => files));
  const left = suite.filter((file) => !covered.has(file));
  // Where we know of no test files, only a run that was narrowed in no way will do.
  const unnarrowed = whole.some(({ selection }) => selection.folder === "" && selection.targets.length === 0);
  if (left.length === 0 && (suite.length > 0 || unnarrowed)) return null;

  const short = runs.findLast((run) => !whole.includes(run));
  if (short?.gap) return short.gap;
  if (short?.selection.filters.length) return `the run was narrowed by ${listSome(short.selection.filters)}`;
  if (short)
    return `shard ${listSome(missingShards(short, runs).map(String))} of ${short.selection.shard?.total} is missing`;
  return left.length > 0
    ? `${plural(left.length, "test file")} did not run: ${listSome(left)}`
    : "the run was pointed at part of the project";
}

/** Adds up the runs that share no test, largest first. */
function distinctCounts(runs: readonly Run[]): Counts {
  const size = ({ counts }: Run): number => counts.passed + counts.failed;
  const counted: Run[] = [];
  for (const run of runs.toSorted((a, b) => size(b) - size(a))) {
    const files = new Set(run.files);
    const overlaps = (other: Run): boolean =>
      !(run.selection.shard && shardSet(other) === shardSet(run)) && other.files.some((file) => files.has(file));
    // A run whose files we could not tell may have repeated any other.
    if (counted.length === 0 || (files.size > 0 && !counted.some(overlaps))) counted.push(run);
  }
  return addCounts(counted.map(({ counts }) => counts)) ?? NO_COUNTS;
}

/**
 * One result from all the runs on one content, oldest first: the latest result for a test wins. `suite` is the test
 * files that a pass has to cover, and `isWhole` may vouch for runs that leave some out.
 */
export function mergeRuns(runs: readonly Run[], suite: readonly string[], isWhole: (runs: Run[]) => boolean): Passed {
  const { standing, flaky } = replay(runs);
  const live = standing.map(({ run }) => run);
  const failing = [...new Set(standing.flatMap(({ open }) => open))];
  const unnamed = Math.max(0, ...live.map((run) => run.counts.failed - run.failing.length));
  const recorded = live.length > 0 ? distinctCounts(live) : (runs.at(-1)?.counts ?? NO_COUNTS);
  const untouched = live.length === 1 && failing.length === new Set(live[0]?.failing).size;
  const failed = untouched ? recorded.failed : failing.length + unnamed;
  const gap = gapIn(live, suite);
  return conclude({
    source: "spool",
    counts: { ...recorded, failed, passed: Math.max(0, recorded.passed + recorded.failed - failed) },
    failing,
    flaky: [...flaky].filter((id) => !failing.includes(id)),
    inputs: [...new Set(live.map(({ command }) => command))],
    fault: live.find(({ fault }) => fault)?.fault ?? null,
    gap: gap && !isWhole(live) ? gap : null,
  });
}
