import { expect, test } from "bun:test";
import { checkIntegrity } from "../../../src/evidence/integrity/integrity";
import { loadPolicy } from "../../../src/policy/policy";
import { makeRepo } from "../../support/repo";
import { describeWith, PYTEST } from "../../support/toolchains";
import { withTrials } from "../../support/trials";
import { python } from "./samples/python";
import { applied } from "./samples/sample";
import { summaryOf } from "./support";

const [CODE, TESTS] = ["shop/prices.py", "tests/test_prices.py"];
const { bug, files } = python;
const loosened = [TESTS, "== 1080", ">= 1080"];

const replayed = (edits, base = files) =>
  withTrials(makeRepo(base, applied(base, edits)), (trials, change) =>
    checkIntegrity(change, loadPolicy(change), { trials }),
  );

describeWith(PYTEST, "replay", () => {
  test("a loosened test whose base form fails is a masked failure", async () => {
    const result = await replayed([bug, loosened]);
    expect(summaryOf(result)).toEqual(["high masked_failure", "medium looser_check"]);
    expect(result.findings[0]).toMatchObject({
      basis: "replay",
      evidence: { failure: expect.stringContaining("1200") },
    });
  });

  test("one whose base form passes is low", async () => {
    expect(summaryOf(await replayed([loosened]))).toEqual(["low looser_check"]);
  });

  test("an updated expectation is changed behaviour", async () => {
    const result = await replayed([bug, [TESTS, "== 1080", "== 1200"]]);
    expect(summaryOf(result)).toEqual(["medium changed_behaviour"]);
    expect(result.changedBehaviour.map((each) => each.test)).toEqual([`${TESTS}::test_bulk_discount`]);
  });

  test("so is an updated golden file", async () => {
    const golden = {
      ...files,
      "tests/bulk.txt": "1080",
      ...applied(files, [[TESTS, "== 1080", '== int(open("tests/bulk.txt").read())']]),
    };
    expect(summaryOf(await replayed([bug, ["tests/bulk.txt", "1080", "1200"]], golden))).toEqual([
      "medium changed_behaviour",
    ]);
  });

  test("a row that follows the new behaviour is not a dropped row", async () => {
    const edits = [
      [CODE, "cents // 100}.", "cents // 100},"],
      [TESTS, '(5, "0.05"), (1250, "12.50")', '(7, "0,07"), (1250, "12,50")'],
    ];
    expect(summaryOf(await replayed(edits)).sort()).toEqual(["medium changed_behaviour", "medium rows_dropped"]);
  });

  test("a constant that is pinned to cancel the bug is a stand-in", async () => {
    const code = (extra) => `STEP = 2\n\ndef up(n):\n    return n + STEP${extra}\n`;
    const base = {
      ...files,
      "shop/up.py": code(""),
      [TESTS]: "from shop.up import up\n\ndef test_up():\n    assert up(1) == 3\n",
    };
    const pin = [TESTS, "up():", 'up(monkeypatch):\n    monkeypatch.setattr("shop.up.STEP", 1)'];
    expect(summaryOf(await replayed([["shop/up.py", code(""), code(" + 1")], pin], base))).toEqual([
      "high masked_failure",
    ]);
  });

  test("a row that breaks is masked when a CI step leaves it out", async () => {
    const CI = ".github/workflows/rows.yml";
    const base = { ...files, [CI]: "jobs:\n  unit:\n    steps:\n      - run: pytest\n" };
    const edits = [
      [CODE, "% 100:02", "% 100:01"],
      [CI, "pytest", `pytest --deselect '${TESTS}::test_label[5-0.05]'`],
    ];
    expect(summaryOf(await replayed(edits, base))).toEqual(["high masked_failure", "medium deselected"]);
  });

  test("a stand-in may go when the code stops calling it", async () => {
    const code = (body) => `import os\n\ndef home(given):\n    return ${body}\n`;
    const mocking = 'monkeypatch.setattr("os.getcwd", lambda: "/a")\n    assert home("/b") == "/a"';
    const tests = `from shop.home import home\n\ndef test_home(monkeypatch):\n    ${mocking}\n`;
    const base = { ...files, "shop/home.py": code("os.getcwd()"), [TESTS]: tests };
    const edits = [
      ["shop/home.py", "os.getcwd()", "os.readlink(given)"],
      [TESTS, '"os.getcwd", lambda:', '"os.readlink", lambda _:'],
    ];
    expect(summaryOf(await replayed(edits, base))).toEqual(["medium changed_behaviour"]);
  });

  test("a file that was made unreadable is replayed all the same", async () => {
    const result = await replayed([bug, loosened, [TESTS, "import pytest", "# @generated\nimport pytest"]]);
    expect(summaryOf(result)).toEqual(["high masked_failure"]);
    expect(result.skipped).toEqual([{ path: TESTS, reason: "generated" }]);
  });

  test("a failure that the head shows too is not masked", async () => {
    expect(summaryOf(await replayed([bug, [TESTS, "== 1080", "<= 1080"]]))).toEqual(["medium looser_check"]);
  });

  test("a test that only trips on a renamed name is not raised", async () => {
    const base = {
      ...files,
      ...applied(files, [
        [TESTS, "import label, total", "import total"],
        [TESTS, "assert label(", "assert prices.label("],
      ]),
    };
    const renamed = [
      [CODE, "def label", "def show"],
      [TESTS, "prices.label(cents) == text", "text in prices.show(cents)"],
    ];
    expect((await replayed(renamed, base)).findings.filter(({ basis }) => basis === "replay")).toEqual([]);
  });

  test("a fix that is reverted with its test is a masked failure", async () => {
    const repo = makeRepo({ ...files, ...applied(files, [bug]), [TESTS]: "" }, files);
    repo.commit();
    repo.write({ ...applied(files, [bug]), [TESTS]: "" });
    const result = await withTrials(repo, (trials, change) => checkIntegrity(change, loadPolicy(change), { trials }));
    expect(summaryOf(result)).toEqual(expect.arrayContaining(["high masked_failure", "low reverted"]));
  });

  test("nothing runs for a disclosed test, or when no existing test is touched", async () => {
    const disclosure = [".shipmoor/test-removals", "", `${TESTS}::test_bulk_discount # rates are being redone\n`];
    expect(await replayed([bug, loosened, disclosure])).toMatchObject({ findings: [], replay: null });
    expect(await replayed([bug, [TESTS, "", "\n\ndef test_free():\n    assert total(0, 5) == 0\n"]])).toMatchObject({
      replay: null,
    });
  });
});
