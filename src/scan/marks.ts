import { clip, oneLine } from "../core/text";
import type { Mark } from "../languages/facts";
import type { ScannedFile } from "./file";
import type { Fault } from "./rule";

/** A fault for each mark of a kind, unless `judge` returns null for it. `code` is the marked code, shortened. */
export function faultsAt(
  file: ScannedFile,
  kind: Mark["kind"],
  judge: (code: string, mark: Mark) => (Partial<Fault> & Pick<Fault, "message">) | null,
): Fault[] {
  return file.marks.flatMap((mark) => {
    if (mark.kind !== kind) return [];
    const { start, end, line, endLine } = mark.span;
    const code = clip(oneLine(file.source.slice(start, end)), 60);
    const judged = judge(code, mark);
    return judged ? { line, endLine: Math.min(endLine, line + 1), evidence: { code }, ...judged } : [];
  });
}
