import { describe, expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { BINARY, exec, makeRepo, scratchFolder } from "../support/repo";

const MEDIUM = { "a.py": "def add(item, cart=[]):\n    return [*cart, item]\n" };

describe("scan", () => {
  test("--fail-on beats the config's threshold", () => {
    const repo = makeRepo({ ".shipmoor.yaml": "thresholds:\n  fail_on: medium\n" }, MEDIUM);
    expect(repo.run(["scan", "--json"]).json()).toMatchObject({
      verdict: "BLOCKED",
      counts: { medium: 1 },
      scanned: 1,
    });
    expect(repo.run(["scan", "--fail-on", "high"]).code).toBe(0);
  });

  test("old faults are listed on request, and do not fail it", () => {
    const base = { ".shipmoor.yaml": "diff:\n  only_introduced: false\n", "a.py": "import gone\n" };
    const result = makeRepo(base, { "a.py": "import gone\n\nX = 1\n" }).run(["scan"]);
    expect(result.stdout).toContain("was there before");
    expect(result.code).toBe(0);
  });

  test("an override is a loosening only below the rule's own severity", () => {
    const loosened = (severity) => {
      const config = `rules:\n  severity_overrides:\n    error.swallowed: ${severity}\n`;
      return makeRepo({}, { ".shipmoor.yaml": config }).run(["scan", "--json"]).json().findings;
    };
    expect(loosened("medium")).toEqual([]);
    expect(loosened("low")).toMatchObject([{ rule_id: "gate.loosened" }]);
  });

  test("scripts are still parsed when addresses are too few for raw transfer", () => {
    const { root } = makeRepo({}, { "a.ts": "debugger;\n" });
    const result = exec(["sh", "-c", 'ulimit -v 4000000 2>/dev/null; "$0" scan --json', BINARY], { cwd: root });
    expect(result.json().findings).toMatchObject([{ rule_id: "typescript.debug.debugger" }]);
  });

  test("an empty change suggests a flag", () => {
    expect(makeRepo(MEDIUM).run(["scan", "--staged"]).stdout).toContain("--changed");
  });

  test("outside git, every file is new", () => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, "a.js"), 'import "./gone.js";\n');
    expect(exec([BINARY, "scan"], { cwd }).code).toBe(1);
  });

  test("SARIF explains each rule, and encodes paths", () => {
    const [run] = makeRepo({}, { "my lib/é.js": 'import "./gone.js";\n' }).run(["scan", "--sarif"]).json().runs;
    expect(run.tool.driver.rules[0].fullDescription.text).toContain("Agents import modules");
    expect(run.results[0].locations[0].physicalLocation.artifactLocation.uri).toBe("my%20lib/%C3%A9.js");
  });
});

test("rules lists ids that explain accepts, and explain mends a slip", () => {
  const run = (...args) => exec([BINARY, ...args], { cwd: scratchFolder() });
  expect(run("rules", "--json").json().rules).toContainEqual(expect.objectContaining({ id: "go.error.swallowed" }));
  expect(run("explain", "go.error.swallowed").stdout).toContain("err != nil");
  expect(run("explain", "phantom_imprt")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("'phantom_import'"),
  });
});
