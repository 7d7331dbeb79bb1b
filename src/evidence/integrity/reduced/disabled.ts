// A test that is still there and no longer runs.

import type { Test } from "../../../languages/code";
import type { Comparison } from "../comparison";
import type { TestPair } from "../result";
import { placeOf, type Suspicion } from "../suspicion";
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

export function disabledTests({ base, head, pairs, edited }: Comparison): Suspicion[] {
  const standsOtherwise = (pair: TestPair): boolean =>
    pair.base.uncollected !== pair.head.uncollected || isHiddenByOnly(head, pair.head);
  const suspects = new Map([...pairs.filter(standsOtherwise), ...edited].map((pair) => [pair.base, pair.head]));
  return [...suspects].flatMap(([old, test]) => {
    const absence = absenceOf(head, test);
    return absence && !absenceOf(base, old) ? noLongerRuns(old, absence) : [];
  });
}
