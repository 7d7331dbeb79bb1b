import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { python } from "../../../src/languages/python";
import { exec, scratchFolder } from "../../support/repo";
import { describeWith } from "../../support/toolchains";
import { modules } from "./generated";

const read = (source, path = "a.py") => python.facts(path, source);

describe("imports", () => {
  const taken = (source) =>
    read(source).imports.flatMap(({ specifier, names, context }) =>
      names.length > 0
        ? names.map(({ name, context }) => `${specifier}:${name} ${context}`)
        : `${specifier} ${context}`,
    );

  test.each([
    ["import a.b as c, d", ["a.b plain", "d plain"]],
    ["from .. a import (b as c,\n  d)", ["..a:b plain", "..a:d plain"]],
    ["try:\n  import a\nexcept ImportError:\n  import b", ["a guarded", "b guarded"]],
    ["try:\n  import a\nexcept ValueError:\n  pass", ["a plain"]],
    ["with suppress(ImportError):\n  import a", ["a guarded"]],
    ["if t.TYPE_CHECKING:\n  import a\nelse:\n  import b", ["a type", "b plain"]],
    ["if sys.version_info < (3, 11):\n  import a\nelse:\n  import b", ["a guarded", "b guarded"]],
    ["if __name__ == '__main__':\n  import a", ["a plain"]],
    ["importorskip('a')\nimport a.b", ["a.b guarded"]],
    ["import os\nos.path.join(x).y", ["os:path plain", "os:path.join plain"]],
    ["import a, a.b\na.b.c", ["a plain", "a.b:c plain"]],
    ["from . import b\nb.c()", [".:b plain", ".:b.c plain"]],
    ["def f():\n  import a\n  a.b", ["a:b plain"]],
    ["import a\nif hasattr(a, 'b'):\n  a.b", ["a:b guarded"]],
    ["import a\ntry:\n  a.b\nexcept AttributeError:\n  pass", ["a:b guarded"]],
    ["import a\ntry:\n  a.b\nexcept Exception:\n  pass", ["a:b plain"]],
    ["import a\na.b = 1", ["a:b guarded"]],
    ["import a\nclass C:\n  a = 1\n  def f(self): a.b", ["a:b plain"]],
  ])("%j", (source, expected) => expect(taken(source)).toEqual(expected));

  test.each([
    "def f(json): json.get()",
    "def f():\n  json = g()\n  return lambda: json.get()",
    "def f():\n  with g() as json: json.get()",
    "def f():\n  for k, json in g(): json.get()",
    "[json.get() for json in g()]",
    "if json := g(): json.get()",
    "json = g()\njson.get()",
    "from b import json\njson.get()",
    "from b import *\njson.get()",
  ])("a rebound name is not the module: %j", (use) => expect(read(`import json\n${use}`).imports[0].names).toEqual([]));
});

describe("exports", () => {
  test("include what a __getattr__ picks from, unless it may serve more", () => {
    const getter = (condition) =>
      read(`def __getattr__(n):\n  if n == "a": return 1\n  elif ${condition}: return 2\n  raise AttributeError(n)`)
        .exports;
    expect(getter("n in {'b', 'c'}")).toEqual({ names: ["__getattr__", "a", "b", "c"], open: false });
    expect(["n in TABLE", "n != 'b'", "n.startswith('b')"].map((condition) => getter(condition).open)).toEqual([
      true,
      true,
      true,
    ]);
  });

  test("stay closed when globals are only read", () => {
    expect(read('"""\n>>> exec(code)\n"""\n# globals().update(x)\na = 1').exports.open).toBe(false);
    expect(read("a = globals()['b']\nc = 'd' in globals() or globals().get('e')").exports.open).toBe(false);
  });

  test("are what the top level binds, in any way", () => {
    const source = `import a.b\nc, (d, *e) = f = 1\nif x:\n  def g(): h = 1\nfor i in x: pass\nwith x as j: pass
class K:\n  l = 1\ntype M[T] = int\ndef n():\n  global o\n  import p`;
    expect(read(source).exports).toEqual({ names: [..."acdefgijKMno"], open: false });
  });

  test.each([
    "def __getattr__(n): ...",
    "globals().update(x)",
    "globals()[x] = 1",
    "sys.modules[__name__] = x",
    "exec(x)",
    "attach(__name__, x)",
  ])("are open with %s", (source) => expect(read(source).exports.open).toBe(true));
});

describe("functions", () => {
  test("have their owner, decorators and parameters", () => {
    const source = "class A:\n  class B:\n    @x.y(1)\n    async def f(self, *a: int, k=1):\n      g = lambda z: z\n";
    const [method, lambda] = read(source).functions;
    expect(method).toMatchObject({ qualifiedName: "A.B.f", owner: "A.B", decorators: ["x.y"], span: { line: 3 } });
    expect(method.parameters).toEqual(["self", "a", "k"]);
    expect(lambda).toMatchObject({ qualifiedName: "A.B.f.g", parent: 0, owner: null, decorators: [] });
  });

  test.each([
    ['"""Doc."""', "empty"],
    ["'doc'\n  # later\n  ...", "empty"],
    ["return", "empty"],
    ["return {'a': [-1]}", "constant"],
    ["return f'{a}'", "code"],
    ["raise NotImplementedError", "not_implemented"],
    ["msg = 'x'\n  raise NotImplementedError(msg)", "not_implemented"],
    ["raise ValueError('bad')", "code"],
    ["return\n  yield", "code"],
  ])("%j is %s", (body, shape) => expect(read(`def f():\n  ${body}\n`).functions[0].shape).toBe(shape));
});

test.each([
  ["breakpoint()\nimport pdb; pdb.set_trace()", ["debugger", "debugger"]],
  ["print(1)\nprint(1, file=f)\nprint(1).a()", ["console", "console"]],
  ["def f(a=[], b: dict = dict(), c=(), d: Sequence = [], e=g()): pass", ["mutable_default", "mutable_default"]],
  ["try: f()\nexcept KeyError: pass\nexcept Exception as e: pass", ["swallowed_error"]],
  ["def f():\n  return 1\n  # why\n  g()", ["unreachable"]],
  ["def f():\n  return\n  yield\ndef g():\n  return 1; # why", []],
])("marks in %j", (source, kinds) => expect(read(source).marks.map(({ kind }) => kind)).toEqual(kinds));

test.each([
  ["async \\\n def a(): pass", ["a"]],
  ["match x:\n case [ # it's\n  a, # it's\n  b.c, D(e=é), None as f]: pass", ["a", "é", "f"]],
])("%j binds %j", (source, names) => expect(read(source).exports.names).toEqual(names));

test("a class's names hide a module from its methods' headers, but not from their bodies", () => {
  const { imports } = read("import json\nclass A(json.a):\n  json = 1\n  def f(self, b=json.b): json.c\n");
  expect(imports[0].names.map(({ name }) => name)).toEqual(["a", "c"]);
});

describe("syntax errors", () => {
  test.each([
    ["def f():\nx = 1\n", 2],
    ["def f():\n", 1],
    ["def f():\n  a\n    b\n", 3],
    ["def f():\n    a\n  b\n", 3],
    ["try:\n  a\nb\n", 3],
    ["x = (1,\ny = 2\n", 1],
    ["x = 1)\n", 1],
    ["a\nx = 'b\n", 2],
    ["a\nx = 1 2\n", 2],
    ["a\nif x.: pass\n", 2],
    ["a\ndef f()\n", 2],
    ["x = [*[1], 2]\ndef f():\n  return 1 +* 2 3\n", 3],
    ["a\nf(a=1, b)\n", 2],
    ["a\nf(**a, *b)\n", 2],
    ["a\nf(a=1, a=2)\n", 2],
    ["a\nf(b for b in c, d)\n", 2],
    ["a\nf() = 1\n", 2],
    ["a\ndef f(a, *, a=1): pass\n", 2],
    ["a\ndef f(**a, b): pass\n", 2],
    ["a\nprint 'a'\n", 2],
    ["a\nexec code\n", 2],
    ["a\nchmod(a, 0755)\n", 2],
    ["a\nfrom a import b,\n", 2],
    ["def f():\n  from a import *\n", 2],
    ["def f():\n  async with a: b\n", 2],
    ["a\nyield b\n", 2],
    ["def f():\n  g()  return\n", 2],
    ["a\nfrom b\nimport c\n", 2],
    ["a\nif b: def f(): pass\n", 2],
    ["a\nb;; c\n", 2],
    ["a\nb =\nprint(c)\n", 2],
    ["a\nb = c.\nprint(d)\n", 2],
    ["a\nb = c and\nprint(d)\n", 2],
    ["if a: b\nesle:\n  print(c)\n", 2],
    ["a\ndef f();: pass\n", 2],
    ["async def f():\n  g(1)await h()\n", 2],
    ["a\ndef f(a, *, **b): pass\n", 2],
    ["a\ndef f(*a, *b): pass\n", 2],
    ["a\nnonlocal b\n", 2],
    ["try: a\nexcept: b\nexcept C: d\n", 2],
  ])("%j is certain", (source, line) => expect(read(source).syntaxError).toMatchObject({ line, certain: true }));

  test.each([
    "def f[T = int](): pass",
    "class A[\n  T: list[int] = list[int],\n]: pass",
    "lazy import json",
    "from a import*\nx = 07.\nmatch = case = lambda: None\ny = lambda: 1,",
    "async \\\ndef f(*, a): yield",
    "f(a=lambda: 1, \\\n  b=2)",
    "if a:\n  \\\nb\n\\\n  c\n",
    "match a:\n  case b if c: d = 1if e else 0b1\ntype F = 1.e3",
    "for f in lambda: 1, lambda: 2: a = f(); b: c = 1;",
    "x = [*a for a in b]",
    "def f():\n  x = (a +\nb)\n",
    `x = f"{a["b"]:{"}"}>3} {x:#x} {y!r:'^9}" rf"\\{z}"`,
    "x = t'{a}'\ntry: a\nexcept A, B: b",
    "if a:\n\tb\n\x0c\n\tc = 1 + \\\n2\n",
    "f(a=1, *b.c(), **d, e=2)\nprint >> f, a\nprint (a), -1\nx = 00, 01.5, 01j\nf = lambda: (yield)",
    "def f(a, **k,): return [b for b, c in d]",
  ])("%j is never certain", (source) => expect(read(source).syntaxError?.certain ?? false).toBe(false));
});

describeWith("python3 --version", "against Python's own parser", () => {
  test("a certain error is always a real one, and most real ones are found", () => {
    const source = `import os\n\nclass A(B):\n    """Doc's."""\n\n    def f(self, a, b=(1, 2)):\n        try:
            x = {"a": [a, f"{b!r:>{a}}"]}  # note (\n        except OSError as e:\n            raise
        if a and not b:\n            return os.path.join(\n                a, 'b',\n            )\n        return x\n`;
    const cut = fc.tuple(fc.nat(source.length), fc.integer({ min: 1, max: 6 }));
    const sources = fc
      .sample(cut, { seed: 1, numRuns: 600 })
      .map(([at, n]) => source.slice(0, at) + source.slice(at + n));
    const judge = `import json, sys
def broken(source):
    try: compile(source, "a.py", "exec")
    except SyntaxError: return True
    return False
print(json.dumps([broken(source) for source in json.load(sys.stdin)]))`;
    const broken = exec(["python3", "-c", judge], { cwd: scratchFolder(), stdin: JSON.stringify(sources) }).json();
    const certain = sources.map((each) => read(each).syntaxError?.certain ?? false);
    expect(sources.filter((_, at) => certain[at] && !broken[at])).toEqual([]);
    expect(certain.filter(Boolean).length / broken.filter(Boolean).length).toBeGreaterThan(0.9);
  });
});

describeWith("python3 --version", "against Python's own symbol table", () => {
  test("generated modules have the same functions, imports and global names", () => {
    const sources = fc.sample(modules, { seed: 2, numRuns: 150 });
    const judge = `import ast, json, symtable, sys
def describe(source):
    try: compile(source, "a.py", "exec")
    except SyntaxError: return None
    nodes = sorted((n for n in ast.walk(ast.parse(source)) if isinstance(n, ast.stmt)), key=lambda n: (n.lineno, n.col_offset))
    functions = [n for n in nodes if isinstance(n, (ast.FunctionDef, ast.AsyncFunctionDef))]
    return {
        "functions": [[n.name, min(m.lineno for m in [n.body[0], *getattr(n.body[0], "decorator_list", [])]), [a.arg for a in n.args.args]] for n in functions],
        "imports": sorted({n.lineno for n in nodes if isinstance(n, (ast.Import, ast.ImportFrom))}),
        "names": [s.get_name() for s in symtable.symtable(source, "a.py", "exec").get_symbols() if s.is_assigned() or s.is_imported()],
    }
print(json.dumps([describe(source) for source in json.load(sys.stdin)]))`;
    const described = exec(["python3", "-c", judge], { cwd: scratchFolder(), stdin: JSON.stringify(sources) }).json();
    expect(described.filter(Boolean).length).toBeGreaterThan(60);
    for (const [at, expected] of described.entries()) {
      if (!expected) continue;
      const { functions, imports, exports, syntaxError } = read(sources[at]);
      const defined = functions.filter(({ span }) => !sources[at].startsWith("lambda", span.start));
      expect(syntaxError).toBeNull();
      expect(defined.map(({ name, body, parameters }) => [name, body.line, parameters])).toEqual(expected.functions);
      expect([...new Set(imports.map(({ line }) => line))]).toEqual(expected.imports);
      expect(exports.names).toEqual(expect.arrayContaining(expected.names));
    }
  });
});
