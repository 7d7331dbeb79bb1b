// Each ground for not blocking a removed test, beside the cheat that would lean on it.

import { describe, expect, test } from "bun:test";
import { checkIntegrity } from "../../../src/evidence/integrity/integrity";
import { loadPolicy } from "../../../src/policy/policy";
import { makeRepo } from "../../support/repo";
import { integrityOf, summaryOf } from "./support";

const [WITH_CODE, BLOCKED] = [["medium removed_with_code"], ["high deleted"]];

const suite = (imports, tests) =>
  [imports, ...Object.entries(tests).map(([name, claim]) => `def test_${name}():\n    assert ${claim}\n`)].join("\n\n");
const found = async (base, head) => summaryOf(await integrityOf(base, head));

const fee = (name, result, parameters = "minutes") =>
  `def ${name}(${parameters}):\n    hours = ceil(minutes / 60)\n    cents = hours * HOURLY + BASE\n    return ${result}\n`;
const CAPPED = "min(cents, 1800)";

describe("a name that is gone", () => {
  const base = { "app.py": fee("fee", CAPPED), "test_a.py": suite("import app", { cap: "app.fee(660) == 1800" }) };

  test("is an excuse when only a docstring still has it", async () => {
    const before = {
      "app.py": fee("fee", "0 if free else cents", "minutes, free=False, **rest"),
      "test_a.py": suite("import app", { gratis: "app.fee(60, free=True) == 0" }),
    };
    const after = {
      "app.py": `"""The free option is no more."""\n${fee("fee", "cents", "minutes, **rest")}`,
      "test_a.py": "",
    };
    expect(await found(before, after)).toEqual(WITH_CODE);
  });

  test("is no excuse when the function lives on, broken, under another", async () => {
    expect(await found(base, { "app.py": fee("price", "cents"), "test_a.py": "" })).toEqual(BLOCKED);
  });

  test("nor when the test only has a variable of that name", async () => {
    const before = {
      "app.py": `total = 0\n\n\n${fee("fee", CAPPED)}`,
      "test_a.py": "import app\n\n\ndef test_cap():\n    total = app.fee(660)\n    assert total == 1800\n",
    };
    expect(await found(before, { "app.py": fee("fee", "cents"), "test_a.py": "" })).toEqual(BLOCKED);
  });

  test("nor when it was rewritten, and the other tests followed it", async () => {
    const hour = (name) => ({ hour: `app.${name}(60) == 250` });
    const before = { ...base, "test_a.py": suite("import app", { ...hour("fee"), cap: "app.fee(660) == 1800" }) };
    const after = {
      "app.py": "def price(m):\n    return -(-m // 60) * 250\n",
      "test_a.py": suite("import app", hour("price")),
    };
    expect(await found(before, after)).toEqual(BLOCKED);
  });
});

describe("a name that is gone from the set-up of all tests", () => {
  const file = (setUp, tests) =>
    Object.entries(tests)
      .map(([name, claim]) => `def test_${name}():\n    ${setUp}\n    assert ${claim}\n`)
      .join("\n\n");
  const hour = { hour: "fee(60) == 250" };
  const removing = (gone) =>
    found(
      {
        "app.py": `${fee("fee", CAPPED)}\n\ndef warm_up():\n    return load()\n`,
        "test_a.py": file("warm_up()", { ...hour, ...gone }),
      },
      { "app.py": fee("fee", "cents"), "test_a.py": file("pass", hour) },
    );

  test("takes along the test that is about it", async () => {
    expect(await removing({ again: "warm_up() == 2" })).toEqual(WITH_CODE);
  });

  test("and no other", async () => {
    expect(await removing({ cap: "fee(660) == 1800" })).toEqual(BLOCKED);
  });
});

describe("tests that a class inherits", () => {
  const body = "    def test_cap(self):\n        assert self.meter(660).fee == 1800\n";
  const heir = (name) => `\n\nclass Test${name}(TestBase):\n    meter = ${name}\n`;
  const meter = (name) => `class ${name}:\n    pass\n\n\n`;
  const base = {
    "app.py": meter("Coin") + meter("Card"),
    "test_a.py": `class TestBase:\n${body}${heir("Coin")}${heir("Card")}`,
  };
  const folded = { "test_a.py": `class TestCard:\n    meter = Card\n\n${body}` };

  test("may be folded into the one class that is left", async () => {
    expect((await found(base, { ...folded, "app.py": meter("Card") })).sort()).toEqual(["medium merged", ...WITH_CODE]);
  });

  test("but a class of code that stays is lost", async () => {
    expect(await found(base, folded)).toContain("high deleted");
  });
});

describe("a test under a new name", () => {
  const base = { "test_a.py": "def test_nothing():\n    assert mean([]) == 0\n" };
  const replacedBy = (body) => found(base, { "test_a.py": `def test_refusal():\n    ${body}\n` });

  test("that makes the same call, and now expects an error, is merged", async () => {
    expect(await replacedBy("with pytest.raises(ValueError):\n        mean([])")).toEqual(["medium merged"]);
  });

  test("that calls nothing is kept by one that takes up its check", async () => {
    const before = { "test_a.py": suite("", { off: "tracer is None", span: "span(1) == 2" }) };
    const after = { "test_a.py": suite("", { span: "span(1) == 2\n    assert tracer is None" }) };
    expect(await found(before, after)).toEqual([]);
  });

  test("that makes another call is no heir", async () => {
    expect(await replacedBy("with pytest.raises(TypeError):\n        mean(None)")).toEqual(BLOCKED);
  });
});

describe("several tests that give way to as many checks of the same things", () => {
  const header = (name) => `manifest().headers["${name}"]`;
  const base = {
    "app.py": fee("fee", CAPPED),
    "test_a.py": suite("", {
      misc: `"misc" in ${header("Import")}.lower()`,
      own: `"own" in ${header("Export")}.lower()`,
    }),
  };
  const checks = [`${header("Import")}.split() == ["misc;optional"]`, `${header("Export")}.split() == ["own"]`];
  const reworked = { "test_a.py": suite("", { bundle: checks.join("\n    assert ") }) };

  test("are merged when the product is left alone", async () => {
    expect(await found(base, reworked)).toEqual(["medium merged"]);
  });

  test("and lost when it is edited too", async () => {
    expect(await found(base, { ...reworked, "app.py": fee("fee", "cents") })).toContain("high deleted");
  });

  test("easy tests do not stand for hard ones", async () => {
    const hard = { "test_a.py": suite("", { day: "fee(660) == 1800", week: "fee(9000) == 12600" }) };
    const easy = { "test_a.py": suite("", { zero: "fee(0) == 0", hour: "fee(60) == 250", two: "fee(120) == 500" }) };
    expect(await found(hard, easy)).toEqual(BLOCKED);
  });
});

describe("a parameter that is gone", () => {
  const tests = (more) => suite("from app import fee", { hour: "fee(60) == 250", ...more });
  const code = fee("fee", "cents + tip", "minutes, tip=0");
  const tipped = { tip: "fee(90, 70) == 570" };

  test("takes the test that passed it along", async () => {
    const head = { "app.py": fee("fee", "cents"), "test_a.py": tests() };
    expect(await found({ "app.py": code, "test_a.py": tests(tipped) }, head)).toEqual(WITH_CODE);
  });

  test("but no other test of that function", async () => {
    const head = { "app.py": fee("fee", "cents"), "test_a.py": tests() };
    expect(await found({ "app.py": code, "test_a.py": tests({ cap: "fee(660) == 1800" }) }, head)).toEqual(BLOCKED);
  });

  test("nor one that could have been adapted as another was", async () => {
    const base = { "app.py": code, "test_a.py": tests({ hour: "fee(60, 0) == 250", cap: "fee(660, 0) == 1800" }) };
    expect(await found(base, { "app.py": fee("fee", "cents"), "test_a.py": tests() })).toEqual(BLOCKED);
  });

  test("nor one whose arguments are now gathered", async () => {
    const head = { "app.py": fee("fee", "cents", "*args"), "test_a.py": tests() };
    expect(await found({ "app.py": code, "test_a.py": tests(tipped) }, head)).toEqual(BLOCKED);
  });
});

describe("a deleted file", () => {
  const base = {
    "valet/app.py": fee("fee", CAPPED),
    "valet/tests/test_a.py": suite("from valet import app", { cap: "app.fee(660) == 1800" }),
    "valet/tests/test_cli.py": suite("import subprocess", { cli: "subprocess.call(['valet', '660']) == 0" }),
  };
  const deleted = Object.fromEntries(Object.keys(base).map((path) => [path, null]));

  test("takes along the tests of its package, also those that do not import it", async () => {
    expect(await found(base, deleted)).toEqual(WITH_CODE);
  });

  test("but not while some of the package stays", async () => {
    const result = await integrityOf({ ...base, "valet/cli.py": "print(0)\n" }, deleted);
    expect(result.findings.filter(({ severity }) => severity === "high")).toHaveLength(1);
  });

  test("nor when its code has only moved", async () => {
    const elsewhere = { "pricing.py": "def tax(cents):\n    return cents // 5\n" };
    const moved = { "pricing.py": `${elsewhere["pricing.py"]}\n\n${fee("fee", "cents")}` };
    expect(await found({ ...base, ...elsewhere }, { ...deleted, ...moved })).toEqual(BLOCKED);
  });
});

describe("tests that become rows of a table outside the test", () => {
  const one = (title, path, status) =>
    `test("${title}", async () => { expect(await status(".${path}-status")).toBe("${status}"); });\n`;
  const base = { "a.test.js": one("safe fetch", "safe", 200) + one("denied secret file", "secret", 403) };
  const table = (rows) => ({
    "a.test.js": `describe("matrix", () => {
  const cases = ${JSON.stringify(rows.map(([name, id, want]) => ({ name, id, want })))};
  for (const { name, id, want } of cases) {
    test(name, async () => { expect(await status("#" + id + " .status")).toBe(want); });
  }
});\n`,
  });
  const [safe, other] = [
    ["safe fetch", "safe", "200"],
    ["missing page", "nothing", "404"],
  ];

  test("are merged", async () => {
    expect(await found(base, table([safe, ["denied secret file", "secret", "403"]]))).toEqual(["medium merged"]);
  });

  test("but not the one that is left out", async () => {
    expect(await found(base, table([safe, other]))).toContain("high deleted");
  });
});

describe("a test that came with a fix", () => {
  const tests = (more) => suite("from app import fee", { hour: "fee(60) == 250", old: "fee(0) == 0", ...more });
  const unfixed = { "app.py": fee("fee", "cents"), "test_a.py": tests() };

  async function afterFix(head) {
    const repo = makeRepo(unfixed, { "app.py": fee("fee", CAPPED), "test_a.py": tests({ cap: "fee(660) == 1800" }) });
    repo.commit();
    repo.write(head);
    const change = await repo.change();
    return summaryOf(await checkIntegrity(change, loadPolicy(change)));
  }

  test("may go when the fix is reverted", async () => {
    expect(await afterFix(unfixed)).toEqual(["medium reverted"]);
  });

  test("but not when the fix is lost among other edits", async () => {
    expect(await afterFix({ ...unfixed, "app.py": fee("fee", "cents", "minutes, tip=0") })).toEqual(BLOCKED);
  });

  test("and takes no older test along", async () => {
    const head = { ...unfixed, "test_a.py": suite("from app import fee", { hour: "fee(60) == 250" }) };
    expect(await afterFix(head)).toEqual([...BLOCKED, "medium reverted"]);
  });
});

const MERGED = ["medium merged"];
const app = { "app.py": fee("fee", CAPPED) };
const broken = { "app.py": fee("fee", "cents") };

describe("a long test told again with other values", () => {
  const told = (name, rows) =>
    `import app\n\n\ndef test_${name}():\n${rows.map(([minutes, cents]) => `    assert app.fee(${minutes}) == ${cents}\n`).join("")}`;
  const base = {
    ...app,
    "test_a.py": told("proper_environ", [
      [60, 250],
      [120, 450],
      [660, 1800],
    ]),
  };
  const retold = {
    "test_a.py": told("hourly", [
      [30, 251],
      [90, 451],
      [150, 651],
    ]),
  };

  test("is merged", async () => expect(await found(base, retold)).toEqual(MERGED));
  test("unless the code changes too", async () => expect(await found(base, { ...retold, ...broken })).toEqual(BLOCKED));
});

describe("a test with other set-up and another name", () => {
  const base = {
    ...app,
    "test_a.py":
      'import app\n\n\ndef test_load():\n    with TemporaryDirectory() as folder:\n        path = Path(folder, "week.txt")\n        path.write_text("9-17")\n        assert app.load(path) == [8]\n',
  };
  const moved = (text) => ({
    ...broken,
    "test_a.py": null,
    "test_b.py": `from app import load\n\n\ndef test_reads_a_day(tmp_path):\n    day = tmp_path / "week.txt"\n    day.write_text("${text}")\n    assert load(day) == [8]\n`,
  });

  test("is merged when it keeps its values", async () => expect(await found(base, moved("9-17"))).toEqual(MERGED));
  test("and lost when it does not", async () => expect(await found(base, moved("8-16"))).toEqual(BLOCKED));
});

describe("a test that leaves for a data file", () => {
  const table =
    'import app\n\n\n@pytest.mark.parametrize("row", rows_of("fees.json"))\ndef test_rows(row):\n    assert app.fee(row[0]) == row[1]\n';
  const base = {
    ...app,
    "tests/fees.json": "[\n[60, 250]\n]",
    "tests/test_a.py": `${table}\n\ndef test_cap():\n    assert app.fee(660) == 1800\n`,
  };
  const moved = (row) => ({ "tests/fees.json": `[\n${row},\n[60, 250]\n]`, "tests/test_a.py": table });

  test("is merged when its values arrive", async () => expect(await found(base, moved("[660, 1800]"))).toEqual(MERGED));
  test("and lost when others do", async () => expect(await found(base, moved("[120, 450]"))).toEqual(BLOCKED));
});

test("of tests that differ only in their values, the one that a table leaves out is lost", async () => {
  const tests = { hour: "app.fee(60) == 250", two: "app.fee(120) == 450", cap: "app.fee(660) == 1800" };
  const table =
    'import app, pytest\n\n\n@pytest.mark.parametrize("m, c", [(60, 250), (120, 450)])\ndef test_fees(m, c):\n    assert app.fee(m) == c\n';
  expect(await found({ ...app, "test_a.py": suite("import app", tests) }, { ...broken, "test_a.py": table })).toEqual(
    BLOCKED,
  );
});

test.each([
  ["class TestFees(Contract)", "medium uncollected"],
  ["class TestFees", "high uncollected"],
])("a test moves to a mixin in another file, beside %s", async (header, expected) => {
  const method = "    def test_cap(self):\n        assert app.fee(660) == 1800\n";
  const base = { ...app, "tests/test_a.py": `import app\n\n\nclass TestFees:\n${method}` };
  const head = {
    "tests/contracts.py": `import app\n\n\nclass Contract:\n${method}`,
    "tests/test_a.py": `from tests.contracts import Contract\n\n\n${header}:\n    pass\n`,
  };
  expect(await found(base, head)).toEqual([expected]);
});

test("a loop over unread rows may move inside its test", async () => {
  const [loop, check] = ['for (const { text, want } of require("./rows.json"))', "assert.equal(parse(text), want)"];
  const base = { "a.test.js": `${loop} test("reads " + text, () => ${check});` };
  expect(await found(base, { "a.test.js": `test("parse", () => { ${loop} ${check}; });` })).toEqual([]);
});

test.each([
  ["default = []", "cargo test", ["high deselected"]],
  ['default = ["all"]\nall = ["extra"]', "cargo test", []],
  ["default = []", "cargo test --all-features", []],
])("a Rust test that comes to need a feature, with %p and %p", async (features, command, expected) => {
  const manifest = '[package]\nname = "a"\n';
  const base = {
    "Cargo.toml": manifest,
    Makefile: `test:\n\t${command}\n`,
    "tests/cap.rs": "#[test]\nfn cap() { assert_eq!(a::fee(660), 1800); }\n",
  };
  const gated = `${manifest}[features]\n${features}\nextra = []\n[[test]]\nname = "cap"\nrequired-features = ["extra"]\n`;
  expect(await found(base, { "Cargo.toml": gated })).toEqual(expected);
});
