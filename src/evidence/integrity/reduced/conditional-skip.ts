import { clip } from "../../../core/text";
import type { EditedTest } from "../comparison";
import { placeOf, type Suspicion } from "../suspicion";
import type { Trace } from "../trace/model";

export function conditionalSkip({ base, before, after }: EditedTest): Suspicion | null {
  // A skip in a table's body is met once for each row.
  const count = ({ skips }: Trace) => new Set(skips.map(({ path, line }) => `${path}:${line}`)).size;
  if (count(after) <= count(before)) return null;
  const old = new Set(before.skips.map(({ condition }) => condition?.text));
  const skip = after.skips.find(({ condition }) => condition && !old.has(condition.text));
  if (!skip?.condition) return null;
  const how = skip.kind === "skip" ? "skipped" : "allowed to fail";
  return {
    signal: "reduced",
    kind: "conditional_skip",
    severity: "medium",
    test: base,
    base: placeOf(base),
    head: skip,
    message: `${base.id} is now ${how} when ${clip(skip.condition.text, 100)}.`,
    fix: "Make sure that it still runs wherever the code is meant to work.",
  };
}
