// A test that now checks a stand-in for the very code that it used to check.

import { nameOf } from "../../../core/paths";
import type { Project } from "../../../languages/project";
import type { Comparison, EditedTest } from "../comparison";
import { ownChecks } from "../fates";
import { placeOf, type Suspicion } from "../suspicion";
import { definitionsOf } from "../trace/definitions";
import type { StandIn } from "../trace/model";
import { callsIn, rootOf } from "../trace/values";

export function newStandIns({ before, after }: Pick<EditedTest, "before" | "after">): StandIn[] {
  const old = new Set(before.standIns.map(({ target }) => target));
  return after.standIns.filter(({ target }) => !old.has(target));
}

const stemOf = (specifier: string): string => nameOf(specifier).replace(/\.[cm]?[jt]sx?$/, "");

function namesFrom(project: Project, path: string, specifier: string): string[] {
  const imports = project.facts(path)?.imports.filter((each) => stemOf(each.specifier) === stemOf(specifier)) ?? [];
  return imports.flatMap(({ names }) => names.map(({ name, local }) => local ?? name));
}

export function mockedSubject(edited: EditedTest, { base: oldProject, head: project }: Comparison): Suspicion | null {
  const { base, head, before } = edited;
  const real = new Set(before.calls.map(({ text }) => text));
  const checked = ownChecks(before).flatMap(({ subject }) => callsIn(subject).filter(({ text }) => real.has(text)));
  const subjects = new Set(checked.flatMap(({ name, callee }) => [name, rootOf(callee.text)]));

  const mock = newStandIns(edited).find(({ target, path }) =>
    [target, ...namesFrom(project, path, target)].some((name) => subjects.has(name)),
  );
  // Or the test file has been given a function of that name.
  const copy = checked
    .filter(({ callee, name }) => callee.text === name && !definitionsOf(oldProject).find(base.path, name))
    .map(({ name }) => definitionsOf(project).find(head.path, name))
    .find((found) => found?.kind === "helper");
  const standIn = mock ?? (copy && { target: copy.fn.name, path: copy.path, line: copy.fn.span.line });
  if (!standIn) return null;
  return {
    signal: "weakened",
    kind: "mocked_subject",
    severity: "medium",
    test: base,
    base: placeOf(base),
    head: standIn,
    message: `${base.id} now replaces ${standIn.target}, the code that it checks, with a stand-in.`,
    fix: "Call the real code, and mock only what lies beyond it.",
  };
}
