// Times the hook and a report from the spool against their yardsticks, side by side.
// Usage: bun bench/test-evidence-speed.ts
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { BINARY } from "./support";
import { compare, type Timing, timeProcess } from "./timing";

const scratch = mkdtempSync(join(tmpdir(), "shipmoor-bench-"));
const cwd = join(scratch, "repo");
const env = { ...process.env, CI: undefined, SHIPMOOR_HOME: join(scratch, "home") };

function write(path: string, text: string): string {
  const absolute = resolve(cwd, path);
  mkdirSync(dirname(absolute), { recursive: true });
  writeFileSync(absolute, text);
  return absolute;
}

const run = (argv: string[], stdin = ""): Timing => timeProcess(argv, cwd, env, stdin);

const hook = (command: string, stdout: string) => (): Timing => {
  const event = { hook_event_name: "PostToolUse", cwd, tool_name: "Bash", tool_input: { command } };
  return run([BINARY, "test-evidence", "hook"], JSON.stringify({ ...event, tool_response: { stdout } }));
};

try {
  for (let n = 0; n < 400; n++) write(`app/p${n % 20}/m${n}.py`, `def f():\n    return ${n}\n`);
  for (let n = 0; n < 100; n++) write(`tests/test_${n}.py`, `def test_rows():\n    assert ${n} + 1\n`);
  write("pytest.ini", "[pytest]\n");
  write(".gitignore", "reports/\n");
  run([
    "sh",
    "-c",
    "git init -qb main && git add -A && git -c user.name=b -c user.email=b@example.com commit -qm base",
  ]);
  write("app/p0/m0.py", "def f():\n    return -1\n");
  // Git reads every file that is as new as its index, which no repository in daily use has.
  run(["sh", "-c", "sleep 1.1 && git status"]);
  const empty = join(scratch, "empty");
  await Bun.build({ entrypoints: [write("../empty.ts", "")], compile: { outfile: empty }, bytecode: true });

  const rows = (n: number): string =>
    Array.from({ length: 1000 }, (_, row) => `<testcase classname="tests.test_${n}" name="test_rows[${row}]"/>`).join(
      "",
    );
  write("reports/big.xml", `<testsuite>${Array.from({ length: 100 }, (_, n) => rows(n)).join("")}</testsuite>`);
  const report =
    (...flags: string[]) =>
    (): Timing =>
      run([BINARY, "test-evidence", "--json", "--require-passed", ...flags]);
  compare({ "report of 100,000 results": report("--report", "reports/big.xml") }, 5);

  compare({
    "empty program": () => run([empty]),
    "hook, no test: ls tests": hook("ls tests", "test_1.py"),
    "hook, no test: npm run build": hook("npm run build", "built in 2s, 0 errors"),
    "hook, recording pytest": hook("pytest -q", "100 passed in 0.10s"),
  });
  write("app/p0/m0.py", "def f():\n    return -2\n");
  hook("pytest -q", "100 passed in 0.10s")();
  compare({ "git status": () => run(["git", "status"]), "report from the spool": report() });
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
