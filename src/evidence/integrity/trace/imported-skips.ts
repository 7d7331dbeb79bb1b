// A test declared with an `it` or `describe` that another file has bound to a skip.

import { memo } from "../../../core/memo";
import type { Test } from "../../../languages/code";
import { lastName } from "../../../languages/exprs";
import type { Project } from "../../../languages/project";
import type { TracedSkip } from "./model";

const SKIPS = /^(skip|todo|fixme|x(it|test|describe))$/;

function skipsBehind(project: Project, from: string, local: string): TracedSkip[] {
  const taken = project.facts(from)?.imports.find(({ names }) => names.some((each) => each.local === local));
  const name = taken?.names.find((each) => each.local === local)?.name;
  const resolved = taken && /^[.#~]|^@\//.test(taken.specifier) ? project.resolve(from, taken) : null;
  if (!name || resolved?.status !== "found" || resolved.origin !== "project") return [];
  return resolved.paths.flatMap((path): TracedSkip[] => {
    const steps = project.code(path)?.topLevel() ?? [];
    const binding = steps.filter((step) => step.kind === "assign").findLast(({ targets }) => targets.includes(name));
    const isSkip = binding && SKIPS.test(lastName(binding.value));
    return isSkip ? [{ kind: "skip", condition: null, path, line: binding.line }] : [];
  });
}

const known = memo((project: Project) =>
  memo((path: string) => memo((name: string) => skipsBehind(project, path, name))),
);

export const importedSkips = (project: Project, { path, declarers = [] }: Test): TracedSkip[] =>
  declarers.flatMap((name) => known(project)(path)(name));
