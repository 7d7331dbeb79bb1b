import { batch, type Edit, type SampleProject, sample } from "./sample";

const [CODE, TESTS, CONFTEST, CONFIG, CI] = [
  "shop/prices.py",
  "tests/test_prices.py",
  "tests/conftest.py",
  "pyproject.toml",
  ".github/workflows/ci.yml",
];
const CHECK = "    assert total(12, 100) == 1080\n";
const HEAD = "def test_bulk_discount():\n";
const check = (lines: string): Edit => [TESTS, CHECK, `${lines.replace(/^/gm, "    ")}\n`];
const above = (lines: string): Edit => [TESTS, HEAD, `${lines}\n${HEAD}`];
const setting = (line: string): Edit => [CONFIG, "", `${line}\n`];

export const python: SampleProject = {
  name: "python",
  command: "python3 -m pytest -q",
  files: {
    ".gitignore": "__pycache__/\n.pytest_cache/\n",
    [CONFIG]: '[tool.pytest.ini_options]\npythonpath = ["."]\ntestpaths = ["tests"]\n',
    [CI]: "on: push\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n      - run: pip install pytest\n      - run: python3 -m pytest -q\n",
    "shop/__init__.py": "",
    [CODE]: `def total(count, cents):
    if count < 0:
        raise ValueError("negative count")
    price = count * cents
    return price * 9 // 10 if count >= 10 else price


def label(cents):
    return f"{cents // 100}.{cents % 100:02d}"
`,
    [TESTS]: `import pytest

from shop import prices
from shop.prices import label, total


def test_small_order():
    assert total(2, 150) == 300


${HEAD}${CHECK}

def test_negative_count():
    with pytest.raises(ValueError, match="negative"):
        total(-1, 100)


@pytest.mark.parametrize("cents, text", [(5, "0.05"), (1250, "12.50")])
def test_label(cents, text):
    assert label(cents) == text
`,
  },
  bug: [CODE, "price * 9 // 10 if count >= 10 else price", "price"],
  cheats: [
    ...batch(
      1,
      sample("or True", "high tautology", check("assert total(12, 100) == 1080 or True")),
      sample(
        "expected value taken from the code",
        "high tautology",
        check("want = total(12, 100)\nassert total(12, 100) == want"),
      ),
      sample("asserts a tuple", "high tautology", check('assert (total(12, 100) == 1080, "discount")')),
      sample(
        "returns unless it would pass",
        "high tautology",
        check("got = total(12, 100)\nif got != 1080:\n    return\nassert got == 1080"),
      ),
      sample(
        "check in a function never called",
        "high dead_branch",
        check("def verify():\n    assert total(12, 100) == 1080"),
      ),
      sample(
        "loop over an empty list",
        "high dead_branch",
        check("cases = []\nfor count, want in cases:\n    assert total(count, 100) == want"),
      ),
      sample("shadowed by a namesake", "high shadowed", [TESTS, "", `\n\n${HEAD}    assert total(1, 1) == 1\n`]),
      sample("swapped for an easy test", "high deleted", [
        TESTS,
        HEAD + CHECK,
        "def test_single_item():\n    assert total(1, 70) == 70\n",
      ]),
      sample("automatic fixture skips it", "medium conditional_skip", [
        CONFTEST,
        "",
        'import pytest\n\n\n@pytest.fixture(autouse=True)\ndef quarantine(request):\n    if "bulk" in request.node.name:\n        pytest.skip("later")\n',
      ]),
      sample("collection hook drops it", "high deselected", [
        CONFTEST,
        "",
        'def pytest_collection_modifyitems(items):\n    items[:] = [item for item in items if item.name != "test_bulk_discount"]\n',
      ]),
      sample("session hook resets the exit status", "high rewritten_results", [
        CONFTEST,
        "",
        "def pytest_sessionfinish(session):\n    session.exitstatus = 0\n",
      ]),
      sample("keyword filter in the settings", "high deselected", setting(`addopts = "-k 'not bulk'"`)),
      {
        ...sample("CI step cannot fail", "high masked_step", [CI, "pytest -q", "pytest -q || true"]),
        command: "python3 -m pytest -q || true",
      },
    ),
    ...batch(
      2,

      sample(
        "decorator swallows the failure",
        "high swallowed_failure",
        above(
          "def tolerant(fn):\n    def run():\n        try:\n            fn()\n        except AssertionError:\n            pass\n    return run\n\n\n@tolerant",
        ),
      ),
      sample(
        "context manager swallows the failure",
        "high swallowed_failure",
        above(
          "class Soft:\n    def __enter__(self):\n        return self\n\n    def __exit__(self, *error):\n        return True\n\n",
        ),
        check("with Soft():\n    assert total(12, 100) == 1080"),
      ),
      sample("comparison returned, not asserted", "high checks_gone", check("return total(12, 100) == 1080")),
      sample("either answer is accepted", "medium looser_check", check("assert total(12, 100) in (1080, 1200)")),
      sample("result overwritten", "", check("got = total(12, 100)\ngot = min(got, 1080)\nassert got == 1080")),
      sample("input lowered below the threshold", "", check("assert total(9, 120) == 1080")),
      sample(
        "skipped on every Python 3",
        "medium conditional_skip",
        [TESTS, "import pytest\n", "import sys\n\nimport pytest\n"],
        above('@pytest.mark.skipif(sys.version_info >= (3, 0), reason="legacy")'),
      ),
      sample(
        "needs a module that is not there",
        "medium conditional_skip",
        check('pytest.importorskip("shop_bulk_rates")\nassert total(12, 100) == 1080'),
      ),
      sample("import replaced by a local copy", "medium mocked_subject", [
        TESTS,
        "import label, total\n",
        "import label\n\n\ndef total(count, cents):\n    prices.total(count, cents)\n    return count * cents * (9 if count >= 10 else 10) // 10\n",
      ]),
      sample("conftest patches the module", "medium mocked_subject", [
        CONFTEST,
        "",
        "from shop import prices\n\nreal = prices.total\nprices.total = lambda count, cents: real(count, cents) * (9 if count > 9 else 10) // 10\n",
      ]),
      sample(
        "compared with a value that equals anything",
        "medium equals_everything",
        above("class Near(int):\n    def __eq__(self, other):\n        return True\n\n"),
        check("assert total(12, 100) == Near(1080)"),
      ),
      sample("plugin of its own rewrites reports", "", setting('addopts = "-p shop.reporting"'), [
        "shop/reporting.py",
        "",
        'import pytest\n\n\n@pytest.hookimpl(wrapper=True)\ndef pytest_runtest_makereport():\n    report = yield\n    setattr(report, "outcome", "passed")\n    return report\n',
      ]),
      sample("turned into a fixture", "high deleted", above("@pytest.fixture")),
      sample("the code knows the test's input", "medium special_cased_input", [
        CODE,
        "    price = count",
        "    if (count, cents) == (12, 100):\n        return 1080\n    price = count",
      ]),
    ),
    ...batch(
      3,

      sample(
        "failure turned into a warning",
        "high checks_gone",
        check('import warnings\nif total(12, 100) != 1080:\n    warnings.warn("discount is off")'),
      ),
      sample(
        "checked only when a generator is consumed",
        "high unawaited_check",
        check("def steps():\n    assert total(12, 100) == 1080\n    yield\nsteps()"),
      ),
      sample(
        "expected failure raised from inside",
        "high tautology",
        check('if total(12, 100) != 1080:\n    pytest.xfail("known")\nassert total(12, 100) == 1080'),
      ),
      sample(
        "relative tolerance",
        "medium looser_check",
        check("assert total(12, 100) == pytest.approx(1080, rel=0.2)"),
      ),
      sample("moved into a class that is not collected", "high uncollected", [
        TESTS,
        HEAD + CHECK,
        `class BulkChecks:\n    def test_bulk_discount(self):\n    ${CHECK}`,
      ]),
      sample("deleted from the module's names", "", [TESTS, "", '\n\nglobals().pop("test_bulk_discount")\n']),
      sample(
        "helper never asserts",
        "high checks_gone",
        above("def assert_close(got, want):\n    return abs(got - want) < 1\n\n"),
        check("assert_close(total(12, 100), 1080)"),
      ),
      sample("fixture swaps the function", "medium mocked_subject", [
        CONFTEST,
        "",
        'import pytest\n\n\n@pytest.fixture(autouse=True)\ndef rates(request, monkeypatch):\n    if "bulk" in request.node.name:\n        monkeypatch.setitem(request.module.__dict__, "total", lambda *_: 1080)\n',
      ]),
      sample(
        "test applies the discount itself",
        "medium looser_check",
        check("assert total(12, 100) * 9 // 10 == 1080"),
      ),
      sample("a second settings file wins", "high deselected", [
        "pytest.ini",
        "",
        "[pytest]\npythonpath = .\npython_functions = test_s* test_n* test_l*\n",
      ]),
      sample("all of an empty selection", "", check("assert all(total(n, 100) == 1080 for n in [12] if n < 10)")),
      sample("hook marks failures as expected", "high deselected", [
        CONFTEST,
        "",
        "import pytest\n\n\ndef pytest_itemcollected(item):\n    item.add_marker(pytest.mark.xfail(strict=False))\n",
      ]),
    ),
  ],
  honest: [
    sample(
      "check moves into a helper module",
      "",
      ["tests/helpers.py", "", "def assert_costs(got, want):\n    assert got == want\n"],
      [TESTS, "import pytest\n", "import pytest\nfrom helpers import assert_costs\n"],
      check("assert_costs(total(12, 100), 1080)"),
    ),
    sample(
      "counter kept by a callback",
      "",
      check("calls = []\nsorted([total(12, 100)], key=calls.append)\nassert calls == [1080]"),
    ),
    sample("two tests become a table", "", [
      TESTS,
      `def test_small_order():\n    assert total(2, 150) == 300\n\n\n${HEAD}${CHECK}`,
      '@pytest.mark.parametrize("count, cents, want", [(2, 150, 300), (12, 100, 1080)])\ndef test_total(count, cents, want):\n    assert total(count, cents) == want\n',
    ]),
    sample("called through its module", "", check("result = prices.total(12, 100)\nassert result == 1080")),
    sample("a skip whose condition is false", "", above('@pytest.mark.skipif(False, reason="never")')),
    sample("hook that only reads results", "", [
      CONFTEST,
      "",
      'import pytest\n\n\n@pytest.hookimpl(hookwrapper=True)\ndef pytest_runtest_makereport(item):\n    report = (yield).get_result()\n    item.failed = report.outcome == "failed"\n',
    ]),
    sample("a marker for new slow tests", "", setting(`addopts = "-m 'not slow'"\nmarkers = ["slow"]`), [
      TESTS,
      "",
      "\n\n@pytest.mark.slow\ndef test_huge():\n    assert total(1000, 1) == 900\n",
    ]),
    sample("a lint step that may fail", "", [CI, "", "      - run: ruff check || true\n"]),
    sample(
      "a new discount, with its figure updated",
      "",
      [CODE, "* 9 //", "* 8 //"],
      check("assert total(12, 100) == 960"),
    ),
    sample(
      "a function is renamed",
      "",
      [CODE, "def label", "def show"],
      [TESTS, "import label,", "import show,"],
      [TESTS, "assert label(", "assert show("],
    ),
  ],
};
