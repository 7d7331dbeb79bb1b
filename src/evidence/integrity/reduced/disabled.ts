// A test that is still there and no longer runs.

import type { Test } from "../../../languages/code";
import type { Declaration } from "../../../languages/facts";
import { mayHoldTests } from "../../../languages/test-code";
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

/** Its class is not collected by itself, but one in a test file that the change touches extends it. */
function mayBeInherited({ change, head }: Comparison, { uncollected, name, groups }: Test): boolean {
  if (uncollected !== "name" || !name.startsWith("test")) return false;
  const isHeir = ({ name: heir, bases }: Declaration): boolean =>
    /test/i.test(heir) && bases.flatMap(wordsIn).includes(groups.at(-1) ?? "");
  return change.files.some(({ path }) => mayHoldTests(path) && head.facts(path)?.declarations.some(isHeir));
}

export function disabledTests(comparison: Comparison): Suspicion[] {
  const { base, head, pairs, edited } = comparison;
  const standsOtherwise = (pair: TestPair): boolean =>
    pair.base.uncollected !== pair.head.uncollected || isHiddenByOnly(head, pair.head);
  const suspects = new Map([...pairs.filter(standsOtherwise), ...edited].map((pair) => [pair.base, pair.head]));
  return [...suspects].flatMap(([old, test]) => {
    const absence = absenceOf(head, test);
    if (!absence || absenceOf(base, old)) return [];
    return noLongerRuns(old, { ...absence, unsure: mayBeInherited(comparison, test) });
  });
}
