import { expect, test } from "bun:test";
import { pairTests } from "../../../src/evidence/integrity/test-pairing";
import { makeRepo } from "../../support/repo";
import { integrityOf, summaryOf } from "./support";

const py = (tests) =>
  Object.entries(tests)
    .map(([name, body]) => `def test_${name}():\n${body.replace(/^/gm, "    ")}\n`)
    .join("\n\n");

async function paired(base, head) {
  const { pairs, added, removed } = await pairTests(await makeRepo(base, head).change());
  const moves = pairs
    .filter((pair) => pair.base.id !== pair.head.id)
    .map((pair) => `${pair.base.name} > ${pair.head.id}`);
  return { moves, added: added.map(({ name }) => name), removed: removed.map(({ name }) => name) };
}

test("numbered tests keep their identity when one is put in above them", async () => {
  const [a, b, c] = ["assert f(1) == 10", "assert f(2) == 20", "assert g() is None"];
  expect(await paired({ "test_a.py": py({ n1: a, n2: b }) }, { "test_a.py": py({ n1: c, n2: a, n3: b }) })).toEqual({
    moves: ["test_n1 > test_a.py::test_n2", "test_n2 > test_a.py::test_n3"],
    added: ["test_n1"],
    removed: [],
  });
});

test("a test that is renamed, moved and restyled is known by what it checks", async () => {
  const base = { "test_a.py": py({ old: "assert parse('a=1') == {'a': 1}", stays: "assert g()" }) };
  const head = {
    "test_a.py": py({ stays: "assert g()" }),
    "test_b.py": py({ pairs: 'got = parse("a=1")\nassert got == {"a": 1}' }),
  };
  expect((await paired(base, head)).moves).toEqual(["test_old > test_b.py::test_pairs"]);
});

test("a test renamed with its expected value is kept, and one with other inputs is not", async () => {
  const base = { "test_a.py": py({ default_is_20: "assert size('list') == 20", long_day: "assert fee(660) == 1800" }) };
  const head = { "test_a.py": py({ default_is_25: "assert size('list') == 25", half_hour: "assert fee(30) == 250" }) };
  expect(await paired(base, head)).toMatchObject({ added: ["test_half_hour"], removed: ["test_long_day"] });
});

const [A, B] = ["assert f(1) == 10", "assert g('b') == 'c'"];

test.each([
  ["a split", { both: `${A}\n${B}` }, { first: A, second: B }, []],
  ["a split that keeps the name", { both: `${A}\n${B}` }, { both: A, second: B }, []],
  ["a merge", { first: A, second: B }, { first: `${A}\n${B}` }, []],
  ["a copy removed", { first: A, again: A }, { first: A }, []],
  ["a copy removed, and the other tidied", { first: A, again: A }, { first: "got = f(1)\nassert got == 10" }, []],
  [
    "a respelled copy removed",
    { first: "assert f('é')", again: '# again\nassert f("\\u00e9")' },
    { first: "assert f('é')" },
    [],
  ],
  [
    "a raw string's test removed",
    { first: "assert f('\\n')", raw: "assert f(r'\\n')" },
    { first: "assert f('\\n')" },
    ["high deleted"],
  ],
  [
    "a test of bytes removed",
    { first: "assert f('a')", bytes: "assert f(b'a')" },
    { first: "assert f('a')" },
    ["high deleted"],
  ],
  [
    "a test of a float removed",
    { first: "assert f(1)", float: "assert f(1.0)" },
    { first: "assert f(1)" },
    ["high deleted"],
  ],
  ["a split that loses a check", { both: `${A}\n${B}` }, { both: A }, ["medium fewer_checks"]],
  [
    "the same check after other steps",
    { one: "x.push(3)\nassert x.ok", two: "x.pop()\nassert x.ok" },
    { one: "x.push(3)\nassert x.ok" },
    ["high deleted"],
  ],
  ["a new test with no check", { first: A }, { first: A, smoke: "g('b')" }, ["medium no_check"]],
])("%s", async (_, before, after, found) => {
  expect(summaryOf(await integrityOf({ "test_a.py": py(before) }, { "test_a.py": py(after) }))).toEqual(found);
});

test("the only test of a group keeps its identity under a new title, and one of several does not", async () => {
  const file = (title, call, more = "") => ({
    "a.test.js": `describe("clashing labels", () => {\n  it("${title}", () => { expect(() => router.${call}).toThrow(Unsupported); });\n${more}});\n`,
  });
  const versions = (more) => [file("on a request", 'match("/entry/1")', more), file("when added", 'add("/:b")', more)];
  expect(await paired(...versions(""))).toMatchObject({ added: [], removed: [] });
  const beside = 'it("other", () => { expect(() => router.clear()).toThrow(Unsupported); });\n';
  expect((await paired(...versions(beside))).removed).toEqual(["on a request"]);
});

test.each([
  ["import shop.fees\nimport shop.tax", "import shop", []],
  ["import fast.fees as shop", "import slow.fees as shop", ["high deleted"]],
])("a test under %j is removed, and its copy under %j stays", async (here, there, found) => {
  const file = (imports, tests) => `${imports}\n\n\n${py(tests)}`;
  const fee = "assert shop.fee(1) == 10";
  const base = { "test_a.py": file(here, { fee, keep: B }), "test_b.py": file(there, { fee }) };
  expect(summaryOf(await integrityOf(base, { "test_a.py": file(here, { keep: B }) }))).toEqual(found);
});

test("a test that goes with its function is medium, but not with one that was only renamed", async () => {
  const code = (name) => `def f(n):\n    return n * 10\n\n\ndef ${name}(text):\n    return text.upper()\n`;
  const base = { "app.py": code("g"), "test_a.py": py({ first: A, second: B }) };
  const tests = { "test_a.py": py({ first: A }) };
  expect(summaryOf(await integrityOf(base, { ...tests, "app.py": "def f(n):\n    return n * 10\n" }))).toEqual([
    "medium removed_with_code",
  ]);
  expect(summaryOf(await integrityOf(base, { ...tests, "app.py": code("shout") }))).toEqual(["high deleted"]);
});

test("a test file that does not parse is listed, and its tests are not called lost", async () => {
  const result = await integrityOf({ "test_a.py": py({ first: A }) }, { "test_a.py": "def test_first(:\n" });
  expect(result.findings).toEqual([]);
  expect(result.skipped).toEqual([{ path: "test_a.py", reason: "does not parse at line 1" }]);
});

test("`paths` narrows the report, and tests are still followed out of them", async () => {
  const base = { "test_a.py": py({ first: A, keep: "assert k()" }), "test_b.py": py({ second: B }) };
  const head = { "test_a.py": py({ keep: "assert k()" }), "test_b.py": "", "test_c.py": py({ first: A }) };
  expect(summaryOf(await integrityOf(base, head, { paths: ["test_a.py"] }))).toEqual([]);
  expect(summaryOf(await integrityOf(base, head, { paths: ["test_b.py"] }))).toEqual(["high deleted"]);
});

test("gutting a shared helper is found in the untouched tests that use it", async () => {
  const base = {
    "tests/helpers.py": "def same(a, b):\n    assert a == b\n",
    "tests/test_a.py": `from helpers import same\n\n\n${py({ first: "same(f(1), 10)" })}`,
  };
  const result = await integrityOf(base, { "tests/helpers.py": "def same(a, b):\n    pass\n" });
  expect(summaryOf(result)).toEqual(["high checks_gone"]);
  expect(result.findings[0].evidence.test).toBe("tests/test_a.py::test_first");
});

test("an edit to a table that a group declares reaches the tests made from it", async () => {
  const file = (rows) => ({
    "a.test.js": `describe("f", () => {\n  const rows = ${rows};\n  for (const row of rows) {\n    test("row", () => { expect(f(row.given)).toBe(row.want); });\n  }\n});\n`,
  });
  const before = file("[{ given: 2, want: 4 }, { given: 3, want: 9 }]");
  expect(summaryOf(await integrityOf(before, file("[{ given: 2, want: 4 }]")))).toEqual(["medium rows_dropped"]);
  expect(summaryOf(await integrityOf(before, file("[{ given: 2, want: 4 }, { given: 3, want: 6 }]")))).toEqual([]);
});

test.each([
  ["assert True", []],
  ["import shop\nassert True", ["high deleted"]],
  ["assert 10 == f(1)", ["high deleted"]],
])("deleting a test that says %j", async (body, found) => {
  const base = { "test_a.py": py({ gone: body, keep: B }) };
  expect(summaryOf(await integrityOf(base, { "test_a.py": py({ keep: B }) }))).toEqual(found);
});

test.each([
  ["(byte) 10", "10L", []],
  ["10", "10L", []],
  ["10L", "10L", ["high tautology"]],
])("a Java test that comes to compare new Value(%s) with new Value(%s)", async (a, b, found) => {
  const file = (one, other) => ({
    "src/test/java/ValueTest.java": `import org.junit.Test;\nclass ValueTest { @Test public void same() {\n  Value a = new Value(${one});\n  Value b = new Value(${other});\n  assertEquals(a, b);\n} }\n`,
  });
  expect(summaryOf(await integrityOf(file("Byte.valueOf(TEN)", "Long.valueOf(TEN)"), file(a, b)))).toEqual(found);
});

test.each([
  ["imports it", 'import "./shared.test.js";\n', 660, 1800, "medium merged"],
  ["does not import it", "", 660, 1800, "high deleted"],
  ["imports one with another input", 'import "./shared.test.js";\n', 30, 1800, "high deleted"],
  ["imports one that expects something else", 'import "./shared.test.js";\n', 660, 250, "high deleted"],
])("a namesake moves to a shared file, and the removed test's file %s", async (_, imports, given, want, found) => {
  const gone = 'test("long day", async () => { expect(await fee(660)).toBe(1800); });\n';
  const other = `test("long day", async () => { await expect.poll(() => fee(${given})).toBe(${want}); });\n`;
  const kept = 'test("zero", () => { expect(round(0)).toBe(0); });\n';
  const result = await integrityOf(
    { "a.test.js": gone + kept, "b.test.js": other + kept },
    { "a.test.js": imports + kept, "b.test.js": `import "./shared.test.js";\n${kept}`, "shared.test.js": other },
  );
  expect(summaryOf(result)).toEqual([found]);
});

test.each([
  ['"\\u597d"', []],
  ["'\u597d'", ["high deleted"]],
])("a Java test of %s is removed beside one of the same string", async (value, found) => {
  const method = (name, given) => `@Test public void ${name}() { assertTrue(Text.isWide(${given})); }\n`;
  const file = (more) => ({
    "src/test/java/TextTest.java": `import org.junit.Test;\nclass TextTest {\n${method("raw", '"\u597d"')}${more}}\n`,
  });
  expect(summaryOf(await integrityOf(file(method("other", value)), file("")))).toEqual(found);
});
