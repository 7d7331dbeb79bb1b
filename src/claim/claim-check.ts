import { type Change, touchedPaths } from "../change/change";
import type { Finding } from "../core/finding";
import { isStatePath } from "../core/state";
import { checkIntegrity, type Integrity } from "../evidence/integrity/integrity";
import type { Passed } from "../evidence/passed/result";
import type { Judge } from "../judge/judge";
import type { Policy } from "../policy/policy";
import { trialsFor } from "../trial/under-policy";
import { type FoundSet, findSet } from "./acceptance/find";
import { artifactsCell } from "./cells/artifacts";
import { buildCell } from "./cells/build";
import type { Cell, Gap } from "./cells/cell";
import { integrityCell } from "./cells/integrity";
import { scanCell } from "./cells/scan";
import { testsCell } from "./cells/tests";
import { type Evaluated, evaluate, type Supporting } from "./evaluate";
import { isWrittenFor, otherGaps } from "./gaps";
import { relaxations } from "./history";
import type { IntentSource } from "./intent/intent";
import { consultJudge, type Judgement, notJudged } from "./judging";
import { type Prover, proverFor } from "./proof/prover";
import { type Acceptance, accepted, checkAcceptanceInputs, missing, settleAcceptance } from "./settle";
import { decide, type Ground, type Verdict } from "./verdict";

export interface ClaimRequest {
  change: Change;
  policy: Policy;
  /** What the command line says was asked for. */
  given: readonly IntentSource[];
  acceptancePath?: string;
  reports: readonly string[];
  judge: Judge | null;
  /** Whether recorded test runs may be reused, and the judge asked about weakened tests. */
  fullEvidence: boolean;
  /** Called once the inputs are known to be good, before anything is run. It may throw to call the check off. */
  beforeWork?(): Promise<void>;
  onProgress?(doing: string): void;
}

export interface Claim {
  change: Change;
  verdict: Verdict;
  grounds: Ground[];
  acceptance: Acceptance;
  criteria: Evaluated[];
  cells: Record<string, Cell>;
  /** Besides open criteria and unchecked cells. */
  gaps: Gap[];
  findings: Finding[];
  judgement: Judgement;
  /** Null for an empty change. */
  testEvidence: { passed: Passed; integrity: Integrity } | null;
}

type Gathered = Omit<Claim, "change" | "verdict" | "grounds" | "findings">;

export async function claimCheck(request: ClaimRequest): Promise<Claim> {
  const { change, policy, given } = request;
  const found = findSet(change, given[0]?.text, request.acceptancePath);
  if (!touchedPaths(change).some((path) => change.inTarget(path) && !isStatePath(path))) {
    const acceptance = found ? accepted(found, given) : missing(given, null);
    const judgement = notJudged("the change is empty");
    return concluded(change, true, { acceptance, criteria: [], cells: {}, gaps: [], judgement, testEvidence: null });
  }
  if (request.beforeWork) {
    await checkAcceptanceInputs(change, found, given);
    await request.beforeWork();
  }
  const trials = await trialsFor(change, policy, request.onProgress);
  try {
    return concluded(change, false, await gather(request, proverFor(change, trials), found));
  } finally {
    trials.close();
  }
}

async function gather(request: ClaimRequest, prover: Prover, found: FoundSet | null): Promise<Gathered> {
  const { change, policy, given, judge, reports, fullEvidence } = request;
  const { trials } = prover;
  const supporting: Supporting = {
    tests: testsCell(change, trials, { config: policy.config, reports, useRecordedRuns: fullEvidence }),
    build: buildCell(trials, change.head),
    scan: scanCell(change, policy),
  };
  const settled = settleAcceptance(prover, found, given, supporting);
  const [acceptance, criteria, relaxed, floorIntegrity, artifacts, tests, build, scan, delta] = await Promise.all([
    settled,
    settled.then(({ set }) => evaluate(prover, set?.criteria ?? [], supporting)),
    relaxations(prover, found, given, supporting),
    checkIntegrity(change, policy, { trials }),
    artifactsCell(change, policy),
    supporting.tests,
    supporting.build,
    supporting.scan,
    prover.delta(),
  ]);

  const { intent, set } = acceptance;
  if (judge) request.onProgress?.("Asking the judge");
  const judgement = judge
    ? await consultJudge(judge, { change, policy, intent, criteria, integrity: fullEvidence ? floorIntegrity : null })
    : notJudged("no judge was named, or --floor-only was given");
  const integrity = judgement.integrity ?? floorIntegrity;
  const cells = {
    scan,
    build,
    tests: tests.cell,
    integrity: integrityCell(integrity, [...policy.findings, ...relaxed]),
    artifacts,
    ...judgement.cells,
  };
  const isOwn = await isWrittenFor(change, acceptance);
  const claimsSource = isOwn && set?.criteria.some(({ check }) => check === "test" || check === "preserved");
  const unclaimedSource = claimsSource || !set ? [] : delta.sourcePaths.filter((path) => change.inTarget(path));
  return {
    acceptance,
    criteria: criteria.map((each) => ({ ...each, adjudication: judgement.adjudications.get(each) })),
    cells,
    gaps: otherGaps({ change, intent, cells, unclaimedSource }),
    judgement,
    testEvidence: { passed: tests.run, integrity },
  };
}

function concluded(change: Change, emptyChange: boolean, gathered: Gathered): Claim {
  const { acceptance, criteria, cells, gaps } = gathered;
  const decision = decide({
    emptyChange,
    set: acceptance.status,
    confidence: acceptance.intent.confidence,
    criteria: criteria.map(({ criterion, result, adjudication }) => ({
      ...criterion,
      result,
      judged: adjudication?.outcome,
    })),
    cells: Object.entries(cells).flatMap(([name, cell]) => (cell.advisory ? [] : { name, ...cell })),
    otherGaps: gaps.length,
  });
  return { change, ...decision, ...gathered, findings: Object.values(cells).flatMap(({ findings = [] }) => findings) };
}
