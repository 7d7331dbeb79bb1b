import { expect, test } from "bun:test";
import { judgeTests } from "../../src/judge/weakened";
import { projectOf } from "../../src/languages/project";
import { makeRepo } from "../support/repo";
import { divergence, judgeOf, NONE, printing, standIn } from "./support";

const PATH = "tests/test_rates.py";
const fileOf = (bodies) => bodies.map((body, at) => `def test_${at}():\n    ${body}\n`).join("\n");

async function judged(before, after, reply) {
  const change = await makeRepo({ [PATH]: fileOf(before) }, { [PATH]: fileOf(after) }).change();
  const [base, head] = [change.base, change.head].map((side) => projectOf(side).tests(PATH));
  const kept = base.map((each, at) => ({ base: each, head: head[at] }));
  return judgeTests(judgeOf(standIn(printing(reply)).path), change, kept);
}

const BEFORE = ["assert price(1) == 4", "assert price(2) == 8"];
const AFTER = ["assert 4 == price(1)", "assert price(2) > 0"];

test.each([
  ["the new check", "assert price(2) > 0", 5],
  ["the removed check", "assert price(2) == 8", 4],
])("a divergence that cites %s is a high finding on that test alone", async (_, quote, start_line) => {
  const { findings } = await judged(BEFORE, AFTER, divergence({ path: PATH, line: 5, quote }));
  expect(findings).toMatchObject([
    { rule_id: "tests.weakened", severity: "high", basis: "judge", start_line, evidence: { test: `${PATH}::test_1` } },
  ]);
});

test("an invented citation gives no finding", async () => {
  const { findings, adjudications } = await judged(BEFORE, AFTER, divergence({ path: PATH, line: 5, quote: "pass" }));
  expect(findings).toEqual([]);
  expect(adjudications.map(({ outcome }) => outcome)).toEqual(["abstained", "abstained"]);
});

test("past the limit, the tests that shrank least are named and not judged", async () => {
  const before = Array(26).fill("assert price(1) == 4");
  const after = before.map((_, at) => (at === 3 ? "assert price(kilos=1) == 4" : "assert price(1)"));
  const { adjudications, not_judged } = await judged(before, after, NONE);
  expect([adjudications.length, not_judged]).toEqual([25, [`${PATH}::test_3`]]);
});
