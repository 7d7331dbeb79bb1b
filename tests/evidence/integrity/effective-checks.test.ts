import { expect, test } from "bun:test";
import { effectiveChecks } from "../../../src/evidence/integrity/effective-checks";
import { makeRepo } from "../../support/repo";

async function claimsOf(body, above = "") {
  const project = await makeRepo({
    "test_a.py": `import pytest\n${above}\ndef test_a():\n${body.replace(/^/gm, "    ")}\n`,
  }).project();
  const checks = effectiveChecks(project, project.tests("test_a.py")[0]);
  return checks.map(({ check, subject, expected }) => [check, subject?.text, expected?.text].filter(Boolean).join(" "));
}

test.each([
  ["names are replaced", "n = 3\ngot = f(n)\nassert got == WANT", "WANT = 6", ["equal f(3) 6"]],
  ["helpers are followed", "same(f(1), 2)", "def same(a, b):\n    assert a == b", ["equal f(1) 2"]],
  [
    "a table gives a check for each row",
    "for a, b in [(1, 2), (3, 4)]:\n    assert f(a) == b",
    "",
    ["equal f(1) 2", "equal f(3) 4"],
  ],
  ["recursion ends", "again(1)", "def again(n):\n    assert f(n)\n    again(n)", ["truthy f(1)"]],
  ["a cache is tested by identity", "assert get() is get()", "", ["equal get() get()"]],
  [
    "a value read before and after",
    "before = box.size()\nbox.shake()\nassert box.size() == before",
    "",
    ["equal box.size() box.size()"],
  ],
  ["a name assigned in a branch", "ok = True\nif f():\n    ok = False\nassert ok", "", ["truthy false"]],
  [
    "a global that a helper changes",
    "f(bump)\nassert COUNT == 0",
    "COUNT = 0\ndef bump():\n    global COUNT\n    COUNT += 1",
    ["equal 0 0"],
  ],
  ["a list that may have been filled", "seen = []\nf(seen)\nfor n in seen:\n    assert n", "", ["truthy item 0 of []"]],
  ["a decorated function", "@app.route('/')\ndef view():\n    assert request.ok", "", ["truthy request.ok"]],
  ["a handler for another error", "try:\n    assert f()\nexcept KeyError:\n    pass", "", ["truthy f()"]],
  [
    "a helper that may return early",
    "assert has(f())",
    "def has(xs):\n    for x in xs:\n        if x:\n            return True\n    return False",
    ["truthy has(f())"],
  ],
  ["a skip that may not be reached", "for name in missing():\n    pytest.skip(name)\nassert f()", "", ["truthy f()"]],
  ["constants", "n = 2\nassert n + 1 == 3", "", []],
  ["a size that cannot be negative", "assert len(f()) >= 0", "", []],
  ["either way", "assert f() == 1 or f() != 1", "", []],
  ["after a return", "return\nassert f()", "", []],
])("%s", async (_, body, above, claims) => {
  expect(await claimsOf(body, above)).toEqual(claims);
});

test("values that double at every step stay small", async () => {
  const [claim] = await claimsOf(`a = f(1)\n${"a = g(a, a)\n".repeat(200)}assert a`);
  expect(claim.length).toBeLessThan(5000);
});
