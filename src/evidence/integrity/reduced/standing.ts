// Whether a test runs, and if not, why not.

import { memo } from "../../../core/memo";
import type { Test } from "../../../languages/code";
import type { Project } from "../../../languages/project";
import type { Filter } from "../selection/filter";
import { namesTestsItself } from "../selection/selection";
import { placeOf } from "../suspicion";
import type { Place } from "../trace/model";
import { traceOf } from "../trace/trace";

export interface Absence extends Place {
  kind: string;
  /** To follow "It no longer runs: ". */
  because: string;
  /** It may still be run in some way that we do not see. */
  unsure?: boolean;
}

const UNCOLLECTED: Record<NonNullable<Test["uncollected"]>, string> = {
  shadowed: "a later definition with the same name replaces it",
  name: "the runner does not collect it under this name",
  nested: "it is defined where the runner never gets to it",
  build_tag: "a build condition leaves it out",
};

const focusedIn = memo((project: Project) =>
  memo((path: string) => project.tests(path).find(({ only, uncollected }) => only && !uncollected)),
);

export const isHiddenByOnly = (project: Project, test: Test): boolean =>
  !test.only && focusedIn(project)(test.path) !== undefined;

/** Going by its own file and helpers. Null for a test that runs, at least under some condition. */
export function absenceOf(project: Project, test: Test): Absence | null {
  const { uncollected } = test;
  if (uncollected && !(uncollected === "name" && namesTestsItself(project, test))) {
    return {
      ...placeOf(test),
      kind: uncollected === "shadowed" ? "shadowed" : "uncollected",
      because: UNCOLLECTED[uncollected],
    };
  }
  const skip = traceOf(project, test).skips.find(({ condition }) => condition === null);
  if (skip) {
    const [kind, because] =
      skip.kind === "skip" ? ["skipped", "it is always skipped"] : [skip.kind, "it is marked to fail"];
    return { path: skip.path, line: skip.line, kind, because };
  }
  const focused = isHiddenByOnly(project, test) && focusedIn(project)(test.path);
  return focused
    ? { ...placeOf(focused), kind: "hidden_by_only", because: `"${focused.name}" is marked to run alone` }
    : null;
}

export const absenceBy = ({ path, line, text, unsure, namesRows }: Filter): Absence => ({
  path,
  line,
  kind: "deselected",
  because: `${text} leaves ${namesRows ? "rows of it" : "it"} out`,
  unsure: unsure || namesRows,
});
