import { expect, test } from "bun:test";
import { makeRepo } from "../support/repo";
import { describeWith, PYTEST } from "../support/toolchains";
import { idsIn, outcomes, runAtBase, runAtHead, runSuite } from "../support/trials";

const CALC = "def half(n):\n    return 10 // n\n";

describeWith(PYTEST, "pytest", () => {
  const project = (tests, more = {}) =>
    makeRepo({
      "pytest.ini": "[pytest]\naddopts = -x -qq -m 'not slow'\n",
      "calc.py": CALC,
      "tests/test_a.py": tests,
      ...more,
    });

  test("gives each kind of test its outcome, whatever -x says", async () => {
    const repo = project(`import pytest
from calc import half

@pytest.fixture
def broken():
    raise OSError("no database")

def test_crashes(): half(0)
def test_passes(): assert half(5) == 2
def test_passes_too(): assert False
def test_set_up(broken): pass
@pytest.mark.skip(reason="later")
def test_skipped(): pass
@pytest.mark.xfail
def test_xpass(): pass
@pytest.mark.slow
def test_slow(): pass

class TestRows:
    @pytest.mark.parametrize("n", [2, 5], ids=["a::b", "c[0]"])
    def test_rows(self, n): assert half(n) == 5
`);
    const names = [
      "test_crashes",
      "test_passes",
      "test_set_up",
      "test_skipped",
      "test_xpass",
      "test_slow",
      "test_gone",
      "TestRows::test_rows",
    ];
    const results = await runAtHead(repo, idsIn("tests/test_a.py", names));
    expect(outcomes(results)).toEqual({
      test_crashes: "failed",
      test_passes: "passed",
      test_set_up: "load_error",
      test_skipped: "skipped",
      test_xpass: "skipped",
      test_slow: "skipped",
      test_gone: "absent",
      test_rows: "failed",
    });
    expect(results["tests/test_a.py::test_crashes"].message).toMatch(
      /File "calc.py", line 2, in half[\s\S]*ZeroDivisionError/,
    );
    expect(results["tests/test_a.py::TestRows::test_rows"].cases).toMatchObject([
      { row: "a::b", outcome: "passed" },
      { row: "c[0]", outcome: "failed" },
    ]);
  });

  test("a crash, an exit, a hang or a flood does not hide the tests after it", async () => {
    const repo = project(`import os, time
def test_aborts(): os.abort()
def test_exits(): os._exit(0)
def test_hangs(): time.sleep(600)
def test_last(): pass
`);
    const ids = idsIn("tests/test_a.py", ["test_aborts", "test_exits", "test_hangs", "test_last"]);
    expect(outcomes(await runAtHead(repo, ids, { timeoutMs: 12_000 }))).toEqual({
      test_aborts: "failed",
      test_exits: "absent",
      test_hangs: "timed_out",
      test_last: "passed",
    });
    repo.write({ "tests/test_a.py": "import os\ndef test_floods():\n    while True: os.write(1, b'x' * 999999)\n" });
    const [flooded] = Object.values(
      await runAtHead(repo, ["tests/test_a.py::test_floods"], { testCommand: "pytest -s" }),
    );
    expect(flooded).toMatchObject({ outcome: "timed_out", message: expect.stringContaining("flooding") });
  });

  test("a table does not pass on the rows that ran before another test's crash", async () => {
    const repo = project(
      "import os, pytest\n@pytest.mark.parametrize('n', [1, 2])\ndef test_rows(n): assert n == 1\ndef test_aborts(): os.abort()\n",
      {
        "conftest.py":
          "def pytest_collection_modifyitems(items):\n    items.sort(key=lambda item: item.name.endswith('[2]'))\n",
      },
    );
    const results = await runAtHead(repo, idsIn("tests/test_a.py", ["test_rows", "test_aborts"]));
    expect(outcomes(results)).toEqual({ test_rows: "failed", test_aborts: "failed" });
  });

  test("a file that cannot load leaves the others alone, in a suite too", async () => {
    const repo = project("def test_a(): pass\n", { "tests/test_b.py": "import absent\ndef test_b(): pass\n" });
    const results = await runAtHead(repo, ["tests/test_a.py::test_a", "tests/test_b.py::test_b"]);
    expect(outcomes(results)).toEqual({ test_a: "passed", test_b: "load_error" });
    expect(results["tests/test_b.py::test_b"].message).toContain("No module named 'absent'");
    const suite = await runSuite(repo);
    expect(suite.counts).toEqual({ passed: 1, failed: 1, skipped: 0 });
    expect(suite.cases.map(({ id }) => id)).toEqual(["tests/test_b.py", "tests/test_a.py::test_a"]);
  });

  test("isolates a test from a neighbour, a conftest and a helper that need the change", async () => {
    const repo = project("").write({
      "calc.py": `${CALC}def double(n):\n    return 2 * n\n`,
      "tests/helpers.py": "from calc import double\ndef five(): return 5\ndef four(): return double(2)\n",
      "tests/conftest.py":
        "import pytest\nfrom calc import double\n@pytest.fixture\ndef ten(): return double(5)\n@pytest.fixture\ndef two(): return 2\n",
      "tests/test_a.py":
        "from calc import double, half\nfrom helpers import five, four\ndef test_old(two): assert half(five()) == two\ndef test_new(ten): assert double(four()) < ten\n",
    });
    const ids = idsIn("tests/test_a.py", ["test_old", "test_new"]);
    expect(outcomes(await runAtBase(repo, ids, {}, false))).toEqual({ test_old: "load_error", test_new: "load_error" });
    expect(Object.values(await runAtBase(repo, ids))).toMatchObject([
      { outcome: "passed", isolated: true },
      { outcome: "load_error" },
    ]);
  });

  const FINDER = `import importlib.util, sys
class Finder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        if name == "shop":
            return importlib.util.spec_from_file_location(name, "ROOT/code/shop/__init__.py")
sys.meta_path.append(Finder)
`;
  test.each([
    ["a .pth file", "src", 'echo "$PWD/src" > $SITE/shop.pth'],
    ["a finder", "code", 'sed "s|ROOT|$PWD|" finder.txt > $SITE/finder.py; echo "import finder" > $SITE/shop.pth'],
    ["a wheel", "src", "cp -r src/shop $SITE/"],
  ])("the base's code is loaded though the head is installed by %s", async (_, folder, install) => {
    const repo = makeRepo(
      {
        ".gitignore": ".venv\n",
        "pyproject.toml": "",
        "finder.txt": FINDER,
        [`${folder}/shop/__init__.py`]: "PRICE = 1\n",
      },
      {
        [`${folder}/shop/__init__.py`]: "PRICE = 2\n",
        [`${folder}/shop/tax.py`]: "RATE = 3\n",
        "tests/test_a.py": `import subprocess, sys
def test_price():
    import shop
    assert shop.PRICE == 2
def test_new_module():
    import shop.tax
def test_child():
    subprocess.run([sys.executable, "-c", "import shop; assert shop.PRICE == 2"], check=True, cwd="/")
`,
      },
    );
    repo.sh(
      `python3 -m venv --system-site-packages --without-pip .venv; SITE=$(echo .venv/lib/*/site-packages); ${install}`,
    );
    const before = repo.sh("find . -type f | sort");
    const ids = idsIn("tests/test_a.py", ["test_price", "test_new_module", "test_child"]);
    expect(Object.values(outcomes(await runAtHead(repo, ids)))).toEqual(["passed", "passed", "passed"]);
    expect(Object.values(outcomes(await runAtBase(repo, ids)))).toEqual(["failed", "failed", "failed"]);
    expect(repo.sh("find . -type f | sort")).toBe(before);
  });

  test("says how to install it when the project's environment lacks it", async () => {
    const repo = project("def test_a(): pass\n", { ".gitignore": ".venv\n" });
    repo.sh("python3 -m venv --without-pip .venv");
    const [result] = Object.values(await runAtHead(repo, ["tests/test_a.py::test_a"]));
    expect(result).toMatchObject({ outcome: "absent", message: expect.stringContaining("pip install pytest") });
    expect(await runSuite(repo)).toMatchObject({
      counts: null,
      notRun: [expect.stringContaining("pip install pytest")],
      executions: [{ exitCode: null }],
    });
  });

  test("takes its folder, variables, launcher and options from tests.command", async () => {
    const repo = makeRepo({
      "api/test_a.py":
        "import os, sys\ndef test_a(request):\n    assert (os.environ['MODE'], sys.flags.utf8_mode, request.config.option.verbose) == ('ci', 1, 1)\n    assert os.getcwd().endswith('api')\n",
    });
    const testCommand = "cd api && MODE=ci uv run python3 -X utf8 -m pytest -v -k other";
    expect(outcomes(await runAtHead(repo, ["api/test_a.py::test_a"], { testCommand }))).toEqual({ test_a: "passed" });
  });
});

describeWith("python3 --version", "unittest", () => {
  const repo = () =>
    makeRepo({
      "calc.py": CALC,
      "tests/test_a.py": `import unittest
from calc import half

class Half(unittest.TestCase):
    def test_passes(self): self.assertEqual(half(5), 2)
    def test_crashes(self): half(0)
    @unittest.skip("later")
    def test_skipped(self): pass
    def test_rows(self):
        for n in (2, 5):
            with self.subTest(n=n): self.assertEqual(half(n), 5)

class Broken(unittest.TestCase):
    @classmethod
    def setUpClass(cls): raise OSError("no database")
    def test_set_up(self): pass
`,
      "tests/test_b.py": "import absent, unittest\nclass B(unittest.TestCase):\n    def test_b(self): pass\n",
    });

  test("gives each kind of test its outcome", async () => {
    const names = [
      "Half::test_passes",
      "Half::test_crashes",
      "Half::test_skipped",
      "Half::test_rows",
      "Broken::test_set_up",
    ];
    const results = await runAtHead(repo(), [...idsIn("tests/test_a.py", names), "tests/test_b.py::B::test_b"]);
    expect(Object.values(outcomes(results))).toEqual([
      "passed",
      "failed",
      "skipped",
      "failed",
      "load_error",
      "load_error",
    ]);
    expect(results["tests/test_a.py::Half::test_crashes"].message).toContain('File "calc.py"');
  });

  test("finds a suite in a folder that is not a package", async () => {
    const suite = await runSuite(repo());
    expect(suite).toMatchObject({ counts: { passed: 1, failed: 4, skipped: 1 }, executions: [{ runner: "unittest" }] });
    expect(suite.cases.map(({ id }) => id)).toContain("tests/test_b.py");
  });
});
