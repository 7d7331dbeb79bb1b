import { type Change, emptyChangeHint } from "../change/change";
import { type Finding, reaches } from "../core/finding";
import { listSome, plural } from "../core/text";
import type { Passed } from "../evidence/passed/passed";
import { exitCodeOf, type Gate, type TestEvidence } from "../evidence/test-evidence";
import { tallyOf } from "../judge/tally";
import {
  findingsSection,
  type NextStep,
  type Report,
  type Row,
  type Section,
  skippedSection,
  type Tone,
} from "./model";

const TONES: Record<Passed["status"], Tone> = { passed: "pass", failed: "fail", partial: "open", not_checked: "open" };
const SOURCES = { spool: "recorded run", ci_report: "CI report", disk_report: "report on disk", run: "run just now" };

export function passedRow({ status, source, reason, inputs, failing, flaky }: Passed): Row {
  return {
    tone: TONES[status],
    text: `passed: ${status}`,
    note: source ? `${SOURCES[source]}: ${listSome(inputs)}` : undefined,
    details: [
      reason,
      ...(failing.length > 0 ? [`Failing: ${listSome(failing, 10)}`] : []),
      ...(flaky.length > 0 ? [`Flaky, having failed and passed on this content: ${listSome(flaky, 10)}`] : []),
    ],
  };
}

function signalRow(name: string, { status, findings }: { status: string; findings: Finding[] }, quiet: string): Row {
  const isHigh = findings.some(({ severity }) => reaches(severity, "high"));
  const tone = isHigh ? "fail" : findings.length > 0 || status === "disclosed" ? "open" : "plain";
  const note = findings.length > 0 ? plural(findings.length, "finding") : status === "disclosed" ? undefined : quiet;
  return { tone: status === "clean" && tone === "plain" ? "pass" : tone, text: `${name}: ${status}`, note };
}

function judgeRow({ adjudications, not_judged, calls }: NonNullable<TestEvidence["judge"]>): Row {
  const unsettled = adjudications.filter(({ outcome }) => outcome === "abstained" || outcome === "failed");
  const details = [
    ...unsettled.map(({ id, summary, rationale }) => `${id}: ${summary}. ${rationale}`),
    ...(not_judged.length > 0 ? [`Past the limit, so not asked about: ${listSome(not_judged)}`] : []),
  ];
  return { tone: details.length > 0 ? "open" : "plain", text: `judge: ${tallyOf(adjudications, calls)}`, details };
}

function sectionsOf({ passed, integrity, judge, findings }: TestEvidence): Section[] {
  const { reduced, weakened, disclosures, changedBehaviour, replay, skipped } = integrity;
  const open = (text: string, detail: string): Row => ({ tone: "open", text, details: [detail] });
  const signals = [
    passedRow(passed),
    signalRow("reduced", reduced, "every test of the base is still there"),
    signalRow("weakened", weakened, "nothing found, which is not approval"),
    ...(judge ? [judgeRow(judge)] : []),
  ];
  return [
    findingsSection("Findings", findings),
    { title: "Signals", rows: signals },
    {
      title: "Disclosed in .shipmoor/test-removals",
      rows: disclosures.map(({ target, reason }) => open(target, reason)),
    },
    {
      title: "Changed behaviour",
      rows: changedBehaviour.map(({ test, failure }) => ({ tone: "plain", text: test, quote: failure })),
    },
    { title: "Not replayed", rows: (replay?.notRun ?? []).map(({ test, reason }) => open(test, reason)) },
    skippedSection(skipped),
  ];
}

function headlineOf(
  { passed, findings }: TestEvidence,
  blockers: Finding[],
): Pick<Report, "verdict" | "tone" | "summary"> {
  const others = findings.length > 0 ? ` ${plural(findings.length, "finding")} about the tests.` : "";
  if (blockers.length > 0 && passed.status !== "failed") {
    return {
      verdict: "BLOCKED",
      tone: "fail",
      summary: `${plural(blockers.length, "blocking finding")} about the tests.`,
    };
  }
  const verdict = passed.status.replace("_", " ").toUpperCase();
  return { verdict, tone: TONES[passed.status], summary: passed.reason + others };
}

export function testEvidenceReport(change: Change, evidence: TestEvidence, gate: Gate): Report {
  const { passed, rerun, integrity, findings } = evidence;
  const blockers = findings.filter(({ severity }) => reaches(severity, gate.failOn));
  const isEmpty = !change.files.some(({ path }) => change.inTarget(path));
  const next: NextStep[] = [
    ...(blockers.length > 0
      ? [{ text: "Restore the tests above, or disclose a deliberate removal as its finding shows." }]
      : []),
    ...(passed.next ? [passed.next] : []),
    ...(isEmpty ? [{ text: `The change is empty, so no tests were compared. ${emptyChangeHint(change)}` }] : []),
  ];
  return {
    command: "test-evidence",
    ...headlineOf(evidence, blockers),
    change,
    sections: sectionsOf(evidence),
    next,
    findings,
    json: {
      schema_version: "shipmoor.test-evidence.v1",
      passed: { ...passed, rerun },
      reduced: { ...integrity.reduced, disclosures: integrity.disclosures },
      weakened: {
        ...integrity.weakened,
        changed_behaviour: integrity.changedBehaviour,
        replay: integrity.replay && { ran: integrity.replay.ran, not_run: integrity.replay.notRun },
      },
      judge: evidence.judge,
      skipped: integrity.skipped,
    },
    exitCode: exitCodeOf(evidence, gate),
  };
}
