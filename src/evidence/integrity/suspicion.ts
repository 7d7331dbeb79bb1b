import type { Change } from "../../change/change";
import { type Finding, makeFinding, type Severity } from "../../core/finding";
import { clip, oneLine } from "../../core/text";
import type { Test } from "../../languages/code";
import { lineToPaste, REMOVALS_FILE } from "./disclosures";
import type { Place } from "./trace/model";

/** What a rule found, before disclosures and replay have had their say. */
export interface Suspicion {
  signal: "reduced" | "weakened";
  kind: string;
  severity: Severity;
  /** The test that it is about, as the base has it if it does. */
  test: Test | null;
  base: Place | null;
  head: Place | null;
  message: string;
  /** What to do, short of disclosing it. */
  fix: string;
  /** The end of the runner's account, once replay has confirmed it. */
  failure?: string;
}

export const placeOf = ({ path, span }: Test): Place => ({ path, line: span.line });

export function toFinding(change: Change, suspicion: Suspicion): Finding {
  const { signal, kind, severity, test, message, fix, failure } = suspicion;
  const cite = (side: "base" | "head") => {
    const place = suspicion[side];
    const code = place && change[side].text(place.path)?.split("\n", place.line)[place.line - 1];
    return place && { path: place.path, line: place.line, code: clip(oneLine(code ?? ""), 200) };
  };
  const [base, head] = [cite("base"), cite("head")];
  const { path, line, code } = (head ?? base) as Place & { code: string };
  const disclosure = lineToPaste(test?.id ?? path);
  return makeFinding({
    rule_id: `tests.${signal}`,
    subtype: kind,
    severity,
    basis: failure === undefined ? "static" : "replay",
    path,
    start_line: line,
    message,
    recommendation: `${fix} If it is meant, add this line to ${REMOVALS_FILE}: ${disclosure}`,
    evidence: { test: test?.id ?? null, base, head, disclosure, ...(failure !== undefined && { failure }) },
    identity: test ? [...test.groups, test.name].join("::") : code,
  });
}
