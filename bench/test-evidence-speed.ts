// Times the hook and a report from the spool against their yardsticks, side by side.
// Usage: bun bench/test-evidence-speed.ts
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { BINARY, median } from "./support";

const ROUNDS = 60;
const scratch = mkdtempSync(join(tmpdir(), "shipmoor-bench-"));
const cwd = join(scratch, "repo");
const env = { ...process.env, CI: undefined, SHIPMOOR_HOME: join(scratch, "home") };

function write(path: string, text: string): string {
  const absolute = resolve(cwd, path);
  mkdirSync(dirname(absolute), { recursive: true });
  writeFileSync(absolute, text);
  return absolute;
}

interface Timing {
  wall: number;
  cpu: number;
}

function run(argv: string[], stdin = ""): Timing {
  const started = performance.now();
  const { exitCode, stderr, resourceUsage } = Bun.spawnSync(argv, { cwd, env, stdin: Buffer.from(stdin) });
  if (exitCode !== 0) throw new Error(`${argv.join(" ")} exited ${exitCode}: ${stderr}`);
  return { wall: performance.now() - started, cpu: Number(resourceUsage.cpuTime.total) / 1000 };
}

/** Prints median times, and their ratio to the first command's. They take turns, so that a busy machine slows them alike. */
function compare(commands: Record<string, () => Timing>, rounds = ROUNDS): void {
  const timings = Array.from({ length: rounds }, () => Object.values(commands).map((command) => command()));
  const medianOf = (at: number, kind: keyof Timing): number => median(timings.map((round) => round[at]?.[kind] ?? 0));
  for (const [at, name] of Object.keys(commands).entries()) {
    const figure = (kind: keyof Timing): string =>
      `${kind} ${medianOf(at, kind).toFixed(1).padStart(6)} ms ${(medianOf(at, kind) / medianOf(0, kind)).toFixed(1)}x`;
    console.log(`${name.padEnd(30)} ${figure("wall")}   ${figure("cpu")}`);
  }
}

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
