import type { Change } from "../change/change";
import type { Policy } from "../policy/policy";
import type { Execution, Trials } from "./trial";
import { openTrials } from "./trials";

/** The shell, or the tool that it called, could not find what it was asked to run. */
export const didNotStart = ({ exitCode, trouble, output }: Execution): boolean =>
  trouble === "could not start" ||
  exitCode === 126 ||
  exitCode === 127 ||
  (exitCode !== 0 && /Missing script|Script not found|No rule to make target/i.test(output));

/** Trials under the base's test and build commands. One that the change replaced gives way only if it no longer runs. */
export async function trialsFor(
  change: Change,
  { config, proposed }: Policy,
  onProgress?: (doing: string) => void,
): Promise<Trials> {
  const open = (testCommand: string | undefined, buildCommand: string | undefined): Trials =>
    openTrials(change.repo, {
      testCommand,
      buildCommand,
      reports: config.tests.reports,
      timeoutMs: config.tests.timeout * 1000,
      onProgress,
    });
  const head = { code: change.head };
  let buildCommand = config.build.command;
  let trials = open(config.tests.command, buildCommand);

  const build = buildCommand !== proposed.build.command && (await trials.build(head));
  if (build && didNotStart(build)) {
    trials.close();
    buildCommand = proposed.build.command;
    trials = open(config.tests.command, buildCommand);
  }
  if (config.tests.command === proposed.tests.command) return trials;
  const { executions, counts } = await trials.suite(head);
  const ranNothing = executions.some(didNotStart) || (counts?.passed === 0 && counts.failed === 0);
  if (!ranNothing) return trials;
  trials.close();
  return open(proposed.tests.command, buildCommand);
}
