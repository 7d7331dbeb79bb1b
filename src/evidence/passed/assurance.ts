// `--high-assurance`: a harvested result stands only once some of it has been seen again.
import type { Change } from "../../change/change";
import { contentDigest } from "../../change/digest";
import { sha256 } from "../../core/hash";
import { oneLine, plural } from "../../core/text";
import type { Test } from "../../languages/code";
import type { Config } from "../../policy/schema";
import type { SuiteResult, Trials } from "../../trial/trial";
import { requiredFiles } from "./passed";
import { conclude, NO_COUNTS, notChecked, type Passed } from "./result";
import { collectedTests } from "./suite";

const SAMPLE_SIZE = 20;

/** Which tests were run again, and how that went. */
export interface Rerun {
  changed: string[];
  sampled: string[];
  outcome: "confirmed" | "contradicted" | "not_run";
}

export async function assure(
  harvest: Passed,
  change: Change,
  config: Config,
  trials: Trials,
): Promise<{ passed: Passed; rerun: Rerun | null }> {
  const wholeSuite = async (): Promise<Passed> => passedInSuite(await trials.suite({ code: change.head }));
  if (harvest.status === "not_checked" || harvest.status === "partial")
    return { passed: await wholeSuite(), rerun: null };

  const chosen = await choose(change, config, harvest.failing);
  const select = [...chosen.changed, ...chosen.sampled];
  const results = select.length > 0 ? [...(await trials.tests({ code: change.head, select })).tests.values()] : [];
  const failed = results.filter(({ outcome }) => outcome === "failed").map(({ id }) => id);
  const steady =
    results.some(({ outcome }) => outcome === "passed") &&
    results.every(({ outcome }) => outcome === "passed" || outcome === "skipped");
  if (harvest.status === "passed" ? steady : failed.length > 0) {
    const reason = `${harvest.reason} Confirmed by running ${plural(select.length, "test")} again.`;
    return { passed: { ...harvest, reason }, rerun: { ...chosen, outcome: "confirmed" } };
  }

  // A few tests on their own cannot give counts, and may fail only for want of their neighbours, so the suite decides.
  const suite = await wholeSuite();
  if (suite.status === "not_checked") {
    const reason = `The ${harvest.status === "passed" ? "passing" : "failing"} run could not be repeated. ${suite.reason}`;
    return { passed: { ...suite, reason }, rerun: { ...chosen, outcome: "not_run" } };
  }
  const flaky =
    suite.status === "failed"
      ? suite.flaky
      : [...new Set([...harvest.flaky, ...harvest.failing, ...failed, ...suite.flaky])];
  const outcome = suite.status === harvest.status ? "confirmed" : "contradicted";
  return { passed: { ...suite, flaky }, rerun: { ...chosen, outcome } };
}

/** The tests in changed files and those said to fail, and a sample of the rest that any edit draws afresh. */
async function choose(change: Change, config: Config, failing: string[]): Promise<Pick<Rerun, "changed" | "sampled">> {
  const [files, seed] = await Promise.all([requiredFiles(change.head, config), contentDigest(change.head)]);
  const touched = new Set(change.base.kind === "empty" ? [] : change.files.map(({ path }) => path));
  const shuffled = (items: string[]): string[] =>
    items
      .map((item) => `${sha256(seed + item)}${item}`)
      .sort()
      .map((keyed) => keyed.slice(64));
  // Parsing a few files is enough to draw from, however many the suite has.
  const drawn = shuffled(files.filter((file) => !touched.has(file))).slice(0, SAMPLE_SIZE);
  const wanted = files.filter(
    (file) => touched.has(file) || drawn.includes(file) || failing.some((id) => id.startsWith(`${file}::`)),
  );
  const tests = await collectedTests(change.head, wanted);
  const isChanged = ({ id, path }: Test): boolean => touched.has(path) || failing.includes(id);
  const ids = (some: Test[]): string[] => [...new Set(some.map(({ id }) => id))];
  const rest = tests.filter((test) => !isChanged(test) && test.skips.length === 0 && test.labels.length === 0);
  return { changed: ids(tests.filter(isChanged)), sampled: shuffled(ids(rest)).slice(0, SAMPLE_SIZE) };
}

/** What a run of the whole suite in a throwaway copy shows. */
export function passedInSuite({ hasTests, cases, counts, notRun, executions }: SuiteResult): Passed {
  if (!hasTests) return notChecked("The project has no tests.", { text: "Write some, or set tests.command." });
  const troubled = executions.find(({ trouble }) => trouble);
  const broken = executions.find(({ exitCode }) => exitCode !== null && exitCode !== 0 && exitCode !== 127);
  const cause = notRun[0] ?? (troubled && `\`${troubled.command}\`: ${troubled.trouble}`);
  if (counts === null && (cause || !broken)) {
    const next = { text: "Check that the tests run here; `shipmoor doctor` names what is missing." };
    return notChecked(`The suite could not be run: ${oneLine(cause ?? "it gave no totals")}`, next);
  }
  const idsOf = (wanted: typeof cases): string[] => [...new Set(wanted.map(({ id }) => id))];
  const ranNothing = counts !== null && counts.passed === 0;
  return conclude({
    source: "run",
    counts: counts ?? NO_COUNTS,
    failing: idsOf(cases.filter(({ outcome }) => ["failed", "load_error", "timed_out"].includes(outcome))),
    flaky: idsOf(cases.filter(({ flaky }) => flaky)),
    inputs: executions.map(({ command }) => command),
    fault: broken && !cause && !ranNothing ? `\`${broken.command}\` exited with code ${broken.exitCode}` : null,
    gap: cause ? oneLine(cause).replace(/\.$/, "") : null,
  });
}
