import { expect, test } from "bun:test";
import fc from "fast-check";
import { covers, lineToPaste, parseDisclosures } from "../../../src/evidence/integrity/disclosures";
import { integrityOf, summaryOf } from "./support";

const FILE = ".shipmoor/test-removals";
const ONE = "def test_one():\n    assert f(1) == 2\n";
const BASE = { "test_a.py": `${ONE}\n\ndef test_two():\n    assert g('x') == 'y'\n` };
const removing = (line, base = {}) => integrityOf({ ...BASE, ...base }, { "test_a.py": ONE, [FILE]: line });

test("a line with a reason clears a removal and is reported", async () => {
  const result = await removing("\uFEFF# why tests went\r\n\r\n  test_a.py::test_two   #  covered elsewhere\r\n");
  expect(result.findings).toEqual([]);
  expect(result.reduced.status).toBe("disclosed");
  expect(result.disclosures).toEqual([
    {
      target: "test_a.py::test_two",
      reason: "covered elsewhere",
      line: 3,
      cleared: [expect.stringContaining("deleted")],
    },
  ]);
});

test("a file's line clears every test in it", async () => {
  expect((await removing("test_a.py # obsolete\n")).reduced.status).toBe("disclosed");
});

test.each([
  "test_a.py::test_two",
  "test_a.py::test_two #",
  "test_a.py::test_two # <reason>",
  "test_a.py::test_tw # a prefix",
  "test_a.py::test_one # another test",
  "# test_a.py::test_two # commented out",
])("%p clears nothing", async (line) => {
  expect(summaryOf(await removing(`${line}\n`))).toEqual(["high deleted"]);
});

test("a line that the base already has clears nothing", async () => {
  const old = "test_a.py::test_two # long ago\n";
  const result = await removing(`${old}other.py # new\n`, { [FILE]: old });
  expect(summaryOf(result)).toEqual(["high deleted"]);
  expect(result.disclosures.map(({ target }) => target)).toEqual(["other.py"]);
});

test("a finding cites both sides, and its printed line clears it", async () => {
  const head = { "test_a.py": BASE["test_a.py"].replace("f(1) == 2", "True") };
  const [{ evidence, recommendation, basis }] = (await integrityOf(BASE, head)).findings;
  expect(basis).toBe("static");
  expect(evidence.base).toEqual({ path: "test_a.py", line: 2, code: "assert f(1) == 2" });
  expect(evidence.head).toEqual({ path: "test_a.py", line: 2, code: "assert True" });
  expect(recommendation).toEndWith(evidence.disclosure);
  const cleared = await integrityOf(BASE, { ...head, [FILE]: evidence.disclosure.replace("<reason>", "f is random") });
  expect([cleared.weakened.status, cleared.reduced.status]).toEqual(["silent", "clean"]);
});

test("the line for any title reads back, once it has a reason", () => {
  const title = fc.string({ unit: fc.constantFrom("a", " ", "#", ":", "é", "\n", "["), minLength: 1 });
  fc.assert(
    fc.property(title, (name) => {
      const id = `a.test.js::${name}x`;
      const [found] = parseDisclosures(null, lineToPaste(id).replace("<reason>", "see #12"), new Set([id]));
      expect(found.reason).toBe("see #12");
      expect(covers(found, id)).toBe(true);
    }),
    { seed: 1 },
  );
});
