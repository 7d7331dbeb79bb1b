import { expect, test } from "bun:test";
import { makeRepo } from "../../support/repo";
import { describeWith, PYTEST } from "../../support/toolchains";
import { counts, eventFor, hook, PYTHON_PROJECT, passedIn, pythonRepo } from "./support";

const run = (repo, ...words) => repo.run(["test-evidence", "run", ...(words.length > 0 ? ["--", ...words] : [])]);
const BROKEN = { "rates.py": PYTHON_PROJECT["rates.py"].replace('"4"', '"5"') };

describeWith(PYTEST, "test-evidence run", () => {
  test("finds the suite, shows its output and records it", () => {
    const repo = pythonRepo();
    expect(run(repo)).toMatchObject({ code: 0, stdout: expect.stringContaining("3 passed in") });
    expect(passedIn(repo)).toMatchObject({ status: "passed", source: "spool", counts: counts(3) });
    expect(repo.sh("git status --porcelain")).toBe("");
  });

  test("tests.command runs in the project's own Python", () => {
    const repo = pythonRepo({}, { ".shipmoor.yaml": "tests:\n  command: python3 -m pytest\n" });
    repo.sh("python3 -m venv --without-pip .venv");
    expect(run(repo).stderr).toContain(".venv/bin/python3: No module named pytest");
  });

  test("exits 1 on a failure, even one that the line hides", () => {
    const repo = pythonRepo();
    expect(run(repo, "RATE=5 python3 -m pytest || true").code).toBe(1);
    expect(repo.run(["test-evidence"]).code).toBe(1);
  });

  test("falls back on the report that the run wrote", () => {
    const repo = pythonRepo();
    expect(run(repo, "RATE=4", "python3", "-m", "pytest", "-qq", "--junitxml=out/a b.xml").code).toBe(0);
    expect(passedIn(repo)).toMatchObject({ status: "passed", source: "spool", counts: counts(3) });
  });

  test("a run that edits the code, or merely prints totals, records no pass", () => {
    const repo = pythonRepo({ "conftest.py": 'open("rates.py", "a").write("# x\\n")\n' });
    expect(run(repo, "python3 -m pytest").code).toBe(4);
    expect(run(repo, "echo", "3 passed in 0.01s").code).toBe(4);
    expect(passedIn(repo).status).toBe("not_checked");
  });
});

test("a command that is missing, or never ends, is an operational error", () => {
  const repo = makeRepo({ ".shipmoor.yaml": "tests:\n  timeout: 1\n" });
  expect([run(repo).code, run(repo, "no-such-runner").code, run(repo, "sleep 30").code]).toEqual([2, 3, 3]);
});

describeWith(PYTEST, "--high-assurance", () => {
  function claimedGreen(repo) {
    hook(repo, eventFor(repo, "pytest", { output: "3 passed in 0.01s" }));
    return repo;
  }

  test("runs the suite when there is nothing to reuse", () => {
    expect(passedIn(pythonRepo(), ["--high-assurance"])).toMatchObject({
      status: "passed",
      source: "run",
      counts: counts(3),
    });
  });

  test("keeps a harvest that it can confirm", () => {
    const passed = passedIn(claimedGreen(pythonRepo()), ["--high-assurance"]);
    expect(passed).toMatchObject({ status: "passed", source: "spool", rerun: { outcome: "confirmed" } });
    expect(passed.rerun.sampled).toHaveLength(3);
  });

  test("replaces one that a re-run contradicts", () => {
    const passed = passedIn(claimedGreen(pythonRepo(BROKEN)), ["--high-assurance"]);
    expect(passed).toMatchObject({ status: "failed", source: "run", failing: ["tests/test_rates.py::test_two"] });
  });

  test("does not trust one that it cannot repeat", () => {
    const repo = claimedGreen(pythonRepo());
    repo.sh("python3 -m venv --without-pip .venv");
    expect(passedIn(repo, ["--high-assurance"]).status).toBe("not_checked");
  });

  test("--attest-out states the result about this content", () => {
    const resultIn = (repo) => {
      repo.run(["test-evidence", "--attest-out", "reports/evidence.json"]);
      return JSON.parse(repo.read("reports/evidence.json")).predicate.result;
    };
    expect([resultIn(pythonRepo()), resultIn(claimedGreen(pythonRepo()))]).toEqual(["WARNED", "PASSED"]);
  });
});
