import type { Execution } from "../trial/trial";
import type { Claim } from "./claim-check";
import type { Evaluated } from "./evaluate";

const processOf = ({ command, folder, runner, exitCode, trouble, durationMs, output }: Execution): object => ({
  command,
  folder,
  runner,
  exit_code: exitCode,
  trouble,
  duration_ms: durationMs,
  output,
});

function criterionTrace(
  { criterion, result, proof, reason, tests, execution, adjudication }: Evaluated,
  notAsked: string | null,
): object {
  const { id, text, tag, check, required } = criterion;
  const observations = tests.flatMap((test) => test.observations);
  const trials = new Map(observations.map(({ trial, executions }) => [trial, executions]));
  if (execution) trials.set("head", [execution]);
  return {
    ...{ id, text, tag, check, required, result, proof: proof ?? null, reason },
    tests: tests.map((test) => ({
      id: test.binding.test.id,
      result: test.result,
      reason: test.reason,
      trials: test.observations.map(({ trial, outcome, isolated, message }) => ({ trial, outcome, isolated, message })),
    })),
    ran: [...trials].map(([trial, executions]) => ({ trial, processes: executions.map(processOf) })),
    judge: adjudication
      ? { ran: true, ...adjudication }
      : { ran: false, why: notAsked ?? `the checks found it ${result}` },
  };
}

/** What ran for each criterion and cell, and why the judge was or was not asked. */
export function traceOf({ verdict, change, acceptance, criteria, cells, judgement }: Claim): object {
  const evidence = Object.entries(cells).map(([name, { status, summary, facts, executions = [] }]) => [
    name,
    { status, summary, ...facts, processes: executions.map(processOf) },
  ]);
  return {
    schema_version: "shipmoor.claim-check-trace.v1",
    verdict,
    base: change.base.label,
    head: change.head.label,
    intent: acceptance.intent,
    criteria: criteria.map((each) => criterionTrace(each, judgement.notAsked)),
    evidence: Object.fromEntries(evidence),
  };
}
