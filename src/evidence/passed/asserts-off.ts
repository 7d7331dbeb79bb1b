// Python's -O drops `assert` statements, so that tests made of them pass whatever the code does.
import { inFolder } from "../../core/paths";
import { packageOf, type TestStep } from "./coverage";
import type { Scene } from "./objections";
import type { Run } from "./spool";

function isOptimised({ step: { written, argv, env } }: TestStep): boolean {
  const launcher = written.slice(0, -argv.length);
  const level = env.PYTHONOPTIMIZE ?? process.env.PYTHONOPTIMIZE ?? "";
  return !/^0*$/.test(level) || launcher.some((word) => /^-[bBdEIPqsSuv]*O[A-Za-z]*$/.test(word));
}

export function hasAssertsOff(test: TestStep, { files, selection }: Run, { snapshot }: Scene): boolean {
  const { runner, step } = test;
  if (!runner.languages.includes("python") || !isOptimised(test)) return false;
  if (runner.name !== "pytest") return files.some((path) => /(^|[:;])\s*assert\b/m.test(snapshot.text(path) ?? ""));
  // pytest rewrites the statements into code that stays, unless it is told not to.
  const home = packageOf(snapshot, runner, selection.folder);
  const settings = runner.manifests.map((name) => snapshot.text(inFolder(home, name)));
  const added = step.env.PYTEST_ADDOPTS ?? process.env.PYTEST_ADDOPTS;
  return /--assert\W+plain/.test([...step.argv, added, ...settings].join(" "));
}
