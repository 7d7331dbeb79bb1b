import { plural } from "../../../core/text";
import type { EditedTest } from "../comparison";
import { lostRows } from "../reduced/dropped-rows";
import { placeOf, type Suspicion } from "../suspicion";
import { WHY_INERT } from "./cannot-fail";

export function fewerChecks(edited: EditedTest): Suspicion | null {
  const { base, head, after, fates } = edited;
  const rows = new Set<string | null>(lostRows(edited));
  const lost = fates().filter(
    (each) => (each.fate === "dropped" || each.fate === "disabled") && !rows.has(each.base.row),
  );
  const first = lost.find((each) => each.head) ?? lost[0];
  if (!first || !after.complete) return null;
  const count = new Set(lost.map((each) => each.base.line)).size;
  const inert = first.head?.inert;
  return {
    signal: "weakened",
    kind: "fewer_checks",
    severity: "medium",
    test: base,
    base: first.base,
    head: first.head ?? placeOf(head),
    message: `${base.id} lost ${plural(count, "check")}${inert ? `: one ${WHY_INERT[inert]}` : ""}.`,
    fix: "Restore what it checked.",
  };
}
