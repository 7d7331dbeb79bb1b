import { describe, expect, test } from "bun:test";
import { found } from "./support";

describe("what a compiler refuses", () => {
  const FINE = { py: "x = 1\n", js: "f();\n", ts: "f();\n", go: "package a\n" };
  const broken = async (kind, source, beside = {}) =>
    (await found({ ...beside, [`a.${kind}`]: FINE[kind] }, { [`a.${kind}`]: source })).filter((finding) =>
      finding.includes("syntax_error"),
    );

  test.each([
    ["py", "def f(x):\n    return await x\n", 2],
    ["py", "def f(x):\n    y = x\nreturn y\n", 3],
    ["py", "for x in y:\n    def f():\n        continue\n", 3],
    ["py", "def f(x=1, y: int):\n    return x\n", 1],
    ["py", "import os\nfrom __future__ import annotations\n", 2],
    ["py", "def f(): return 1\nfrom __future__ import annotations\n", 2],
    ["js", "export const a = 1;\nexport const a = 2;\n", 2],
    ["js", "export const f = (a: number) => a;\n", 1],
    ["ts", 'import { a } from "node:fs";\nimport { a } from "node:os";\n', 2],
    ["go", "func F() int {\n\treturn 1\n}\n", 1],
    ["go", "package a\n\nfunc F() {\n}\n\treturn 1\n", 5],
  ])("%s: %j", async (kind, source, line) => {
    expect(await broken(kind, source)).toEqual([expect.stringMatching(`^high .* a.${kind}:${line}$`)]);
  });

  test("the same constructs are fine in their place", async () => {
    const source = [
      "await start()",
      "def f(a=1, *, b, c=2, d): return (await x for x in a)",
      "def g(a=1, *rest: int, b, **more: int):",
      "    async def h():",
      "        def inner(x=await a): return x",
      "        while await a: break",
    ];
    expect(await broken("py", `${source.join("\n")}\n`)).toEqual([]);
    expect(await broken("js", "export const f = (a: number) => a;\n", { ".flowconfig": "" })).toEqual([]);
  });
});

describe("the names that a Go package's files share", () => {
  const go = (code) => `package a\n\n${code}\n`;
  const HELPERS = go("type (\n\trow struct{}\n)\n\nfunc min(a, b int) int { return a }");
  const base = { "go.mod": "module example.com/a\n\ngo 1.22\n", "helpers.go": HELPERS, "b.go": go("var rows []row") };

  test("a removed one is reported where it is still used, and a moved one is not", async () => {
    expect(await found(base, { "helpers.go": null })).toEqual(["high go.dangling_reference b.go:3"]);
    expect(await found(base, { "helpers.go": go(""), "c.go": HELPERS })).toEqual([]);
  });

  test("an invented function is a phantom, unless a generator may write it", async () => {
    const head = { "c.go": go("var n = clamp(min(1, 2))") };
    expect(await found(base, head)).toEqual(["high go.phantom_symbol c.go:3"]);
    expect(await found({ ...base, ".gitignore": "*_gen.go\n" }, head)).toEqual([]);
  });

  test.each([
    "var n = min(1, 2)",
    "func F(row func()) { row() }",
    "type S struct{ row int }\n\nvar s = S{row: 1}",
    "type S[T any] struct{ v T }\n\nfunc (s *S[row]) Get() row { return s.v }",
    'import row "fmt"\n\nvar s = row.Sprint(1)',
  ])("something else supplies the name in %j", async (code) => {
    expect(await found({ ...base, "b.go": go(code) }, { "helpers.go": null })).toEqual([]);
  });
});

test("a locked distribution that no import accounts for may provide an unknown module", async () => {
  const base = {
    "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["acme-billing"]\n',
    "uv.lock": '[[package]]\nname = "acme-billing"\n',
  };
  const head = { "a.py": "import ledgerkit\n" };
  expect(await found(base, head)).toEqual(["medium python.phantom_import a.py:1"]);
  expect(await found({ ...base, "b.py": "import acme_billing\n" }, head)).toEqual([
    "high python.phantom_import a.py:1",
  ]);
});

test("lines that end in a bare carriage return are lines", async () => {
  const head = { "a.py": "# Orders.\rimport json\rjson.parse()\r", "b.ts": '// Orders.\rimport "./gone";\r' };
  expect(await found({}, head)).toEqual(["high python.phantom_symbol a.py:3", "high typescript.phantom_import b.ts:2"]);
});

test("an image is found by its density, and an alias that nothing sets up is doubted", async () => {
  const base = { "package.json": "{}", "src/logo@2x.png": "", "src/b.js": "" };
  expect(await found(base, { "src/a.js": 'import "./logo.png";\nimport "@/b";\n' })).toEqual([
    "medium javascript.phantom_import src/a.js:2",
  ]);
});

test.each([
  ["shop/snapshots/a.py", "", 1],
  ["shop/templates/a.py", "shop/templates/__init__.py", 1],
  ["shop/vendor/a.py", "shop/vendor/apps.py", 1],
  ["tests/fixtures/a.py", "tests/fixtures/__init__.py", 1],
  ["src/routes/vendor/a.py", "", 1],
  ["tests/snapshots/a.py", "", 0],
  ["tests/fixtures/a.py", "", 0],
  ["shop/vendor/a.py", "shop/vendor/__init__.py", 0],
])("%s beside %j has %d findings", async (path, beside, count) => {
  expect(await found(beside ? { [beside]: "" } : {}, { [path]: "import json\njson.parse()\n" })).toHaveLength(count);
});

test("Vue and Svelte files are importers", async () => {
  const script = (code) => `<!--\n<script>import "./old";</script>\n-->\n<script lang="ts">\n${code}\n</script>\n`;
  const base = { "prices.ts": "export const vat = 1;\n", "A.vue": script('import { vat } from "./prices";') };
  const head = {
    "prices.ts": "export const tax = 1;\n",
    "B.svelte": script(
      'import "./A.vue";\nimport "./C.svelte";\nimport "./D"; // shipmoor: ignore[phantom_import] built',
    ),
  };
  expect(await found(base, head)).toEqual([
    "high typescript.dangling_reference A.vue:5",
    "high typescript.phantom_import B.svelte:6",
  ]);
});

test("a component may take types from declarations", async () => {
  const base = { "a.js": "export const a = 1;\n", "a.d.ts": "export const a: 1;\nexport type A = 1;\n" };
  const source =
    '<script lang="ts">\nimport { type A, a } from "./a";\nimport { ParsedPath } from "node:path";\n</script>';
  expect(await found(base, { "B.svelte": source })).toEqual([]);
});

test("a config that comes from a package may bring aliases", async () => {
  const base = (shared) => ({
    "package.json": "{}",
    "vite.config.js": `import { extend } from "${shared}";\nexport default extend({ alias: { "@parts/Top": "./Top" } });\n`,
  });
  const head = { "a.js": 'import "@parts/Footer";\n' };
  expect(await found(base("@acme/theme/config"), head)).toEqual(["medium javascript.phantom_import a.js:1"]);
  expect(await found(base("vitest/config"), head)).toEqual(["high javascript.phantom_import a.js:1"]);
});

test("a breakpoint that the linter is told to allow, and a key in a test's template, do not block", async () => {
  const key = ["ghp", "R4nT8kWq2ZxVb7Lm9YdC3sHf6JpA1uEo5GiN"].join("_");
  const head = { "a.js": "debugger; // eslint-disable-line\n", "a_test.go.tmpl": `const key = "${key}"\n` };
  expect(await found({}, head)).toEqual(["low javascript.trust.lint_disable a.js:1"]);
});
