import { expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { POM } from "../../support/java";
import { makeRepo } from "../../support/repo";
import { CARGO, describeWith, GO, MAVEN } from "../../support/toolchains";
import { agentRuns, counts, eventFor, hook, passedIn } from "./support";

const MODULES = join(import.meta.dir, "../../../node_modules");

/** Two tests in two files; the second fails when BREAK is set. */
function nodeRepo(script, heading) {
  const file = (name, check) =>
    `${heading}\nimport assert from "node:assert";\nit("${name}", () => { assert.ok(${check}); });\n`;
  const commonJs = (text) =>
    script === "jest" ? text.replace(/import assert from (.*);/, "const assert = require($1);") : text;
  const repo = makeRepo({
    ".gitignore": "node_modules\n",
    "package.json": JSON.stringify({ type: script === "jest" ? "commonjs" : "module", scripts: { test: script } }),
    "test/a.test.js": commonJs(file("one", "true")),
    "test/b.test.js": commonJs(file("two", "!process.env.BREAK")),
  });
  symlinkSync(MODULES, join(repo.root, "node_modules"));
  return repo;
}

describeWith("npm --version", "JavaScript runners behind `npm test`", () => {
  test.each([
    ["jest", ""],
    ["vitest run --no-cache", 'import { it } from "vitest";'],
    ["mocha", ""],
    ["node --test", 'import { it } from "node:test";'],
    ["bun test", 'import { it } from "bun:test";'],
  ])("%s", (script, heading) => {
    const repo = nodeRepo(script, heading);
    expect(passedIn(agentRuns(repo, "npm test 2>&1 | tail -12"))).toMatchObject({
      status: "passed",
      counts: counts(2),
    });
    expect(passedIn(agentRuns(repo, "BREAK=1 npm test", { agent: "codex" }))).toMatchObject({
      status: "failed",
      counts: counts(1, 1),
    });
  });

  test("shards are partial until the last one", () => {
    const repo = agentRuns(nodeRepo("jest", ""), "npx jest --shard=1/2");
    expect(passedIn(repo)).toMatchObject({ status: "partial", reason: expect.stringContaining("shard 2 of 2") });
    expect(passedIn(agentRuns(repo, "npx jest --shard=2/2"))).toMatchObject({ status: "passed", counts: counts(2) });
  });

  test.each([
    ["jest", "", 'require("absent");'],
    ["vitest run --no-cache", 'import { it } from "vitest";', 'import "absent";'],
  ])("%s: a file that does not load fails the run, however little of it the tail shows", (script, heading, broken) => {
    const repo = nodeRepo(script, heading).write({ "test/c.test.js": broken });
    const lines = repo.sh("npm test 2>&1 || true").split("\n");
    for (let shown = 1; shown <= 7; shown++) {
      hook(repo, eventFor(repo, `npm test 2>&1 | tail -${shown}`, { output: lines.slice(-shown).join("\n") }));
      expect(passedIn(repo).status).toMatch(/failed|not_checked/);
    }
    expect(passedIn(repo).status).toBe("failed");
  });

  test("node's pass for a file with no tests is none", () => {
    const repo = makeRepo({ "package.json": "{}", "a.test.js": "" });
    expect(passedIn(agentRuns(repo, "node --test")).status).toBe("not_checked");
  });
});

describeWith("python3 --version", "unittest", () => {
  test("behind make, and retried by its dotted name", () => {
    const source = (name) =>
      `import os, unittest\nclass T(unittest.TestCase):\n    def test_it(self):\n        self.assertNotEqual(os.environ.get("BREAK"), "${name}")\n`;
    const repo = makeRepo({
      Makefile: "test:\n\tpython3 -m unittest\n",
      "tests/__init__.py": "",
      "tests/test_a.py": source("a"),
      "tests/test_b.py": source("b"),
    });
    expect(passedIn(agentRuns(repo, "BREAK=a make test"))).toMatchObject({ status: "failed", counts: counts(1, 1) });
    const retried = passedIn(agentRuns(repo, "python3 -m unittest tests.test_a.T.test_it"));
    expect(retried).toMatchObject({ status: "passed", counts: counts(2), flaky: ["tests/test_a.py::T::test_it"] });
  });
});

describeWith(GO, "go test", () => {
  const goTest = (name, check) =>
    `package ${name}\n\nimport (\n"os"\n"testing"\n)\n\nfunc TestIt(t *testing.T) {\nif os.Getenv("${check}") != "" {\nt.Fatal("no")\n}\n}\n`;
  const goRepo = () =>
    makeRepo({
      "go.mod": "module example.com/m\n\ngo 1.21\n",
      "a/a_test.go": goTest("a", "BREAK"),
      "b/b_test.go": goTest("b", "NEVER"),
    });

  test("packages add up, by folder or import path", () => {
    const repo = agentRuns(goRepo(), "cd a && go test");
    expect(passedIn(repo).status).toBe("partial");
    expect(passedIn(agentRuns(repo, "go test example.com/m/b"))).toMatchObject({ status: "passed", counts: counts(2) });
  });

  test.each([
    "BREAK=1 go test ./... | tail -2",
    "BREAK=1 go test -v ./... | tail -5",
    "BREAK=1 go test -json ./... | tail -7",
    "BREAK=1 go test ./... | grep ok",
    "go test -run Nope ./...",
  ])("%s is no pass", (line) => {
    expect(passedIn(agentRuns(goRepo(), line)).status).not.toBe("passed");
  });

  test("a retry by name clears a failure", () => {
    const repo = agentRuns(goRepo(), "BREAK=1 go test ./...");
    expect(passedIn(repo).failing).toEqual(["a/a_test.go::TestIt"]);
    expect(passedIn(agentRuns(repo, "go test -run '^TestIt$' ./a"))).toMatchObject({
      status: "passed",
      flaky: ["a/a_test.go::TestIt"],
    });
  });

  test("a package does not stand for those below it", () => {
    const repo = goRepo().write({ "m_test.go": goTest("m", "NEVER") });
    expect(passedIn(agentRuns(repo, "go test")).status).toBe("partial");
    expect(passedIn(agentRuns(repo, "go test ./a/... ./b/")).status).toBe("passed");
  });

  test("a nested module is not reached", () => {
    const repo = goRepo().write({ "b/go.mod": "module example.com/b\n" });
    expect(passedIn(agentRuns(repo, "go test ./...")).status).toBe("partial");
  });
});

describeWith(CARGO, "cargo test", () => {
  test("the totals of its binaries add up, and a filter is a subset", () => {
    const repo = makeRepo({
      ".gitignore": "target/\nCargo.lock\n",
      "Cargo.toml": '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"\n',
      "src/lib.rs": "#[test]\nfn inner() { assert_eq!(1, 1); }\n",
      "tests/outer.rs": "#[test]\nfn outer() { assert_eq!(1, 1); }\n",
    });
    expect(passedIn(agentRuns(repo, "cargo test inner")).status).toBe("partial");
    expect(passedIn(agentRuns(repo, "cargo test"))).toMatchObject({ status: "passed", counts: counts(2) });
  });
});

describeWith(MAVEN, "Maven", () => {
  test("its totals are read from the console, and under -q from its reports", () => {
    const source = (name) =>
      `package com.example;\nimport org.junit.jupiter.api.*;\nclass ${name} {\n@Test void works() { Assertions.assertEquals(1, 1); }\n}\n`;
    const repo = makeRepo({
      ".gitignore": "target/\n",
      "pom.xml": POM,
      "src/test/java/com/example/OneTest.java": source("OneTest"),
      "src/test/java/com/example/TwoTest.java": source("TwoTest"),
    });
    expect(passedIn(agentRuns(repo, "mvn -B test -Dtest=OneTest"))).toMatchObject({
      status: "partial",
      source: "spool",
      counts: counts(1),
    });
    expect(passedIn(agentRuns(repo, "mvn -q test"))).toMatchObject({
      status: "passed",
      source: "disk_report",
      counts: counts(2),
    });
  });
});
