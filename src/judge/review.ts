import type { Change } from "../change/change";
import { type Finding, makeFinding } from "../core/finding";
import { oneLine } from "../core/text";
import type { Policy } from "../policy/policy";
import { type Adjudication, adjudicate, type Question } from "./adjudicate";
import type { Citation } from "./citations";
import { diffOf } from "./diff";
import type { Judge } from "./judge";
import { REVIEW_TASK } from "./prompts";

export interface Review {
  /** Never `failed`: a review does not gate. */
  status: "passed" | "not_checked" | "not_applicable";
  /** Advisory, whatever their severity. */
  findings: Finding[];
  /** Null when there was nothing to show the judge. */
  adjudication: Adjudication | null;
}

export const REVIEW_RULE = "review.advisory";

/** Advice blocks nothing, so it needs no quorum and costs one call. */
const ONE_SAMPLE = { samples: 1, quorum: 1 };

const questionOf = (intent: string): Question => ({
  id: "review",
  task: REVIEW_TASK,
  facts: { INTENT: intent },
  question: "Which defects does the change introduce? Reply with the JSON object.",
  focus: { about: intent, background: "", paths: [] },
  sides: ["head"],
});

function findingOf({ path, side, line, quote, note }: Citation, rationale: string): Finding {
  return makeFinding({
    rule_id: REVIEW_RULE,
    severity: "medium",
    basis: "judge",
    path,
    start_line: line,
    message: note || rationale || "The judge pointed at this line and gave no reason.",
    recommendation: `Read the ${side === "base" ? "removed " : ""}line and decide: this is a model's opinion.`,
    evidence: { quote, side },
    identity: oneLine(quote),
  });
}

/** The judge's remarks on the change, each tied to a line that is really there. */
export async function reviewChange(judge: Judge, change: Change, policy: Policy, intent = ""): Promise<Review> {
  const diff = (await diffOf(change)).filter(({ path }) => change.inTarget(path) && !policy.ignores(path));
  if (policy.disables(REVIEW_RULE) || diff.every(({ withheld }) => withheld !== null)) {
    return { status: "not_applicable", findings: [], adjudication: null };
  }
  const [adjudication] = (await adjudicate(judge, "review", diff, [questionOf(intent)], ONE_SAMPLE)) as [Adjudication];
  const { outcome, citations, rationale } = adjudication;
  const findings = policy.apply(citations.map((citation) => findingOf(citation, rationale)));
  return { status: outcome === "failed" ? "not_checked" : "passed", findings, adjudication };
}
