import type { Change } from "../change/change";
import { pathOfTest } from "../languages/code";
import { type Adjudication, adjudicate, type Question } from "./adjudicate";
import { diffOf } from "./diff";
import type { Judge } from "./judge";
import { CRITERION_TASK } from "./prompts";

/** A criterion that the deterministic checks left `cannot_check`. */
export interface OpenCriterion {
  id: string;
  text: string;
  /** Why it is open. */
  reason: string;
  /** The ids of its bound tests. */
  tests: readonly string[];
}

function questionOf({ id, text, reason, tests }: OpenCriterion, intent: string): Question {
  const bound = tests.map((test) => `Bound test: ${test}`);
  return {
    id,
    task: CRITERION_TASK,
    facts: { INTENT: intent, "WHY IT IS OPEN": [reason, ...bound].join("\n"), CRITERION: text },
    question: "Does the change break or miss the CRITERION? Reply with the JSON object.",
    focus: { about: [text, ...tests].join("\n"), background: intent, paths: tests.map(pathOfTest) },
    // Old code proves nothing against the new, unless the judge says that its removal is the fault.
    sides: ["head"],
  };
}

/** One adjudication for each criterion, in order. */
export async function judgeCriteria(
  judge: Judge,
  change: Change,
  intent: string,
  criteria: readonly OpenCriterion[],
): Promise<Adjudication[]> {
  if (criteria.length === 0) return [];
  const questions = criteria.map((criterion) => questionOf(criterion, intent));
  return adjudicate(judge, "criteria", await diffOf(change), questions);
}
