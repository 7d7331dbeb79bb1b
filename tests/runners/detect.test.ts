import { expect, test } from "bun:test";
import { commandFor, suiteCommands } from "../../src/runners/detect";
import { makeRepo } from "../support/repo";

const scripts = (test) => JSON.stringify({ scripts: { test } });
const suitesOf = async (files) =>
  suiteCommands(await makeRepo(files).project()).map(({ folder, runs, besides }) => [
    folder,
    runs[0]?.runner.name,
    besides,
  ]);

test("each package of a workspace has its own runner, and examples have none", async () => {
  const suites = await suitesOf({
    "package.json": scripts("turbo run test"),
    "tools/a.test.js": "",
    "api/pyproject.toml": '[dependency-groups]\ndev = ["pytest"]\n',
    "api/tests/test_a.py": "",
    "cli/go.mod": "module cli\n",
    "cli/a_test.go": "package cli\n",
    "examples/demo/go.mod": "module demo\n",
    "examples/demo/a_test.go": "package demo\n",
    "java/pom.xml": "<project/>",
    "java/src/test/java/com/example/ATest.java": "",
    "web/package.json": scripts("eslint . && vitest"),
    "web/a.test.ts": "",
  });
  expect(suites).toEqual([
    ["api", "pytest", "nothing"],
    ["cli", "go test", "nothing"],
    ["java", "maven", "nothing"],
    ["web", "vitest", "linting"],
  ]);
});

test("a script that runs other tests too is not cut down to the runner that we know", async () => {
  expect(await suitesOf({ "package.json": scripts("tap && jest"), "a.test.js": "" })).toEqual([["", "jest", "more"]]);
});

test("a file that imports another runner than its package's is run by that one", async () => {
  const project = await makeRepo({
    "package.json": scripts("vitest"),
    "a.test.js": "",
    "b.test.js": 'import "node:test";',
  }).project();
  expect(["a.test.js", "b.test.js"].map((path) => commandFor(project, path).runner.name)).toEqual([
    "vitest",
    "node:test",
  ]);
});

test("of several runs in tests.command, the one aimed at the file is taken", async () => {
  const project = await makeRepo({ "unit/test_a.py": "", "e2e/test_b.py": "" }).project();
  expect(commandFor(project, "e2e/test_b.py", "pytest unit && DB=1 pytest e2e/").env).toEqual({ DB: "1" });
});
