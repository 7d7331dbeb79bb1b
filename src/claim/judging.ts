import type { Change } from "../change/change";
import { plural } from "../core/text";
import type { Integrity } from "../evidence/integrity/result";
import { judgeIntegrity } from "../evidence/judged";
import type { Adjudication } from "../judge/adjudicate";
import { judgeCriteria } from "../judge/criteria";
import type { Judge } from "../judge/judge";
import { reviewChange } from "../judge/review";
import { allFailed, tallyOf } from "../judge/tally";
import type { Policy } from "../policy/policy";
import type { Cell } from "./cells/cell";
import type { Evaluated } from "./evaluate";
import type { Intent } from "./intent/intent";

/** All that the judge adds to the floor. */
export interface Judgement {
  /** By criterion. */
  adjudications: ReadonlyMap<Evaluated, Adjudication>;
  /** The floor's, with the tests that it finds weakened. Null when it was not asked about them. */
  integrity: Integrity | null;
  cells: Record<string, Cell>;
  /** Why it was not asked at all. */
  notAsked: string | null;
  failed: boolean;
}

export const notJudged = (why: string, cells: Judgement["cells"] = {}): Judgement => ({
  adjudications: new Map(),
  integrity: null,
  cells,
  notAsked: why,
  failed: false,
});

interface Floor {
  change: Change;
  policy: Policy;
  intent: Intent;
  criteria: readonly Evaluated[];
  /** Null to leave the tests unjudged. */
  integrity: Integrity | null;
}

export async function consultJudge(
  judge: Judge,
  { change, policy, intent, criteria, integrity }: Floor,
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
    integrity && judgeIntegrity(judge, { change, policy, integrity, intent: goal }),
    reviewChange(judge, change, policy, goal),
  ]);

  const all = [...ofCriteria, ...(ofTests?.adjudications ?? [])];
  const reviewed =
    review.status === "not_checked"
      ? `failed: ${review.adjudication?.rationale}`
      : plural(review.findings.length, "remark");
  return {
    adjudications: new Map(open.map((each, at) => [each, ofCriteria[at] as Adjudication])),
    integrity: ofTests?.integrity ?? null,
    cells: {
      review: { status: review.status, summary: `advisory, ${reviewed}`, findings: review.findings, advisory: true },
      judge: {
        ...judgeCell(judge, all),
        facts: {
          agent: judge.agent,
          calls: judge.calls,
          tests: ofTests?.adjudications ?? [],
          tests_not_judged: ofTests?.not_judged ?? [],
        },
      },
    },
    notAsked: null,
    failed: allFailed(all),
  };
}

// The cell only reports: what the judge upholds reaches the verdict through its criterion or its finding.
function judgeCell({ calls }: Judge, all: readonly Adjudication[]): Cell {
  const cell = { summary: tallyOf(all, calls.total), advisory: true };
  if (all.length === 0) return { ...cell, status: "not_applicable" };
  if (allFailed(all))
    return { ...cell, status: "not_checked", remedy: "Check that the judge works, or pass --floor-only." };
  if (all.some(({ outcome }) => outcome === "upheld")) return { ...cell, status: "failed" };
  return { ...cell, status: all.every(({ outcome }) => outcome === "none") ? "passed" : "not_checked" };
}
