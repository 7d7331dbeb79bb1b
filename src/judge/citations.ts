import { maskSecrets } from "../core/secrets";
import { clip, oneLine } from "../core/text";
import type { ClaimedCitation } from "./answer";
import type { FileDiff, Row } from "./diff";

export type Side = "head" | "base";

/** A place that a judge pointed at, and that we found as it said. */
export interface Citation {
  /** The file's path at head; for a deleted file, at base. */
  path: string;
  /** `base` for a line that the change removed, which is numbered as in the base. */
  side: Side;
  line: number;
  quote: string;
  /** What the judge said of this place, if anything. */
  note: string;
}

/** A shorter part of a line is found almost anywhere. */
const SHORTEST_FRAGMENT = 4;

const comparable = (text: string): string => oneLine(text.normalize());

function fileAt(diff: FileDiff[], claimed: string): FileDiff | undefined {
  const names = [claimed, claimed.replace(/^(\.|a|b)\//, "")].map((name) => name.normalize());
  const named = (name: string): FileDiff | undefined =>
    diff.find(({ path }) => path.normalize() === name) ?? diff.find(({ basePath }) => basePath?.normalize() === name);
  return names.map(named).find(Boolean);
}

/** Whether the quote starts within the first of these rows. It may run on into the others. */
function startsIn(rows: Row[], quote: string): boolean {
  const first = comparable(rows[0]?.text ?? "");
  if (!/[\p{L}\p{N}]/u.test(quote) || (quote.length < SHORTEST_FRAGMENT && quote !== first)) return false;
  const at = comparable(rows.map(({ text }) => text).join("\n")).indexOf(quote);
  return at >= 0 && at < first.length;
}

function holdsQuote(file: FileDiff, side: Side, line: number, quote: string): boolean {
  const at = file.rows.findIndex((row) => row.line === line && (row.mark === "-") === (side === "base"));
  if (at < 0) return false;
  const rows = file.rows.slice(at).filter(({ mark }) => mark !== (side === "base" ? "+" : "-"));
  // Models sometimes copy the margin that we print, or the mark of a line that we cut.
  const bare = quote.replace(/^(?:[-+ ]? ?\d+\||[-+])|…$/gm, "");
  return [quote, bare].some((text) => startsIn(rows.slice(0, quote.split("\n").length), comparable(text)));
}

/**
 * The citation, if that quote is at that line of a changed file; white space may differ. `sides` are where to look
 * when the judge names none.
 */
export function resolveCitation(diff: FileDiff[], claimed: ClaimedCitation, sides: readonly Side[]): Citation | null {
  const file = fileAt(diff, claimed.path);
  if (!file) return null;
  const candidates: readonly Side[] = file.status === "deleted" ? ["base"] : claimed.side ? [claimed.side] : sides;
  // The rows are masked, and a judge that reads the file itself quotes it as it is.
  const { line, note } = claimed;
  const quote = maskSecrets(claimed.quote);
  const side = candidates.find((each) => holdsQuote(file, each, line, quote));
  return side ? { path: file.path, side, line, quote: clip(quote.trim(), 400), note } : null;
}
