// Every command and hook, on a generated repository: Python modules, TypeScript modules, and unittest tests.

import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { git } from "../support";
import {
  type Benchmark,
  editHook,
  GIT_STATUS,
  harnessHook,
  remove,
  type Stage,
  settle,
  shellHook,
  shipmoor,
  stopHook,
} from "./commands";
import { type Command, HOME, run, SCRATCH } from "./timing";

export interface Size {
  files: number;
  /** How many files the large change edits. */
  changed: number;
  /** How many test results the JUnit report holds. */
  results: number;
}

const FOLDERS = 50;
const upTo = <T>(count: number, make: (n: number) => T): T[] => Array.from({ length: count }, (_, n) => make(n));
const count = (n: number): string => n.toLocaleString("en");

const pythonModule = (n: number): string => `app.p${n % FOLDERS}.m${n}`;
const pythonPath = (n: number): string => `${pythonModule(n).replaceAll(".", "/")}.py`;
const scriptPath = (n: number): string => `web/p${n % FOLDERS}/m${n}.ts`;

const pythonFunction = (name: string): string => `

def ${name}(values, limit):
    kept = [value for value in values if value < limit]
    if not kept:
        raise ValueError(json.dumps(values))
    return sum(kept)
`;

const scriptFunction = (name: string): string => `
export function ${name}(values: number[], limit: number): number {
  const kept = values.filter((value) => value < limit);
  if (kept.length === 0) throw new Error(JSON.stringify(values));
  return kept.reduce((sum, value) => sum + value);
}
`;

const testOf = (n: number, name: string): string => `import unittest

from ${pythonModule(n)} import ${name}


class Totals(unittest.TestCase):
    def test_rows(self):
        self.assertEqual(${name}([2, 3, 9], 5), 5)
`;

const ACCEPTANCE = `goal: Add up the values below a limit
acceptance_criteria:
  - text: Values below the limit are added up
    tests: [tests/test_added.py::Totals::test_rows]
`;

function write(cwd: string, path: string, text: string): void {
  mkdirSync(dirname(join(cwd, path)), { recursive: true });
  writeFileSync(join(cwd, path), text);
}

function generate(cwd: string, modules: number, tests: number): void {
  for (let n = 0; n < modules; n++) {
    const [python, script] = [
      `from ${pythonModule(n >> 1)} import total_0 as earlier\n`,
      `../../${scriptPath(n >> 1)}`,
    ];
    const names = upTo(4, (at) => `total_${at}`);
    write(cwd, pythonPath(n), `import json\n${n > 0 ? python : ""}${names.map(pythonFunction).join("")}`);
    write(cwd, scriptPath(n), `export { total_0 as earlier } from "${script}";\n${names.map(scriptFunction).join("")}`);
  }
  for (let n = 0; n < tests; n++) write(cwd, `tests/test_${n}.py`, testOf(n, "total_0"));
  write(cwd, "tests/__init__.py", "");
  write(cwd, ".gitignore", "reports/\n__pycache__/\n.venv/\n");
  write(cwd, ".shipmoor/acceptance.yaml", ACCEPTANCE);
  git(cwd, "init", "--quiet", "--initial-branch=main");
  git(cwd, "add", "--all");
  git(cwd, "-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0", "commit", "-qm", "Base");
  git(cwd, "repack", "-adq", "--window=0");
  // A version manager's `python3` can take longer to start than the tests take to run.
  run(cwd, { title: "making a venv", argv: ["python3", "-m", "venv", "--without-pip", ".venv"] });
  settle(cwd);
}

function junitReport(tests: number, results: number): string {
  const rows = upTo(results, (n) => `<testcase classname="tests.test_${n % tests}.Totals" name="test_rows[${n}]"/>`);
  return `<testsuite>${rows.join("")}<testcase classname="tests.test_added.Totals" name="test_rows"/></testsuite>`;
}

const GIT_CLONE: Command = {
  title: "git clone",
  argv: ["git", "clone", "--quiet", ".", join(SCRATCH, "clone")],
  before: remove(join(SCRATCH, "clone")),
};

const BARE_RUN: Command = {
  title: "claim-check's bound test, run once by hand",
  argv: [".venv/bin/python", "-m", "unittest", "tests.test_added"],
};

/** A judge that answers at once. */
const STAND_IN = `cat >/dev/null; echo '${JSON.stringify({ decision: "none", rationale: "Fine.", citations: [] })}'`;

export function onGenerated({ files, changed, results }: Size): Benchmark {
  const cwd = join(SCRATCH, `generated-${files}`);
  const [modules, tests] = [files * 0.4, files * 0.2];
  const sessionStart = harnessHook("session-start hook", cwd, "session-start", { source: "startup" });
  const suitePassed = `Ran ${tests + 1} tests in 0.100s\n\nOK`;
  const recordSuite = shellHook("shell hook, recording a test run", cwd, "python3 -m unittest", suitePassed);
  const evidence = (title: string, ...flags: string[]): Command =>
    shipmoor(`test-evidence, ${title}`, "test-evidence", "--json", "--require-passed", ...flags);
  // The suite's result comes from the spool, so all but the bound test's few runs is our own overhead.
  const claimCheck = (title: string): Command => shipmoor(`claim-check, ${title}`, "claim-check", "--floor-only");
  const everything = `${count(changed)} files changed`;

  /** Adds a function to the modules from `first` up to `end`, in both languages. */
  function edit(first: number, end: number): void {
    for (let n = first; n < end; n++) {
      appendFileSync(join(cwd, pythonPath(n)), pythonFunction("added"));
      appendFileSync(join(cwd, scriptPath(n)), scriptFunction("added"));
    }
  }

  const stages: Stage[] = [
    {
      setUp: () => generate(cwd, modules, tests),
      yardstick: GIT_STATUS,
      commands: [
        sessionStart,
        // It has work to do only after a pause, which is how a session starts.
        { ...harnessHook("prompt hook", cwd, "user-prompt-submit", {}), before: () => void run(cwd, sessionStart) },
        shipmoor("init", "init", "--print"),
        shipmoor("harness status", "harness", "status"),
        shipmoor("doctor", "doctor"),
        shipmoor("scan --all", "scan", "--all"),
      ],
    },
    {
      setUp() {
        run(cwd, sessionStart);
        appendFileSync(join(cwd, pythonPath(1)), pythonFunction("added"));
      },
      yardstick: GIT_STATUS,
      commands: [editHook("edit hook, one Python file", cwd, pythonPath(1)), shipmoor("scan, that file", "scan")],
    },
    {
      setUp: () => appendFileSync(join(cwd, scriptPath(1)), scriptFunction("added")),
      yardstick: GIT_STATUS,
      commands: [editHook("edit hook, one TypeScript file", cwd, scriptPath(1)), recordSuite],
    },
    {
      setUp: () => void run(cwd, recordSuite),
      yardstick: GIT_STATUS,
      commands: [evidence("from the spool")],
    },
    {
      setUp() {
        write(cwd, "tests/test_added.py", testOf(1, "added"));
        run(cwd, recordSuite);
      },
      yardstick: GIT_CLONE,
      commands: [{ ...claimCheck("cold"), before: remove(HOME) }, claimCheck("warm"), BARE_RUN],
    },
    {
      setUp: () => void run(cwd, claimCheck("for its statement")),
      yardstick: GIT_STATUS,
      commands: [
        shipmoor("verify", "verify", ".shipmoor/claim-check.vsa.json"),
        shipmoor("claim-check resolve", "claim-check", "resolve", "--intent", "Add up the values"),
        shipmoor("review, with a stand-in", "review", "--agent", STAND_IN),
      ],
    },
    {
      yardstick: BARE_RUN,
      commands: [shipmoor("test-evidence run, that test", "test-evidence", "run", "--", ...BARE_RUN.argv)],
    },
    {
      setUp: () => edit(2, 11),
      yardstick: editHook("the edit hook", cwd, pythonPath(1)),
      commands: [stopHook("stop hook, 20 files changed", cwd, pythonPath(1))],
    },
    {
      setUp: () => edit(11, changed / 2),
      yardstick: GIT_STATUS,
      commands: [
        editHook(`edit hook, ${everything}`, cwd, pythonPath(1)),
        stopHook(`stop hook, ${everything}`, cwd, pythonPath(1)),
        shipmoor(`scan, ${everything}`, "scan"),
      ],
    },
    {
      setUp() {
        // A report counts only if it is newer than every edit, and the clock that dates files is coarse.
        Bun.sleepSync(50);
        write(cwd, "reports/junit.xml", junitReport(tests, results));
      },
      yardstick: GIT_STATUS,
      commands: [evidence(`${everything}, ${count(results)} results`, "--report", "reports/junit.xml")],
    },
    {
      setUp: () => void run(cwd, recordSuite),
      yardstick: GIT_CLONE,
      commands: [claimCheck(everything)],
    },
  ];
  return { repository: `${count(files)} files`, cwd, stages };
}
