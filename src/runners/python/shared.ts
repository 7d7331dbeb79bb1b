// What the Python runners share.

import { dirname } from "node:path";
import type { Snapshot } from "../../change/snapshot";
import { inFolder, isWithin } from "../../core/paths";
import type { Env } from "../../core/process";
import { pythonEnvironment } from "../../languages/python/environment";
import { placeProbe } from "../parts/probes";
import type { Job } from "../runner";
import shared from "./shipmoor_probe.py" with { type: "text" };

export const PYTHON_MANIFESTS = ["pyproject.toml", "setup.cfg", "setup.py", "tox.ini"];

export const pythonLauncher = (root: string, folder: string): string[] => [
  pythonEnvironment(root, folder)?.interpreter ?? "python3",
  "-m",
];

/** The words that start a Python module: the project's own launcher if it names one, else its Python. */
export function pythonProgram({ invocation, project, folder, env }: Job, module: string): string[] {
  const { program } = invocation;
  if (program.length > 1) return program.at(-2) === "-m" ? [...program.slice(0, -1), module] : program;
  if (program[0]?.includes("/")) return program;
  const python = pythonEnvironment(project.snapshot.repo.root, folder);
  // A tool installed on its own, as pipx does it, brings its own Python.
  const script = python?.source === "PATH" ? Bun.which(module, { PATH: env.PATH }) : null;
  if (script && dirname(script) !== dirname(python?.interpreter ?? "")) return [script];
  return [...pythonLauncher(project.snapshot.repo.root, folder), module];
}

/** Makes a probe importable. */
export function pythonProbe(job: Job, module: string, source: string): Env {
  placeProbe(job, "shipmoor_probe.py", shared);
  placeProbe(job, `${module}.py`, source);
  return { PYTHONPATH: [job.env.PYTHONPATH ?? [], job.scratch].flat().join(":") };
}

export const PYTEST_CONFIG = /^(\.?pytest\.(ini|toml))$/;

export function mentionsPytest(snapshot: Snapshot, folder: string): boolean {
  const names = [...(snapshot.children(folder) ?? [])];
  const declares = (name: string): boolean =>
    (PYTHON_MANIFESTS.includes(name) || /^(Pipfile|.*requirements.*\.(txt|in))$/.test(name)) &&
    (snapshot.text(inFolder(folder, name))?.includes("pytest") ?? false);
  return (
    names.some((name) => PYTEST_CONFIG.test(name) || declares(name)) ||
    [...snapshot.entries().keys()].some((path) => /(^|\/)conftest\.py$/.test(path) && isWithin(folder, path))
  );
}
