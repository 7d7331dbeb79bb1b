import { expect, test } from "bun:test";
import fc from "fast-check";
import { outcomeOf, sampleUntilSettled } from "../../src/judge/sampling";

async function sampled(decisions, rule = { samples: 5, quorum: 4 }) {
  const left = [...decisions];
  const taken = await sampleUntilSettled(async () => ({ decision: left.shift() }), rule);
  return { calls: taken.length, outcome: outcomeOf(taken, rule) };
}

test.each([
  ["none none", "none"],
  ["none failed", "none"],
  ["failed failed", "failed"],
  ["abstain none", "abstained"],
  ["uncited uncited", "abstained"],
  ["divergence none none", "abstained"],
  ["divergence divergence divergence none none", "abstained"],
  ["divergence divergence divergence divergence", "upheld"],
  ["failed divergence divergence divergence divergence", "upheld"],
])("%s is %s, with no further call", async (sequence, outcome) => {
  const decisions = sequence.split(" ");
  expect(await sampled(decisions)).toEqual({ calls: decisions.length, outcome });
});

test("stopping early upholds just what taking every sample would, and wastes no call", async () => {
  const decision = fc.constantFrom("divergence", "divergence", "divergence", "uncited", "abstain", "none", "failed");
  const votes = (some) => some.filter((each) => each === "divergence").length;
  const agrees = fc.asyncProperty(fc.array(decision, { minLength: 1, maxLength: 15 }), fc.nat(), async (all, seed) => {
    const quorum = 1 + (seed % all.length);
    const { calls, outcome } = await sampled(all, { samples: all.length, quorum });
    expect(outcome === "upheld").toBe(votes(all) >= quorum);
    const beforeLast = votes(all.slice(0, calls - 1));
    expect(beforeLast < quorum && beforeLast + all.length - (calls - 1) >= quorum).toBe(true);
  });
  await fc.assert(agrees, { seed: 3, numRuns: 500 });
});
