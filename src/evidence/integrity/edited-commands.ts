import { memo } from "../../core/memo";
import { pairUp } from "../../languages/pairing";
import type { ShellStep } from "../../runners/shell-line";
import type { Comparison } from "./comparison";
import { commandsIn, holdsCommands, type TestCommand } from "./selection/commands";

export interface EditedCommands {
  /** The base's test commands that the head does not have in the same form, and the other way round. */
  gone: TestCommand[];
  come: TestCommand[];
  kept: TestCommand[];
  /** All that a job or script runs at the head; undefined when it is gone. */
  stepsOf(command: TestCommand): ShellStep[] | undefined;
}

export const editedCommands = memo(({ change }: Comparison): EditedCommands => {
  const files = change.files.filter(({ path }) => holdsCommands(path));
  const before = files.flatMap(({ basePath }) => commandsIn(change.base, basePath).tests);
  const after = new Map(files.map(({ path }) => [path, commandsIn(change.head, path)]));
  const form = ({ step, standing, origin }: TestCommand) =>
    JSON.stringify([step.argv, step.env.PYTEST_ADDOPTS, origin.folder, standing]);
  const { pairs, removed, added } = pairUp(
    before,
    [...after.values()].flatMap(({ tests }) => tests),
    (command) => `${command.origin.path} ${command.label} ${form(command)}`,
    form,
  );
  return {
    gone: removed,
    come: added,
    kept: pairs.map(({ head }) => head),
    stepsOf: ({ origin, label }) => after.get(origin.path)?.steps.get(label),
  };
});
