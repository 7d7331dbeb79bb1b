import { describe, expect, test } from "bun:test";
import { allSteps } from "../../../src/languages/walk";
import { codeOf } from "./support";

/** Those that are tests whatever other files say. */
const testsOf = (source) =>
  codeOf(source)
    .tests()
    .filter(({ isTestIn }) => !isTestIn);
const stepsOf = (body, head = "") => [...allSteps(testsOf(`${head}\ntest("t", async (t) => { ${body} })`)[0].steps())];

describe("finding tests", () => {
  test.each([
    [`describe("a", () => { context("b", () => { it("c", f) }) })`, ["a::b::c"]],
    [`import { it as check, describe as group } from "vitest"; group("a", () => check("b", () => {}))`, ["a::b"]],
    [`import * as v from "vitest"; v.test.concurrent("a", () => {})`, ["a"]],
    [`const run = require("node:test"); run.describe("a", () => { run.it("b", () => {}) })`, ["a::b"]],
    [`const mine = test.extend({ db }); mine("a", ({ db }) => {})`, ["a"]],
    [`it.each([1, 2])("a %i", () => {}); it("b " + name, () => {})`, ["a %i", "b ${name}"]],
    [`import test from "node:test"; test("a", (t) => { t.test("b", () => {}); test("c", () => {}) })`, ["a"]],
    [`it("same", f); it("same", g)`, ["same", "same"]],
    [`const it = () => {}; it("a", () => {}); /a/.test("a")`, []],
  ])("%s", (source, ids) => expect(testsOf(source).map(({ id }) => id.replace("a.test.ts::", ""))).toEqual(ids));

  test.each([
    [`it("a", f)`, []],
    [`xit("a", f)`, ["skip"]],
    [`it("a")`, ["skip"]],
    [`describe.skip("g", () => { it("a", f) })`, ["skip"]],
    [`const run = it.skip; run("a", f)`, ["skip"]],
    [`it.fails("a", f)`, ["expected_failure"]],
    [`test("a", { skip: "later" }, f)`, ["skip"]],
    [`test("a", { skip: false }, f)`, []],
    [`test("a", { skip: isCi }, f)`, ["skip isCi"]],
    [`it.skipIf(true)("a", f)`, ["skip"]],
    [`it.runIf(ready)("a", f)`, ["skip not ready"]],
    [`(ready ? it : it.skip)("a", f)`, ["skip not ready"]],
    [`if (false) it("a", f)`, ["skip"]],
    [`describe("g", () => { return; it("a", f) })`, ["skip"]],
  ])("skips of %s", (source, skips) => {
    expect(testsOf(source)[0].skips.map(({ kind, condition }) => `${kind} ${condition?.text ?? ""}`.trim())).toEqual(
      skips,
    );
  });

  test("focus, computed titles and tests that nothing reaches", () => {
    const found = testsOf(
      `fit("a", f); it(\`b \${x}\`, f); function unused() { it("c", f) } it("d", () => { it("e", f) })`,
    );
    expect(found.map(({ only }) => only)).toEqual([true, false, false, false, false]);
    expect(found.map(({ dynamic }) => dynamic)).toEqual([false, true, true, false, false]);
    expect(found.map(({ uncollected }) => uncollected)).toEqual([null, null, "nested", null, "nested"]);
  });

  test.each([
    `it.each([[1, 2], [3, 4]])("t", (a, b) => {})`,
    'it.each`\n a | b\n ${1} | ${2}\n ${3} | ${4}`("t", () => {})',
    `for (const [a, b] of [[1, 2], [3, 4]]) it("t", f)`,
    `[[1, 2], [3, 4]].forEach(([a, b]) => it("t", f))`,
  ])("rows of %s", (source) => {
    const tables = testsOf(source)[0].tables();
    expect(tables.map(({ names, rows }) => [names, rows.text])).toEqual([[["a", "b"], "[ [ 1 , 2 ] , [ 3 , 4 ] ]"]]);
  });

  test("set-up is the mocks and hooks of the groups around a test", () => {
    const [inner] = testsOf(`vi.mock("./a"); describe("g", () => { beforeEach(() => reset()); it("t", f) });
      describe("other", () => { beforeEach(() => elsewhere()) })`);
    expect(inner.setup().map(({ call }) => call.name)).toEqual(["mock", "reset"]);
  });
});

describe("checks", () => {
  const show = ({ check, negated, subject, expected, qualifier, awaited }) =>
    [!awaited && "unawaited", negated && "not", check, subject?.text, expected?.text, qualifier?.text]
      .filter(Boolean)
      .join(" ");
  const checksOf = (body, head = "") =>
    stepsOf(body, head)
      .filter(({ kind }) => kind === "check")
      .map(show);

  test.each([
    ["expect(a).toBe(1)", "equal a 1"],
    ["expect(a).to.deep.equal(1)", "equal a 1"],
    ["a.should.equal(1)", "equal a 1"],
    ["assert.strictEqual(a, 1, 'why')", "equal a 1"],
    ["t.assert.deepEqual(a, 1)", "equal a 1"],
    ["expect(a, 'to be', 1)", "equal a 1"],
    ["get().expect(200).end(done)", "equal get ( ) 200"],
    ["t.expect(a).toBe(1)", "equal a 1"],
    ["assert(a === 1)", "equal a 1"],
    ["expect(a === 1).toBe(true)", "equal a 1"],
    ["await expect(a).resolves.toEqual(1)", "equal a 1"],
    ["await Promise.all([expect(a).resolves.toBe(1)])", "equal a 1"],
    ["return expect.soft(a).not.toBe(1)", "not equal a 1"],
    ["expect(a).toHaveLength(1)", "equal a . length 1"],
    ["expect(a).toBeCloseTo(1, 1)", "approximate a 1 0.05"],
    ["expect(a).toBeDefined()", "not nullish a"],
    ["expect(a).toEqual(expect.anything())", "not nullish a"],
    ["expect(a).to.be.ok", "truthy a"],
    ["assert.ok(a.includes(b))", "contains a b"],
    ["expect(a).toHaveBeenCalledWith(1)", "called a 1"],
    ["expect(f).toThrow(RangeError)", "throws f RangeError"],
    ["await assert.rejects(f(), /410/)", "throws f ( ) /410/"],
    ["expectTypeOf(a).toEqualTypeOf<1>()", "type a"],
    ["assert.fail('no')", 'fail "no"'],
    ["expect(a)", "unawaited other a"],
    ["expect(a).toBeTruthy", "unawaited truthy a"],
    ["expect(a).rejects.toThrow()", "unawaited throws a"],
    ["assert.rejects(a).catch(() => {})", "unawaited throws a"],
    ["load().then((a) => expect(a).toBe(1))", "unawaited equal a 1"],
    ["await load().then((a) => expect(a).toBe(1))", "equal a 1"],
    ["all.forEach(async (a) => { expect(await a).toBe(1) })", "unawaited equal a 1"],
    ["setTimeout(() => { expect(a).toBe(1); done() })", "equal a 1"],
  ])("%s", (body, check) => expect(checksOf(body)).toEqual([check]));

  test("imports are followed, and a file's own `assert` is not a check", () => {
    expect(checksOf("same(a, 1)", `import { equal as same } from "node:assert/strict"`)).toEqual(["equal a 1"]);
    expect(checksOf("is.equal(a, 1)", `const is = require("assert")`)).toEqual(["equal a 1"]);
    expect(checksOf("assert.equal(a, 1)", "const assert = { equal() {} }")).toEqual([]);
    expect(checksOf("console.assert(a)")).toEqual([]);
  });

  test("a caught rejection is a try, and forEach a loop", () => {
    expect(stepsOf("await expect(a).resolves.toBe(1).catch(() => {})").map(({ kind }) => kind)).toEqual([
      "try",
      "check",
    ]);
    expect(stepsOf("rows.forEach((row) => assert(row))").map(({ kind }) => kind)).toEqual(["loop", "check"]);
  });
});

test.each([
  ["t.skip()", "skip"],
  ["query.skip(1)", null],
  ["t.test('b', () => {})", "subtest"],
  ["process.exit(0)", "exit"],
  ["t.mock.method(a, 'b')", "mock"],
  ["vi.spyOn(a, 'b')", "mock"],
  ["read('a')", "read"],
  ["typeof a", "inspect"],
])("the role of %s", (body, role) => {
  expect(stepsOf(body, `import { readFileSync as read } from "node:fs"`)[0].call.role).toBe(role);
});
