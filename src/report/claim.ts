import type { Cell } from "../claim/cells/cell";
import type { Claim } from "../claim/claim-check";
import type { Evaluated } from "../claim/evaluate";
import { shownGaps } from "../claim/gaps";
import type { Intent } from "../claim/intent/intent";
import { headlineOf } from "../claim/intent/ticket";
import type { Acceptance } from "../claim/settle";
import { type CellStatus, EXIT_FOR, type Ground, type Result } from "../claim/verdict";
import { EXIT } from "../core/errors";
import { clip, plural } from "../core/text";
import { nextSteps } from "./claim-next";
import { findingsSection, type Report, type Row, type Tone } from "./model";

const VERDICT_TONES = { BLOCKED: "fail", INCONCLUSIVE: "open", READY_WITH_GAPS: "pass", READY: "pass" } as const;
const TONES: Record<Result | CellStatus, Tone> = {
  satisfied: "pass",
  unsatisfied: "fail",
  cannot_check: "open",
  passed: "pass",
  failed: "fail",
  not_checked: "open",
  not_applicable: "plain",
};
const EXCERPT = { lines: 12, width: 200 };

/** `rerun` is the command line that made the claim. */
export function claimReport(claim: Claim, rerun: string, vsaPath: string): Report {
  const { verdict, change, acceptance, criteria, cells, gaps, findings } = claim;
  const acceptanceRow: Row = { tone: "plain", text: `Acceptance: ${describeSet(acceptance)}` };
  const width = Math.max(0, ...Object.keys(cells).map(({ length }) => length));
  const quoted = new Set(criteria.map(({ output }) => output));
  const unlisted = gaps.filter(({ kind }) => kind !== "finding");
  const next = nextSteps(claim, rerun);
  return {
    command: "claim-check",
    verdict,
    tone: VERDICT_TONES[verdict],
    summary: summaryOf(claim),
    change,
    sections: [
      { title: null, rows: [intentRow(acceptance.intent), acceptanceRow] },
      { title: "Criteria", rows: criteria.map(criterionRow) },
      {
        title: "Evidence",
        rows: Object.entries(cells).map(([name, cell]) => cellRow(name.padEnd(width), cell, quoted)),
      },
      findingsSection("Findings", findings),
      { title: "Gaps", rows: unlisted.map(({ message }) => ({ tone: "open", text: message })) },
    ],
    next,
    findings,
    json: {
      schema_version: "shipmoor.claim-check.v1",
      verdict,
      summary: summaryOf(claim),
      intent: acceptance.intent,
      acceptance: { ...acceptance, set: undefined, intent: undefined },
      criteria: criteria.map(criterionJson),
      evidence: Object.fromEntries(Object.entries(cells).map(([name, cell]) => [name, cellJson(cell)])),
      gaps: [...shownGaps(criteria, cells), ...gaps],
      next,
      vsa: vsaPath,
    },
    exitCode: claim.judgement.failed && verdict !== "BLOCKED" ? EXIT.operational : EXIT_FOR[verdict],
  };
}

export function intentRow({ goal_text, sources, agreement, confidence }: Intent): Row {
  if (goal_text === null) return { tone: "plain", text: "Intent: none given" };
  return {
    tone: "plain",
    text: `Intent: ${clip(headlineOf(goal_text) || goal_text, 200)}`,
    details: [`Source: ${sources.join(", ")} · agreement: ${agreement} · confidence: ${confidence}`],
  };
}

function describeSet({ status, path, approval, pinned, stale, set }: Acceptance): string {
  const passedOver = stale ? ` (${stale.path} is stale: ${stale.why})` : "";
  if (status === "missing") return `none${passedOver}`;
  if (status !== "approved") return `${path}, not approved${passedOver}`;
  const when = approval === "before" ? "before this change" : approval;
  return `${path}, ${set?.goal === undefined ? "a standing set " : ""}approved ${when}${pinned ? ", pinned" : ""}`;
}

function groundInWords(ground: Ground): string {
  const criteria = "criteria" in ground ? plural(ground.criteria.length, "criterion", "criteria") : "";
  const are = "criteria" in ground && ground.criteria.length === 1 ? "is" : "are";
  switch (ground.kind) {
    case "unsatisfied":
      return `${criteria} ${are} not met`;
    case "upheld":
      return `the judge found a divergence from ${criteria}`;
    case "unproven":
      return `${criteria} ${are} not proven`;
    case "abstained":
      return `the judge could not settle ${criteria}`;
    case "cell_failed":
      return `${ground.cell} failed`;
    case "cell_not_checked":
      return `${ground.cell} could not be checked`;
    case "empty_change":
      return "nothing changed";
    case "set_missing":
      return "there are no acceptance criteria";
    case "set_unapproved":
      return "the criteria are not approved";
    case "nothing_satisfied":
      return "no criterion is proven";
  }
}

function summaryOf({ grounds, criteria, cells, gaps }: Claim): string {
  // An empty change explains every other ground, and any ground explains that nothing is proven.
  const telling = grounds.filter(
    ({ kind }, at) => at === 0 || (grounds[0]?.kind !== "empty_change" && kind !== "nothing_satisfied"),
  );
  if (telling.length > 0) return telling.map(groundInWords).join("; ");
  const met = criteria.filter(({ result }) => result === "satisfied").length;
  const open = shownGaps(criteria, cells).length + gaps.length;
  return `${met} of ${plural(criteria.length, "criterion", "criteria")} met${open > 0 ? `, ${plural(open, "gap")} to review` : ""}`;
}

/** Runners put the point of a failure first or last, depending on the runner. */
function excerpt(output: string | undefined): string | undefined {
  const lines = (output ?? "").split("\n").filter((line) => line.trim() && !/^\s+at .*(node:|node_modules)/.test(line));
  const half = EXCERPT.lines / 2;
  const kept = lines.length > EXCERPT.lines ? [...lines.slice(0, half), "…", ...lines.slice(-half)] : lines;
  return kept.map((line) => clip(line.trimEnd(), EXCERPT.width)).join("\n") || undefined;
}

function criterionRow({ criterion, result, reason, output, adjudication }: Evaluated): Row {
  const judged = adjudication && [
    `judge: ${adjudication.summary}. ${adjudication.rationale}`.trim(),
    ...adjudication.citations.map(({ path, line, quote }) => `${path}:${line}  ${quote}`),
  ];
  const kind = [criterion.check === "test" ? "" : criterion.check, criterion.required ? "" : "optional"];
  return {
    tone: adjudication?.outcome === "upheld" ? "fail" : TONES[result],
    text: criterion.text,
    note: kind.filter(Boolean).join(", "),
    details: [reason, ...(judged ?? [])],
    quote: excerpt(output),
  };
}

function cellRow(name: string, { status, summary, output }: Cell, quoted: ReadonlySet<string | undefined>): Row {
  return { tone: TONES[status], text: `${name}  ${summary}`, quote: quoted.has(output) ? undefined : excerpt(output) };
}

function criterionJson({
  criterion,
  result,
  proof,
  reason,
  remedy,
  output,
  tests,
  fixPacket,
  adjudication,
}: Evaluated): object {
  const { id, text, tag, check, required } = criterion;
  return {
    ...{ id, text, tag, check, required, result, proof: proof ?? null, reason },
    next_step: remedy ?? null,
    output: excerpt(output) ?? null,
    tests: tests.map((test) => ({ id: test.binding.test.id, result: test.result, reason: test.reason })),
    fix_packet: fixPacket ?? null,
    judge: adjudication ? { ...adjudication, samples: adjudication.samples.length } : null,
  };
}

const cellJson = ({ status, summary, remedy, output, facts }: Cell): object => ({
  status,
  summary,
  ...(status === "failed" || status === "not_checked" ? { next_step: remedy, output: excerpt(output) } : {}),
  ...facts,
});
