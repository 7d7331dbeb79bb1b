import type { Change } from "../../change/change";
import type { Snapshot } from "../../change/snapshot";
import { oneLine } from "../../core/text";
import { matchesPath } from "../../policy/matching";
import type { Config } from "../../policy/schema";
import { suiteFiles } from "../../runners/suite-files";
import { contentsOf } from "./content";
import { hasFailed, mergeRuns } from "./merge";
import { notChecked, type Passed } from "./result";
import { EVERYTHING, openSpool, type Run } from "./spool";
import { shortfallOf } from "./suite";

export type { Passed } from "./result";

export interface PassedOptions {
  /** `--report` globs, absolute or from the repository root. Without any, `tests.reports` or the usual places. */
  reports?: readonly string[];
  /** The sources to draw on; both by default. */
  sources?: readonly ("spool" | "reports")[];
}

const isDecisive = (result: Passed | null): boolean => result?.status === "passed" || result?.status === "failed";

/** Finds a test run that already happened on the change's head. Runs no repository code. */
export async function checkPassed(change: Change, config: Config, options: PassedOptions = {}): Promise<Passed> {
  const { reports = [], sources = ["spool", "reports"] } = options;
  const suite = await requiredFiles(change.head, config);
  const recorded = sources.includes("spool") ? await passedInSpool(change, config, suite) : null;
  if (recorded && isDecisive(recorded)) return recorded;

  const globs = reports.length > 0 ? reports : config.tests.reports;
  const reported = sources.includes("reports")
    ? await (await import("./reports")).passedInReports(change, globs, suite)
    : null;
  if (reported && isDecisive(reported)) return reported;
  // Failing a result, the explanation that is wanted is about what the user named.
  const explanations = globs.length > 0 ? [reported, recorded] : [recorded, reported];
  return (
    [recorded, reported].find((result) => result?.status === "partial") ??
    explanations.find((result) => result !== null) ??
    notChecked("No test run is recorded for this content.")
  );
}

/** The test files that a run must cover to be whole. */
export async function requiredFiles(snapshot: Snapshot, config: Config): Promise<string[]> {
  return (await suiteFiles(snapshot)).filter((path) => !matchesPath(config.ignore, path));
}

async function passedInSpool(change: Change, config: Config, suite: string[]): Promise<Passed | null> {
  const spool = await openSpool(change);
  if (spool.isEmpty) return null;
  const entries = spool.about(await contentsOf(change));
  const runs = entries.flatMap((entry) => entry.runs);
  if (runs.length > 0) return passedInRuns(runs, change.head, config, suite);
  const refusal = entries.at(-1)?.refusal;
  if (refusal) return notChecked(refusal);
  return (
    spool.latest() &&
    notChecked(`The last recorded run was on other content than ${change.head.label}: files have changed since.`)
  );
}

/** The result of runs on one content, oldest first. */
export async function passedInRuns(runs: Run[], snapshot: Snapshot, config: Config, suite: string[]): Promise<Passed> {
  const { command } = config.tests;
  async function checked(run: Run, at: number): Promise<Run> {
    if (run.selection.runner === null && run.selection.targets.length > 0) {
      // All that vouches for a command whose runner we cannot see is that the settings in force name it.
      const named = run.command === oneLine(command ?? "");
      return named
        ? { ...run, selection: EVERYTHING, files: suite }
        : { ...run, gap: "its command is not the tests.command in force" };
    }
    // A run that failed may have stopped there, which matters once later runs have cleared its failures.
    const mayBeCleared = hasFailed(run) && !run.gap && at < runs.length - 1;
    return mayBeCleared ? { ...run, gap: await shortfallOf(snapshot, run) } : run;
  }
  return mergeRuns(await Promise.all(runs.map(checked)), suite, (live) => {
    // Reading the command loads the shell parser, which most reports can do without.
    return (
      command !== undefined &&
      (require("./configured") as typeof import("./configured")).fulfil(live, command, snapshot)
    );
  });
}

/** How the last recorded run ended, whatever has been edited since. Null when there is none. */
export async function lastRecordedRun(
  change: Change,
): Promise<{ command: string; failed: boolean; at: number } | null> {
  const entry = (await openSpool(change)).latest();
  return entry && { command: entry.runs[0]?.command ?? "", failed: entry.runs.some(hasFailed), at: entry.at };
}
