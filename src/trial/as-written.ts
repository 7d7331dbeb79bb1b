import { join } from "node:path";
import { RUNNERS } from "../runners";
import type { SuiteCommand } from "../runners/detect";
import { plainJUnitName } from "../runners/identify";
import { freshReports } from "../runners/parts/report-files";
import { addCounts, type Counts, countCases } from "../runners/results";
import type { Reported, Site } from "../runners/runner";
import { untangled } from "../runners/task-output";
import { casesOf, isFinished, type Ran, runLine } from "./execute";
import type { TrialSettings } from "./trial";

export interface Counted extends Ran {
  counts: Counts | null;
  /** A runner said that it left tests out, or stopped early. */
  narrowed?: boolean;
}

/** Runs a line that we cannot add to. Its results come from the reports that it writes, else from what it prints. */
export async function runAsWritten(
  copy: Site,
  { line, folder, runs }: Pick<SuiteCommand, "line" | "folder" | "runs">,
  settings: TrialSettings,
): Promise<Counted> {
  const seen = [...new Set(runs.map(({ runner }) => runner))];
  const only = seen.length === 1 ? runs[0] : undefined;
  const usual = runs.flatMap((run) =>
    [...run.invocation.reports, ...run.runner.reports].map((glob) =>
      glob.startsWith("/") ? glob : join(run.folder, glob),
    ),
  );
  const readReports = freshReports(
    copy.root,
    [...(settings.reports ?? []), ...usual],
    only?.runner.junitName ?? plainJUnitName,
  );
  const { execution, ending, output } = await runLine({ ...copy, folder }, line, settings.timeoutMs);

  const site = { ...copy, folder: only?.folder ?? folder };
  const printed = (seen.length > 0 ? seen : RUNNERS).flatMap((runner) => runner.readConsole(untangled(output)) ?? []);
  const reported = casesOf(site, readReports());
  const [inReports, onConsole] = [
    countCases(reported.filter(isFinished)),
    addCounts(printed.map(({ counts }) => counts)),
  ];
  const narrowed = printed.some((each) => each.narrowed);
  // A green report may be of only one of the line's runs.
  if (reported.length > 0 && (inReports.failed > 0 || !onConsole?.failed))
    return { execution, ending, cases: reported, counts: inReports, narrowed };
  const named = printed
    .flatMap(({ failed }) => failed)
    .map((name): Reported => ({ ...name, outcome: name.names.length > 0 ? "failed" : "load_error" }));
  return { execution, ending, cases: casesOf(site, named), counts: onConsole, narrowed };
}
