// What one process says about each of the tests that it was asked to run.

import { memo } from "../core/memo";
import { folderOf, foldersAbove } from "../core/paths";
import { isFailure, type Outcome, worstOutcome } from "../runners/results";
import type { Runner, Wanted } from "../runners/runner";
import { type Case, isFinished, type Ran, wasStopped } from "./execute";
import type { TestResult } from "./trial";

export interface Reading extends Omit<TestResult, "isolated"> {
  /** False when another test may have kept it from running. The outcome then holds only if it is not run again. */
  settled: boolean;
}

const NOTHING_MATCHED = /\bno tests? (files )?(found|ran|to run)/i;

/** The ids of the groups, files and folders that hold a test. */
function holdersOf({ id, path, files }: Wanted, runner: Runner | undefined): Set<string> {
  const groups = [...id.matchAll(/::/g)].map(({ index }) => id.slice(0, index));
  const folders = runner?.byFolder ? [folderOf(path)] : foldersAbove(path);
  return new Set([...groups, ...files, ...folders.map((folder) => folder || "."), ...(runner?.byFolder ? [] : [""])]);
}

/** One process may report on thousands of tests. */
const indexOf = memo(({ cases }: Ran) => ({
  byId: Map.groupBy(cases, ({ id }) => id),
  running: new Set(cases.filter((one) => !isFinished(one)).map(({ id }) => id)),
}));

const messagesOf = (cases: readonly Case[]): string =>
  [...new Set(cases.map(({ message }) => message).filter(Boolean))].join("\n\n");

export function readTest(test: Wanted, ran: Ran, isOnlyTest: boolean, runner: Runner | undefined): Reading {
  const { execution, ending } = ran;
  const { byId, running } = indexOf(ran);
  const own = byId.get(test.id) ?? [];
  const cases = own.filter(isFinished);
  const reading = (outcome: Outcome, message: string, settled = true): Reading => ({
    id: test.id,
    outcome,
    cases,
    message: message.trim(),
    settled,
  });
  const around = [...holdersOf(test, runner)].flatMap((id) => byId.get(id) ?? []);
  const broken = around.filter(isFailure);
  const worst = worstOutcome(cases);
  const name = execution.runner ?? execution.command;
  const install = runner?.install ?? "Check tests.command.";

  if (ending === "not_started") return reading("absent", `${name} could not start. ${install}\n${execution.output}`);
  if (running.has(test.id) && worst !== "failed") {
    const said = messagesOf([...own, ...broken]) || execution.output;
    if (wasStopped(ran))
      return reading("timed_out", `${name} ${execution.trouble} in this test.\n${said}`, running.size === 1);
    return reading(
      execution.exitCode === 0 ? "absent" : "failed",
      `The process ended in the middle of this test.\n${said}`,
      isOnlyTest,
    );
  }
  if (worst === "passed") {
    // Rows are reported one by one, so a process that ended early may have left some out.
    const endedEarly =
      running.size > 0 || ending !== "exited" || broken.some(({ outcome }) => outcome === "load_error");
    if (!endedEarly || cases.some(({ row }) => row === null)) return reading(worst, "");
    return reading(
      "absent",
      `${name} may not have run all of this test's rows.\n${messagesOf(broken) || execution.output}`,
      false,
    );
  }
  if (worst && (worst !== "skipped" || broken.length === 0)) {
    const causes = cases.filter(({ outcome }) => outcome === worst);
    return reading(
      worst,
      messagesOf([...(worst === "load_error" ? broken : []), ...causes]) || `${name} reports it as ${worst}.`,
    );
  }
  if (wasStopped(ran)) return reading("timed_out", `${name} ${execution.trouble}.\n${execution.output}`, false);
  if (broken.length > 0) {
    const outcome = broken.every((one) => one.outcome === "timed_out") ? "timed_out" : "load_error";
    return reading(
      outcome,
      messagesOf(broken) || execution.output,
      running.size === 0 && (worst !== undefined || messagesOf(broken) !== ""),
    );
  }
  if (around.some(({ outcome }) => outcome === "skipped"))
    return reading("skipped", messagesOf(around) || `${name} skips all of its file or group.`);
  const couldNotLoad = ran.cases.length === 0 && execution.exitCode !== 0 && !NOTHING_MATCHED.test(execution.output);
  return couldNotLoad
    ? reading("load_error", execution.output, false)
    : reading("absent", `${name} did not report this test.\n${execution.output}`, false);
}

const MOST_RUN_SINGLY = { crashed: 8, stopped: 3 };

/** The groups in which to run again the tests that a process left unsettled; none when that would show nothing new. */
export function regroup(all: readonly Wanted[], open: readonly Wanted[], ran: Ran): Wanted[][] {
  const { ending, cases, execution } = ran;
  if (open.length === 0 || all.length === 1) return [];
  if (open.length < all.length) return [[...open]];
  const byFile = [...Map.groupBy(open, ({ path }) => path).values()];
  const most = wasStopped(ran) ? MOST_RUN_SINGLY.stopped : MOST_RUN_SINGLY.crashed;
  if (byFile.length > 1) return byFile.length <= most || ending === "exited" ? byFile : [];
  const neverLoaded = ending === "exited" && cases.length === 0 && execution.exitCode !== 0;
  return neverLoaded || open.length > most ? [] : open.map((test) => [test]);
}
