import { describe, expect, spyOn, test } from "bun:test";
import { loadPolicy } from "../../src/policy/policy";
import { mutableDefault } from "../../src/scan/rules/mutable-default";
import { scan } from "../../src/scan/scan";
import { makeRepo } from "../support/repo";
import { brief, found, scanned } from "./support";

const SWALLOW = (name) =>
  `def ${name}(job):\n    try:\n        job.${name}()\n    except Exception:\n        pass\n\n\n`;
const FILLER = (word) => Array.from({ length: 12 }, (_, at) => `${word}_${at} = ${at}\n`).join("");

describe("only what the change introduced", () => {
  test("an old fault stays quiet when lines move around it", async () => {
    expect(await found({ "a.py": SWALLOW("run") }, { "a.py": `X = 1\n\n\n${SWALLOW("run")}Y = 2\n` })).toEqual([]);
  });

  test.each(["a();\ndebugger;\n", "debugger;\na();\n"])(
    "an old fault at a file's edge stays quiet in %p",
    async (text) => {
      expect(await found({ "a.js": "debugger;\n" }, { "a.js": text })).toEqual([]);
    },
  );

  test("a second copy of an old fault is new, and is the one reported", async () => {
    const head = { "a.py": SWALLOW("start") + SWALLOW("run") };
    expect(await found({ "a.py": SWALLOW("run") }, head)).toEqual(["medium python.error.swallowed a.py:4"]);
  });

  test("a fault that moves to another file is old, and one that is copied there is new", async () => {
    const base = { "a.py": `import nowhere\n${FILLER("a")}${SWALLOW("run")}`, "b.py": FILLER("b") };
    const grown = `import nowhere\n${FILLER("b")}${SWALLOW("run")}`;
    expect(await found(base, { "a.py": FILLER("a"), "b.py": grown })).toEqual([]);
    expect(await found(base, { "b.py": grown })).toEqual([
      "high python.phantom_import b.py:1",
      "medium python.error.swallowed b.py:17",
    ]);
  });

  test("mending one fault does not pay for another like it", async () => {
    const narrow = (name) => SWALLOW(name).replace("Exception", "OSError");
    const [base, head] = [SWALLOW("run") + narrow("stop"), narrow("run") + SWALLOW("stop")];
    expect(await found({ "a.py": base }, { "a.py": head })).toEqual(["medium python.error.swallowed a.py:11"]);
  });

  test("a fault stays old when its function is renamed", async () => {
    const renamed = SWALLOW("run").replace("def run", "def execute");
    expect(await found({ "a.py": SWALLOW("run") }, { "a.py": renamed })).toEqual([]);
  });

  test("a move that breaks a relative import is new", async () => {
    const source = 'import { a } from "./a.js";\nexport const b = a;\n';
    const base = { "a.js": "export const a = 1;\n", "b.js": source };
    expect(await found(base, { "b.js": null, "lib/b.js": source })).toEqual([
      "high javascript.phantom_import lib/b.js:1",
    ]);
  });

  test.each([
    ["a.js", '/*\nimport a from "./gone.js";\n*/\n', 'import a from "./gone.js";\n'],
    ["a.js", 'import {\n  a,\n} from "./b.js";\n', 'import {\n  a,\n} from "./gone.js";\n'],
    [
      "a.py",
      "try:\n    import gone\nexcept ImportError:\n    gone = None\n",
      "try:\n    import gone\nexcept KeyError:\n    gone = None\n",
    ],
    [
      "a.py",
      "from json import (\n    dumps,\n    loads,\n)\nfrom shlex import (\n    quote,\n)\n",
      "from json import (\n    dumps,\n)\nfrom shlex import (\n    loads,\n    quote,\n)\n",
    ],
    ["a.py", "import pickle as codec\n\ncodec.Pickler\n", "import json as codec\n\ncodec.Pickler\n"],
  ])("a line that stays the same can take on a fault: %s %j", async (path, before, after) => {
    const { findings } = await scanned({ [path]: before, "b.js": "export const a = 1;\n" }, { [path]: after });
    expect(findings.map(({ severity }) => severity)).toEqual(["high"]);
  });

  test("only_introduced: false lists the old faults of changed files", async () => {
    const base = {
      ".shipmoor.yaml": "diff:\n  only_introduced: false\n",
      "a.py": "import gone\n",
      "b.py": "import gone\n",
    };
    const { findings } = await scanned(base, { "a.py": "import gone\nimport lost\n" });
    expect(findings.map(({ path, change_status }) => `${path} ${change_status}`)).toEqual([
      "a.py preexisting",
      "a.py introduced",
    ]);
  });

  test("fingerprints survive moved lines and renamed files, and tell copies apart", async () => {
    const prints = async (head) => (await scanned({}, head)).findings.map(({ fingerprint }) => fingerprint);
    const source = "export function f() {\n  debugger;\n  debugger;\n}\n";
    const first = await prints({ "a.js": source });
    expect(new Set(first).size).toBe(2);
    expect(await prints({ "lib/b.js": `\n\n${source}` })).toEqual(first);
  });
});

describe("damage in untouched files", () => {
  const barrel = {
    "lib/money.ts": "export const cents = 1;\nexport const euros = 2;\n",
    "lib/all.ts": 'export * from "./money";\n',
    "lib/index.ts": 'export * from "./all";\n',
    "app.ts": 'import { cents } from "./lib";\n',
    "other.ts": 'import { euros } from "./lib";\nimport { neverWas } from "./lib";\n',
  };
  const thinned = { "lib/money.ts": "export const euros = 2;\n" };

  test("is followed through a chain of star exports, past old faults", async () => {
    expect(await found(barrel, thinned)).toEqual(["high typescript.dangling_reference app.ts:1"]);
  });

  test("is found when a star export goes, or an export is commented out", async () => {
    expect(await found(barrel, { "lib/all.ts": "export const other = 1;\n" })).toHaveLength(2);
    const commented = "/*\nexport const cents = 1;\n*/\nexport const euros = 2;\n";
    expect(await found(barrel, { "lib/money.ts": commented })).toHaveLength(1);
  });

  test("reaches the old imports of a touched file too, but waits while the change is unfinished", async () => {
    const head = { ...thinned, "app.ts": `${barrel["app.ts"]}export const a = 1;\n` };
    expect(await found(barrel, head)).toEqual(["high typescript.phantom_symbol app.ts:1"]);
    expect(await found(barrel, head, { unfinished: true })).toEqual([]);
  });

  test("is found when a function becomes a method, or leaves __all__", async () => {
    const base = {
      "pkg/__init__.py": "from .text import *\n",
      "pkg/text.py": '__all__ = ["Page", "slug"]\n\nclass Page:\n    size = 1\n\ndef slug(title):\n    return title\n',
      "app.py": "from pkg import slug\n",
    };
    const expected = ["high python.dangling_reference app.py:1"];
    expect(await found(base, { "pkg/text.py": base["pkg/text.py"].replace(', "slug"', "") })).toEqual(expected);
    const indented = base["pkg/text.py"].replace("def slug(title):\n", "    def slug(title):\n    ");
    expect(await found({ ...base, "app.py": "from pkg.text import slug\n" }, { "pkg/text.py": indented })).toEqual(
      expected,
    );
  });

  test.each([
    ["package.json", '{"dependencies": {\n"ms": "2"\n}}', '{"dependencies": {\n}}', "a.js", 'import ms from "ms";\n'],
    ["requirements.txt", "python-slugify==8.0\n", "# python-slugify==8.0\n", "a.py", "import slugify\n"],
    [
      "go.mod",
      "module m.example/a\n\ngo 1.22\n\nrequire m.example/b v1.0.0\n",
      "module m.example/a\n\ngo 1.22\n",
      "a.go",
      'package a\n\nimport _ "m.example/b"\n',
    ],
  ])("is found when %s drops a dependency", async (manifest, before, after, path, source) => {
    const { findings } = await scanned({ [manifest]: before, [path]: source }, { [manifest]: after });
    expect(findings).toMatchObject([{ path, subtype: "removed_dependency" }]);
  });

  test("does not block on an import that may have been broken already", async () => {
    const base = { "a.py": "def __getattr__(name):\n    return NAMES[name]\n", "b.py": "from a import old\n" };
    expect(await found(base, { "a.py": "NAMES = {}\n" })).toEqual(["medium python.dangling_reference b.py:1"]);
  });

  test("blocks on a deleted top-level module, though a declared package might have that name", async () => {
    const base = { "requirements.txt": "inhouse-sdk\n", "helpers.py": "X = 1\n", "a.py": "import helpers\n" };
    const { findings } = await scanned(base, { "helpers.py": null });
    expect(findings).toMatchObject([{ path: "a.py", severity: "high", subtype: "removed_module" }]);
  });

  test("is found when an asset goes", async () => {
    const base = { "a.js": 'import "./look.css";\n', "look.css": "a {}\n" };
    expect(await found(base, { "look.css": null })).toEqual(["high javascript.dangling_reference a.js:1"]);
  });
});

describe("syntax", () => {
  const MARKERS = "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> theirs\n";

  test("markers in a string are no conflict, even in a file that is broken elsewhere", async () => {
    const source = `HELP = """\n${MARKERS}"""\n`;
    expect(await found({}, { "a.py": source, "guide.md": MARKERS })).toEqual([]);
    const { findings } = await scanned({ "a.py": source }, { "a.py": `${source}def f(:\n` });
    expect(findings.map(({ subtype }) => subtype)).toEqual(["parse_failure"]);
  });

  test("one stray marker is a conflict, in a new file too", async () => {
    expect(await found({}, { "a.go": "package a\n\nvar a = 1\n>>>>>>> theirs\n" })).toEqual([
      "high go.syntax_error a.go:4",
    ]);
  });

  test("only a file that parsed can be broken", async () => {
    const base = { "was-fine.js": "f();\n", "was-broken.js": "f(;\n" };
    const result = await scanned(base, { "was-fine.js": "f(;\n", "was-broken.js": "g(;\n", "new.js": "h(;\n" });
    expect(brief(result)).toEqual([
      "high javascript.syntax_error was-fine.js:1",
      "medium javascript.syntax_error new.js:1",
    ]);
    expect(result.skipped.filter(({ introduced }) => !introduced).map(({ path }) => path)).toEqual(["was-broken.js"]);
  });
});

test("skipped files say why, and whether the change made them so", async () => {
  const generated = "# @generated\nimport gone\n";
  const head = { "a.py": generated, "b.py": `${generated}x = 1\n`, "c.py": Buffer.from([0xff, 0xfe]), "d.png": "\0" };
  const { findings, skipped } = await scanned({ "a.py": "x = 1\n", "b.py": generated }, head);
  expect(findings).toEqual([]);
  expect(skipped).toEqual([
    { path: "a.py", reason: "generated", introduced: true },
    { path: "b.py", reason: "generated", introduced: false },
    { path: "c.py", reason: "not UTF-8", introduced: true },
  ]);
});

test("a rule that crashes costs one file, which is listed", async () => {
  const { check } = mutableDefault;
  const spy = spyOn(mutableDefault, "check").mockImplementation((file) =>
    file.path === "a.py" ? null.x : check(file),
  );
  const source = "def f(a=[]):\n    return a\n";
  const result = await scanned({}, { "a.py": source, "b.py": source }).finally(() => spy.mockRestore());
  expect(brief(result)).toEqual(["medium python.quality.mutable_default b.py:1"]);
  expect(result.skipped).toMatchObject([{ path: "a.py", reason: expect.stringContaining("mutable_default failed") }]);
});

test("paths narrow the findings", async () => {
  const head = { "a.py": "import gone\n", "b.py": "import gone\n" };
  expect(await found({}, head, { paths: ["b.py"] })).toEqual(["high python.phantom_import b.py:1"]);
});

describe("suppressions", () => {
  test("silence their own line or the next, for their rule, with a reason", async () => {
    const source = [
      "import one  # shipmoor: ignore[python.phantom_import] the host supplies it",
      "# shipmoor: ignore[phantom_import] so does this",
      "import two",
      "import three  # shipmoor: ignore[python.phantom_import]",
      "import four  # shipmoor: ignore[python.phantom_symbol] wrong rule",
      'import five; NOTE = "# shipmoor: ignore[phantom_import] in a string"',
    ];
    const script = '// shipmoor: ignore[phantom_import] built later\nimport "./gone.js";\n';
    const result = await scanned({}, { "a.py": source.join("\n"), "b.js": script });
    expect(result.findings.map(({ start_line }) => start_line)).toEqual([4, 5, 6]);
    expect(result.suppressions.map(({ path, line }) => `${path}:${line}`)).toEqual([
      "a.py:1",
      "a.py:2",
      "a.py:5",
      "b.js:1",
    ]);
  });

  test("are listed when they are added or put on other code, not when they were there", async () => {
    const note = "# shipmoor: ignore[phantom_import] the host supplies it\n";
    const base = { "a.py": `${note}import one\n` };
    expect((await scanned(base, { "a.py": `import os\n${note}import one\n` })).suppressions).toEqual([]);
    expect((await scanned(base, { "a.py": `${note}import two\n` })).suppressions).toEqual([
      { path: "a.py", line: 1, rule_id: "phantom_import", reason: "the host supplies it" },
    ]);
  });
});

test("a script may import another language's source as an asset", async () => {
  expect(
    await found({ "probe.py": "X = 1\n" }, { "a.ts": 'import text from "./probe.py" with { type: "text" };\n' }),
  ).toEqual([]);
});

test("a scan of everything gives the same result when it is shared among processes", async () => {
  const files = Array.from({ length: 150 }, (_, n) => [
    [
      `p/m${n}.py`,
      `from p.m${n + 1} import f\nimport gone${n}  # shipmoor: ignore[phantom_import] later\n${SWALLOW("f")}`,
    ],
    [`w/m${n}.ts`, n % 50 ? `import { a${n % 2} } from "./m${149 - n}";\nexport const a1 = 1;\n` : "function ("],
  ]);
  const repo = makeRepo({ ...Object.fromEntries(files.flat()), ".shipmoor.yaml": "ignore: [w/m2.ts]\n" });
  const change = await repo.change({ kind: "all" });
  const whole = await scan(change, loadPolicy(change));
  expect([whole.findings.length > 200, whole.skipped.length, whole.suppressions.length]).toEqual([true, 3, 150]);
  expect(repo.run(["scan", "--all", "--json"]).json()).toMatchObject(whole);
});

test("one file is checked against a large change around it", () => {
  const others = (text) => Object.fromEntries(Array.from({ length: 25 }, (_, n) => [`m${n}.js`, text]));
  const user = 'import { a } from "./m3.js";\nimport { old } from "./m4.js";\n';
  const repo = makeRepo({ ...others("export const a = 1;\n"), "user.js": user }, others("export const b = 1;\n"));
  expect(brief(repo.run(["scan", "--changed", "--json", "user.js"]).json())).toEqual([
    "high javascript.dangling_reference user.js:1",
  ]);
});

test("a threshold spares only the rules that cannot reach it, overrides included", async () => {
  const config = { ".shipmoor.yaml": "rules: { severity_overrides: { quality.mutable_default: high } }\n" };
  const source = `def f(a=[]):\n    return a\n\n\n${SWALLOW("run")}`;
  expect(await found(config, { "a.py": source }, { threshold: "high" })).toEqual([
    "high python.quality.mutable_default a.py:1",
  ]);
});
