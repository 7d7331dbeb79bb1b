import type { EditedTest } from "../comparison";
import type { Suspicion } from "../suspicion";

export function looserChecks({ base, fates }: EditedTest): Suspicion | null {
  const found = fates().find(({ fate }) => fate === "loosened" || fate === "guarded");
  if (!found) return null;
  const how = found.fate === "guarded" ? "is now made only under a condition" : "now lets more through";
  return {
    signal: "weakened",
    kind: "looser_check",
    severity: "medium",
    test: base,
    base: found.base,
    head: found.head,
    message: `A check of ${base.id} ${how}.`,
    fix: "Make it as strict as it was.",
  };
}
