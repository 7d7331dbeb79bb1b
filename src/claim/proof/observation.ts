import { lazy } from "../../core/memo";
import { type CaseResult, type Outcome, worstOutcome } from "../../runners/results";
import type { Execution, TestResult, TrialRequest, Trials } from "../../trial/trial";
import type { Binding } from "../binding";

/** How one bound test fared in one trial. */
export interface Observation {
  trial: string;
  outcome: Outcome;
  message: string;
  advice?: string;
  flaky: boolean;
  isolated: boolean;
  /** Rows by name. The test as a whole is "". */
  failedRows: ReadonlySet<string>;
  passedRows: ReadonlySet<string>;
  executions: Execution[];
}

export type Trial = (binding: Binding) => Promise<Observation>;

/** A trial that runs when some test first needs it, and then answers for all of them. */
export function sharedTrial(trials: Trials, name: string, request: () => TrialRequest | Promise<TrialRequest>): Trial {
  const run = lazy(async () => trials.tests(await request()));
  return async ({ test, row }) => {
    const { tests, executions } = await run();
    const result = tests.get(test.id) as TestResult;
    const cases = row ? result.cases.filter((each) => isRow(each, row)) : result.cases;
    const rows = (outcome: Outcome): Set<string> =>
      new Set(cases.flatMap((each) => (each.outcome === outcome ? (each.row ?? "") : [])));
    return {
      trial: name,
      ...(row ? narrowed(result, cases) : { outcome: result.outcome, message: result.message }),
      advice: result.advice,
      flaky: cases.some(({ flaky }) => flaky),
      isolated: result.isolated,
      failedRows: rows("failed"),
      passedRows: rows("passed"),
      executions,
    };
  };
}

const isRow = ({ row }: CaseResult, wanted: NonNullable<Binding["row"]>): boolean =>
  row !== null &&
  ("tag" in wanted ? row.includes(wanted.tag) : row === wanted.name || row.startsWith(`${wanted.name}/`));

function narrowed(whole: TestResult, cases: CaseResult[]): Pick<Observation, "outcome" | "message"> {
  const outcome = worstOutcome(cases);
  const worst = cases.find((each) => each.outcome === outcome);
  if (worst) return { outcome: worst.outcome, message: worst.message };
  const ran = whole.outcome === "passed" || whole.outcome === "failed";
  return ran ? { outcome: "absent", message: "The runner reported no row or subtest of that name." } : whole;
}

/** The rows that failed in both. Empty when different rows failed each time. */
export const failedInBoth = (a: Observation, b: Observation): ReadonlySet<string> =>
  a.outcome === "failed" && b.outcome === "failed" ? a.failedRows.intersection(b.failedRows) : new Set();
