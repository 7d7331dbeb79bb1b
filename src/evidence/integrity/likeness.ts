// How alike two tests read, for those that were renamed and edited at once.

import { lazy, memo } from "../../core/memo";
import { folderOf } from "../../core/paths";
import { type Test, testId } from "../../languages/code";
import type { Project } from "../../languages/project";
import { sourceOf } from "./test-text";
import { liveChecks } from "./trace/model";
import { traceOf } from "./trace/trace";
import { literalsIn } from "./trace/values";
import { overlap, wordsIn, wordsOfTitle } from "./words";

type Side = "base" | "head";

/** In one file, or in one Go package, where a name can only be used once. */
const isNear = (a: Test, b: Test): boolean =>
  a.path === b.path || (a.path.endsWith(".go") && folderOf(a.path) === folderOf(b.path));

const groupOf = ({ path, groups }: Test): string => testId(path, groups);

/** The tests that have a group to themselves, so that its title names them as well as their own does. */
function aloneInGroup(tests: readonly Test[]): Set<Test> {
  const groups = Map.groupBy(tests, groupOf).values();
  return new Set(groups.flatMap((members) => (members.length === 1 && members[0]?.groups.length ? members : [])));
}

/** From 0 to 1. Words that most of these tests share, such as their set-up, count for little. */
export function likenessAmong(
  projects: Record<Side, Project>,
  base: readonly Test[],
  head: readonly Test[],
): (base: Test, head: Test) => number {
  const reader = (side: Side) => ({
    words: memo((test: Test) => new Set(wordsIn(sourceOf(projects[side], test).replace(test.name, "")))),
    /** What it puts to the test. A call with no literal in it is the same in too many tests to tell. */
    probes: memo((test: Test) => {
      const subjects = liveChecks(traceOf(projects[side], test)).map(({ subject }) => subject);
      return new Set(subjects.flatMap((subject) => (subject && literalsIn(subject).length > 0 ? subject.text : [])));
    }),
  });
  const [before, after] = [reader("base"), reader("head")];
  const titleOf = memo((test: Test) => new Set(wordsOfTitle(test.name)));
  const users = lazy(() => {
    const counts = new Map<string, number>();
    for (const words of [...base.map(before.words), ...head.map(after.words)]) {
      for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
    }
    return counts;
  });
  const rarity = memo((word: string) => Math.log(1 + (base.length + head.length) / (users().get(word) ?? 1)));
  const alone = lazy(() => aloneInGroup(base).union(aloneInGroup(head)));

  return (old, next) => {
    const body = overlap(before.words(old), after.words(next), rarity);
    const title = overlap(titleOf(old), titleOf(next));
    if (old.name === next.name) return (isNear(old, next) ? 0.5 : 0.35) + body / 2;
    const probes = body > 0.2 ? overlap(before.probes(old), after.probes(next)) : 0;
    // Two short tests of one function differ in little but their inputs, so a like body needs a second clue.
    const sameGroup = alone().has(old) && alone().has(next) && groupOf(old) === groupOf(next);
    return Math.max(0.6 * body + 0.4 * (sameGroup ? 1 : title), 0.5 * body + 0.4 * probes + 0.1 * title);
  };
}
