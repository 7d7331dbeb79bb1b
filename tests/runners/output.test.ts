import { expect, test } from "bun:test";
import fc from "fast-check";
import { RUNNERS } from "../../src/runners";
import { untangled } from "../../src/runners/task-output";

/** How each runner ends a run with these results. */
const SUMMARIES = {
  pytest: (passed, failed) => `=== ${failed} failed, ${passed} passed in 0.12s ===`,
  unittest: (passed, failed) => `Ran ${passed + failed} tests in 0.001s\n\nFAILED (failures=${failed})`,
  vitest: (passed, failed) =>
    ` Test Files  1 failed (1)\n      Tests  ${failed} failed | ${passed} passed (${passed + failed})`,
  jest: (passed, failed) =>
    `Test Suites: 1 failed, 1 total\nTests:       ${failed} failed, ${passed} passed, ${passed + failed} total`,
  mocha: (passed, failed) => `  ${passed} passing (3ms)\n  ${failed} failing`,
  "node:test": (passed, failed) =>
    `# tests ${passed + failed}\n# suites 0\n# pass ${passed}\n# fail ${failed}\n# cancelled 0\n# skipped 0\n# todo 0`,
  "bun test": (passed, failed) => ` ${passed} pass\n ${failed} fail\nRan ${passed + failed} tests across 1 file. [3ms]`,
  "go test": (passed, failed) => "ok  \ta/b\t0.1s\n".repeat(passed) + "FAIL\ta/c\t0.1s\n".repeat(failed),
  "cargo test": (passed, failed) => `test result: FAILED. ${passed} passed; ${failed} failed; 0 ignored; 0 measured`,
  nextest: (passed, failed) =>
    `     Summary [   0.1s] ${passed + failed} tests run: ${passed} passed, ${failed} failed`,
  maven: (passed, failed) => `[ERROR] Tests run: ${passed + failed}, Failures: ${failed}, Errors: 0, Skipped: 0`,
  gradle: (passed, failed) => `${passed + failed} tests completed, ${failed} failed`,
};

const PIECES = ["FAIL", "FAILED ", "ERROR ", "ok ", "not ok 1 - ", "--- FAIL: ", "# ", "● ", "✖ ", "(fail) ", "test "];
const MORE = [
  " > ",
  "::",
  "a.py",
  "a.test.ts",
  "[",
  "]",
  "(",
  ")",
  '{"a":',
  "3",
  "passed",
  " ",
  "\t",
  "\n",
  "é😀",
  "\0",
];
const noise = fc.array(fc.constantFrom(...PIECES, ...MORE), { maxLength: 30 }).map((pieces) => pieces.join(""));
const count = fc.integer({ min: 1, max: 9 });

test.each(Object.keys(SUMMARIES))("whatever tests print, %s's failures are all counted", (name) => {
  const { readConsole } = RUNNERS.find((runner) => runner.name === name);
  const property = fc.property(noise, noise, count, count, (before, after, passed, failed) => {
    const { counts } = readConsole([before, SUMMARIES[name](passed, failed), after].join("\n"));
    expect(counts.failed).toBeGreaterThanOrEqual(failed);
    expect(counts.passed).toBeLessThanOrEqual(passed);
  });
  fc.assert(property, { seed: 1 });
});

test("no runner finds a passed test in text without totals", () => {
  const property = fc.property(noise, (text) => RUNNERS.every(({ readConsole }) => !readConsole(text)?.counts.passed));
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("tasks that print by turns come out whole and in order", () => {
  const lines = fc.array(fc.tuple(fc.constantFrom("a:test", "b:test"), fc.stringMatching(/^[ a-z:#0-9]{0,8}$/)));
  const property = fc.property(lines, (printed) => {
    const all = [["a:test", "cache miss"], ["b:test", "cache miss"], ...printed];
    const inOrder = all.toSorted(([a], [b]) => a.localeCompare(b)).map(([, line]) => line);
    expect(untangled(all.map(([task, line]) => `${task}: ${line}`).join("\n"))).toBe(inOrder.join("\n"));
  });
  fc.assert(property, { seed: 1 });
});
