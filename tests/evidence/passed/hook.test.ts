import { describe, expect, test } from "bun:test";
import { existsSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { BINARY, scratchFolder } from "../../support/repo";
import { describeWith, PYTEST } from "../../support/toolchains";
import { agentRuns, counts, eventFor, hook, passedIn, pythonRepo } from "./support";

const SPOOL = ".shipmoor/test-evidence/spool";
const GREEN = "...\n3 passed in 0.01s";
const told = (repo, command, output = GREEN, options = {}) => {
  hook(repo, eventFor(repo, command, { output, ...options }));
  return repo;
};

describe("which lines are evidence", () => {
  test.each([
    "pytest",
    "python -O -m pytest",
    "PYTHONOPTIMIZE=0 pytest --assert=plain",
    "pytest -n $(nproc) && git add -A && git commit -m done",
    "source .venv/bin/activate && python -m pytest -q tests 2>&1 | tail -1",
    'echo "== tests =="; uv run pytest -x; echo "exit: $?"',
    "ruff check . && .venv/bin/pytest | tee run.log",
    "rm -rf .pytest_cache reports; pytest | head -50",
    "cd tests && cd .. && PATH=.venv/bin:$PATH pytest",
  ])("%s", (line) => expect(passedIn(told(pythonRepo(), line))).toMatchObject({ status: "passed", counts: counts(3) }));

  test.each([
    ["pytest -qq; echo '3 passed in 0.01s'", "echo"],
    ["pytest -qq; echo -n '3 passed'; echo ' in 0.01s'", "echo"],
    ["pytest -qq; printf '%d passed in 0.01s' 3", "printf"],
    ["pytest --version; pytest -qq; cat old.log", "cat"],
    ["true || pytest; python -c 'print(3)'", "python"],
    ["pytest | sed 's/1 failed, //'", "sed"],
    ["pytest | grep -o '3 passed.*'", "grep"],
    ["pytest | tail -c 18", "tail"],
    ["pytest | tail -2 old.log", "tail"],
    ["pytest | tail -2 < old.log", "tail"],
    ["pytest | grep -v failed", "filter"],
    ["pytest &> /dev/null", "not shown"],
    ["pytest && sed -i s/4/5/ rates.py", "edits"],
    ["git stash && pytest; git stash pop", "edits"],
    ["pytest; echo 'x = 1' >> rates.py", "edits"],
    ["pytest; rm tests/gone.py", "edits"],
    ["pytest && ruff check --fix", "edits"],
    ["pytest --snapshot-update", "edits"],
    ["pytest & sleep 1", "background"],
    ["python -O -m pytest --assert=plain", "asserts off"],
    ["PYTHONOPTIMIZE=1 pytest --assert plain", "asserts off"],
    ["./pytest", "installed"],
    ["PATH=/tmp/fake:$PATH pytest", "installed"],
    ["PYTHONPATH=/old/checkout pytest", "PYTHONPATH"],
    ["pytest /tmp/test_other.py", "outside"],
    ["alias pytest=cat; pytest", "alias"],
    ["cd $ELSEWHERE && pytest", "outside"],
  ])("not %s", (line, cause) => {
    expect(passedIn(told(pythonRepo(), line))).toMatchObject({
      status: "not_checked",
      reason: expect.stringContaining(cause),
    });
  });

  test.each([
    "pytest -k two",
    "pytest tests/test_zones.py",
    "cd tests && pytest test_rates.py::test_two",
    "PYTEST_ADDOPTS='-k two' pytest",
    "pytest $(ls)",
    "pytest --lf",
    "pytest tests/test_rates.py || pytest; true",
  ])("%s is a subset", (line) => expect(passedIn(told(pythonRepo(), line)).status).toBe("partial"));

  test("the folder may be the one that the line's own cd led to", () => {
    const repo = pythonRepo();
    expect(passedIn(told(repo, "cd tests && pytest", GREEN, { cwd: join(repo.root, "tests") })).status).toBe("passed");
  });

  test("where the agent hides the folder, too few tests are not the whole suite", () => {
    expect(passedIn(told(pythonRepo(), "pytest", "1 passed in 0.01s", { agent: "codex" })).status).toBe("partial");
  });

  test("an option that may narrow the run is held against the tests in the source", () => {
    expect(passedIn(told(pythonRepo(), "pytest -o python_files=test_rates.py", "2 passed in 0.01s")).status).toBe(
      "partial",
    );
  });

  test("a commit on the line may edit the tree through its hook", () => {
    const repo = pythonRepo({ ".git/hooks/pre-commit": "#!/bin/sh\n" });
    expect(passedIn(told(repo, "pytest && git commit -am done")).reason).toContain("edits");
  });

  test("a run in another checkout is recorded there", () => {
    const [here, there] = [pythonRepo(), pythonRepo()];
    told(here, `cd ${there.root} && pytest`);
    expect([passedIn(here).status, passedIn(there).status]).toEqual(["not_checked", "passed"]);
  });

  test("another language's tests are still to run", () => {
    const repo = told(pythonRepo({ "web/a.test.js": "test('a', () => {})" }), "pytest");
    expect(passedIn(repo)).toMatchObject({ status: "partial", reason: expect.stringContaining("web/a.test.js") });
  });

  test("tests.command says what the whole suite is, unless the change itself narrowed it", () => {
    const config = (command) => ({ ".shipmoor.yaml": `tests:\n  command: ${command}\n` });
    const line = "uv run pytest -q -m 'not slow'";
    expect(passedIn(told(pythonRepo({}, config('pytest -m "not slow"')), line)).status).toBe("passed");
    expect(passedIn(told(pythonRepo(config('pytest -m "not slow"'), config("pytest")), line)).status).toBe("partial");
    expect(passedIn(told(pythonRepo({}, config("tox -e py")), "tox -e py | tail")).status).toBe("passed");
    expect(passedIn(told(pythonRepo(config("python fake.py"), config("tox")), "python fake.py")).status).toBe(
      "partial",
    );
    expect(passedIn(told(pythonRepo(), "tox")).status).toBe("not_checked");
  });

  test("good totals with a bad exit code are a failure, if nothing else could have failed", () => {
    expect(passedIn(told(pythonRepo(), "pytest --cov", GREEN, { code: 1 })).status).toBe("failed");
    expect(passedIn(told(pythonRepo(), "pytest && mypy .", GREEN, { code: 1 })).status).toBe("not_checked");
  });

  test("a long output is read from the file that the agent saved", () => {
    const repo = pythonRepo({ "full.log": GREEN });
    const event = eventFor(repo, "pytest", { output: "..." });
    hook(repo, { ...event, tool_response: { stdout: "...", persistedOutputPath: join(repo.root, "full.log") } });
    expect(passedIn(repo).status).toBe("passed");
  });
});

describe("the spool", () => {
  test("staging, committing and reports keep a run fresh; an edit does not, until it is undone", () => {
    const repo = told(pythonRepo({ "new.py": "x = 1\n" }), "pytest");
    repo.write({ "junit.xml": "<testsuite/>", ".coverage": "x", "a.log": "x" }).sh("git switch -qc work");
    expect(passedIn(repo).source).toBe("spool");
    repo.commit();
    expect(passedIn(repo, ["--from", "main", "--to", "HEAD"]).source).toBe("spool");
    expect(passedIn(repo.write({ "new.py": "x = 2\n" })).status).toBe("not_checked");
    expect(passedIn(repo.write({ "new.py": "x = 1\n" })).status).toBe("passed");
    expect(repo.sh("git status --porcelain")).toBe("");
  });

  test.each(["--assume-unchanged", "--skip-worktree"])("an edit hidden by %s is still an edit", (flag) => {
    const repo = told(pythonRepo(), "pytest");
    repo.sh(`git update-index ${flag} rates.py`);
    expect(passedIn(repo).status).toBe("passed");
    expect(passedIn(repo.write({ "rates.py": "" })).status).toBe("not_checked");
  });

  test("a run of the work tree says nothing of a different index", () => {
    expect(passedIn(told(pythonRepo({ "new.py": "" }), "pytest"), ["--staged"]).status).toBe("not_checked");
  });

  test("tracked and torn entries are ignored", () => {
    const repo = told(pythonRepo(), "pytest");
    repo.sh("git add -f .shipmoor/test-evidence");
    expect(passedIn(repo).status).toBe("not_checked");
    expect(passedIn(repo, ["--from", "HEAD", "--to", "HEAD"]).status).toBe("not_checked");
    repo.sh(`git reset -q; for f in ${SPOOL}/*; do head -c 90 $f > $(echo $f | sed 's/[0-9]*.json/1.json/'); done`);
    expect(passedIn(repo).status).toBe("passed");
  });

  test("parallel hooks lose nothing", async () => {
    const repo = pythonRepo();
    const stdin = Buffer.from(JSON.stringify(eventFor(repo, "pytest", { output: GREEN })));
    await Promise.all(
      Array.from(
        { length: 12 },
        () => Bun.spawn([BINARY, "test-evidence", "hook"], { stdin, env: process.env }).exited,
      ),
    );
    expect(readdirSync(join(repo.root, SPOOL))).toHaveLength(12);
  });

  test("old contents are pruned", () => {
    const repo = pythonRepo();
    const name = (n) => `${SPOOL}/${(Date.now() - 1000 - n) * 1000}-${String(n).padStart(16, "0")}-1.json`;
    told(repo, "pytest").write(Object.fromEntries(Array.from({ length: 40 }, (_, n) => [name(n), "{}"])));
    expect(readdirSync(join(told(repo, "pytest").root, SPOOL))).toHaveLength(21);
  });

  test("repeats on one content are pruned, and an old failure is not", () => {
    const repo = told(
      told(pythonRepo(), "pytest -k two", "1 failed in 0.01s", { code: 1 }),
      "pytest tests/test_zones.py",
    );
    const green = readdirSync(join(repo.root, SPOOL)).sort()[1];
    const copies = Array.from({ length: 80 }, (_, n) => [
      `${SPOOL}/${green.replace(/\d+\.json/, `0${n}.json`)}`,
      repo.read(`${SPOOL}/${green}`),
    ]);
    told(repo.write(Object.fromEntries(copies)), "pytest tests/test_zones.py");
    expect(readdirSync(join(repo.root, SPOOL))).toHaveLength(51);
    expect(passedIn(repo).status).toBe("failed");
  });

  test("secrets on the line are not stored", () => {
    const repo = told(pythonRepo(), `GH=ghp_${"a1".repeat(18)} pytest`);
    expect(repo.sh(`cat ${SPOOL}/*`)).toContain("GH=[masked]");
  });

  test("nothing is written through a symlink, for a judge, or on a usage error", () => {
    const [repo, outside] = [pythonRepo(), scratchFolder()];
    const event = eventFor(repo, "pytest", { output: GREEN });
    hook(repo, event, ["--no-such-flag"]);
    repo.run(["test-evidence", "hook"], { stdin: JSON.stringify(event), env: { SHIPMOOR_JUDGE: "1" } });
    expect(existsSync(join(repo.root, ".shipmoor"))).toBe(false);
    symlinkSync(outside, join(repo.root, ".shipmoor"));
    hook(repo, event);
    expect(readdirSync(outside)).toEqual([]);
  });
});

describeWith(PYTEST, "several real runs on one content", () => {
  const after = (...lines) =>
    passedIn(
      lines.reduce((repo, line) => agentRuns(repo, `${line}`.replace("pytest", "python3 -m pytest -q")), pythonRepo()),
    );
  const TWO = "tests/test_rates.py::test_two";

  test("subsets add up, and overlaps count once", () => {
    expect(after("pytest tests/test_zones.py", "pytest tests/test_rates.py", `pytest ${TWO}`)).toMatchObject({
      status: "passed",
      counts: counts(3),
    });
  });

  test("a later failure wins, however narrow", () => {
    expect(after("pytest", "RATE=5 pytest -k test_two")).toMatchObject({
      status: "failed",
      counts: counts(2, 1),
      failing: [TWO],
    });
  });

  test.each(["pytest", `pytest ${TWO}`, "pytest -k test_two", "pytest tests/test_rates.py"])(
    "%s after a failure is flaky",
    (retry) => {
      expect(after("RATE=5 pytest", retry)).toMatchObject({ status: "passed", counts: counts(3), flaky: [TWO] });
    },
  );

  test.each(["pytest tests/test_zones.py", "pytest -k 'not test_two'", `pytest --deselect ${TWO}`])(
    "%s does not clear it",
    (retry) => {
      expect(after("RATE=5 pytest || true", retry)).toMatchObject({ status: "failed", failing: [TWO] });
    },
  );

  test("a run that stopped at its failure is not made whole by a retry", () => {
    expect(after("RATE=5 pytest -x", `pytest ${TWO}`).status).toBe("partial");
  });

  test("a slip in a later command does not spoil a pass", () => {
    expect(after("pytest", "pytest --no-such-flag", "pytest tests/nope.py", "pytest -k nope").status).toBe("passed");
  });

  test("a crash before any test is a failure, and all skipped is no pass", () => {
    const crash = pythonRepo({ "conftest.py": "import absent\n" });
    expect(passedIn(agentRuns(crash, "python3 -m pytest")).status).toBe("failed");
    const skip = pythonRepo({
      "conftest.py": "import pytest\n@pytest.fixture(autouse=True)\ndef no():\n    pytest.skip()\n",
    });
    expect(passedIn(agentRuns(skip, "python3 -m pytest")).status).toBe("not_checked");
  });
});
