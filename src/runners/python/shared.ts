// What the Python runners share.

import { dirname } from "node:path";
import type { Snapshot } from "../../change/snapshot";
import { inFolder, isWithin, nameOf } from "../../core/paths";
import type { Env } from "../../core/process";
import { pythonEnvironment } from "../../languages/python/environment";
import { placeProbe } from "../parts/probes";
import type { Job, Runner } from "../runner";
import shared from "./shipmoor_probe.py" with { type: "text" };

export const PYTHON_MANIFESTS = ["pyproject.toml", "setup.cfg", "setup.py", "tox.ini"];

const pythonLauncher = (root: string, folder: string): string[] => [
  pythonEnvironment(root, folder)?.interpreter ?? "python3",
  "-m",
];

export const PYTHON = {
  languages: ["python"],
  namesDependencies(path) {
    const {
      isManifest,
    }: typeof import("../../languages/python/resolver/manifests") = require("../../languages/python/resolver/manifests");
    // What tox lists goes into environments of its own.
    return (isManifest(path) && nameOf(path) !== "tox.ini") || /^constraints.*\.txt$/.test(nameOf(path));
  },
  launcher: pythonLauncher,
} satisfies Partial<Runner>;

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

/** Makes probes importable, each by its key. */
export function pythonProbe(job: Job, modules: Record<string, string>): Env {
  for (const [name, source] of Object.entries({ shipmoor_probe: shared, ...modules }))
    placeProbe(job, `${name}.py`, source);
  return { PYTHONPATH: [job.env.PYTHONPATH ?? [], job.scratch].flat().join(":") };
}

export const PYTEST_CONFIG = /^(\.?pytest\.(ini|toml))$/;

export function declaresPytest(snapshot: Snapshot, folder: string): boolean {
  const names = [...(snapshot.children(folder) ?? [])];
  const declares = (name: string): boolean =>
    (PYTHON_MANIFESTS.includes(name) || /^(Pipfile|.*requirements.*\.(txt|in))$/.test(name)) &&
    (snapshot.text(inFolder(folder, name))?.includes("pytest") ?? false);
  return names.some((name) => PYTEST_CONFIG.test(name) || declares(name));
}

export const mentionsPytest = (snapshot: Snapshot, folder: string): boolean =>
  declaresPytest(snapshot, folder) ||
  snapshot
    .entries()
    .keys()
    .some((path) => path.endsWith("conftest.py") && isWithin(folder, path));
