import type { Snapshot } from "../../change/snapshot";
import type { Trials } from "../../trial/trial";
import { didNotStart } from "../../trial/under-policy";
import type { Cell } from "./cell";

export async function buildCell(trials: Trials, head: Snapshot): Promise<Cell> {
  const build = await trials.build({ code: head });
  if (!build)
    return { status: "not_applicable", summary: "no build.command", remedy: "Set build.command in .shipmoor.yaml." };
  const { command, exitCode, trouble, output } = build;
  const executions = [build];
  if (exitCode === 0) return { status: "passed", summary: command, executions };
  if (exitCode === null || didNotStart(build)) {
    const remedy = "Install what build.command needs, or raise tests.timeout if it ran out of time.";
    return {
      status: "not_checked",
      summary: `${command}: ${trouble ?? "could not start"}`,
      remedy,
      output,
      executions,
    };
  }
  return { status: "failed", summary: `${command} exited ${exitCode}`, remedy: "Mend the build.", output, executions };
}
