// Python's -O drops `assert` statements, so that tests made of them pass whatever the code does.

import type { ShellStep } from "../shell-line";

export function assertsOff({ written, argv, env }: ShellStep, isNeeded: () => boolean): string | null {
  const launcher = written.slice(0, -argv.length);
  const level = env.PYTHONOPTIMIZE ?? process.env.PYTHONOPTIMIZE ?? "";
  const isOptimised = !/^0*$/.test(level) || launcher.some((word) => /^-[bBdEIPqsSuv]*O[A-Za-z]*$/.test(word));
  return isOptimised && isNeeded() ? "Python's -O or PYTHONOPTIMIZE turned its asserts off" : null;
}
