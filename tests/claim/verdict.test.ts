import { expect, test } from "bun:test";
import fc from "fast-check";
import { CHECKS } from "../../src/claim/acceptance/criteria";
import { decide, VERDICTS } from "../../src/claim/verdict";

// Weighted towards passes, or nearly every sample would be BLOCKED.
const mostly = (usual, ...others) => fc.oneof({ weight: 5, arbitrary: fc.constant(usual) }, fc.constantFrom(...others));

const standing = fc.record({
  emptyChange: mostly(false, true),
  set: mostly("approved", "unapproved", "draft", "missing"),
  confidence: fc.constantFrom("low", "medium", "high"),
  criteria: fc.array(
    fc.record({
      check: fc.constantFrom(...CHECKS),
      required: fc.boolean(),
      result: mostly("satisfied", "unsatisfied", "cannot_check"),
    }),
    { maxLength: 4 },
  ),
  cells: fc.array(
    fc.record({
      name: fc.constantFrom("scan", "tests", "build"),
      status: mostly("passed", "failed", "not_checked", "not_applicable"),
      essential: fc.boolean(),
    }),
    { maxLength: 4 },
  ),
  otherGaps: mostly(0, 1, 2),
});

const rank = (each) => VERDICTS.indexOf(decide(each).verdict);
const SETTINGS = { seed: 20, numRuns: 3000 };

const at = (list, place, change) => list.map((item, index) => (index === place % list.length ? change(item) : item));

const LOSSES = {
  "a proof": (each, place) => ({
    ...each,
    criteria: at(each.criteria, place, (one) =>
      one.result === "satisfied" ? { ...one, result: "cannot_check" } : one,
    ),
  }),
  "a passed cell": (each, place) => ({
    ...each,
    cells: at(each.cells, place, (one) => (one.status === "passed" ? { ...one, status: "not_checked" } : one)),
  }),
  "the approval": (each) => ({ ...each, set: each.set === "approved" ? "unapproved" : each.set }),
  "the certainty that nothing else is open": (each) => ({ ...each, otherGaps: each.otherGaps + 1 }),
};

test.each(Object.keys(LOSSES))("taking away %s never improves the verdict", (loss) => {
  let worsened = 0;
  fc.assert(
    fc.property(standing, fc.nat(), (before, place) => {
      const after = LOSSES[loss](before, place);
      expect(rank(after)).toBeLessThanOrEqual(rank(before));
      if (rank(after) < rank(before)) worsened++;
    }),
    SETTINGS,
  );
  expect(worsened).toBeGreaterThan(50);
});

test("a pass needs an approved set, a met criterion, no failed cell and every required check met", () => {
  fc.assert(
    fc.property(standing, (each) => {
      fc.pre(decide(each).verdict.startsWith("READY"));
      expect([each.set, each.emptyChange]).toEqual(["approved", false]);
      expect(each.criteria.map(({ result }) => result)).toContain("satisfied");
      expect(each.cells.map(({ status }) => status)).not.toContain("failed");
      const unmet = each.criteria.filter(({ required, result }) => required && result !== "satisfied");
      expect(unmet.filter(({ check, result }) => check !== "judgment" || result !== "cannot_check")).toEqual([]);
    }),
    { ...SETTINGS, numRuns: 500 },
  );
});

test("a draft's unmet criterion blocks only when the intent is confirmed", () => {
  const criteria = [{ check: "test", required: true, result: "unsatisfied" }];
  const draft = { emptyChange: false, set: "draft", criteria, cells: [], otherGaps: 0 };
  expect(decide({ ...draft, confidence: "low" }).verdict).toBe("INCONCLUSIVE");
  expect(decide({ ...draft, confidence: "medium" }).verdict).toBe("BLOCKED");
});
