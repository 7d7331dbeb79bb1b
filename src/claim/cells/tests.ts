import type { Change } from "../../change/change";
import { listSome, plural } from "../../core/text";
import { passedInSuite } from "../../evidence/passed/assurance";
import { checkPassed } from "../../evidence/passed/passed";
import { countsInWords, type Passed } from "../../evidence/passed/result";
import { pathOfTest } from "../../languages/code";
import { projectOf } from "../../languages/project";
import { earlierConfigIn, editsConfig } from "../../policy/config";
import type { Config } from "../../policy/schema";
import { type CaseResult, isFailure } from "../../runners/results";
import { testFilesOf } from "../../runners/suite-files";
import { type Bump, bumpsIn } from "../../trial/bumps";
import type { Execution, SuiteResult, Trials } from "../../trial/trial";
import { didNotStart } from "../../trial/under-policy";
import { type Cell, type Gap, gap } from "./cell";
import { allFailedBefore, baseMayExcuse, failedSoBefore, mayAllBeOld, triage } from "./triage";

export interface TestsEvidence {
  cell: Cell;
  /** The run that the cell rests on. */
  run: Passed;
  /** Tests whose result in that run was not steady. */
  flaky: ReadonlySet<string>;
  /** Tests that passed in it. Empty for a run that we did not make. */
  passing: ReadonlySet<string>;
}

export interface TestsOptions {
  config: Config;
  reports: readonly string[];
  useRecordedRuns: boolean;
}

const idsOf = (cases: readonly CaseResult[]): string[] => [...new Set(cases.map(({ id }) => id))];
const MEND = "Mend what fails.";
const NO_EXCUSE = "A manifest or lock file changed, so even a test that failed before counts.";

function gapsFor(already: readonly string[], flaky: readonly string[]): Gap[] {
  return [
    ...(already.length > 0 ? [gap("already_failing", `failing before this change too: ${listSome(already)}`)] : []),
    ...(flaky.length > 0 ? [gap("flaky", `flaky: ${listSome(flaky)}`)] : []),
  ];
}

function notInstalled(bumps: readonly Bump[]): Gap[] {
  const outdated = new Map(bumps.filter((bump) => bump.outdated).map((bump) => [bump.name, bump]));
  const listed = [...outdated.values()].map(({ name, wanted, installed }) => `${name} ${installed} (not ${wanted})`);
  const message = `the tests ran with ${listSome(listed)}: install what this change asks for, and check again`;
  return listed.length > 0 ? [gap("not_installed", message)] : [];
}

export async function testsCell(change: Change, trials: Trials, options: TestsOptions): Promise<TestsEvidence> {
  const { config, reports, useRecordedRuns } = options;
  const bumps = bumpsIn(change);
  // Installing changes no content, so a recorded run may have been on the old version.
  const useSpool = useRecordedRuns && bumps.length === 0;
  const sources = [...(useSpool ? ["spool" as const] : []), ...(reports.length > 0 ? ["reports" as const] : [])];
  const recorded = await checkPassed(change, config, { reports, sources });
  const decides = reports.length > 0 || recorded.status === "passed" || recorded.status === "failed";
  const evidence = decides
    ? await fromRecord(change, trials, recorded, options)
    : await fromSuite(change, trials, config);
  const { source, counts, failing } = evidence.run;
  const gaps = [...(evidence.cell.gaps ?? []), ...notInstalled(bumps)];
  const { status, remedy } = evidence.cell;
  const isUnexcused = status === "failed" && change.base.kind !== "empty" && !baseMayExcuse(change);
  return {
    ...evidence,
    cell: {
      ...evidence.cell,
      remedy: isUnexcused ? `${remedy} ${NO_EXCUSE}` : remedy,
      gaps,
      facts: { source, counts, failing },
    },
  };
}

async function fromRecord(change: Change, trials: Trials, run: Passed, options: TestsOptions): Promise<TestsEvidence> {
  const evidence = (cell: Cell): TestsEvidence => ({ cell, run, flaky: new Set(run.flaky), passing: new Set() });
  const from = run.source === "spool" ? "a recorded run" : "reports";
  const summary = `${countsInWords(run.counts)}, from ${from}`;
  const notWhole = (why: string): TestsEvidence => {
    const remedy = "Give --report the reports of a whole run of this content, or leave it out to have the suite run.";
    return evidence({ status: "not_checked", essential: true, summary: why, remedy });
  };
  if (run.status === "passed") return evidence({ status: "passed", summary, gaps: gapsFor([], run.flaky) });
  if (run.status !== "failed") return notWhole(run.reason);

  if (options.reports.length > 0) {
    if (run.counts.passed > 0 && (await allFailedBefore(change, trials, run.failing, run.counts.failed))) {
      if (run.gap) return notWhole(`${summary}, but ${run.gap}`);
      return evidence({ status: "passed", summary, gaps: gapsFor(run.failing, run.flaky) });
    }
  } else if (await mayAllBeOld(change, trials, run.failing)) {
    // The run may have stopped at an old failure, before the tests that the change breaks.
    const own = await fromSuite(change, trials, options.config);
    const seenAgain = own.run.status === "failed" && run.failing.every((id) => own.run.failing.includes(id));
    if (seenAgain || own.cell.status === "failed") return own;
  }
  const which = run.failing.length > 0 ? `${summary}: ${listSome(run.failing)}` : `${run.reason} From ${from}.`;
  return evidence({ status: "failed", summary: which, remedy: MEND });
}

/** A change may set the project's first test command, and so choose which tests judge it. */
function leftOutByNewCommand(change: Change, { tests }: Config, { cases }: SuiteResult): Gap[] {
  const { base, head } = change;
  const setsCommand = tests.command !== undefined && editsConfig(change);
  const isFirst = setsCommand && earlierConfigIn(base).tests.command === undefined;
  const ran = new Set(cases.map(({ id }) => pathOfTest(id)));
  const testFiles = isFirst ? testFilesOf(head) : [];
  // Results that name no file of ours cannot say which were left out.
  if (!testFiles.some((path) => ran.has(path))) return [];
  const leftOut = testFiles.filter(
    (path) =>
      !ran.has(path) &&
      projectOf(head)
        .tests(path)
        .some(({ uncollected }) => !uncollected),
  );
  return leftOut.length > 0 ? [gap("narrow_command", `the new tests.command does not run ${listSome(leftOut)}`)] : [];
}

async function fromSuite(change: Change, trials: Trials, config: Config): Promise<TestsEvidence> {
  const suite = await trials.suite({ code: change.head });
  const failures = suite.cases.filter(isFailure);
  const sorted = failures.length > 0 ? await triage(change, trials, failures) : { broken: [], already: [], flaky: [] };
  const flaky = idsOf([...sorted.flaky, ...suite.cases.filter((each) => each.flaky)]);
  const gaps = [...gapsFor(idsOf(sorted.already), flaky), ...leftOutByNewCommand(change, config, suite)];
  const judged =
    sorted.broken.length > 0 ? brokenCell(suite, sorted.broken) : await unbrokenCell(change, trials, suite);
  const cell = { ...judged, gaps: [...gaps, ...(judged.gaps ?? [])], executions: suite.executions };

  const run = passedInSuite(suite);
  const passing = new Set(idsOf(suite.cases.filter(({ outcome }) => outcome === "passed"))).difference(
    new Set(run.failing),
  );
  return { cell, run, flaky: new Set(flaky), passing };
}

function brokenCell({ counts }: SuiteResult, broken: CaseResult[]): Cell {
  const summary = `${counts ? countsInWords(counts) : plural(broken.length, "failure")}: ${listSome(idsOf(broken))}`;
  return { status: "failed", summary, remedy: `Mend ${listSome(idsOf(broken))}.`, output: broken[0]?.message };
}

/** No test that the runner named was broken by the change. */
async function unbrokenCell(change: Change, trials: Trials, suite: SuiteResult): Promise<Cell> {
  const { counts, executions, cases, notRun, unexplained } = suite;
  if (!suite.hasTests) return { status: "not_applicable", summary: "the project has no tests", remedy: "Add tests." };
  const notChecked = (summary: string, remedy: string, output?: string): Cell => ({
    status: "not_checked",
    essential: true,
    summary,
    remedy,
    output,
  });
  const cutShort = executions.find((each) => each.exitCode === null || didNotStart(each));
  if (notRun.length > 0 || cutShort) {
    const summary = notRun[0] ?? `${cutShort?.command}: ${cutShort?.trouble ?? "could not start"}`;
    const remedy = notRun[0] ?? "Get the whole suite to run, or name its command in tests.command.";
    return notChecked(summary, remedy, cutShort?.output);
  }

  const exited = ({ command, exitCode }: Execution): string => `${command} exited ${exitCode}`;
  const failed = (summary: string, { output }: Execution): Cell => ({
    status: "failed",
    summary,
    remedy: MEND,
    output,
  });
  const red = unexplained[0]?.execution;
  if (!counts) {
    if (red) return failed(exited(red), red);
    const remedy = "Have tests.command print its runner's totals, or write JUnit XML and name it in tests.reports.";
    return { status: "not_checked", summary: "the suite exited 0, but its counts cannot be read", remedy };
  }
  const summary = countsInWords(counts);
  // With no failure named, equal counts at base could be of other tests.
  if (red && counts.failed > 0 && !cases.some(isFailure)) return failed(summary, red);
  if (counts.passed === 0) {
    const remedy = "Get the suite to run its tests, or name its command in tests.command.";
    return notChecked("no test passed", remedy, cases.find(isFailure)?.message || executions[0]?.output);
  }
  for (const each of unexplained) {
    if (await failedSoBefore(change, trials, each)) continue;
    return failed(each.unnamed > 0 ? summary : `${summary}, but ${exited(each.execution)}`, each.execution);
  }
  const gaps = unexplained.map(({ execution }) =>
    gap("already_failing", `${exited(execution)}, as it does without this change`),
  );
  return { status: "passed", summary, gaps };
}
