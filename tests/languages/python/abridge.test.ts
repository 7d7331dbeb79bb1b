import { expect, test } from "bun:test";
import fc from "fast-check";
import { blankFacts } from "../../../src/languages/facts";
import { python } from "../../../src/languages/python";
import { dialect } from "../../../src/languages/python/dialect";
import { readFacts } from "../../../src/languages/tree-sitter/language";
import { expressions, modules } from "./generated";

const read = (source, extent) => readFacts(dialect, "a.py", source, extent);
const shown = (source) => dialect.read(blankFacts("a.py", source), "abridged").text;

test("the parser is given only the lines that are not plain, under short headers", () => {
  const plain =
    "import os\n@d(1)\ndef f(a: int = 1, *b):\n  'Doc.'\n  a.b[1:] += g(1, k=[x for x in y])\n  if os.sep:\n";
  expect(shown(`${plain}    return a\n`)).toBe("");
  expect(shown(`${plain}    print(a)\n  else: a = 1\n`)).toBe("@ a\ndef f():\n  if a:\n    print(a)\n  else: pass\n");
});

test("an abridged file has the facts of the whole one", () => {
  const sources = fc.sample(modules, { seed: 1, numRuns: 400 });
  for (const source of sources) expect(read(source, "abridged")).toEqual(read(source, "whole"));
  const isAbridged = (source) => shown(source) !== source && !read(source, "whole").syntaxError;
  expect(sources.filter(isAbridged).length).toBeGreaterThan(100);
});

test("a line with a token added, lost or swapped is left out only if the parser takes it", () => {
  const tokens = fc.constantFrom(
    "",
    ...", = : . * ** not in is if else for as 1 07 'a' x None ( ) [ ] := += -".split(" "),
  );
  const spoilt = fc.tuple(expressions, fc.nat(), fc.nat(1), tokens).map(([line, at, lost, token]) => {
    const parts = line.match(/\w+=(?!=)|'\w*'|[\w.]+|[^\s\w]{1}[=*]?/g);
    return parts.toSpliced(at % parts.length, lost, token).join(" ");
  });
  const holders = fc.constantFrom(
    "_",
    "v = _",
    "_ = v",
    "return _",
    "assert _",
    "for _ in v:\n    v",
    "while _:\n    v",
    "def g(_): v",
    "def g(a, b=_): v",
    "class C(_): v",
    "from a import _",
    "with _: v",
    "v: _",
  );
  fc.assert(
    fc.property(holders, spoilt, (holder, line) => {
      const source = `def f():\n${"  v = 1\n".repeat(4)}  ${holder.replace("_", line)}\n`;
      expect(read(source, "abridged").syntaxError).toEqual(read(source, "whole").syntaxError);
    }),
    { seed: 1, numRuns: 1500 },
  );
});

test("an outline has no name that the module lacks", () => {
  fc.assert(
    fc.property(modules, (source) => {
      const whole = read(source, "whole");
      if (!whole.syntaxError)
        expect(whole.exports.names).toEqual(expect.arrayContaining(python.outline("a.py", source).exports.names));
    }),
    { seed: 1, numRuns: 150 },
  );
});
