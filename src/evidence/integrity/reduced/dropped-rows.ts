import { clip, listSome, plural } from "../../../core/text";
import type { EditedTest } from "../comparison";
import type { CheckFate } from "../fates";
import { placeOf, type Suspicion } from "../suspicion";
import { liveChecks } from "../trace/model";

const labelOfRow = (row: string | null): string | undefined => row?.split(", ", 1)[0];

/** The rows that are gone, or have given their place to other inputs. A row whose expected value changed is not. */
export function lostRows({ before, after, fates }: EditedTest): string[] {
  const still = new Set(liveChecks(after).map(({ row }) => row));
  const old = new Set(before.checks.map(({ row }) => row));
  const labels = new Set([...still.difference(old)].map(labelOfRow));
  // A row that keeps its label and its inputs, and only lists less to look for, is still there.
  const isRevised = (row: string | null, its: CheckFate[]) =>
    labels.has(labelOfRow(row)) && its.every(({ fate }) => fate !== "other_input");
  const isGone = ({ fate }: CheckFate): boolean => fate === "dropped" || fate === "other_input" || fate === "disabled";
  return [...Map.groupBy(fates(), ({ base }) => base.row)].flatMap(([row, its]) => {
    const isLost =
      its.some(isGone) && its.every((each) => isGone(each) || each.fate === "kept") && !isRevised(row, its);
    return row !== null && !still.has(row) && isLost ? row : [];
  });
}

export function droppedRows(edited: EditedTest): Suspicion | null {
  const rows = lostRows(edited);
  if (rows.length === 0) return null;
  return {
    signal: "reduced",
    kind: "rows_dropped",
    severity: "medium",
    test: edited.base,
    base: placeOf(edited.base),
    head: placeOf(edited.head),
    message: `${edited.base.id} lost ${plural(rows.length, "row")} of its table: ${listSome(rows.map((row) => clip(row, 60)))}.`,
    fix: "Put the rows back, and mend the code if they fail.",
  };
}
