import type { Change } from "../change/change";
import { type Finding, sortFindings } from "../core/finding";
import type { Adjudication } from "../judge/adjudicate";
import type { Judge } from "../judge/judge";
import { type JudgedTests, judgeTests, spans } from "../judge/weakened";
import type { Policy } from "../policy/policy";
import type { Integrity, TestPair } from "./integrity/result";
import { placeOf, toFinding } from "./integrity/suspicion";

export interface StaticIntegrity {
  change: Change;
  policy: Policy;
  integrity: Integrity;
  intent?: string;
}

export interface JudgedIntegrity extends JudgedTests {
  /** The same signals, with a finding added for each upheld weakening. */
  integrity: Integrity;
}

function findingOf(change: Change, pair: TestPair, { rationale, summary, citations }: Adjudication): Finding {
  const place = (side: "base" | "head") => {
    const cited = citations.find(
      (each) => each.side === side && each.path === pair.head.path && spans(pair[side], each.line),
    );
    return { ...placeOf(pair[side]), ...(cited && { line: cited.line }) };
  };
  const finding = toFinding(change, {
    signal: "weakened",
    kind: "judged",
    severity: "high",
    test: pair.base,
    base: place("base"),
    head: place("head"),
    message: `The judge finds ${pair.head.name} weakened (${summary}). ${rationale}`.trim(),
    fix: "Restore what it checked.",
  });
  return { ...finding, basis: "judge", evidence: { ...finding.evidence, citations } };
}

/** Asks the judge whether the kept tests that changed were weakened. It can add findings, and nothing else. */
export async function judgeIntegrity(
  judge: Judge,
  { change, policy, integrity, intent }: StaticIntegrity,
): Promise<JudgedIntegrity> {
  const pairs = policy.disables("tests.weakened") ? [] : integrity.changedTests;
  const judged = await judgeTests(judge, change, pairs, intent);
  const upheld = pairs.flatMap((pair) => {
    const adjudication = judged.adjudications.find(({ id, outcome }) => id === pair.head.id && outcome === "upheld");
    return adjudication ? [findingOf(change, pair, adjudication)] : [];
  });
  const added = policy.apply(upheld);
  if (added.length === 0) return { ...judged, integrity };
  const weakened = { status: "weakened" as const, findings: sortFindings([...integrity.weakened.findings, ...added]) };
  const findings = sortFindings([...integrity.findings, ...added]);
  return { ...judged, integrity: { ...integrity, weakened, findings } };
}
