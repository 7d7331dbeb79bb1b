// A test of the base that has no counterpart at the head.

import { lazy } from "../../../core/memo";
import type { Test } from "../../../languages/code";
import type { Comparison } from "../comparison";
import { ownChecks } from "../fates";
import { placeOf, type Suspicion } from "../suspicion";
import { conductOf } from "../test-pairing";
import type { Trace } from "../trace/model";
import { traceOf } from "../trace/trace";
import { claimOf, literalsIn } from "../trace/values";
import { removedCodeUsedBy } from "../vanished";
import { absenceOf } from "./standing";

/** The literals that go into a test or come out of it, and the functions that it calls. */
function ingredientsOf(trace: Trace): Set<string> {
  const exprs = [...trace.calls, ...ownChecks(trace).flatMap(({ subject, expected }) => [subject, expected])];
  const literals = exprs.flatMap(literalsIn).map((value) => JSON.stringify(value));
  return new Set([...literals, ...trace.calls.filter(({ role }) => role === null).map(({ name }) => name)]);
}

const share = (part: ReadonlySet<string>, whole: ReadonlySet<string>): number =>
  part.intersection(whole).size / part.size || 0;

export function removedTests(comparison: Comparison): Suspicion[] {
  const { base, head, added, edited, removed, gained, pairs } = comparison;
  const takenUp = lazy(() => {
    const grew = edited.filter(({ before, after }) => ownChecks(after).length > ownChecks(before).length);
    const heirs = [...added, ...grew.map((pair) => pair.head)].filter((test) => !absenceOf(head, test));
    return new Set(heirs.flatMap((test) => [...ingredientsOf(traceOf(head, test))]));
  });
  const isTwinOfKept = (test: Test): boolean => {
    const conduct = conductOf(base, test);
    const neighbours = pairs.filter(
      (pair) => pair.base.path === test.path && pair.base.groups.join() === test.groups.join(),
    );
    return (
      conduct !== null &&
      neighbours.some((pair) => conductOf(head, pair.head) === conduct && !absenceOf(head, pair.head))
    );
  };

  return removed.flatMap((test): Suspicion[] => {
    if (absenceOf(base, test)) return [];
    const trace = traceOf(base, test);
    const claims = new Set(ownChecks(trace).map(claimOf));
    const kept = share(ingredientsOf(trace), takenUp());
    if ((share(claims, gained()) === 1 && kept >= 0.8) || isTwinOfKept(test)) return [];

    const found = { signal: "reduced", test, base: placeOf(test), head: null } as const;
    const code = removedCodeUsedBy(comparison, test);
    if (code) {
      const message = `${test.id} was removed together with the code that it tested (${code}).`;
      return [
        {
          ...found,
          kind: "removed_with_code",
          severity: "medium",
          message,
          fix: "Check that the code was meant to go.",
        },
      ];
    }
    const fix = "Restore it, and mend the code if it fails.";
    if (kept >= 0.9 && claims.size > 0) {
      const message = `${test.id} is gone. Other tests took up its inputs, but not the very same checks.`;
      return [{ ...found, kind: "merged", severity: "medium", message, fix }];
    }
    const isCommentedOut = head.facts(test.path)?.comments.some(({ text }) => text.includes(test.name));
    const [kind, how] = isCommentedOut ? ["commented_out", "commented out"] : ["deleted", "deleted"];
    return [
      { ...found, kind, severity: "high", message: `${test.id} was ${how}, and no other test makes its checks.`, fix },
    ];
  });
}
