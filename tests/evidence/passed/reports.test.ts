import { describe, expect, test } from "bun:test";
import { makeRepo } from "../../support/repo";
import { describeWith, PYTEST } from "../../support/toolchains";
import { counts, passedIn, pythonRepo } from "./support";

const testcase = (module, name, child = "") =>
  `<testcase classname="tests.${module}" name="${name}">${child}</testcase>`;
const RATES = testcase("test_rates", "test_two") + testcase("test_rates", "test_more");
const ZONES = testcase("test_zones", "test_nothing");
const report = (...cases) => `<testsuites><testsuite name="pytest">${cases.join("")}</testsuite></testsuites>`;
const GLOB = ["--report", "reports/*.xml"];

/** File dates are coarse, so steps whose order matters are kept a moment apart. */
function later(repo, step) {
  Bun.sleepSync(30);
  if (typeof step === "string") repo.sh(step);
  else repo.write(step);
  return repo;
}
const reported = (repo = pythonRepo()) => later(repo, { "reports/junit.xml": report(RATES, ZONES) });

describe("a report on disk", () => {
  test("is found in a usual place, and outlives commits, logs and our own state", () => {
    const repo = later(reported(pythonRepo({ "new.py": "" })), "git add -A; git commit -qm work; echo x > tests/a.log");
    expect(passedIn(repo)).toMatchObject({ status: "passed", source: "disk_report", counts: counts(3) });
  });

  test("need not be git-ignored, but may not be tracked", () => {
    const repo = later(pythonRepo(), { "out.xml": report(RATES, ZONES) });
    expect(passedIn(repo, ["--report", "out.xml"]).status).toBe("passed");
    repo.sh("git add out.xml");
    expect(passedIn(repo, ["--report", "out.xml"]).status).toBe("not_checked");
  });

  test.each([
    ["an edit", "echo >> rates.py"],
    ["a backdated edit", "echo >> rates.py; touch -t 200101010000 rates.py"],
    ["a move", "mv rates.py prices.py"],
    ["a deletion", "rm rates.py; sleep 0.05; echo x > a.log"],
    ["a committed deletion", "git rm -q rates.py; git commit -qm gone"],
    ["an untracked file's deletion", "rm tests/helper.py"],
  ])("is outdated by %s", (_, step) => {
    expect(passedIn(later(reported(pythonRepo({ "tests/helper.py": "" })), step), GLOB).status).toBe("not_checked");
  });

  test("a missing shard or a filtered test is partial", () => {
    const repo = later(pythonRepo(), { "reports/1.xml": report(ZONES, testcase("test_rates", "test_two")) });
    expect(passedIn(repo, GLOB)).toMatchObject({ status: "partial", reason: expect.stringContaining("test_more") });
  });

  test("tests of one name are told apart by their suites, and by how many there are", () => {
    const source = (group) =>
      `import { describe, it } from "node:test";\ndescribe("${group}", () => { it("works", () => {}); });\n`;
    const suite = (group) => `<testsuite name="${group}"><testcase classname="test" name="works"/></testsuite>`;
    const node = makeRepo({ "a.test.js": source("a"), "b.test.js": source("b") });
    expect(passedIn(later(node, { "junit.xml": `<testsuites>${suite("a")}${suite("b")}</testsuites>` })).status).toBe(
      "passed",
    );

    const twin = "def test_nothing():\n    assert 1\n";
    const packages = makeRepo({ "one/tests/test_zones.py": twin, "two/tests/test_zones.py": twin });
    expect(passedIn(later(packages, { "reports/one.xml": report(ZONES) })).status).toBe("partial");
    expect(passedIn(later(packages, { "reports/two.xml": report(ZONES) })).status).toBe("passed");
  });

  test("the worst duplicate wins", () => {
    const repo = later(reported(), { "reports/2.xml": report(testcase("test_zones", "test_nothing", "<failure/>")) });
    expect(passedIn(repo, GLOB)).toMatchObject({
      status: "failed",
      counts: counts(2, 1),
      failing: ["tests/test_zones.py::test_nothing"],
    });
  });

  test("a cut-off report spoils a pass, and other XML does not", () => {
    expect(passedIn(later(reported(), { "reports/coverage.xml": "<coverage></coverage>" }), GLOB).status).toBe(
      "passed",
    );
    expect(passedIn(later(reported(), { "reports/2.xml": "<testsuite><testc" }), GLOB).reason).toContain(
      "reports/2.xml: cut off",
    );
  });
});

describe("a report in CI", () => {
  const ci = (sha) => ({ CI: "true", GITHUB_SHA: sha });

  test("needs a clean tree at the commit being built", () => {
    const repo = reported();
    const head = repo.sh("git rev-parse HEAD");
    expect(passedIn(repo, GLOB, ci(head))).toMatchObject({ status: "passed", source: "ci_report" });
    expect(passedIn(repo, GLOB, ci("0".repeat(40))).status).toBe("not_checked");
    expect(passedIn(repo, GLOB, { CI: "true" }).status).toBe("not_checked");
    expect(passedIn(reported(repo.write({ "new.py": "" })), GLOB, ci(head)).reason).toContain("not clean");
  });

  test("may be of the pull request's merge of the head", () => {
    const repo = pythonRepo();
    repo.sh(
      "git switch -qc work; git commit -q --allow-empty -m work; git switch -q --detach main; git merge -q --no-ff -m merge work",
    );
    const env = ci(reported(repo).sh("git rev-parse HEAD"));
    expect(passedIn(repo, [...GLOB, "--diff", "main..work"], env).source).toBe("ci_report");
    expect(passedIn(repo, [...GLOB, "--diff", "work..main"], env).status).toBe("not_checked");
  });
});

describeWith(PYTEST, "pytest's own report", () => {
  test("inherited tests, tables and marks that the project leaves out make no gap", () => {
    const repo = pythonRepo({
      "pyproject.toml": '[tool.pytest.ini_options]\npythonpath = ["."]\naddopts = "-m \'not slow\'"\n',
      "tests/test_shapes.py":
        "import pytest\n\nclass Shared:\n    def test_shared(self):\n        assert 1\n\nclass TestOne(Shared):\n    pass\n\n" +
        '@pytest.mark.parametrize("n", [1, 2])\ndef test_rows(n):\n    assert n\n\n@pytest.mark.slow\ndef test_slow():\n    assert 1\n',
    });
    expect(passedIn(later(repo, "python3 -m pytest -q --junitxml=junit.xml"))).toMatchObject({
      status: "passed",
      counts: counts(6),
    });
  });
});
