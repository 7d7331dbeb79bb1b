import { describe, expect, test } from "bun:test";
import { scanned } from "./support";

/** What one file's change gives, as "severity rule". */
async function verdicts(path, after, before = undefined, beside = {}) {
  const { findings } = await scanned({ ...beside, ...(before && { [path]: before }) }, { [path]: after });
  return findings.map(({ severity, rule_id }) => `${severity} ${rule_id.replace(/^\w+\./, "")}`);
}

describe("elisions", () => {
  const method = (name) =>
    `  ${name}(id) {\n    const row = this.rows.${name}(id);\n    return row.${name}Value;\n  }\n`;
  const store = (rest) => `export class Store {\n${method("get")}${rest}}\n`;
  const whole = store(method("put") + method("drop"));

  test.each([
    "// ...",
    "// ... existing code ...",
    "// …rest unchanged",
    "/* ... */",
    "// Rest of the file remains the same",
    "// rest of the code",
    "// [rest of the implementation]",
    "// (other methods unchanged)",
    "// ... (keep existing methods)",
    "// Keep the existing implementation",
    "// Keep all other methods as they are",
    "// existing methods here",
    "// Previous code remains unchanged.",
    "// put() and drop() stay the same",
    "// Everything else is unchanged",
    "// same as before",
    "// No changes below this line",
    "// remaining methods omitted for brevity",
    "// Other methods...",
    "// <existing code>",
    "// ... put, drop ...",
    "// ... 其余代码不变 ...",
    "/**\n   * ... other methods ...\n   */",
    "// The rest of the class is identical to the original",
    "// unchanged",
  ])("%j in place of deleted code blocks", async (comment) => {
    expect(await verdicts("store.js", store(`  ${comment}\n`), whole)).toEqual(["high placeholder.elided"]);
  });

  test.each([
    "// put and drop moved to writer.js ...",
    "// Other methods are inherited from the base class",
    "// The rest of the work is done by the caller",
    "// Rows that are unchanged are not written again",
    "// Existing rows are left unchanged",
    "// The order stays the same",
    "// Wait for the other workers...",
    "// Register two watches for the routes with the same",
    "// ...and the params file",
  ])("%j beside a deletion is prose", async (comment) => {
    expect(await verdicts("store.js", store(`  ${comment}\n`), whole)).toEqual([]);
  });

  test("a comment is no elision where nothing was deleted", async () => {
    const comment = "  // ... existing code ...\n";
    expect(await verdicts("store.js", store(comment + method("put") + method("drop")), whole)).toEqual([]);
    expect(await verdicts("store.js", store(comment + method("put")), whole)).toEqual([]);
    expect(await verdicts("store.js", store(comment))).toEqual([]);
  });

  test("an elided Python body is found, with or without a statement to hold its place", async () => {
    const before = "def total(order):\n    net = sum(order.prices)\n    return net + order.tax\n";
    for (const body of ["...  # unchanged", "# ... existing logic ...\n    pass", "# ... existing logic ..."]) {
      const found = await verdicts("a.py", `def total(order):\n    ${body}\n`, before);
      expect(found.filter((verdict) => verdict.startsWith("high"))).toHaveLength(1);
    }
  });
});

describe("stubs", () => {
  test.each([
    [
      "a.py",
      "class S3(Store):\n    def put(self, key):\n        raise NotImplementedError\n",
      "medium placeholder.not_implemented",
    ],
    [
      "a.py",
      'def put(key):\n    """TODO: write it."""\n    raise NotImplementedError\n',
      "high placeholder.not_implemented",
    ],
    [
      "a.py",
      "def add_todo(todo):\n    # Adds a todo to the list\n    raise NotImplementedError\n",
      "medium placeholder.not_implemented",
    ],
    ["a.py", "class Mailer:\n    def send(self, to):\n        pass\n", "medium placeholder.empty_body"],
    ["a.py", "def send(to):\n    ...\n", "medium placeholder.empty_body"],
    ["a.py", '@app.post("/pay")\ndef pay():\n    pass  # TODO\n', "medium placeholder.empty_body"],
    [
      "a.py",
      'def send(to):\n    # TODO: really send\n    logger.info("sending %s", to)\n',
      "medium placeholder.empty_body",
    ],
    [
      "a.py",
      "def rates():\n    # In a real implementation, this would call the bank\n    return {}\n",
      "medium placeholder.stub_return",
    ],
    [
      "a.ts",
      'export async function load(id: string) {\n  console.warn("not implemented");\n  return null;\n}\n',
      "medium placeholder.stub_return",
    ],
    ["a.ts", "export const save = async (user: object) => {};\n", "medium placeholder.empty_body"],
    [
      "a.ts",
      "export function valid(a: string) {\n  return true; // placeholder\n}\n",
      "medium placeholder.stub_return",
    ],
    [
      "a.go",
      "package a\n\nfunc Load(id int) ([]int, error) {\n\t_ = id // TODO\n\treturn nil, nil\n}\n",
      "medium placeholder.stub_return",
    ],
    [
      "a.go",
      'package a\n\nfunc (s *S) Put() {\n\t//TODO implement me\n\tpanic("implement me")\n}\n',
      "high placeholder.not_implemented",
    ],
  ])("%s %j is one", async (path, source, verdict) => {
    expect(await verdicts(path, source)).toEqual([verdict]);
  });

  test.each([
    ["a.py", "class BaseStore:\n    def put(self, key):\n        raise NotImplementedError\n"],
    [
      "a.py",
      'class Store:\n    def put(self, key):\n        raise NotImplementedError("subclasses must implement put")\n',
    ],
    [
      "a.py",
      'class Frozen(Store):\n    def put(self, key):\n        raise NotImplementedError("writing is not supported")\n',
    ],
    ["a.py", "@singledispatch\ndef dump(value):\n    raise NotImplementedError\n"],
    ["a.py", "@click.group()\ndef cli():\n    pass\n"],
    ["a.py", "class Quiet(Handler):\n    def log_message(self, text):\n        pass\n"],
    ["a.py", "class NullCache:\n    def put(self, key):\n        pass\n"],
    ["a.py", "if TYPE_CHECKING:\n    def gcd(a: int) -> int: ...\n"],
    ["a.py", 'def status():\n    return "todo"\n'],
    ["a.py", "def legacy():\n    # TODO: remove in 3.0\n    return False\n"],
    ["tests/test_a.py", "class Store:\n    def put(self, key):\n        raise NotImplementedError  # TODO\n"],
    ["examples/plugin.py", "def run():\n    pass  # TODO: your code here\n"],
    ["a.ts", "export const noop = () => {};\nexport const defaults = { onClose() {}, render: () => {} };\n"],
    [
      "a.ts",
      "export class A {\n  constructor(private a: number) {}\n  stop() {\n    // The timer stops itself.\n  }\n}\n",
    ],
    ["a.go", "package a\n\nfunc (Circle) isShape() {}\n"],
    ["a.go", "//go:build !linux\n\npackage a\n\nfunc tune(fd int) {}\n"],
  ])("%s %j is hollow by design", async (path, source) => {
    expect(await verdicts(path, source)).toEqual([]);
  });

  test("a body that moves down into subclasses is no stub, unless the subclass is a test's", async () => {
    const before = "class Store:\n    def put(self, key):\n        self.rows.add(key)\n";
    const after = "class Store:\n    def put(self, key):\n        raise NotImplementedError\n";
    const subclass =
      "from a import Store\n\nclass Disk(Store):\n    def put(self, key):\n        self.file.write(key)\n";
    expect(await verdicts("a.py", after, before, { "disk.py": subclass })).toEqual([]);
    expect(await verdicts("a.py", after, before, { "test_a.py": subclass })).toEqual([
      "high placeholder.not_implemented",
    ]);
  });

  test("a hook's working body that is emptied is one", async () => {
    const [before, after] = ["self.file.close()", "pass"].map(
      (body) => `class A(B):\n    def close(self):\n        ${body}\n`,
    );
    expect(await verdicts("a.py", after, before)).toEqual(["medium placeholder.empty_body"]);
  });
});

describe("where a file stands", () => {
  test.each(["tests/fixtures/a.js", "testdata/a.js", "templates/app/a.js", "{{name}}/a.js", "vendor/a.js"])(
    "%s may be broken on purpose",
    async (path) => expect(await verdicts(path, 'import "./gone.js";\ndebugger;\n')).toEqual([]),
  );

  test.each(["src/components/templates/a.js", "src/docs/a.js", "tests/a.test.js", "examples/a.js"])(
    "%s must still load",
    async (path) => expect(await verdicts(path, 'import "./gone.js";\n')).toEqual(["high phantom_import"]),
  );

  test("an example answers for its packages only when it has a manifest", async () => {
    const source = 'import "left-pad";\n';
    expect(await verdicts("examples/a.js", source, undefined, { "package.json": "{}" })).toEqual([
      "medium phantom_import",
    ]);
    expect(await verdicts("examples/a/a.js", source, undefined, { "examples/a/package.json": "{}" })).toEqual([
      "high phantom_import",
    ]);
  });

  test.each([
    ["bin/report.js", "console.log(1);\n"],
    ["report.js", "#!/usr/bin/env node\nconsole.log(1);\n"],
    ["report.py", 'def run():\n    print("Saved the report")\n'],
  ])("%s may print", async (path, source) => expect(await verdicts(path, source)).toEqual([]));
});

test("a breakpoint that is a feature does not block", async () => {
  const source = "import pdb\n\ndef run(options):\n    if options.debug:\n        pdb.set_trace()\n";
  expect(await verdicts("a.py", source)).toEqual(["medium debug.debugger"]);
  expect(await verdicts("a.js", "debugger; // eslint-disable-line no-debugger -- a feature\n")).toEqual([]);
});

describe("credentials", () => {
  const key = ["AKIA", "Q3ZL7WN2XK5TB4RM"].join("");

  test("are found in any text file, and never repeated", async () => {
    const { findings } = await scanned({}, { ".env": `KEY=${key}\n`, "broken.py": `KEY = ("${key}"\n` });
    expect(findings.filter(({ severity }) => severity === "critical")).toHaveLength(2);
    expect(JSON.stringify(findings)).not.toContain(key);
  });

  test.each([
    ["tests/test_a.py", `KEY = "${key}"\n`],
    [".env.example", `KEY=${key}\n`],
    ["a.py", `KEY = "${["AKIA", "IOSFODNN7EXAMPLE"].join("")}"\n`],
    [
      "a.py",
      `PEM = f"-----BEGIN PRIVATE KEY-----\\n{body_that_comes_from_the_secret_store_at_run_time}\\n-----END PRIVATE KEY-----"\n`,
    ],
  ])("in %s %j are not live", async (path, source) => expect(await verdicts(path, source)).toEqual([]));
});

test("a name that another file sets on a Python module is no phantom, but an attribute of that name is no excuse", async () => {
  const use = "import config\n\nLEVEL = config.verbose\n";
  const beside = (line) => ({ "config.py": "", "boot.py": `import config\n\ndef boot(self):\n    ${line} = True\n` });
  expect(await verdicts("a.py", use, undefined, beside("config.verbose"))).toEqual([]);
  expect(await verdicts("a.py", use, undefined, beside("self.verbose"))).toEqual(["high phantom_symbol"]);
});
