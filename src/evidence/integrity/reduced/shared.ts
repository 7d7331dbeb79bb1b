// One test that runs in several suites, of which only one can be paired with it.

import { memo } from "../../../core/memo";
import type { Test } from "../../../languages/code";
import type { Declaration } from "../../../languages/facts";
import type { Project } from "../../../languages/project";
import { contains } from "../../../languages/spans";
import type { Comparison } from "../comparison";
import { ownChecks } from "../fates";
import { filesOf, tokensOf } from "../test-text";
import { traceOf } from "../trace/trace";
import { absenceOf } from "./standing";

const importedBy = memo((project: Project) =>
  memo((path: string): string[] =>
    (project.facts(path)?.imports ?? []).flatMap((each) => filesOf(project, path, each)),
  ),
);

/** What it says and what it expects. A constant may have one name in two files and not one value. */
const contentOf = (project: Project, test: Test): Set<string> =>
  new Set([
    ...tokensOf(project, test),
    ...ownChecks(traceOf(project, test)).map(({ check, negated, expected }) => [check, negated, expected?.text].join()),
  ]);

/** Its file now imports a namesake that was moved there, and that leaves out nothing of it. */
export function isNowShared({ base, head, pairs }: Comparison, test: Test): boolean {
  const isNewImport = (path: string): boolean =>
    importedBy(head)(test.path).includes(path) && !importedBy(base)(test.path).includes(path);
  return pairs.some(
    ({ base: origin, head: shared }) =>
      shared.name === test.name &&
      shared.path !== origin.path &&
      isNewImport(shared.path) &&
      !absenceOf(head, shared) &&
      contentOf(base, test).isSubsetOf(contentOf(head, shared)),
  );
}

/** It was written in a base class, and lives on in a class that inherited it. */
export function isHandedDown({ base, head, pairs }: Comparison, { path, span, groups }: Test): boolean {
  const isHome = (each: Declaration) => each.name === groups.at(-1) && contains(each.span, span);
  return (
    !!base.facts(path)?.declarations.some(isHome) &&
    pairs.some((pair) => pair.base.path === path && pair.base.span.start === span.start && !absenceOf(head, pair.head))
  );
}
