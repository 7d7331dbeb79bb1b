import { expect, test } from "bun:test";
import { makePool } from "../../src/trial/pool";

function openPool() {
  const served = [];
  let made = 0;
  const pool = makePool(2, () => ({ number: made++, holds: null }));
  const ask = (holds, { alone = false, until = null } = {}) =>
    pool.use({ prefer: (item) => item.holds === holds, alone }, async (item) => {
      item.holds = holds;
      served.push(`${holds}${item.number}`);
      await until;
    });
  return { pool, ask, served };
}

test("until it grows it lends one thing, first to those that it suits", async () => {
  const { ask, served } = openPool();
  await Promise.all(["a", "b", "a"].map((holds) => ask(holds)));
  expect(served).toEqual(["a0", "a0", "b0"]);
});

test("growing serves one more at once, but never beside one that must be alone", async () => {
  const { pool, ask, served } = openPool();
  const { promise: until, resolve } = Promise.withResolvers();
  const asked = [ask("a", { until }), ask("b"), ask("c", { alone: true }), ask("d")];
  pool.grow();
  await asked[1];
  expect(served).toEqual(["a0", "b1"]);
  resolve();
  await Promise.all(asked);
  expect(served).toEqual(["a0", "b1", "c0", "d0"]);
});
