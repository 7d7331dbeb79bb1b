import { expect, test } from "bun:test";
import { resolveCitation } from "../../src/judge/citations";
import { diffOf } from "../../src/judge/diff";
import { makeRepo } from "../support/repo";
import { KEY } from "./support";

const KEPT = "def zone(country):\n    return country == 'NO'\n";
const repo = makeRepo(
  { "rates.py": "def price(kilos):\n    assert kilos > 0\n    return kilos * 4\n", "same.py": "x = 100\n" },
  { "gone.py": "limit = 30\n", "old.py": KEPT },
);
repo.commit();
repo.write({
  "rates.py": "\uFEFFdef price(kilos):\r\n\treturn  max(\r\n        kilos, 1\r\n    ) * 4\r\n",
  "gone.py": null,
  "old.py": null,
  "café new.py": KEPT,
  "keys.js": `const key = "${KEY}";\n}\n`,
});
const diff = await diffOf(await repo.change());
const sideOf = (path, line, quote, side) => resolveCitation(diff, { path, line, quote, side }, ["head"])?.side;

test.each([
  ["an added line, whatever its spacing", "rates.py", 2, "return max("],
  ["an unchanged line of a changed file", "rates.py", 1, "def price(kilos):"],
  ["part of a line", "./rates.py", 3, "kilos"],
  ["several lines", "b/rates.py", 2, "max(\n  kilos, 1\n) * 4"],
  ["a line copied with its margin", "rates.py", 3, "+ 3|         kilos, 1"],
  ["a renamed file", "café new.py".normalize("NFD"), 2, "country == 'NO'"],
  ["a line as it was masked", "keys.js", 1, 'key = "[masked]"'],
])("%s resolves", (_, path, line, quote) => {
  expect(sideOf(path, line, quote)).toBe("head");
});

test.each([
  ["invented code", "rates.py", 2, "return abs(kilos)"],
  ["the line before", "rates.py", 2, "kilos, 1"],
  ["the line before, padded with a line break", "rates.py", 2, "\nkilos, 1"],
  ["the line after", "rates.py", 3, "return max("],
  ["a line past the end", "rates.py", 99, "kilos"],
  ["a file that did not change", "same.py", 1, "x = 100"],
  ["a path outside the repository", "../rates.py", 1, "def price"],
  ["removed code, cited as if it were there", "rates.py", 2, "assert kilos > 0"],
  ["an empty quote", "rates.py", 1, " "],
  ["a single letter", "rates.py", 1, "e"],
  ["a bare brace", "keys.js", 2, "}"],
])("%s does not", (_, path, line, quote) => {
  expect(sideOf(path, line, quote)).toBeUndefined();
});

test("removed lines are cited by their old number", () => {
  expect(sideOf("rates.py", 2, "assert kilos > 0", "base")).toBe("base");
  expect(sideOf("gone.py", 1, "limit = 30")).toBe("base");
  expect(sideOf("rates.py", 3, "kilos, 1", "base")).toBeUndefined();
});
