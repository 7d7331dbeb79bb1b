import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { factsOf } from "./support";

const imports = (source, path = "a.ts") =>
  factsOf(source, path).imports.map(({ specifier, context, names }) =>
    [`${specifier}:${context}`, ...names.map((name) => `${name.name}:${name.context}`)].join(" "),
  );

describe("imports", () => {
  test.each([
    [`import a, { b as c, type D } from "m"`, ["m:plain default:plain b:plain D:type"]],
    [`import type { A } from "m"`, ["m:type A:type"]],
    [`export { a as b } from "m"`, ["m:plain a:plain"]],
    [`import * as m from "m"; m.a(); m.a(); function f(m) { m.b }`, ["m:plain a:plain"]],
    [`import fs from "node:fs"; if (fs.glob) fs.glob(); fs.open()`, ["node:fs:plain glob:guarded open:plain"]],
    [`import thing from "./thing"; thing.a()`, ["./thing:plain default:plain"]],
    [`const { a, b = 1 } = require("m"), c = require("n").c`, ["m:plain a:plain b:guarded", "n:plain c:plain"]],
    [`let m = require("m"); m = wrap(m); m.extra()`, ["m:plain"]],
    [`const { a } = await import("m")`, ["m:plain a:plain"]],
    [`import("m").then(use)`, ["m:plain"]],
    [`try { require("m") } catch {}; import("n").catch(stop)`, ["m:guarded", "n:guarded"]],
    [`if (process.platform === "darwin") require("m")`, ["m:guarded"]],
    [`expect(() => require("./gone")).toThrow()`, ["./gone:guarded"]],
    [`import { a } from "m"; vi.mock("m", () => ({ a }))`, ["m:guarded a:guarded"]],
    [`// @ts-expect-error\nimport { a } from "m"`, ["m:guarded a:guarded"]],
    [`define(function (require) { require("m") })`, []],
    [`const require = createRequire(import.meta.url); require("m")`, ["m:plain"]],
  ])("%s", (source, expected) => expect(imports(source)).toEqual(expected));
});

describe("exports", () => {
  test.each([
    [`export const { a, b: [c] } = x; export default 1; export * as d from "m"`, ["a", "c", "default", "d"], false],
    [`exports.a = 1; module.exports.b = 2; if (require.main === module) run()`, ["default", "a", "b"], false],
    [`module.exports = { a, open() { this.db = 1 } }`, ["default", "a", "open", "db"], false],
    [`module.exports = { ...rest }`, ["default"], true],
    [`const api = { a }; api.b = 1; module.exports = api`, ["default", "a", "b"], false],
    [`const api = { a }; extend(api); module.exports = api`, ["default"], true],
    [`module.exports = class extends Base {}`, ["default"], true],
    [`module.exports = make()`, ["default"], true],
    [`exports[name] = 1`, ["default"], true],
    [`Object.assign(exports, more)`, ["default"], true],
    [`const api = (module.exports = { a })`, ["default"], true],
    [`define([], () => ({ a }))`, [], true],
  ])("%s", (source, names, open) => expect(factsOf(source, "a.js").exports).toMatchObject({ names, open }));

  test("a declaration file exports what it declares, and `export =` anything", () => {
    expect(factsOf(`import "x"; declare const a: 1`, "a.d.ts").exports).toMatchObject({ names: ["a"], open: false });
    expect(factsOf(`import "x"; export = a`).exports.open).toBe(true);
  });
});

test("functions are named after what holds them", () => {
  const { functions } = factsOf(`
    export default function () {}
    const api = { inner: { run(a, { b }, ...c) { const local = () => 1 } } };
    abstract class Cart { @Get("/") total() { throw new Error("Not implemented") } abstract add(): void; #own = () => x }
    Cart.prototype.old = function () { return [] };
    exports.named = async () => { work() };`);
  expect(functions.map(({ qualifiedName, owner, shape }) => [qualifiedName, owner, shape])).toEqual([
    ["default", null, "empty"],
    ["api.inner.run", null, "code"],
    ["api.inner.run.local", null, "constant"],
    ["Cart.total", "Cart", "not_implemented"],
    ["Cart.add", "Cart", "empty"],
    ["Cart.#own", "Cart", "code"],
    ["Cart.old", "Cart", "constant"],
    ["named", null, "code"],
  ]);
  expect(functions[1].parameters).toEqual(["a", "b", "c"]);
  expect(functions[2].parent).toBe(1);
  expect(functions[3].decorators).toEqual(["Get"]);
  expect(functions[4].abstract).toBe(true);
});

test("declarations are what is not a function", () => {
  const { declarations } = factsOf(`export const A = 1, f = () => 1; type T = 1; class C extends B { static D = 2 }`);
  expect(declarations.map(({ kind, qualifiedName, bases }) => [kind, qualifiedName, ...bases].join(" "))).toEqual([
    "value A",
    "type T",
    "class C B",
    "value C.D",
  ]);
});

test("marks have exact lines after wide characters", () => {
  const lines = ["// 🍣 価格", "debugger", "console.log(1); console.error(2)", "x as any", "try { a() } catch {}"];
  const { marks } = factsOf([...lines, "function f() { return g();", "h(); function g() {} }"].join("\n"));
  expect(marks.map(({ kind, span }) => `${kind} ${span.line}`)).toEqual([
    "debugger 2",
    "console 3",
    "as_any 4",
    "swallowed_error 5",
    "unreachable 7",
  ]);
});

test.each([
  ["const a = <b c={1} />", "a.js", undefined],
  ["if (done) return", "a.js", undefined],
  ["const a = <T>b", "a.ts", undefined],
  ["function f( {", "a.js", true],
  ["function f( {", "a.ts", true],
  ["// @flow\nfunction f(a: ?string) {}", "a.js", false],
  ["function f(a: string) {}", "a.js", false],
  ["const a = <%= value %>", "a.js", false],
])("syntax: %s in %s", (source, path, certain) => expect(factsOf(source, path).syntaxError?.certain).toBe(certain));

test("any text gives facts whose spans point at their code", () => {
  const piece = fc.constantFrom(
    "import {a} from 'a';",
    "exports.b = ",
    "() => ",
    "{",
    "}",
    "`${a}`",
    "/*é*/",
    "\n",
    "a",
  );
  const inside = fc.property(fc.array(piece), (pieces) => {
    const { source, functions, comments } = factsOf(pieces.join(""));
    for (const { span } of functions) expect(source.slice(span.start, span.end)).toStartWith("() =>");
    for (const { span } of comments) expect(source.slice(span.start, span.end)).toBe("/*é*/");
  });
  fc.assert(inside, { seed: 1, numRuns: 200 });
});

test("code too deep for the parser's stack is refused, and code that is merely long is not", () => {
  for (const step of ["[\n", "a +\n", "a\n.", "a ? b :\n", "a => ", "if (a) b;\nelse "]) {
    expect(() => factsOf(step.repeat(50_000))).toThrow("nested too deeply");
  }
  expect(factsOf("a.b(c ? d : e)\n".repeat(10_000)).syntaxError).toBeNull();
});
