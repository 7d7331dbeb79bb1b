import { expect, test } from "bun:test";
import { makeRepo } from "../../support/repo";
import { agentRuns, counts, eventFor, hook, passedIn } from "./support";

const member = (name) => ({
  [`packages/${name}/package.json`]: JSON.stringify({ name: `@x/${name}`, scripts: { test: "node --test" } }),
  [`packages/${name}/${name}.test.js`]: `require("node:test").test("${name}", () => require("node:assert").ok(1));\n`,
});
const workspace = () =>
  makeRepo({
    "package.json": '{ "workspaces": ["packages/*"], "scripts": { "test": "pnpm -r test" } }',
    "turbo.json": '{ "tasks": { "test": {}, "@x/a#unit": {} } }',
    "packages/docs/package.json": "{}",
    ...member("a"),
    ...member("b"),
  });

const totals = (failed) =>
  `# tests 1,# suites 0,# pass ${1 - failed},# fail ${failed},# cancelled 0,# skipped 0,# todo 0`.split(",");

test.each([
  ["npm test --workspaces --if-present", "passed", 2],
  ["npm test -w @x/a", "partial", 1],
])("%s is recorded", (command, status, passed) => {
  expect(passedIn(agentRuns(workspace(), command))).toMatchObject({ status, counts: counts(passed) });
});

test.each([
  [0, "passed", counts(2)],
  [1, "failed", counts(1, 1)],
])("pnpm's interleaved output is read package by package, with %i failing", (fail, status, expected) => {
  const [a, b] = [totals(fail), totals(0)];
  const lines = a.flatMap((line, at) => [`packages/a test: ${line}`, `packages/b test: ${b[at]}`]);
  const output = ["packages/a test$ node --test", "packages/b test$ node --test", ...lines].join("\n");
  const repo = workspace();
  hook(repo, eventFor(repo, "pnpm test", { output, code: fail }));
  expect(passedIn(repo)).toMatchObject({ status, counts: expected });
});

const byTurbo = (name, cache, failed = 0) =>
  [`cache ${cache} 029a23c8`, ...totals(failed)].map((line) => `@x/${name}:test: ${line}`);
const byNx = (name, note = "") => [`> nx run @x/${name}:test${note}`, ...totals(0)];
const [FRESH, REPLAYED] = ["miss, executing", "hit, replaying logs"];

test.each([
  ["npx turbo run test", [byTurbo("a", FRESH), byTurbo("b", FRESH)], "passed", counts(2)],
  ["npx turbo test --continue", [byTurbo("a", FRESH, 1), byTurbo("b", REPLAYED)], "failed", counts(1, 1)],
  ["npx turbo test", [byTurbo("a", FRESH), byTurbo("b", REPLAYED)], "partial", counts(2)],
  ["npx turbo test --filter=@x/a", [byTurbo("a", FRESH)], "partial", counts(1)],
  ["npx turbo test --affected", [byTurbo("a", FRESH)], "not_checked", counts(0)],
  ["npx turbo test unit", [byTurbo("a", FRESH)], "not_checked", counts(0)],
  ["npx nx run-many -t test", [byNx("a"), byNx("b")], "passed", counts(2)],
  ["npx nx run-many -t test", [byNx("a", "  [local cache]"), byNx("b")], "partial", counts(2)],
  ["npx nx test @x/b", [byNx("b")], "partial", counts(1)],
  ["npx nx run @x/b:test", [byNx("b")], "partial", counts(1)],
  ["npx nx affected -t test", [byNx("b")], "not_checked", counts(0)],
])("%s, case %#", (command, tasks, status, expected) => {
  const repo = workspace();
  hook(repo, eventFor(repo, command, { output: tasks.flat().join("\n"), code: expected.failed }));
  expect(passedIn(repo)).toMatchObject({ status, counts: expected });
});

test.each([
  ["b.test.js", ["packages/b/b.test.js::b"]],
  ["same.test.js", []],
])("a failure in %s is never put in the wrong package", (file, failing) => {
  const repo = makeRepo({
    "package.json": '{ "workspaces": ["packages/*"] }',
    ...Object.fromEntries(
      ["a", "b"].flatMap((name) => [
        [`packages/${name}/package.json`, '{ "scripts": { "test": "vitest run" } }'],
        [`packages/${name}/${name}.test.js`, `test("${name}", () => expect(1).toBe(1));`],
        [`packages/${name}/same.test.js`, 'test("b", () => expect(1).toBe(1));'],
      ]),
    ),
  });
  const output = ` Test Files  2 passed (2)\n      Tests  2 passed (2)\n FAIL  ${file} > b\n Test Files  1 failed | 1 passed (2)\n      Tests  1 failed | 1 passed (2)`;
  hook(repo, eventFor(repo, "npm test --workspaces", { output, code: 1 }));
  expect(passedIn(repo)).toMatchObject({ status: "failed", counts: counts(3, 1), failing });
});

test("a Go package called doc is part of the suite", () => {
  const tests = (name) => `package ${name}\n\nimport "testing"\n\nfunc TestIt(t *testing.T) {}\n`;
  const repo = makeRepo({ "go.mod": "module a\n", "a_test.go": tests("a"), "doc/doc_test.go": tests("doc") });
  hook(repo, eventFor(repo, "go test .", { output: "ok  \ta\t0.1s\n" }));
  expect(passedIn(repo)).toMatchObject({ status: "partial", reason: expect.stringContaining("doc/doc_test.go") });
});
