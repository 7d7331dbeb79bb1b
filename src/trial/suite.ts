import { folderOf } from "../core/paths";
import { pathOfTest } from "../languages/code";
import { type RunnerCommand, type SuiteCommand, suiteCommands } from "../runners/detect";
import { addCounts, type CaseResult, countCases, isFailure } from "../runners/results";
import type { Runner } from "../runners/runner";
import { testFilesOf } from "../runners/suite-files";
import { type Counted, runAsWritten } from "./as-written";
import type { Copies } from "./copies";
import { type Case, isFinished, type Ran, runRunner, wasStopped } from "./execute";
import { runSelected } from "./selected";
import type { Contents, Execution, SuiteResult, TrialSettings, Unexplained } from "./trial";

/** One request, under way. */
interface Suite {
  copies: Copies;
  settings: TrialSettings;
  contents: Contents;
}

/** What one command of a suite came to. */
type Part = Omit<SuiteResult, "hasTests" | "unexplained">;

const NO_COMMAND = "The project has tests, but no runner was found for them. Set tests.command in .shipmoor.yaml.";

const nameOf = ({ runner, command }: Execution): string => runner ?? `\`${command}\``;

const endingsOf = ({ cases }: Ran, runner: Runner | undefined): Case[] =>
  cases.filter((one) => !isFinished(one) || runner?.byFolder?.crash.test(one.message));

/** A test that a crash cut off has failed. One that we stopped has not: it may only be slow. */
function finished(ran: Ran): CaseResult[] {
  if (wasStopped(ran) || ran.execution.exitCode === 0) return ran.cases.filter(isFinished);
  const message = "The process ended in the middle of this test.";
  return ran.cases.map((one) =>
    isFinished(one) ? one : { ...one, outcome: "failed", message: one.message || message },
  );
}

function whyNotRun(ran: Ran, runner: Runner | undefined): string[] {
  const { execution, ending } = ran;
  const [last] = endingsOf(ran, runner);
  if (ending === "not_started")
    return [`${nameOf(execution)} could not start. ${runner?.install ?? "Install what it needs."}`];
  if (!execution.trouble)
    return last ? [`${nameOf(execution)} ended in ${last.id}, so the tests after it did not run. Mend that test.`] : [];
  const fix =
    ending === "timed_out" ? "Mend the test that hangs, or raise tests.timeout." : "Run it yourself to see why.";
  return [`${nameOf(execution)} ${execution.trouble}${last ? ` in ${last.id}` : ""}. ${fix}`];
}

const partOf = (ran: Counted, runner: Runner | undefined): Part => ({
  cases: finished(ran),
  counts: ran.counts,
  notRun: whyNotRun(ran, runner),
  executions: [ran.execution],
});

/** Where a crash ends the tests of its folder only, we know which are left. */
async function finishFolders({ copies, settings, contents }: Suite, ran: Ran, runner: Runner): Promise<Part> {
  const project = copies.projectOf(contents);
  const folders = new Set(endingsOf(ran, runner).map(({ id }) => folderOf(pathOfTest(id))));
  const cutOff = new Set(ran.cases.flatMap((one) => (isFinished(one) ? [] : one.id)));
  const ended = ran.cases.filter(isFinished).filter(({ id }) => !cutOff.has(id));
  const endedIds = new Set(ended.map(({ id }) => id));
  const files = testFilesOf(project.snapshot).filter(
    (path) => runner.testFiles.test(path) && folders.has(folderOf(path)),
  );
  const left = files.flatMap(project.tests).filter(({ id, uncollected }) => !uncollected && !endedIds.has(id));
  const { tests, executions } = await runSelected(copies, settings, { ...contents, select: left.map(({ id }) => id) });
  const later = [...tests.values()].flatMap(({ id, outcome, message, cases }) =>
    outcome === "absent" || cases.some((one) => one.outcome === outcome)
      ? cases
      : [...cases, { id, row: null, outcome, message, flaky: false }],
  );
  const cases = [...ended.filter(({ id }) => id.includes("::") || !folders.has(id === "." ? "" : id)), ...later];
  return { cases, counts: countCases(cases), notRun: [], executions: [ran.execution, ...executions] };
}

async function runWhole(suite: Suite, run: RunnerCommand): Promise<Part> {
  const { ran, advice } = await suite.copies.use(suite.contents, async (copy) => {
    const ran = await runRunner(copy, run, null, suite.settings.timeoutMs);
    const failures = ran.cases.filter(isFailure);
    return {
      ran,
      advice: new Map(failures.map((one) => [one, copy.adviceOn(one.message, pathOfTest(one.id))])),
    };
  });
  const canFinish = run.runner.byFolder && run.invocation.scope === "whole" && ran.ending === "exited";
  if (canFinish && endingsOf(ran, run.runner).length > 0) return finishFolders(suite, ran, run.runner);
  const part = partOf({ ...ran, counts: ran.cases.length > 0 ? countCases(finished(ran)) : null }, run.runner);
  // A test that missed something we left out did not fail: it was not run.
  const cases = part.cases.filter((one) => !advice.get(one));
  return { ...part, cases, notRun: [...part.notRun, ...new Set([...advice.values()].filter((text) => text !== null))] };
}

/** `stoppedEarly`: a failure may have kept other tests from running. */
function runUnread(
  { copies, settings, contents }: Suite,
  command: SuiteCommand,
): Promise<Part & { stoppedEarly?: boolean }> {
  return copies.use(contents, async (copy) => {
    const ran = await runAsWritten(copy, command, settings);
    const part = partOf(ran, command.runs[0]?.runner);
    // Its failures come with no message of their own, so there is no telling which of them missed something we left out.
    const advice = ran.execution.exitCode ? copy.adviceOn(ran.execution.output, "") : null;
    if (advice) return { ...part, cases: [], notRun: [...part.notRun, advice] };
    return { ...part, stoppedEarly: part.cases.some(isFailure) && (command.stopsAtFailure || ran.narrowed) };
  });
}

async function runEach(suite: Suite, { runs }: SuiteCommand): Promise<Part[]> {
  const parts: Part[] = [];
  for (const run of runs) parts.push(await runWhole(suite, run));
  return parts;
}

/** Runs a line as it is. If it stops at a failure, which may be an old one, its runners finish the job where they can. */
async function runLineToItsEnd(suite: Suite, command: SuiteCommand): Promise<Part[]> {
  const written = await runUnread(suite, command);
  if (!written.stoppedEarly) return [written];
  const parts = await runEach(suite, command);
  const failures = parts.flatMap(({ cases }) => cases.filter(isFailure));
  // The line's other steps may have built or set up what the tests need.
  const faresAlike =
    failures.every(({ outcome }) => outcome !== "load_error") &&
    written.cases.filter(isFailure).every(({ id }) => failures.some((one) => one.id === id));
  if (faresAlike) return parts;
  const stopped = `\`${command.line}\` stops at a failure, so not all of its tests ran. Mend that failure, or set tests.command to one that goes on.`;
  return [{ ...written, notRun: [...written.notRun, stopped] }];
}

async function runCommand(suite: Suite, command: SuiteCommand): Promise<Part[]> {
  if (command.besides === "more" || (suite.settings.testCommand && command.besides === "linting"))
    return runLineToItsEnd(suite, command);
  const parts = await runEach(suite, command);
  // A package script's linters are not tests. But `tsc` may also have been there to build what it runs.
  const passedNothing = parts.every(
    ({ counts, executions }) => !counts?.passed && executions.every(({ trouble }) => !trouble),
  );
  return passedNothing && command.besides === "linting" ? runLineToItsEnd(suite, command) : parts;
}

function unexplainedIn({ cases, counts, executions }: Part): Unexplained[] {
  const named = cases.filter(isFailure).length;
  const unnamed = Math.max(0, (counts?.failed ?? 0) - named);
  const red = executions.find(({ exitCode }) => exitCode !== 0);
  return unnamed > 0 || (red && named === 0) ? [{ execution: red ?? (executions[0] as Execution), unnamed }] : [];
}

export async function runSuite(copies: Copies, settings: TrialSettings, contents: Contents): Promise<SuiteResult> {
  const project = copies.projectOf(contents);
  const commands = suiteCommands(project, settings.testCommand);
  if (commands.length === 0) {
    const hasTests = testFilesOf(project.snapshot).length > 0;
    return { hasTests, cases: [], counts: null, notRun: hasTests ? [NO_COMMAND] : [], unexplained: [], executions: [] };
  }
  settings.onProgress?.("running the suite");
  const parts: Part[] = [];
  // One at a time, which leaves a copy free for the bound tests.
  for (const command of commands) parts.push(...(await runCommand({ copies, settings, contents }, command)));
  const counts = addCounts(parts.flatMap((part) => part.counts ?? []));
  // One package's totals must not pass for those of all.
  const silent = counts
    ? parts.filter((part) => !part.counts && part.notRun.length === 0).flatMap(({ executions }) => executions)
    : [];
  return {
    hasTests: true,
    cases: parts.flatMap(({ cases }) => cases),
    counts,
    notRun: [
      ...parts.flatMap(({ notRun }) => notRun),
      ...silent.map(
        (one) =>
          `${nameOf(one)} reported no tests in ${one.folder || "the root folder"}. Run it there to see why, or set tests.command.`,
      ),
    ],
    unexplained: parts.flatMap(unexplainedIn),
    executions: parts.flatMap(({ executions }) => executions),
  };
}
