import { plural } from "../core/text";
import type { Reply } from "./answer";
import { type Citation, resolveCitation, type Side } from "./citations";
import type { FileDiff } from "./diff";
import { excerpter, type Omission } from "./excerpt";
import type { Judge, Purpose } from "./judge";
import { type Prompt, requestFor } from "./request";
import { type Outcome, outcomeOf, type Quorum, type Sample, sampleUntilSettled } from "./sampling";

export interface Question extends Prompt {
  id: string;
  /** Where to look for a citation that names no side. */
  sides: readonly Side[];
  /** Whether a citation is about this question at all. */
  concerns?(citation: Citation): boolean;
}

/** What came of one question. Plain and masked data, fit for a report or a trace as it is. */
export interface Adjudication {
  /** The criterion's or the test's. */
  id: string;
  outcome: Outcome;
  /** One line on how the outcome came about: "4 of 4 samples cited a divergence". */
  summary: string;
  /** The judge's own reason or, for a failure, its cause. */
  rationale: string;
  /** Those that resolved, each place once. */
  citations: Citation[];
  /** One for each call. */
  samples: Sample[];
  left_out: Omission[];
}

/** Puts each question about one diff to the judge, all through its pool. */
export function adjudicate(
  judge: Judge,
  purpose: Purpose,
  diff: FileDiff[],
  questions: Question[],
  rule: Quorum = judge,
): Promise<Adjudication[]> {
  const excerptOf = excerpter(diff);
  return Promise.all(
    questions.map(async (question) => {
      const { request, left_out } = requestFor(question, excerptOf);
      const draw = async (): Promise<Sample> => sampleOf(await judge.ask(request, purpose), diff, question);
      return { id: question.id, ...conclude(await sampleUntilSettled(draw, rule), rule), left_out };
    }),
  );
}

function sampleOf(reply: Reply, diff: FileDiff[], { sides, concerns = () => true }: Question): Sample {
  if ("error" in reply) return { decision: "failed", rationale: reply.error, citations: [] };
  const { decision, rationale } = reply.answer;
  if (decision !== "divergence") return { decision, rationale, citations: [] };
  const citations = reply.answer.citations.flatMap((each) => resolveCitation(diff, each, sides) ?? []).filter(concerns);
  return { decision: citations.length > 0 ? decision : "uncited", rationale, citations };
}

const MOST_TELLING_FIRST: Sample["decision"][] = ["divergence", "uncited", "abstain", "none", "failed"];

function conclude(samples: Sample[], rule: Quorum): Omit<Adjudication, "id" | "left_out"> {
  const [telling = []] = MOST_TELLING_FIRST.map((kind) => samples.filter(({ decision }) => decision === kind)).filter(
    (alike) => alike.length > 0,
  );
  const { decision, rationale } = telling[0] as Sample;
  const outcome = outcomeOf(samples, rule);
  const did = {
    divergence: outcome === "upheld" ? "cited a divergence" : `cited a divergence, short of the ${rule.quorum} needed`,
    uncited: "claimed a divergence with no citation that resolves",
    abstain: "abstained",
    none: "found no divergence",
    failed: "failed",
  }[decision];
  const places = Map.groupBy(
    samples.flatMap(({ citations }) => citations),
    ({ path, side, line }) => `${side} ${line} ${path}`,
  );
  const citations = [...places.values()].map(([first]) => first as Citation);
  const summary = `${telling.length} of ${plural(samples.length, "sample")} ${did}`;
  return { outcome, summary, rationale, citations, samples };
}
