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
    "packages/docs/package.json": "{}",
    ...member("a"),
    ...member("b"),
  });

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
  const totals = (failed) =>
    `# tests 1,# suites 0,# pass ${1 - failed},# fail ${failed},# cancelled 0,# skipped 0,# todo 0`;
  const [a, b] = [totals(fail), totals(0)].map((text) => text.split(","));
  const lines = a.flatMap((line, at) => [`packages/a test: ${line}`, `packages/b test: ${b[at]}`]);
  const output = ["packages/a test$ node --test", "packages/b test$ node --test", ...lines].join("\n");
  const repo = workspace();
  hook(repo, eventFor(repo, "pnpm test", { output, code: fail }));
  expect(passedIn(repo)).toMatchObject({ status, counts: expected });
});
