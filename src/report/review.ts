import { type Change, emptyChangeHint } from "../change/change";
import { EXIT } from "../core/errors";
import { plural } from "../core/text";
import type { Omission } from "../judge/excerpt";
import type { Judge } from "../judge/judge";
import { REVIEW_RULE, type Review } from "../judge/review";
import { findingsSection, type NextStep, type Report, type RuleInfo, skippedSection } from "./model";

const RULE: RuleInfo = {
  id: REVIEW_RULE,
  summary: "A remark by the user's own model",
  why: "The judge saw a defect at this line. The quoted line was checked; the opinion was not.",
  help: "Read the line and decide. A review never gates.",
};

type Headline = Pick<Report, "verdict" | "tone" | "summary">;

function headlineOf({ findings, adjudication }: Review, calls: string): Headline {
  if (!adjudication) return { verdict: "NOTHING TO REVIEW", tone: "plain", summary: "the judge was not called" };
  if (adjudication.outcome === "failed") return { verdict: "NOT REVIEWED", tone: "fail", summary: `${calls} failed` };
  if (findings.length > 0) {
    return { verdict: "REVIEWED", tone: "open", summary: `${plural(findings.length, "advisory finding")} · ${calls}` };
  }
  const found = adjudication.outcome === "none" ? "no findings, which is not a pass" : adjudication.summary;
  return { verdict: "REVIEWED", tone: "plain", summary: `${found} · ${calls}` };
}

function nextOf(change: Change, { adjudication }: Review): NextStep[] {
  if (!change.files.some(({ path }) => change.inTarget(path))) return [{ text: emptyChangeHint(change) }];
  if (!adjudication)
    return [{ text: `The changed files are ignored or not sent to a judge, or ${REVIEW_RULE} is off.` }];
  if (adjudication.outcome === "failed") return [{ text: "Check that the judge runs by itself, and is signed in." }];
  const cut = adjudication.left_out.some(({ lines }) => lines !== undefined);
  return [
    ...(cut ? [{ text: "Review what had no room, a folder at a time:", command: "shipmoor review PATH" }] : []),
    { text: "A review never gates. For a verdict:", command: "shipmoor claim-check" },
  ];
}

const asSkipped = ({ path, reason, lines }: Omission) => ({
  path,
  reason: lines ? `${reason} for ${plural(lines, "changed line")}` : reason,
});

export function reviewReport(change: Change, { agent, calls }: Judge, review: Review): Report {
  const { status, findings, adjudication } = review;
  const skipped = adjudication?.left_out.map(asSkipped) ?? [];
  return {
    command: "review",
    ...headlineOf(review, plural(calls.total, "judge call")),
    change,
    sections: [findingsSection("Advisory", findings), skippedSection(skipped)],
    next: nextOf(change, review),
    findings,
    rules: [RULE],
    json: {
      schema_version: "shipmoor.review.v1",
      status: status === "passed" ? "reviewed" : status,
      judge: { agent, calls: calls.total, outcome: adjudication?.outcome ?? null, rationale: adjudication?.rationale },
      skipped,
    },
    exitCode: status === "not_checked" ? EXIT.operational : EXIT.pass,
  };
}
