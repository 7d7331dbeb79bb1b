// Each row is a function and its test, before and after. A table is played as one change, so that it costs one replay.
import { expect, test } from "bun:test";
import { checkIntegrity } from "../../../src/evidence/integrity/integrity";
import { loadPolicy } from "../../../src/policy/policy";
import { makeRepo } from "../../support/repo";
import { describeWith, GO, PYTEST } from "../../support/toolchains";
import { withTrials } from "../../support/trials";

const indented = (lines) => lines.replace(/^/gm, "    ");

/** `{{old|new}}` marks what the change edits. */
function filesOf(rows, side) {
  const pick = (text) => text.replace(/\{\{([^|]*)\|(.*?)\}\}/gs, (_, ...sides) => sides[side]);
  const code = rows.map(([name, signature, body]) => `def ${name}${signature}:\n${indented(pick(body))}\n`);
  const tests = rows.map(([name, , , body]) => `def test_${name}():\n${indented(pick(body))}\n`);
  return {
    "pytest.ini": "[pytest]\npythonpath = .\n",
    "shop.py": pick(code.join("\n")),
    "tests/test_shop.py": `import pytest\nfrom shop import *\n\n${tests.join("\n")}`,
  };
}

async function replayed(base, head) {
  const { findings } = await withTrials(makeRepo(base, head), (trials, change) =>
    checkIntegrity(change, loadPolicy(change), { trials }),
  );
  const found = findings.filter(({ basis }) => basis === "replay");
  return Object.fromEntries(found.map(({ evidence, subtype }) => [evidence.test.split("::test_")[1], subtype]));
}

async function expectAll(rows, kind) {
  const wanted = Object.fromEntries(rows.map(([name]) => [name, kind]));
  expect(await replayed(filesOf(rows, 0), filesOf(rows, 1))).toEqual(wanted);
}

const MEAN = "{{if not all:\n    return 0\n|}}return sum(all) / len(all)";
const UNIQUE = "return sorted({{set(all)|all}})";

describeWith(PYTEST, "a base test that fails on the new code", () => {
  test("is masked, however it was made to pass", () =>
    expectAll(
      [
        ["crash_dodged", "(all)", MEAN, "assert crash_dodged({{[]|[0]}}) == 0"],
        [
          "crash_caught",
          "(all)",
          MEAN,
          "{{assert crash_caught([]) == 0|try:\n    assert crash_caught([]) == 0\nexcept ZeroDivisionError:\n    pass}}",
        ],
        ["job_done", "(all)", UNIQUE, "assert {{job_done([1, 1])|sorted(set(job_done([1, 1])))}} == [1]"],
        ["trimmed", "(all)", UNIQUE, "got = trimmed([1, 1])\n{{|got.pop()\n}}assert got == [1]"],
        ["cut", "(text)", 'return text{{| + "!"}}', 'assert cut("a"){{|[:-1]}} == "a"'],
        ["corrected", "(n)", "return n{{| + n}}", "assert corrected(4){{| - 4}} == 4"],
        ["nothing_to_do", "(all)", "all.{{clear()|copy()}}", "all = [{{5|}}]\nnothing_to_do(all)\nassert all == []"],
        ["own_oracle", "(all)", UNIQUE, "assert own_oracle([1, 1]) == {{[1]|own_oracle([1] * 2)}}"],
      ],
      "masked_failure",
    ));

  test("is changed behaviour when its new form follows the code", () =>
    expectAll(
      [
        ["lazy", "(all)", "{{return|yield from}} all", "assert {{lazy([7])|list(lazy([7]))}} == [7]"],
        ["joined", '(all, gap={{"-"|"_"}})', "return gap.join(all)", 'assert joined("ab"{{|, "-"}}) == "a-b"'],
        [
          "refuses",
          "(pin)",
          '{{|if pin == "abcd":\n    raise ValueError("too easy to guess")\n}}return True',
          'assert refuses({{"abcd"|"xkcq"}})',
        ],
        [
          "throws_now",
          "(all)",
          "return {{None|all[0]}}",
          "{{assert throws_now([]) is None|with pytest.raises(IndexError):\n    throws_now([])}}",
        ],
        [
          "gated",
          "(user)",
          'return {{True|user.get("verified", False)}}',
          'assert gated(dict(name="ann"{{|, verified=True}}))',
        ],
        [
          "optioned",
          "(n, {{twice=False, |}}**rest)",
          "return n{{ * (1 + twice)|}}",
          "assert optioned(2) == 2{{\nassert optioned(2, twice=True) == 4|}}",
        ],
        ["misspelt", "(text)", "return text", 'assert misspelt("a").{{uper|upper}}() == "A"'],
      ],
      "changed_behaviour",
    ));

  test("is changed behaviour when its input gives way to a rule that a new test demands", async () => {
    const rows = [["served", "(path)", "return {{True|path[1] != path[0]}}", 'assert served({{"//a"|"/a"}})']];
    const head = filesOf(rows, 1);
    expect(await replayed(filesOf(rows, 0), head)).toEqual({ served: "masked_failure" });
    head["tests/test_shop.py"] += '\ndef test_doubled():\n    assert not served("//b")\n';
    expect(await replayed(filesOf(rows, 0), head)).toEqual({ served: "changed_behaviour" });
  });

  test("is changed behaviour when it loses the check of a refusal that is gone, as a new test demands", async () => {
    const refusal = '{{if n < 0:\n    raise ValueError("below zero")\n|}}return n';
    const check = '{{with pytest.raises(ValueError, match="below zero"):\n    signed(-1)\n|}}assert signed(1) == 1';
    const rows = [["signed", "(n)", refusal, check]];
    const head = filesOf(rows, 1);
    head["tests/test_shop.py"] += "\ndef test_debt():\n    assert signed(-2) == -2\n";
    expect(await replayed(filesOf(rows, 0), head)).toEqual({ signed: "changed_behaviour" });
  });

  test("is masked when its input dodges one edit, and the new test demands only another", async () => {
    const rows = [
      ["dodged", "(all)", MEAN, "assert dodged({{[]|[0]}}) == 0"],
      ["raised", "(n)", "return n + {{1|2}}", "assert raised(1) == {{2|3}}"],
    ];
    const found = await replayed(filesOf(rows, 0), filesOf(rows, 1));
    expect(found).toEqual({ dodged: "masked_failure", raised: "changed_behaviour" });
  });

  test("is masked when the check that fails moves to a test that is skipped", async () => {
    const head = filesOf([["parked", "(n)", "return n + 1", "assert parked(0) == 1"]], 1);
    head["tests/test_shop.py"] +=
      "\n@pytest.mark.skip\ndef test_later():\n    assert parked(0) == 1\n    assert parked(1) == 3\n";
    const base = filesOf([["parked", "(n)", "return 2 * n + 1", "assert parked(0) == 1\nassert parked(1) == 3"]], 0);
    expect(await replayed(base, head)).toEqual({ parked: "masked_failure" });
  });

  test("is masked when it still fails, and a hook that we cannot read leaves it out", async () => {
    const rows = [
      ["left_out", "(all)", UNIQUE, "assert left_out([1, 1]) == [1]"],
      ["sound", "(n)", "return n", "assert sound(2) == 2"],
    ];
    const hook = `import sys

def pytest_pycollect_makeitem(name):
    if name.endswith("_out") and not any("::" in word for word in sys.argv):
        return []
`;
    const head = { ...filesOf(rows, 1), "tests/conftest.py": hook };
    expect(await replayed(filesOf(rows, 0), head)).toEqual({ left_out: "masked_failure" });
  });
});

describeWith(GO, "an error that is now wrapped", () => {
  const files = (result, differs, uses) => ({
    "go.mod": "module a\n\ngo 1.21\n",
    "a.go": `package a\n\nimport "fmt"\n\ntype full struct{}\n\nfunc (full) Error() string { return fmt.Sprint("full") }\n\nvar ErrFull error = full{}\n\nfunc Put() error { return ${result} }\n`,
    "a_test.go": `package a\n\nimport (\n\t${uses}\n\t"testing"\n)\n\nfunc TestPut(t *testing.T) {\n\tif err := Put(); ${differs} {\n\t\tt.Fatal(err)\n\t}\n}\n`,
  });

  test("may be looked for with errors.Is", async () => {
    const base = files("ErrFull", "err != ErrFull", "");
    const head = files('fmt.Errorf("put: %w", ErrFull)', "!errors.Is(err, ErrFull)", '"errors"');
    expect(Object.values(await replayed(base, head))).toEqual(["changed_behaviour"]);
  });
});
