// A removed test of which a copy stays, beside it or under the same name in any file.

import { posix } from "node:path";
import { folderOf } from "../../../core/paths";
import type { Test } from "../../../languages/code";
import { boundName } from "../../../languages/facts";
import type { Project } from "../../../languages/project";
import { mayHoldTests } from "../../../languages/test-code";
import type { Comparison } from "../comparison";
import { bodyOf, conductOf, importsUsedBy, sourceOf, tokensOf } from "../test-text";
import { wordsIn } from "../words";
import { absenceOf } from "./standing";

const MOST_SEARCHED = 50;

/** Two files may give the same names to different code, as the suites of two implementations do. */
function subjectsOf(project: Project, test: Test): string {
  const origins = importsUsedBy(project, test, new Set(wordsIn(sourceOf(project, test)))).map((each) => {
    if (each.alias === each.specifier) return boundName(each);
    return each.specifier.startsWith(".") ? posix.join(folderOf(test.path), each.specifier) : each.specifier;
  });
  return [/\.(go|java|rs)$/.test(test.path) ? folderOf(test.path) : "", ...new Set(origins.sort())].join();
}

function isTwin({ base, head, pairs }: Comparison, test: Test, other: Test): boolean {
  // A copy beside it may be spelled in another way, and may itself have been tidied in this change.
  const wasCopy = () =>
    other.path === test.path &&
    conductOf(base, test) !== null &&
    pairs.some((pair) => pair.head === other && Bun.deepEquals(tokensOf(base, pair.base), tokensOf(base, test)));
  return (
    (bodyOf(head, other) === bodyOf(base, test) || wasCopy()) &&
    conductOf(head, other) === conductOf(base, test) &&
    !absenceOf(head, other) &&
    subjectsOf(head, other) === subjectsOf(base, test)
  );
}

export async function withoutTwins(comparison: Comparison, tests: readonly Test[]): Promise<Test[]> {
  const { head } = comparison;
  const names = tests.slice(0, MOST_SEARCHED).flatMap(({ name }) => (/^.{4,}$/.test(name) ? name : []));
  const found = names.length > 0 ? (await head.snapshot.search(names)).filter(mayHoldTests) : [];
  return tests.filter((test) => {
    const files = [test.path, ...found.filter((path) => head.snapshot.text(path)?.includes(test.name))];
    return !files
      .slice(0, MOST_SEARCHED)
      .some((path) => head.tests(path).some((other) => isTwin(comparison, test, other)));
  });
}
