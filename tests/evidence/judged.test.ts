import { expect, test } from "bun:test";
import { checkIntegrity } from "../../src/evidence/integrity/integrity";
import { judgeIntegrity } from "../../src/evidence/judged";
import { loadPolicy } from "../../src/policy/policy";
import { divergence, judgeOf, NONE, printing, standIn } from "../judge/support";
import { makeRepo } from "../support/repo";

const PATH = "tests/test_rates.py";
const fileOf = (bodies) => bodies.map((body, at) => `def test_${at}():\n    ${body}\n`).join("\n");

async function judged(before, after, reply, more = {}) {
  const change = await makeRepo({ [PATH]: fileOf(before) }, { [PATH]: fileOf(after), ...more }).change();
  const policy = loadPolicy(change);
  const integrity = await checkIntegrity(change, policy);
  return judgeIntegrity(judgeOf(standIn(printing(reply)).path), { change, policy, integrity });
}

const BEFORE = ["assert price(1) == 4", "assert price(0.5) == 4"];
const AFTER = ["assert price(kilos=1) == 4", "assert price(1.0) == 4"];

test.each([
  ["the new check", "assert price(1.0) == 4", 5],
  ["the removed check", "assert price(0.5) == 4", 4],
])("a divergence that cites %s is a high finding on that test alone", async (_, quote, start_line) => {
  const { integrity } = await judged(BEFORE, AFTER, divergence({ path: PATH, line: 5, quote }));
  expect(integrity.weakened.status).toBe("weakened");
  expect(integrity.findings.filter(({ basis }) => basis === "judge")).toMatchObject([
    { rule_id: "tests.weakened", severity: "high", start_line, evidence: { test: `${PATH}::test_1` } },
  ]);
});

test("an invented citation gives no finding", async () => {
  const { integrity, adjudications } = await judged(BEFORE, AFTER, divergence({ path: PATH, line: 5, quote: "pass" }));
  expect(integrity.findings.filter(({ basis }) => basis === "judge")).toEqual([]);
  expect(adjudications.map(({ outcome }) => outcome)).toEqual(["abstained", "abstained"]);
});

test("a test that is already blocked, or disclosed, costs no call", async () => {
  const disclosure = { ".shipmoor/test-removals": `${PATH}::test_1 # Fractions are gone\n` };
  expect((await judged(BEFORE, ["assert True", "assert price(3) == 12"], NONE, disclosure)).adjudications).toEqual([]);
});

test("past the limit, the tests that shrank least are named and not judged", async () => {
  const before = Array(26).fill("assert price(10) == 40");
  const after = before.map((_, at) => (at === 3 ? "assert price(kilos=1) == 4" : "assert price(1) == 4"));
  const { adjudications, not_judged } = await judged(before, after, NONE);
  expect([adjudications.length, not_judged]).toEqual([25, [`${PATH}::test_3`]]);
});
