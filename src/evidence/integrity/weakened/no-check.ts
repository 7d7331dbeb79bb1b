import type { Comparison } from "../comparison";
import { effectiveChecks } from "../effective-checks";
import { checksTypes, mayCheck } from "../implicit-checks";
import { absenceOf } from "../reduced/standing";
import { placeOf, type Suspicion } from "../suspicion";
import { sourceOf } from "../test-text";
import { traceOf } from "../trace/trace";
import { WHY_INERT } from "./cannot-fail";

/** A new test that nothing but a crash can fail. */
export function testsWithNoCheck({ head, added }: Comparison): Suspicion[] {
  return added.flatMap((test): Suspicion[] => {
    const { checks, calls, complete } = traceOf(head, test);
    if (!complete || effectiveChecks(head, test).length > 0 || calls.some(mayCheck) || absenceOf(head, test)) return [];
    if (checksTypes(sourceOf(head, test))) return [];
    const inert = checks.find((check) => !check.inSetup);
    return [
      {
        signal: "weakened",
        kind: "no_check",
        severity: "medium",
        test,
        base: null,
        head: inert ?? placeOf(test),
        message: `The new test ${test.id} checks nothing${inert?.inert ? `: its check ${WHY_INERT[inert.inert]}` : ""}.`,
        fix: "Assert on what the code returns or does.",
      },
    ];
  });
}
