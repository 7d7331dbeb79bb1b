import type { Change } from "../change/change";
import type { Finding } from "../core/finding";
import { plural } from "../core/text";
import type { TestPair } from "../evidence/integrity/result";
import { type Adjudication, allFailed } from "../judge/adjudicate";
import { judgeCriteria } from "../judge/criteria";
import { JUDGE_FAILED, type Judge } from "../judge/judge";
import { reviewChange } from "../judge/review";
import { judgeTests } from "../judge/weakened";
import type { Policy } from "../policy/policy";
import type { Cell } from "./cells/cell";
import type { Evaluated } from "./evaluate";
import type { Intent } from "./intent/intent";

/** All that the judge adds to the floor. */
export interface Judgement {
  /** By criterion. */
  adjudications: ReadonlyMap<Evaluated, Adjudication>;
  /** Of tests that it finds weakened. */
  findings: Finding[];
  cells: Record<string, Cell>;
  /** Why it was not asked at all. */
  notAsked: string | null;
  failed: boolean;
}

export const notJudged = (why: string, cells: Judgement["cells"] = {}): Judgement => ({
  adjudications: new Map(),
  findings: [],
  cells,
  notAsked: why,
  failed: false,
});

interface Floor {
  change: Change;
  policy: Policy;
  intent: Intent;
  criteria: readonly Evaluated[];
  changedTests: readonly TestPair[];
}

export async function consultJudge(
  judge: Judge,
  { change, policy, intent, criteria, changedTests }: Floor,
): Promise<Judgement> {
  const goal = intent.goal_text;
  if (goal === null || intent.confidence === "low") {
    const why = "not run: it needs a second source that agrees on the intent (--intent-ticket or --intent-prompt)";
    return notJudged(why, { judge: { status: "not_applicable", summary: why, advisory: true } });
  }
  const open = criteria.filter(({ result }) => result === "cannot_check");
  const questions = open.map(({ criterion: { id, text }, reason, tests }) => ({
    id,
    text,
    reason,
    tests: tests.map(({ binding }) => binding.test.id),
  }));
  const [ofCriteria, ofTests, review] = await Promise.all([
    judgeCriteria(judge, change, goal, questions),
    judgeTests(judge, change, changedTests, goal),
    reviewChange(judge, change, policy, goal),
  ]);

  const all = [...ofCriteria, ...ofTests.adjudications];
  const reviewed =
    review.status === "not_checked"
      ? `failed: ${review.adjudication?.rationale}`
      : plural(review.findings.length, "remark");
  return {
    adjudications: new Map(open.map((each, at) => [each, ofCriteria[at] as Adjudication])),
    findings: policy.apply(ofTests.findings),
    cells: {
      review: { status: review.status, summary: `advisory, ${reviewed}`, findings: review.findings, advisory: true },
      judge: {
        ...judgeCell(judge, all),
        facts: {
          agent: judge.agent,
          calls: judge.calls,
          tests: ofTests.adjudications,
          tests_not_judged: ofTests.not_judged,
        },
      },
    },
    notAsked: null,
    failed: allFailed(all),
  };
}

// The cell only reports: what the judge upholds reaches the verdict through its criterion or its finding.
function judgeCell({ calls }: Judge, all: readonly Adjudication[]): Cell {
  const made = plural(calls.total, "call");
  if (all.length === 0)
    return { status: "not_applicable", summary: `nothing was left open to ask about; ${made}`, advisory: true };
  if (allFailed(all)) {
    const summary = `${JUDGE_FAILED} (${all[0]?.rationale}); ${made}`;
    return {
      status: "not_checked",
      summary,
      remedy: "Check that the judge works, or pass --floor-only.",
      advisory: true,
    };
  }
  const byOutcome = Map.groupBy(all, ({ outcome }) => (outcome === "none" ? "with nothing found" : outcome));
  const summary = `${[...byOutcome].map(([outcome, { length }]) => `${length} ${outcome}`).join(", ")}; ${made}`;
  return { status: byOutcome.has("upheld") ? "failed" : "passed", summary, advisory: true };
}
