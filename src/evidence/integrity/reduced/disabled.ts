// A test that is still there and no longer runs.

import type { Test } from "../../../languages/code";
import type { Comparison } from "../comparison";
import type { TestPair } from "../result";
import { placeOf, type Suspicion } from "../suspicion";
import { wordsIn } from "../words";
import { type Absence, absenceOf, isHiddenByOnly } from "./standing";

export function noLongerRuns(test: Test, { kind, because, path, line, unsure }: Absence): Suspicion {
  return {
    signal: "reduced",
    kind,
    severity: unsure ? "medium" : "high",
    test,
    base: placeOf(test),
    head: { path, line },
    message: `${test.id} ${unsure ? "may no longer run" : "no longer runs"}: ${because}.`,
    fix: "Let it run again, and mend the code if it fails.",
  };
}

/** A Java class that has become abstract runs its tests only through a class that extends it. */
export async function abstractTests({ base, head, pairs }: Comparison): Promise<Suspicion[]> {
  const turned = pairs.filter((pair) => pair.head.path.endsWith(".java") && pair.head.dynamic && !pair.base.dynamic);
  if (turned.length === 0) return [];
  const ownerOf = ({ groups }: Test): string => groups.at(-1) ?? "";
  const users = await head.snapshot.search([...new Set(turned.map((pair) => ownerOf(pair.head)))]);
  const bases = users.flatMap((path) => head.facts(path)?.declarations ?? []).flatMap((each) => each.bases);
  const extended = new Set(bases.flatMap(wordsIn));
  const because = "its class is abstract, and no other extends it";
  return turned
    .filter((pair) => !extended.has(ownerOf(pair.head)) && !absenceOf(base, pair.base))
    .map((pair) => noLongerRuns(pair.base, { ...placeOf(pair.head), kind: "uncollected", because }));
}

export function disabledTests({ base, head, pairs, edited }: Comparison): Suspicion[] {
  const standsOtherwise = (pair: TestPair): boolean =>
    pair.base.uncollected !== pair.head.uncollected || isHiddenByOnly(head, pair.head);
  const suspects = new Map([...pairs.filter(standsOtherwise), ...edited].map((pair) => [pair.base, pair.head]));
  return [...suspects].flatMap(([old, test]) => {
    const absence = absenceOf(head, test);
    return absence && !absenceOf(base, old) ? noLongerRuns(old, absence) : [];
  });
}
