import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { python } from "../../../src/languages/python";
import { exprsIn } from "../../../src/languages/walk";
import { exec, makeRepo } from "../../support/repo";
import { describeChecks, knockAllOut, readWith } from "../../support/steps";
import { describeWith, PYTEST } from "../../support/toolchains";

const read = (source, path = "test_a.py") => readWith(python, path, source);
const IMPORTS = `import pytest, unittest, sys, numpy as np\nimport pytest as pt\nfrom pytest import raises, mark
from unittest import mock\nfrom contextlib import suppress\n`;
const testsIn = (source) => read(IMPORTS + source).code.tests();
const stepsOf = (body) => testsIn(`def test_a(self):\n  ${body.replaceAll("\n", "\n  ")}\n`)[0].steps();

describe("checks", () => {
  test.each([
    ["assert a == 1 and not b, 'why'", ["equal a 1", "not truthy b"]],
    ["assert 1 < a <= 3", ["compare 1 a", "compare a 3"]],
    ["assert a is not None; self.assertIsNotNone(a)", ["not nullish a", "not nullish a"]],
    ["self.assertEqual(1, f()); self.assertNotIn(a, b)", ["equal f() 1", "not contains b a"]],
    ["self.assertTrue(isinstance(a, T)); self.assertIsInstance(a, T)", ["type a T", "type a T"]],
    [
      "assert a == pt.approx(1); assert pt.approx(1, abs=0.5) == a",
      ["approximate a 1 0.000001", "approximate a 1 0.5"],
    ],
    ["self.assertAlmostEqual(a, 1, places=2)", ["approximate a 1 0.01"]],
    ["np.testing.assert_allclose(a, b, rtol=0.1)", ["approximate a b 0.1"]],
    ["with raises(E, match='x'):\n  f()", ['throws f()end E "x"']],
    ["self.assertRaisesRegex(E, 'x', f, 1)", ['throws f(1) E "x"']],
    ["pytest.raises(E)", ["unfinished throws E"]],
    ["try:\n  f()\nexcept E:\n  pass\nelse:\n  self.fail()", ["throws f()end E"]],
    ["m.assert_called_once_with(1); m.f.assert_not_called()", ["called m (1)", "not called m.f"]],
    ["if a != b:\n  pytest.fail('no')", ["equal a b"]],
    ["raise AssertionError", ["fail"]],
    ["self.assertRedirects(a, '/')", ['other a "/"']],
    ["assert_valid(a)", []],
  ])("%j", (body, checks) => expect(describeChecks(stepsOf(body))).toEqual(checks));

  test("a suppressed failure is a caught one", () => {
    expect(stepsOf("with suppress(AssertionError):\n  assert a")).toMatchObject([
      { kind: "try", handlers: [{ catches: ["AssertionError"], steps: [] }] },
    ]);
  });

  test.each([
    ["pt.skip()", "skip"],
    ["raise unittest.SkipTest", "skip"],
    ["self.skipTest('x')", "skip"],
    ["sys.exit(0)", "exit"],
    ["with mock.patch.object(a, 'b'): pass", "mock"],
    ["monkeypatch.setattr(a, 'b', c)", "mock"],
    ["assert hasattr(a, 'b')", "inspect"],
    ["assert Path('a').exists()", "read"],
    ["client.patch('/a')", null],
  ])("the role of %s", (body, role) => {
    expect([...exprsIn(stepsOf(body))].find(({ kind }) => kind === "call").role).toBe(role);
  });
});

describe("tests", () => {
  const skipsOf = (source) =>
    testsIn(source)[0].skips.map(({ kind, condition }) => [kind, condition?.text].join(" ").trim());

  test.each([
    ["@mark.skip(reason='x')\ndef test_a(): pass", ["skip"]],
    ["off = pt.mark.skipif(True, reason='x')\n@off\ndef test_a(): pass", ["skip"]],
    ["@mark.skipif(False, reason='x')\ndef test_a(): pass", []],
    ["@mark.xfail(WIN)\ndef test_a(): pass", ["expected_failure WIN"]],
    ["@unittest.skipUnless(a, 'x')\nclass TestA:\n  def test_a(self): pass", ["skip not a"]],
    ["pytestmark = [mark.slow, mark.skip]\ndef test_a(): pass", ["skip"]],
    ["class TestA:\n  __test__ = False\n  def test_a(self): pass", ["skip"]],
    ["def test_a(): pass\ntest_a.__test__ = False", ["skip"]],
    ["pytest.skip('x', allow_module_level=True)\ndef test_a(): pass", ["skip"]],
    ["if WIN:\n  raise unittest.SkipTest\ndef test_a(): pass", ["skip WIN"]],
    ["yaml = pytest.importorskip('yaml')\ndef test_a(): pass", ['skip not pytest . importorskip ( "yaml" )']],
    ["if False:\n  def test_a(): pass", ["skip"]],
    ["@mark.parametrize('a', [])\ndef test_a(a): pass", ["skip"]],
  ])("skips of %j", (source, skips) => expect(skipsOf(source)).toEqual(skips));

  test("tables, labels, fixtures and set-up come from the test and all around it", () => {
    const [found] = testsIn(`pytestmark = mark.usefixtures("db")
@mark.slow
class TestA:
  def setup_method(self): prepare()
  @mock.patch("a.b")
  @mark.parametrize("a, b", [(1, 2), pytest.param(3, 4, id="x"), pytest.param(5, 6, marks=mark.skip)])
  def test_a(self, a, b): pass`);
    expect(found).toMatchObject({ id: "test_a.py::TestA::test_a", labels: ["slow"], parameters: ["a", "b", "db"] });
    expect(found.tables()).toMatchObject([
      { names: ["a", "b"], rows: { items: [{ text: "( 1 , 2 )" }, { text: "( 3 , 4 )" }] } },
    ]);
    expect(found.setup().map(({ call }) => call.name)).toEqual(["prepare", "patch"]);
  });

  test("says why one is not collected", () => {
    const source = "def test_a(): pass\ndef test_a():\n  def test_b(): pass\ndef _test_c(): pass\ndef helper(): pass";
    expect(testsIn(source).map(({ uncollected }) => uncollected)).toEqual(["shadowed", null, "nested", "name"]);
  });
});

test("tokens ignore layout, quotes and comments, but not where a block ends", () => {
  const tokens = (source) => read(source).code.tokens({ start: 0, end: source.length });
  expect(tokens("def f():\n  'doc'\n  return (\n    g('a' 'b',)  # why\n  )\n")).toEqual(
    tokens('def f():\n\treturn g("ab")'),
  );
  expect(tokens("if a:\n  b\n  c\n")).not.toEqual(tokens("if a:\n  b\nc\n"));
});

describeWith(PYTEST, "with real Python", () => {
  const run = (files, ...args) => exec(["python3", ...args], { cwd: makeRepo(files).root });

  test("the collected tests are pytest's", () => {
    const source = `import pytest, unittest
def test_plain(): pass
def test_gone(): pass
test_gone = None
def testing(): pass
@pytest.fixture
def test_data(): pass
class Shared:
    def test_shared(self): pass
    def test_replaced(self): pass
class TestOne(Shared):
    test_replaced = None
    class TestInner:
        def test_deep(self): pass
class Cases(Shared, unittest.TestCase):
    def testOwn(self): pass
class TestBuilt:
    def __init__(self): pass
    def test_never(self): pass
if pytest:
    @pytest.mark.parametrize("a", [1, 2])
    def test_é(a): pass
`;
    const { stdout } = run({ "test_a.py": source }, "-m", "pytest", "--collect-only", "-q");
    const ours = read(source)
      .code.tests()
      .filter(({ uncollected }) => !uncollected);
    expect(new Set(ours.map(({ id }) => id))).toEqual(new Set(stdout.match(/^test_a\.py::[^[\n]+/gm)));
  });

  const FUNCTIONS = `import asyncio
def one_line(): return 1
def documented():
\t"""Doc."""
\tif True:
\t\treturn 1
def same_line(): "Doc."; return 1
def only_doc():
    "Doc."
def numbers():
    # A comment comes first.
    yield 1
async def stream():
    yield 1
async def later():
    global state
    return 1
short = lambda: 1
`;
  const CALLS = `
for call in one_line, documented, same_line, only_doc, lambda: next(numbers(), None), lambda: asyncio.run(later()), short:
    try: print(call())
    except Exception as error: print(error)
print(documented.__doc__)`;

  test.each([
    ["empty", "None"],
    ["throw", "shipmoor knock-out"],
  ])("knock-out in %s mode disables every kind of function", (mode, printed) => {
    const { stdout } = run({ "a.py": knockAllOut(read(FUNCTIONS), mode) + CALLS }, "a.py");
    expect(stdout).toBe(`${`${printed}\n`.repeat(7)}Doc.\n`);
  });

  const NEIGHBOURS = `import os, pytest
import plugin
from app import (old,  # a comment
    new as fresh)
LIMIT = fresh(); OTHER = 2
@pytest.fixture(autouse=True)
def always(): os.getcwd()
@pytest.fixture(name="thing")
def make_thing(): return fresh()
class TestA:
    @pytest.mark.usefixtures("thing")
    def test_new(self): assert LIMIT
def test_old(): assert old()
`;

  test("only what does nothing by being there is removable", () => {
    expect(
      read(NEIGHBOURS)
        .code.removables()
        .map(({ name }) => name),
    ).toEqual([
      ...["os", "pytest", "old", "fresh", "LIMIT", "OTHER", "thing", "TestA"],
      ...["test_a.py::TestA::test_new", "test_a.py::test_old"],
    ]);
  });

  test("the source compiles without any choice of parts", () => {
    const { code } = read(NEIGHBOURS);
    const choices = fc.sample(fc.subarray(code.removables()), { seed: 1, numRuns: 60 });
    const files = Object.fromEntries(choices.map((parts, at) => [`a${at}.py`, code.without(parts)]));
    expect(run(files, "-m", "compileall", "-q", ".")).toMatchObject({ code: 0, stdout: "" });
  });

  test("a test loads without the neighbours that need new code", () => {
    const { code } = read(NEIGHBOURS);
    const pruned = code.without(code.removables().filter(({ name }) => /fresh|LIMIT|thing|test_new/.test(name)));
    const files = { "test_a.py": pruned, "plugin.py": "", "app.py": "def old(): return 1" };
    expect(run(files, "-m", "pytest", "-q").stdout).toContain("1 passed");
  });
});
