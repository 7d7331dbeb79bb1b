import { join } from "node:path";
import { RUNNERS } from "../runners";
import { type SuiteCommand, suiteCommands, testFilesOf } from "../runners/detect";
import { plainJUnitName } from "../runners/identify";
import { freshReports } from "../runners/report-files";
import { type CaseResult, type Counts, countCases } from "../runners/results";
import type { Reported, Runner } from "../runners/runner";
import type { Copies, Copy } from "./copies";
import { casesOf, type Ran, runLine, runRunner } from "./execute";
import { isFinished } from "./outcomes";
import type { Contents, SuiteResult, TrialSettings } from "./trial";

interface Part extends Ran {
  counts: Counts | null;
  /** How to get its runner. */
  install: string;
}

const NO_COMMAND = "The project has tests, but no runner was found for them. Set tests.command in .shipmoor.yaml.";

function added(all: readonly Counts[]): Counts | null {
  const sum = (kind: keyof Counts): number => all.reduce((total, counts) => total + counts[kind], 0);
  return all.length > 0 ? { passed: sum("passed"), failed: sum("failed"), skipped: sum("skipped") } : null;
}

/** Runs a line that we cannot add to. Its results come from the reports that it writes, else from what it prints. */
export async function runAsWritten(
  copy: Copy,
  { line, folder, runs }: Omit<SuiteCommand, "plain">,
  settings: TrialSettings,
): Promise<Part> {
  const seen = [...new Set(runs.map(({ runner }) => runner))];
  const [first] = runs;
  const only = seen.length === 1 ? first : undefined;
  const globs = [
    ...(settings.reports ?? []),
    ...runs.flatMap((run) => [...run.invocation.reports, ...run.runner.reports].map((glob) => join(run.folder, glob))),
  ];
  const readReports = freshReports(copy.root, globs, only?.runner.junitName ?? plainJUnitName);
  const { execution, ending, output } = await runLine({ ...copy, folder }, line, settings.timeoutMs);

  const site = { ...copy, folder: only?.folder ?? folder };
  const printed = (seen.length > 0 ? seen : RUNNERS).flatMap((runner: Runner) => runner.readConsole(output) ?? []);
  const named = printed
    .flatMap(({ failed }) => failed)
    .map((name): Reported => ({ ...name, outcome: name.names.length > 0 ? "failed" : "load_error" }));
  const reported = casesOf(site, readReports());
  const [fromReports, fromConsole] = [
    countCases(reported.filter(isFinished)),
    added(printed.map(({ counts }) => counts)),
  ];
  // A report may be of only one of the line's runs.
  const useReports = reported.length > 0 && fromReports.failed >= Math.min(1, fromConsole?.failed ?? 0);
  const install = first?.runner.install ?? "Install what the test command needs.";
  return {
    execution,
    ending,
    install,
    cases: useReports ? reported : casesOf(site, named),
    counts: useReports ? fromReports : fromConsole,
  };
}

async function runCommand(
  copies: Copies,
  contents: Contents,
  command: SuiteCommand,
  settings: TrialSettings,
): Promise<Part[]> {
  const asWritten = async (): Promise<Part[]> => [
    await copies.use(contents, (copy) => runAsWritten(copy, command, settings)),
  ];
  if (command.runs.length === 0 || (settings.testCommand && !command.plain)) return asWritten();
  const parts = await copies.use(contents, async (copy) => {
    const done: Part[] = [];
    for (const run of command.runs) {
      const ran = await runRunner(copy, run, null, settings.timeoutMs);
      const cases = ran.cases.map((one) =>
        one.outcome === "load_error" ? { ...one, message: copy.explain(one.message) } : one,
      );
      const part = { ...ran, cases, install: run.runner.install };
      done.push({ ...part, counts: cases.length > 0 ? countCases(finished(part)) : null });
    }
    return done;
  });
  // A package script's other steps are mostly linters, which are not tests. But they may also build what it runs.
  const ranNothing = parts.every(({ counts, ending }) => !counts?.passed && ending === "exited");
  return ranNothing && !command.plain ? asWritten() : parts;
}

/** A test that a crash cut off has failed. One that we stopped has not: it may only be slow. */
function finished({ cases, ending, execution }: Ran): CaseResult[] {
  if (ending === "timed_out" || ending === "flooded" || execution.exitCode === 0) return cases.filter(isFinished);
  return cases.map((one) =>
    isFinished(one)
      ? one
      : { ...one, outcome: "failed", message: one.message || "The process ended in the middle of this test." },
  );
}

function whyNotRun({ execution: { runner, command, trouble }, ending, cases, install }: Part): string[] {
  const name = runner ?? `\`${command}\``;
  const cutOff = cases.find((one) => !isFinished(one) || /^panic: /m.test(one.message));
  if (ending === "not_started") return [`${name} could not start. ${install}`];
  if (trouble)
    return [
      `${name} ${trouble}${cutOff ? ` in ${cutOff.id}` : ""}. ${ending === "timed_out" ? "Mend the test that hangs, or raise tests.timeout." : "Run it yourself to see why."}`,
    ];
  return cutOff ? [`${name} ended in ${cutOff.id}, so the tests after it did not run. Mend that test.`] : [];
}

export async function runSuite(copies: Copies, settings: TrialSettings, contents: Contents): Promise<SuiteResult> {
  const project = copies.projectOf(contents);
  const commands = suiteCommands(project, settings.testCommand);
  if (commands.length === 0) {
    const hasTests = testFilesOf(project.snapshot).length > 0;
    return { hasTests, cases: [], counts: null, notRun: hasTests ? [NO_COMMAND] : [], executions: [] };
  }
  settings.onProgress?.("running the suite");
  const parts: Part[] = [];
  // One at a time, which leaves a copy free for the bound tests.
  for (const command of commands) parts.push(...(await runCommand(copies, contents, command, settings)));
  const counts = added(parts.flatMap((part) => part.counts ?? []));
  const uncounted = counts ? parts.filter((part) => !part.counts && !part.execution.trouble) : [];
  return {
    hasTests: true,
    cases: parts.flatMap(finished),
    counts,
    notRun: [
      ...parts.flatMap(whyNotRun),
      ...uncounted.map(
        ({ execution: { runner, command, folder } }) =>
          `${runner ?? `\`${command}\``} reported no tests in ${folder || "the root folder"}. Run it there to see why, or set tests.command.`,
      ),
    ],
    executions: parts.map(({ execution }) => execution),
  };
}
