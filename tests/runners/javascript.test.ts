import { describe, expect, test } from "bun:test";
import { readJestReport } from "../../src/runners/javascript/shared";
import { makeRepo } from "../support/repo";
import { idsIn, makeNodeRepo, outcomes, runAtBase, runAtHead, runSuite, withTrials } from "../support/trials";

const RUNNERS = [
  {
    name: "vitest",
    script: "vitest --bail 1 --watch",
    header: 'import { describe, it, beforeEach, beforeAll as before } from "vitest";',
  },
  {
    name: "jest",
    script: "node --experimental-vm-modules node_modules/jest/bin/jest.js --bail --coverage",
    header: "const before = beforeAll;",
  },
  { name: "mocha", script: "mocha --bail 'test/*.test.js'", header: "" },
  { name: "node:test", script: "node --test", header: 'import { describe, it, beforeEach, before } from "node:test";' },
  {
    name: "bun test",
    script: "bun test --bail",
    header: 'import { describe, it, beforeEach, beforeAll as before } from "bun:test";',
  },
];

const CALC = "export const half = (box) => box.size / 2;\n";

describe.each(RUNNERS)("$name", ({ name, script, header }) => {
  const file = (body, names = "half") =>
    `${header}\nimport assert from "node:assert";\nimport { ${names} } from "../calc.js";\n${body}`;
  const project = (files, head = {}) =>
    makeNodeRepo(
      { "package.json": JSON.stringify({ type: "module", scripts: { test: script } }), "calc.js": CALC, ...files },
      head,
    );
  const KINDS = file(`
describe("half (of a box)", () => {
  it("crashes", () => { half(null); });
  it("is [1] of 2?", () => { assert.equal(half({ size: 2 }), 1); });
  it.skip("is skipped", () => {});
  for (const size of [4, 6]) it(\`of \${size} is two\`, () => { assert.equal(half({ size }), 2); });
});
describe("other", () => {
  it("is [1] of 2?", () => { assert.fail("a namesake"); });
});
`);

  test("gives each kind of test its outcome", async () => {
    const names = ["crashes", "is [1] of 2?", "is skipped", `of \${size} is two`, "is gone"];
    const results = Object.values(
      await runAtHead(project({ "test/a.test.js": KINDS }), idsIn("test/a.test.js::half (of a box)", names)),
    );
    expect(results.map(({ outcome }) => outcome)).toEqual(["failed", "passed", "skipped", "failed", "absent"]);
    expect(results[0].message).toMatch(/TypeError[\s\S]*[( ]calc\.js:1/);
    expect(results[3].cases).toMatchObject([
      { row: "of 4 is two", outcome: "passed" },
      { row: "of 6 is two", outcome: "failed" },
    ]);
  });

  test("counts a suite", async () => {
    const suite = await runSuite(project({ "test/a.test.js": KINDS }));
    expect(suite).toMatchObject({
      counts: { passed: 2, failed: 3, skipped: 1 },
      notRun: [],
      executions: [{ runner: name }],
    });
  });

  test("reads the totals of a command that does more than test", async () => {
    const testCommand = `date && ${script.replace(/ --bail.*?(?= '|$)/, "").replace("vitest", "vitest run")}`;
    const suite = await runSuite(project({ "test/a.test.js": KINDS }), { testCommand });
    expect(suite.counts).toEqual({ passed: 2, failed: 3, skipped: 1 });
  });

  test("a file that cannot load is not a failure, and isolating gets past a neighbour", async () => {
    const repo = project(
      {},
      {
        "more.js": "export const double = (n) => 2 * n;\n",
        "test/a.test.js": file(
          'import { double } from "../more.js";\nit("old", () => { assert.equal(half({ size: 2 }), 1); });\nit("new", () => { assert.equal(double(1), 2); });\n',
        ),
      },
    );
    const results = await runAtBase(repo, idsIn("test/a.test.js", ["old", "new"]));
    expect(outcomes(results)).toEqual({ old: "passed", new: "load_error" });
    expect(results["test/a.test.js::new"].message).toContain("more.js");
  });

  test("tells a failing set-up from a failing test", async () => {
    const repo = project({
      "test/db.test.js": file(
        'describe("db", () => { before(() => { throw new Error("down"); }); it("reads", () => {}); });',
      ),
      "test/a.test.js": file(`
describe("box", () => {
  beforeEach(async () => {
    await new Promise((done) => setTimeout(done, 1));
    half(null);
  });
  it("opens", () => {});
});
describe("lid", () => {
  let lift;
  beforeEach(() => { lift = () => { half(null); }; });
  it("lifts", () => { lift(); });
});
`),
    });
    const select = ["test/db.test.js::db::reads", ...idsIn("test/a.test.js", ["box::opens", "lid::lifts"])];
    expect(outcomes(await runAtHead(repo, select))).toEqual({
      reads: "load_error",
      opens: "load_error",
      lifts: "failed",
    });
  });

  test("runs a shared suite through the files that call it", async () => {
    const caller = (size) =>
      file(`import { halving } from "./common.js";\ndescribe("of ${size}", () => { halving({ size: ${size} }); });`);
    const repo = project({
      "test/common.js": file(`export function halving(box) {
  describe("half", () => {
    it("is less", () => { assert.ok(half(box) < box.size); });
    it("is one", () => { assert.equal(half(box), 1); });
  });
}`),
      "test/two.test.js": caller(2),
      "test/four.test.js": caller(4),
    });
    const results = await runAtHead(repo, idsIn("test/common.js::half", ["is less", "is one"]));
    expect(outcomes(results)).toEqual({ "is less": "passed", "is one": "failed" });
    expect(results["test/common.js::half::is less"].cases).toHaveLength(2);
  });
});

describe("workspaces", () => {
  const TEST =
    'import assert from "node:assert";\nimport { test } from "node:test";\nimport { price } from "@shop/core";\ntest("price", () => assert.equal(price, 2));\n';
  function workspace(main) {
    const repo = makeRepo(
      {
        ".gitignore": "node_modules\ndist\n",
        "package.json": '{ "workspaces": ["packages/*"] }',
        "packages/core/package.json": JSON.stringify({ name: "@shop/core", type: "module", main }),
        "packages/core/src/index.js": "export const price = 1;\n",
        "packages/app/package.json": '{ "type": "module", "scripts": { "test": "node --test" } }',
      },
      { "packages/core/src/index.js": "export const price = 2;\n", "packages/app/a.test.js": TEST },
    );
    repo.sh(
      "mkdir -p node_modules/@shop; ln -s ../../packages/core node_modules/@shop/core; cp -r packages/core/src packages/core/dist",
    );
    return repo;
  }
  const ID = "packages/app/a.test.js::price";

  test("a workspace link leads to the copy's package", async () => {
    const repo = workspace("src/index.js");
    expect([await runAtHead(repo, [ID]), await runAtBase(repo, [ID])].map(outcomes)).toEqual([
      { price: "passed" },
      { price: "failed" },
    ]);
  });

  test("ignored build output never stands in for the copy's code", async () => {
    const repo = workspace("dist/index.js");
    expect((await runAtHead(repo, [ID]))[ID]).toMatchObject({
      outcome: "load_error",
      advice: expect.stringContaining("build.command"),
    });
    const settings = { buildCommand: "cp -r packages/core/src packages/core/dist" };
    const results = [await runAtHead(repo, [ID], settings), await runAtBase(repo, [ID], settings)];
    expect(results.map(outcomes)).toEqual([{ price: "passed" }, { price: "failed" }]);
  });
});

test("a failure stays a failure beside an ignored dist/ that it has nothing to do with", async () => {
  const repo = makeNodeRepo(
    {
      ".gitignore": "node_modules\ndist\n",
      "a.test.js": 'import { expect, test } from "vitest";\ntest("fails", () => expect(1).toBe(2));\n',
    },
    { "dist/index.js": "" },
  );
  expect(outcomes(await runAtHead(repo, ["a.test.js::fails"]))).toEqual({ fails: "failed" });
});

test("a failure that stops a chain of runs does not hide the later tests", async () => {
  const suiteWith = (later) =>
    runSuite(
      makeNodeRepo({
        "package.json": JSON.stringify({ scripts: { test: "touch made.js && jest a.test && jest b.test" } }),
        "a.test.js": 'test("known bug", () => expect(1).toBe(2));',
        "b.test.js": `${later}\ntest("later", () => {});`,
      }),
    );
  expect(await suiteWith("")).toMatchObject({ counts: { passed: 1, failed: 1 }, notRun: [] });
  expect((await suiteWith('require("./made.js");')).notRun).toEqual([expect.stringContaining("stops at a failure")]);
});

test("a script's globs and variables work as they do under npm", async () => {
  const repo = makeRepo({
    "package.json": JSON.stringify({ version: "1.2.3", scripts: { test: "MODE=ci node --test test/*.test.js" } }),
    "test/a.test.js":
      'require("node:test")("a", () => require("node:assert").equal(process.env.MODE + process.env.npm_package_version, "ci1.2.3"));',
  });
  expect(await runSuite(repo)).toMatchObject({
    counts: { passed: 1, failed: 0 },
    executions: [{ runner: "node:test" }],
  });
});

test("tests that want the same port do not fail each other", async () => {
  const probe = Bun.listen({ hostname: "127.0.0.1", port: 0, socket: { data() {} } });
  const { port } = probe;
  probe.stop(true);
  const repo = makeRepo({
    "a.test.js": `require("node:test")("listens", () => new Promise((done, fail) => {
  const server = require("node:net").createServer().on("error", fail).listen(${port}, "127.0.0.1");
  setTimeout(() => server.close(done), 1500);
}));`,
  });
  const select = ["a.test.js::listens"];
  const runs = await withTrials(repo, (trials, { head }) =>
    Promise.all([1, 2].map((attempt) => trials.tests({ code: head, select, attempt }))),
  );
  expect(runs.map(({ tests }) => tests.get(select[0]).outcome)).toEqual(["passed", "passed"]);
});

test("node:test: subtests are rows, and an exit hides no other test", async () => {
  const repo = makeRepo({
    "a.test.mjs": `import { test } from "node:test";
test("leaves", () => process.exit(0));
test("parent", async (t) => {
  await t.test("good", () => {});
  await t.test("bad", () => { throw new Error("no"); });
});
`,
  });
  const results = await runAtHead(repo, idsIn("a.test.mjs", ["leaves", "parent"]));
  expect(outcomes(results)).toEqual({ leaves: "absent", parent: "failed" });
  expect(results["a.test.mjs::parent"].cases.map(({ row }) => row)).toEqual(["good", "bad", null]);
});

test("Vitest: retries, expected failures and tables", async () => {
  const repo = makeNodeRepo({
    "a.test.ts": `import { expect, test } from "vitest";
let runs = 0;
test("flaky", { retry: 1 }, () => expect(++runs).toBe(2));
test.fails("known bug", () => expect(1).toBe(2));
test.each([1, 2])("%i", (n) => expect(n).toBeGreaterThan(0));
test.each([3, 4])("%s", (n) => expect(n).toBe(0));
`,
  });
  const results = await runAtHead(repo, idsIn("a.test.ts", ["flaky", "known bug", "%i", "%s"]));
  expect(outcomes(results)).toEqual({ flaky: "passed", "known bug": "skipped", "%i": "passed", "%s": "failed" });
  expect(results["a.test.ts::flaky"].cases[0].flaky).toBe(true);
});

test("an old Jest's titles need not be text", () => {
  const assertionResults = [{ ancestorTitles: [2024], title: 7, status: "passed" }];
  const { root } = makeRepo({ "report.json": JSON.stringify({ testResults: [{ name: "a.js", assertionResults }] }) });
  expect(readJestReport(`${root}/report.json`)).toMatchObject([{ names: ["2024", "7"], outcome: "passed" }]);
});
