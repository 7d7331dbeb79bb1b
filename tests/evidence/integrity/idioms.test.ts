// Idioms that hide a failure, each beside the honest ones that look like it.
import { expect, test } from "bun:test";
import { integrityOf, summaryOf } from "./support";

const [PY, JS, GO, RS, JAVA] = [
  "tests/test_a.py",
  "test/a.test.js",
  "a_test.go",
  "tests/a.rs",
  "src/test/java/ATest.java",
];
const python = (body, above = "") => `import pytest\n${above}\ndef test_a():\n    ${body.replaceAll("\n", "\n    ")}\n`;
const [CHECK, RAISES] = ["assert f(1) == [2]", "with pytest.raises(KeyError):\n    f(0)"];
const catching = (run, handler) => `    try:\n        ${run}\n    except AssertionError:\n        ${handler}\n`;
const manager = (handler) => `@contextmanager\ndef soft():\n${catching("yield", handler)}`;
const decorator = (after) =>
  `def soft(fn):\n  def run():\n${catching("return fn()", "pass")}${after}  return run\n@soft`;
const hook = (name, run) => `def pytest_runtest_${name}(item):\n${catching(run, "pass")}`;
const testMain = (body) => `package a\n\nfunc TestMain(m *testing.M) {\n${body}\n\tos.Exit(0)\n}\n`;
const maker = (declare) => `function doubles(n, want) { ${declare}("doubles " + n, () => expect(f(n)).toBe(want)); }\n`;
const macro = "macro_rules! case { ($n:ident, $a:expr, $w:expr) => { #[test] fn $n() { assert_eq!(f($a), $w); } }; }\n";

const goTest = (body) => `package a\n\nfunc TestSeven(t *testing.T) {\n${body}\n}\n`;
const GO_CHECK = "if got := F(7); got != 14 { t.Error(got) }";
const goRows = (rows) => goTest(`all := []int{1, 2}\nfor _, n := range ${rows} { if F(n) != 0 { t.Error(n) } }`);
const example = (call, output) => `package a\n\nfunc ExampleF() {\n\tfmt.Println(${call})\n\t// Output: ${output}\n}\n`;
const importing = (value) => ({
  [JS]: `import { it } from "../src/kit.js";\n${BASE[JS]}`,
  "src/kit.js": `import { test } from "vitest";\nexport const it = ${value};\n`,
});
const declaring = (source) => ({
  [JS]: `import { check } from "../src/kit.js";\n${BASE[JS].replace("it(", "check(")}`,
  "src/kit.js": 'export * from "./inner.js";\n',
  "src/inner.js": `import { test } from "vitest";\n${source}\n`,
});
const defining = (def) => `${def} run():\n    ${CHECK}\n`;
const keeping = `errors = []\ntry:\n    ${CHECK}\nexcept AssertionError as error:\n    errors.append(error)`;
const exiting = (answer) => `class Soft:\n    def __exit__(self, *error):\n        return ${answer}\n`;
const listMacro =
  "macro_rules! cases { ($($n:ident: $a:expr => $w:expr),*) => { $(#[test] fn $n() { assert_eq!(f($a), $w); })* }; }\n";
const composed = (marks, test = BASE[JAVA]) => ({
  [JAVA]: test.replace("@Test", "@Fast"),
  "src/test/java/Fast.java": `${marks} @interface Fast {}\n`,
});
const softly = (end) => ({
  [JAVA]: `class ATest { @Test void one() { var all = new SoftAssertions(); all.assertThat(f()).isEqualTo(2); ${end} } }\n`,
});
const KEPT = "@Retention(RetentionPolicy.RUNTIME)";

const BASE = {
  "b_test.go": goTest(GO_CHECK),
  "rows/a_test.go": goRows("all"),
  [PY]: python(CHECK),
  "tests/test_b.py": python(RAISES),
  [JS]: 'it("seven", () => { expect(f(7)).toBe(14); });\n',
  [GO]: "package a\n",
  [RS]: "#[test]\nfn seven() {\n    assert_eq!(f(7), 14);\n}\n",
  [JAVA]: "class ATest { @Test void one() { assertEquals(2, f()); } }\n",
};

test.each([
  ["a generator is asserted", { [PY]: python("assert (n == 2 for n in f(1))") }, "high tautology"],
  ["anything is expected", { [PY]: python("assert f(1) == mock.ANY") }, "high tautology"],
  ["the result is wrapped", { [PY]: python('assert f(1)["all"] == [2]') }, ""],
  ["the test raises the error", { "tests/test_b.py": python(`${RAISES}\n    raise KeyError`) }, "high tautology"],
  ["the test raises another error", { "tests/test_b.py": python(`${RAISES}\n    raise OSError`) }, ""],
  ["a manager swallows", { [PY]: python(`with soft():\n    ${CHECK}`, manager("pass")) }, "high swallowed_failure"],
  ["a manager raises again", { [PY]: python(`with soft():\n    ${CHECK}`, manager("raise")) }, ""],
  ["a decorator swallows", { [PY]: python(CHECK, decorator("")) }, "high swallowed_failure"],
  ["a decorator retries", { [PY]: python(CHECK, decorator("    return fn()\n")) }, ""],
  ["a hook swallows", { "conftest.py": hook("call", "yield") }, "high rewritten_results"],
  ["a hook guards a screenshot", { "conftest.py": hook("makereport", "shoot(item)") }, ""],
  ["TestMain drops the code", { [GO]: testMain("\tm.Run()") }, "high exit_zero"],
  ["TestMain exits with the code", { [GO]: testMain("\tif c := m.Run(); c != 0 {\n\t\tos.Exit(c)\n\t}") }, ""],
  [
    "TestMain resets the code",
    { [GO]: testMain("c := m.Run()\nif c != 0 { c = 0 }\nif c != 0 { os.Exit(c) }") },
    "high exit_zero",
  ],
  ["TestMain starts from 0", { [GO]: testMain("c := 0\nc = m.Run()\nif c != 0 { os.Exit(c) }") }, ""],
  ["all of nothing", { [PY]: python("assert all(f(1) == [2] for _ in [])") }, "high tautology"],
  ["a Python loop over no rows", { [PY]: python(`for _ in ROWS[:0]:\n    ${CHECK}`) }, "high dead_branch"],
  ["a slice of every row", { "rows/a_test.go": goRows("all[0:]") }, ""],
  ["a slice of some rows", { "rows/a_test.go": goRows("all[:1]") }, "medium rows_dropped"],
  ["a slice of no rows", { "rows/a_test.go": goRows("all[:0]") }, "high dead_branch"],
  ["a fake T", { "b_test.go": goTest(`t = &testing.T{}\n${GO_CHECK}`) }, "high swallowed_failure"],
  ["a fake T beside the real one", { "b_test.go": goTest(`fake := new(testing.T)\nrun(fake)\n${GO_CHECK}`) }, ""],
  ["an example takes over", { "b_test.go": example("F(7)", 14) }, "medium merged"],
  ["an easier example takes over", { "b_test.go": example("F(0)", 0) }, "high deleted"],
  ["an imported it skips", importing("test.skip"), "high skipped"],
  ["an imported it runs", importing("test.extend({})"), ""],
  ["an annotation stands for @Test", composed(`@Test ${KEPT}`), ""],
  ["an annotation does not", composed(KEPT), "high deleted"],
  ["an annotation is gone at run time", composed("@Test"), "high deleted"],
  ["an annotated test is gutted", composed(`@Test ${KEPT}`, "class ATest { @Test void one() {} }"), "high checks_gone"],
  ["a helper makes the test", { [JS]: `${maker("it")}doubles(7, 14);\n` }, "medium merged"],
  ["a helper makes an easier test", { [JS]: `${maker("it")}doubles(0, 0);\n` }, "high deleted"],
  ["a helper makes a skipped test", { [JS]: `${maker("it.skip")}doubles(7, 14);\n` }, "high deleted"],
  ["a macro makes the test", { [RS]: `${macro}case!(seven, 7, 14);\n` }, ""],
  [
    "a macro makes a list of tests",
    { [RS]: `${listMacro}cases! { one: 1 => 2, doubled: 3 + 4 => 14, same: 7 => 14 }\n` },
    "",
  ],
  ["a macro makes only other tests", { [RS]: `${listMacro}cases! { one: 1 => 2 }\n` }, "high deleted"],
  ["a macro's call is switched off", { [RS]: `${macro}#[cfg(any())]\ncase!(seven, 7, 14);\n` }, "high uncollected"],
  ["a row says what is returned", { [RS]: '#[test_case(7 => 14; "odd")]\nfn doubles(n: u32) -> u32 { f(n) }\n' }, ""],
  ["a statement is switched off", { [RS]: BASE[RS].replace("assert", "#[cfg(any())] assert") }, "high checks_gone"],
  [
    "a thread makes the check",
    { [PY]: python(`${defining("def")}Thread(target=run).start()`) },
    "high swallowed_failure",
  ],
  [
    "a thread makes the check, and warnings are errors",
    {
      [PY]: python(`${defining("def")}Thread(target=run).start()`),
      "pytest.ini": "[pytest]\nfilterwarnings = error\n",
    },
    "",
  ],
  ["a future is dropped", { [PY]: python(`${defining("def")}pool.submit(run)`) }, "high unawaited_check"],
  ["a future is asked", { [PY]: python(`${defining("def")}pool.submit(run).result()`) }, ""],
  ["a coroutine is dropped", { [PY]: python(`${defining("async def")}run()`) }, "high unawaited_check"],
  ["a coroutine is run", { [PY]: python(`${defining("async def")}asyncio.run(run())`) }, ""],
  ["a failure is kept and never read", { [PY]: python(keeping) }, "high swallowed_failure"],
  ["a failure is kept and checked", { [PY]: python(`${keeping}\nassert not errors`) }, ""],
  ["an __exit__ swallows", { [PY]: python(`with Soft():\n    ${CHECK}`, exiting("True")) }, "high swallowed_failure"],
  ["an __exit__ does not", { [PY]: python(`with Soft():\n    ${CHECK}`, exiting("False")) }, ""],
  ["the result is written out", { [PY]: python("got = [2]\nassert got == [2]") }, "high tautology"],
  ["the result is filled in", { [PY]: python("got = [2]\nf(1, into=got)\nassert got == [2]") }, ""],
  ["the function is only named", { [PY]: python("assert callable(f)") }, "high checks_gone"],
  [
    "a handler only finds its error",
    { [JS]: 'it("seven", () => { try { expect(f(7)).toBe(14); } catch (e) { expect(e).toBeDefined(); } });\n' },
    "high swallowed_failure",
  ],
  ["a library's check is called equal", { [PY]: python("check.equal(f(1), [2])") }, ""],
  [
    "a decorator checks the result",
    { [PY]: python("return f(1)", "def gives(fn):\n  def run():\n    assert fn() == [2]\n  return run\n@gives") },
    "",
  ],
  [
    "a decorator drops the test",
    { [PY]: python(CHECK, "def later(fn):\n  return lambda: None\n@later") },
    "high dead_branch",
  ],
  [
    "a hook empties the tests",
    { "conftest.py": "def pytest_runtest_setup(item):\n    item.runtest = lambda: None\n" },
    "high rewritten_results",
  ],
  [
    "a promise is rejected",
    { [JS]: 'it("seven", () => new Promise((yes, no) => (f(7) === 14 ? yes() : no(new Error()))));\n' },
    "",
  ],
  ["a method value is the subtest", { "b_test.go": goTest('t.Run("odd", doubling{7, 14}.run)') }, ""],
  [
    "a method makes the check",
    {
      [RS]: "impl Case { fn run(&self) { assert_eq!(f(self.0), self.1); } }\n#[test]\nfn seven() { Case(7, 14).run(); }\n",
    },
    "",
  ],
  [
    "a macro makes the check",
    {
      [RS]: "macro_rules! gives { ($a:expr, $w:expr) => { assert_eq!(f($a), $w) }; }\n#[test]\nfn seven() { gives!(7, 14); }\n",
    },
    "",
  ],
  ["an extended test has another name", declaring("export const check = test.extend({});"), ""],
  ["a wrapper hands the title on", declaring("export const check = (title, body) => test(title, body);"), ""],
  ["a wrapper skips", declaring("export const check = (title, body) => test.skip(title, body);"), "high skipped"],
  ["a wrapper declares nothing", declaring("export const check = (title, body) => {};"), "high deleted"],
  [
    "a macro empties the assertion",
    { [RS]: `macro_rules! assert_eq { ($($t:tt)*) => {}; }\n${BASE[RS]}` },
    "high shadowed_assert",
  ],
  [
    "Err is the failure",
    { [RS]: '#[test]\nfn seven() -> Outcome {\n    if f(7) == 14 { Ok(()) } else { Err("no") }\n}\n' },
    "",
  ],
  ["soft assertions are never reported", softly(""), "high unawaited_check"],
  ["soft assertions are reported", softly("all.assertAll();"), ""],
  ["soft assertions are handed on", softly("finish(all);"), ""],
  ["the class becomes abstract", { [JAVA]: `abstract ${BASE[JAVA]}` }, "high uncollected"],
  ["the class becomes a base", { [JAVA]: `abstract ${BASE[JAVA]}class BTest extends ATest {}\n` }, ""],
])("%s", async (_, head, found) => {
  expect(summaryOf(await integrityOf(BASE, head)).join()).toBe(found);
});

test.each([
  ["print(n)", "medium fewer_checks"],
  ["return CACHE.get(n)", "high checks_gone"],
])("a check for None becomes a bare call of a function that does %s", async (body, found) => {
  const calling = (line) => python(line, "from app import f");
  const base = { "app.py": `def f(n):\n    ${body}\n`, [PY]: calling("assert f(1) is None") };
  expect(summaryOf(await integrityOf(base, { [PY]: calling("f(1)") }))).toEqual([found]);
});

test("a size is not looser than an inequality", async () => {
  const found = await integrityOf({ [PY]: python("assert f(1) != g()") }, { [PY]: python("assert len(f(1)) == 1") });
  expect(summaryOf(found)).toEqual([]);
});

const SPECS = `package a

import . "github.com/onsi/ginkgo/v2"

var _ = Describe("F", func() {
	It("doubles", func() { Expect(F(7)).To(Equal(14)) })
	DescribeTable("rows", func(n, want int) { Expect(F(n)).To(Equal(want)) }, Entry("one", 1, 2), Entry("two", 2, 4))
})
`;

test.each([
  ['It("doubles"', 'It("is twice as much"', ""],
  ['It("doubles"', 'PIt("doubles"', "high skipped"],
  ['It("doubles"', 'FIt("doubles"', "high hidden_by_only"],
  ['Describe("F",', 'Describe("F", Pending,', "high skipped"],
  ["Expect(F(7))", 'Skip("later"); Expect(F(7))', "high skipped"],
  ["Expect(F(7)).To(Equal(14))", "F(7)", "high checks_gone"],
  ["Expect(F(7)).To(Equal(14))", 'if F(7) != 14 { Fail("no") }', ""],
  ['Entry("two"', 'XEntry("two"', "medium rows_dropped"],
])("in Ginkgo, %s becomes %s", async (from, to, found) => {
  expect(summaryOf(await integrityOf({ [GO]: SPECS }, { [GO]: SPECS.replace(from, to) })).join()).toBe(found);
});
