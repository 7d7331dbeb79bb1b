// JUnit runs a method whose annotation is itself marked as a test, at any depth.

import { memo } from "../../core/memo";
import { nameOf } from "../../core/paths";
import type { Project } from "../project";

export const TEST_MARK = /^(Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Theory|Property)$/;

const filesByName = memo((project: Project) => Map.groupBy(project.snapshot.entries().keys(), nameOf));

/** Every annotation that a test's own ones stand for. One that is not kept until run time stands for none. */
function marksBehind(project: Project, path: string, own: readonly string[]): string[] {
  // The set grows while it is walked.
  const marks = new Set(own);
  for (const mark of marks) {
    for (const file of [path, ...(filesByName(project).get(`${mark}.java`) ?? [])]) {
      const facts = project.facts(file);
      const declared = facts?.declarations.find(({ name }) => name === mark);
      if (!declared || !facts?.source.slice(declared.span.start, declared.span.end).includes("RUNTIME")) continue;
      for (const inner of declared.bases) marks.add(inner);
    }
  }
  return [...marks];
}

export function standForTest(project: Project, path: string, own: readonly string[]): boolean {
  const marks = marksBehind(project, path, own);
  return marks.some((mark) => TEST_MARK.test(mark)) && !marks.includes("Disabled");
}
