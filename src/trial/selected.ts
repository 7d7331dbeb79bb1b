import { plural } from "../core/text";
import { KNOCK_OUT_MESSAGE, pathOfTest } from "../languages/code";
import type { Project } from "../languages/project";
import { commandFor, type RunnerCommand, suiteCommands } from "../runners/detect";
import { testNamed } from "../runners/identify";
import type { Runner, Wanted } from "../runners/runner";
import { filesRunning } from "../runners/shared-suites";
import { passesThrough } from "../runners/traceback";
import { runAsWritten } from "./as-written";
import type { Copies, Copy } from "./copies";
import { type Ran, runRunner } from "./execute";
import { isolate } from "./isolate";
import { type Reading, readTest, regroup } from "./outcomes";
import type { Contents, Execution, TestResult, TrialRequest, TrialResult, TrialSettings } from "./trial";

/** One request, under way. */
interface Trial {
  copies: Copies;
  settings: TrialSettings;
  executions: Execution[];
}

/** Two copies that run at once share the machine's ports and databases. */
const CONTENTION = /EADDRINUSE|address already in use|database is locked/i;

const NO_RUNNER =
  "No runner is known for this test. Set tests.command in .shipmoor.yaml, and tests.reports to the JUnit XML that it writes.";

async function wantedFor(project: Project, id: string, runner: Runner | undefined): Promise<Wanted> {
  const path = pathOfTest(id);
  const test = testNamed(project, id);
  return {
    id,
    path,
    files: test && runner ? await filesRunning(project, test, runner.testFiles) : [path],
    names: test ? [...test.groups, test.name] : id.split("::").slice(1),
    dynamic: test?.dynamic ?? false,
  };
}

const unrun = (id: string, message: string): TestResult => ({
  id,
  outcome: "absent",
  cases: [],
  message,
  isolated: false,
});

export async function runSelected(copies: Copies, given: TrialSettings, request: TrialRequest): Promise<TrialResult> {
  const settings = { ...given, timeoutMs: Math.min(given.timeoutMs, request.timeoutMs ?? given.timeoutMs) };
  const trial: Trial = { copies, settings, executions: [] };
  const project = copies.projectOf(request);
  const select = [...new Set(request.select)];
  const results: TestResult[] = [];
  const jobs = new Map<string, { command: RunnerCommand | null; tests: Wanted[] }>();
  // A command that we cannot read, and that writes reports, is the only way that we know to be right.
  const byReports = Boolean(settings.testCommand && settings.reports?.length);
  const isOpaque = byReports && suiteCommands(project, settings.testCommand).every(({ runs }) => runs.length === 0);

  for (const [path, ids] of Map.groupBy(select, pathOfTest)) {
    const command = isOpaque ? null : commandFor(project, path, settings.testCommand);
    const tests = await Promise.all(ids.map((id) => wantedFor(project, id, command?.runner)));
    const key = JSON.stringify(command && { ...command, runner: command.runner.name });
    if (!project.snapshot.has(path)) results.push(...tests.map(({ id }) => missingFile(request, id)));
    else if (!command && !byReports) results.push(...tests.map(({ id }) => unrun(id, NO_RUNNER)));
    else jobs.set(key, { command, tests: [...(jobs.get(key)?.tests ?? []), ...tests] });
  }
  const ran = await Promise.all(
    [...jobs.values()].map(async ({ command, tests }) => {
      const first = await runGroup(trial, request, command, tests);
      return request.isolate && command ? retryIsolated(trial, request, command, tests, first) : first;
    }),
  );
  const byId = new Map([...results, ...ran.flat()].map((result) => [result.id, result]));
  return { tests: new Map(select.map((id) => [id, byId.get(id) as TestResult])), executions: trial.executions };
}

/** A Rust test has nowhere to be spliced when the code lacks its file. */
function missingFile({ testsFrom }: Contents, id: string): TestResult {
  const path = pathOfTest(id);
  return testsFrom?.has(path)
    ? { ...unrun(id, `The code has no ${path}, which holds this test.`), outcome: "load_error" }
    : unrun(id, `There is no file ${path}.`);
}

/** Runs tests in one process, and then again those that a crash or a hang kept from running. */
async function runGroup(
  trial: Trial,
  contents: Contents,
  command: RunnerCommand | null,
  tests: Wanted[],
  alone = false,
): Promise<TestResult[]> {
  const { copies, settings } = trial;
  const { ran, readings } = await copies.use(
    contents,
    async (copy) => {
      settings.onProgress?.(`running ${plural(tests.length, "test")}`);
      const ran: Ran = command
        ? await runRunner(copy, command, tests, settings.timeoutMs)
        : await runAsWritten(copy, { line: settings.testCommand ?? "", folder: "", runs: [] }, settings);
      return {
        ran,
        readings: tests.map((test) => qualified(copy, test, readTest(test, ran, tests.length === 1, command?.runner))),
      };
    },
    alone,
  );
  trial.executions.push(ran.execution);
  if (!alone && readings.some(({ message }) => CONTENTION.test(message)))
    return runGroup(trial, contents, command, tests, true);

  const open = tests.filter((_, at) => !readings[at]?.settled);
  const again = await Promise.all(
    (command ? regroup(tests, open, ran) : []).map((group) => runGroup(trial, contents, command, group, alone)),
  );
  const later = new Map(again.flat().map((result) => [result.id, result]));
  return readings.map(({ settled: _, ...result }) => later.get(result.id) ?? { ...result, isolated: false });
}

/** Corrects a reading by what the runner could not know. */
function qualified({ project, build, adviceOn }: Copy, { id, path }: Wanted, reading: Reading): Reading {
  const { outcome, message } = reading;
  const marks = testNamed(project, id)?.skips.filter(({ condition }) => condition === null) ?? [];
  // Jest and Vitest report a pass when the body of such a test fails.
  if (marks.some(({ kind }) => kind === "expected_failure") && (outcome === "passed" || outcome === "failed")) {
    return { ...reading, outcome: "skipped", message: "It is marked as expected to fail." };
  }
  if (outcome === "absent" && marks.length > 0)
    return { ...reading, outcome: "skipped", message: "It is marked to be skipped.", settled: true };
  if (outcome !== "failed" && outcome !== "load_error") return reading;
  if (build && build.exitCode !== 0 && !message.includes(KNOCK_OUT_MESSAGE)) {
    return { ...reading, outcome: "load_error", message: `The build failed.\n${build.output}\n\n${message}` };
  }
  const advice = adviceOn(message, path);
  return advice ? { ...reading, outcome: "load_error", message: `${advice}\n${message}`, advice } : reading;
}

/** The error is in the test's set-up or its own lines, so no cutting will help. A compiler's warnings name lines too. */
function isOwnFault(project: Project, { id, message, cases }: TestResult): boolean {
  if (cases.some(({ outcome }) => outcome === "load_error")) return true;
  const test = testNamed(project, id);
  return test !== undefined && !/^\W*warning/im.test(message) && passesThrough(message, test.path, test.span);
}

/** Tries the tests that could not load without their neighbours: first together, then apart where they need different things. */
async function retryIsolated(
  trial: Trial,
  contents: Contents,
  command: RunnerCommand,
  tests: Wanted[],
  results: TestResult[],
): Promise<TestResult[]> {
  const project = trial.copies.projectOf(contents);
  const latest = new Map(results.map((result) => [result.id, result]));
  const hopeless = new Set(results.filter((result) => isOwnFault(project, result)).map(({ id }) => id));
  const unloaded = (): Wanted[] =>
    tests.filter(({ id }) => latest.get(id)?.outcome === "load_error" && !hopeless.has(id));
  const tried = new Set<string>();
  const attempt = async (group: Wanted[]): Promise<void> => {
    const { edits, needs } = isolate(project, group, command);
    if (edits.size === 0 || tried.has(needs)) return;
    tried.add(needs);
    const cut = { ...contents, edits: new Map([...(contents.edits ?? []), ...edits]) };
    for (const result of await runGroup(trial, cut, command, group)) {
      if (result.outcome !== "absent") latest.set(result.id, { ...result, isolated: result.outcome !== "load_error" });
    }
  };
  if (unloaded().length > 0) await attempt(unloaded());
  await Promise.all(
    [...Map.groupBy(unloaded(), (test) => isolate(project, [test], command).needs).values()].map(attempt),
  );
  return [...latest.values()];
}
