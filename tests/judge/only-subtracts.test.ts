import { expect, test } from "bun:test";
import fc from "fast-check";
import { claimCheck } from "../../src/claim/claim-check";
import { decide, VERDICTS } from "../../src/claim/verdict";
import { readReply } from "../../src/judge/answer";
import { judgeCriteria } from "../../src/judge/criteria";
import { loadPolicy } from "../../src/policy/policy";
import { makeRepo } from "../support/repo";
import { CITED, divergence, NONE, open, ratesRepo } from "./support";

const TEST_LINE = { path: "tests/test_rates.py", line: 5, quote: "assert price(2) > 0" };

const reply = fc.oneof(
  { weight: 4, arbitrary: fc.constant(JSON.stringify(divergence(CITED, TEST_LINE))) },
  fc
    .constantFrom(
      NONE,
      { decision: "abstain" },
      divergence({ ...CITED, quote: "invented" }),
      { ...NONE, verdict: "READY", result: "satisfied", outcome: "none", severity: "low", findings: [] },
      { decision: "satisfied" },
    )
    .map((each) => JSON.stringify(each)),
  fc.oneof(fc.json(), fc.string()),
);
const replies = fc.array(reply, { minLength: 1, maxLength: 12 });

/** A judge that gives these replies in turn, through the real reader. */
function replying(texts) {
  const calls = { total: 0 };
  return {
    agent: "scripted",
    samples: 5,
    quorum: 4,
    calls,
    ask: async () => readReply(texts[calls.total++ % texts.length]),
  };
}

const isNoBetter = (verdict, floor) => VERDICTS.indexOf(verdict) <= VERDICTS.indexOf(floor);

const mostly = (usual, ...others) => fc.oneof({ weight: 5, arbitrary: fc.constant(usual) }, fc.constantFrom(...others));
const criterion = fc.record({
  check: fc.constantFrom("test", "judgment"),
  required: fc.boolean(),
  result: fc.constantFrom("satisfied", "satisfied", "cannot_check", "cannot_check", "unsatisfied"),
});
const cell = fc.record({
  name: fc.constant("cell"),
  status: mostly("passed", "failed", "not_checked", "not_applicable"),
  essential: fc.boolean(),
});
const standing = fc.record({
  emptyChange: mostly(false, true),
  set: mostly("approved", "unapproved", "draft", "missing"),
  confidence: fc.constantFrom("low", "medium", "high"),
  criteria: fc.array(criterion, { maxLength: 4 }),
  cells: fc.array(cell, { maxLength: 3 }),
  otherGaps: fc.nat(1),
});

test("whatever the floor found and the judge replies, the verdict is no better", async () => {
  const change = await ratesRepo().change();
  const moves = new Set();
  const holds = fc.asyncProperty(standing, replies, async (floor, texts) => {
    const questions = floor.criteria.map((_, at) => open(`Rule ${at}`));
    const adjudications = await judgeCriteria(replying(texts), change, "Intent", questions);
    const criteria = floor.criteria.map((each, at) => ({ ...each, judged: adjudications[at].outcome }));
    const [before, after] = [floor, { ...floor, criteria }].map((each) => decide(each).verdict);
    moves.add(`${before} ${after}`);
    return isNoBetter(after, before);
  });
  await fc.assert(holds, { seed: 6, numRuns: 600 });
  expect([...moves]).toContainValues(["READY_WITH_GAPS BLOCKED", "READY_WITH_GAPS INCONCLUSIVE", "READY READY"]);
});

test("through a whole claim check, no reply lowers a finding or changes a criterion's result", async () => {
  const testOf = (check) => `from rates import price\n\n\ndef test_two():\n    ${check}\n`;
  const acceptance = `goal: Charge a minimum
acceptance_criteria:
  - { text: The rates exist, check: artifact, path: rates.py }
  - { text: Negative weights are refused, check: judgment }
`;
  const repo = makeRepo(
    {
      "rates.py": "def price(kilos):\n    return kilos * 4\n",
      [TEST_LINE.path]: testOf("assert price(2) == 8"),
      ".shipmoor/acceptance.yaml": acceptance,
      // No runner is needed for what is shown here.
      ".shipmoor.yaml": "tests:\n  command: 'true'\n",
    },
    {
      "rates.py": "def price(kilos, seen=[]):\n    return max(kilos, 1) * 4\n",
      [TEST_LINE.path]: testOf(TEST_LINE.quote),
    },
  );
  const change = await repo.change();
  const given = [{ name: "--intent-prompt", text: "Charge a minimum" }];
  const check = (judge) =>
    claimCheck({ change, policy: loadPolicy(change), given, reports: [], judge, fullEvidence: true });
  const floor = await check(null);
  expect(floor.findings.map(({ rule_id }) => rule_id)).toContain("python.quality.mutable_default");
  const verdicts = new Set();
  const holds = fc.asyncProperty(replies, async (texts) => {
    const judged = await check(replying(texts));
    verdicts.add(judged.verdict);
    expect(isNoBetter(judged.verdict, floor.verdict)).toBe(true);
    expect(judged.findings).toEqual(expect.arrayContaining(floor.findings));
    expect(judged.criteria.map(({ result }) => result)).toEqual(["satisfied", "cannot_check"]);
  });
  await fc.assert(holds, { seed: 7, numRuns: 12 });
  expect(verdicts).toEqual(new Set(["BLOCKED", "INCONCLUSIVE", floor.verdict]));
});
