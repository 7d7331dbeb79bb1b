import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { KNOCK_OUT_MESSAGE } from "../../../src/languages/code";
import { codeOf, factsOf } from "./support";

function knockOut(source, mode, path = "a.ts") {
  const { functions } = factsOf(source, path);
  return codeOf(source, path).knockOut(functions.map((fn) => ({ fn, mode })));
}

const run = (source) => new Function(`${new Bun.Transpiler({ loader: "ts" }).transformSync(source)}; return result`)();

describe("knock-out", () => {
  test.each([
    "function f() { return 1 } const result = f()",
    "const f = () => ({ a: 1 }); const result = f()",
    "const f = (a) => (b) => a + b; const result = f(1)",
    "const result = { get a() { return 1 } }.a",
    "const o = { set a(v) { this.b = v } }; o.a = 1; const result = o.b",
    "class A {} class B extends A { constructor() { super(); this.b = 1 } } const result = new B().b",
    "function* f() { yield 1 } const result = f().next().value",
  ])("%s", (source) => {
    expect(run(source)).toBeDefined();
    for (const path of ["a.ts", "a.js"]) {
      expect(run(knockOut(source, "empty", path))).toBeUndefined();
      expect(() => run(knockOut(source, "throw", path))).toThrow(KNOCK_OUT_MESSAGE);
    }
  });

  test("directives stay first", () => {
    expect(knockOut(`function f() { "use server"\n g() }`, "empty")).toStartWith(`function f() { "use server"; if`);
  });
});

describe("pruning", () => {
  const source = `import a, * as all from "a";
import { b, c } from "b";
const { d, e } = require("d"), limit = 1;
const server = listen();
function helper() { return b }
describe("g", () => { it("one", () => helper()) });
for (const row of rows) it("two", () => d).timeout(5);
rows.forEach((row) => it("three", () => <c.Tag />));
`;
  const code = codeOf(source, "a.test.tsx");

  test("what acts by being there cannot be removed", () => {
    const names = code.removables().map(({ name }) => name.replace("a.test.tsx::", ""));
    expect(names).toEqual(["a", "all", "b", "c", "d", "e", "limit", "helper", "g::one", "two", "three"]);
  });

  test("references leave out imports, declarations and properties", () => {
    const names = code.references().map(({ name }) => name);
    expect(names).toEqual(expect.arrayContaining(["b", "c", "d", "helper", "React"]));
    expect(names.filter((name) => ["a", "e", "limit", "forEach", "Tag"].includes(name))).toEqual([]);
  });

  test("an emptied import or group goes too", () => {
    const pruned = code.without(code.removables().filter(({ name }) => /^(b|c|.*one)$/.test(name)));
    expect(pruned).not.toMatch(/"b"|describe/);
  });

  test("any choice of parts leaves exactly the others, on their lines", () => {
    const lines = (parts) => parts.map(({ name, span }) => `${name} ${span.line}`);
    const keepsTheRest = fc.property(fc.subarray(code.removables()), (parts) => {
      const pruned = code.without(parts);
      expect(factsOf(pruned, "a.test.tsx").syntaxError).toBeNull();
      const kept = lines(code.removables()).filter((part) => !lines(parts).includes(part));
      expect(lines(codeOf(pruned, "a.test.tsx").removables())).toEqual(kept);
    });
    fc.assert(keepsTheRest, { seed: 1, numRuns: 150 });
  });
});

test("tokens keep no trace of style, and every trace of meaning", () => {
  const tokens = (source) => codeOf(source).tokens({ start: 0, end: source.length });
  expect(tokens("const f = x => g('a', {'b': 1.0,}) // why")).toEqual(
    tokens('const f = (x) => (\n g("a", { b: 1 })\n);'),
  );
  expect(tokens("(a + b) * c")).not.toEqual(tokens("a + b * c"));
  expect(tokens("`a  ${b}`")).not.toEqual(tokens("`a ${b}`"));
  expect(tokens("'// a'")).not.toEqual(tokens("'// b'"));
});
