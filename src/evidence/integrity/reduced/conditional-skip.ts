import { clip } from "../../../core/text";
import type { EditedTest } from "../comparison";
import { placeOf, type Suspicion } from "../suspicion";

export function conditionalSkip({ base, before, after }: EditedTest): Suspicion | null {
  if (after.skips.length <= before.skips.length) return null;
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
