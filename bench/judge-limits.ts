// Measures what the judge costs in calls, time, request size and memory: bun bench/judge-limits.ts
import { appendFileSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onExit } from "../src/core/cleanup";
import { BINARY, git } from "./support";

const GOAL = "Charge light parcels for one kilo";
const scratch = mkdtempSync(join(tmpdir(), "shipmoor-bench-"));
onExit(() => rmSync(scratch, { recursive: true, force: true }));
const folder = (): string => mkdtempSync(join(scratch, "f-"));

function timed(cwd: string, ...args: string[]): { seconds: number; megabytes: number; stdout: string } {
  const started = performance.now();
  const env = { ...process.env, SHIPMOOR_HOME: join(scratch, "home") };
  const { exitCode, stdout, stderr, resourceUsage } = Bun.spawnSync([BINARY, ...args, "--json"], { cwd, env });
  if (exitCode !== 0) throw new Error(`shipmoor ${args[0]} exited with ${exitCode}: ${stderr}${stdout}`);
  const seconds = (performance.now() - started) / 1000;
  return { seconds, megabytes: resourceUsage.maxRSS / 1e6, stdout: stdout.toString() };
}

/** Eight open criteria, over a change that adds this many lines. */
async function repositoryWith(lines: number): Promise<string> {
  const root = folder();
  const judgments = Array.from({ length: 8 }, (_, at) => ({ text: `Rate ${at} is fair`, check: "judgment" }));
  const criteria = [{ text: "The rates exist", check: "artifact", path: "rates_0.py" }, ...judgments];
  await Bun.write(
    join(root, ".shipmoor/acceptance.yaml"),
    JSON.stringify({ goal: GOAL, acceptance_criteria: criteria }),
  );
  git(root, "init", "--initial-branch=main");
  git(root, "add", "--all");
  git(root, "-c", "user.name=Bench", "-c", "user.email=bench@example.com", "commit", "--message=base");
  for (let file = 0; file < lines / 100; file++) {
    const rate = (_: unknown, at: number): string =>
      `def rate_${file}_${at}(kilos):\n    return max(kilos, 1) * ${at}\n`;
    writeFileSync(join(root, `rates_${file}.py`), Array.from({ length: 50 }, rate).join(""));
  }
  return root;
}

async function judged(lines: number): Promise<void> {
  const [root, requests] = [await repositoryWith(lines), folder()];
  const standIn = `cat > "$(mktemp '${requests}/XXXXXX')"; sleep 1; echo '{"decision":"none"}'`;
  const check = (...flags: string[]): number => timed(root, "claim-check", "--intent-prompt", GOAL, ...flags).seconds;
  check("--floor-only");
  const [floor, full] = [check("--floor-only"), check("--agent", standIn)];
  const sizes = readdirSync(requests).map((name) => statSync(join(requests, name)).size);
  console.log(
    `${lines} changed lines, 8 open criteria, a 1 s judge: ${sizes.length} calls with the review's,`,
    `${(full - floor).toFixed(1)} s beyond a floor of ${floor.toFixed(1)} s, largest request ${Math.max(...sizes)} bytes`,
  );
}

/** A 200 MB transcript of one prompt and then records of one kind. */
function resolved(kind: string, contentOf: (at: number) => unknown): void {
  const path = join(scratch, "session.jsonl");
  const record = (content: unknown): string =>
    `${JSON.stringify({ type: "user", message: { role: "user", content } })}\n`;
  writeFileSync(path, record(GOAL));
  for (let at = 0; statSync(path).size < 200e6; at++) appendFileSync(path, record(contentOf(at)));
  const { seconds, megabytes, stdout } = timed(scratch, "claim-check", "resolve", "--session", path);
  if (!stdout.includes(GOAL)) throw new Error("the prompt was not found");
  console.log(`200 MB transcript of ${kind}: ${seconds.toFixed(1)} s, ${megabytes.toFixed(0)} MB at the peak`);
}

const text = (bytes: number, at: number): string => `${at} ${"a line of output ✓\n".repeat(bytes / 22)}`;
const toolResult = (bytes: number) => (at: number) => [{ type: "tool_result", content: text(bytes, at) }];

await judged(100);
await judged(50_000);
resolved("4 kB tool results", toolResult(4e3));
resolved("6 MB tool results", toolResult(6e6));
resolved("50 MB tool results", toolResult(50e6));
resolved("2 kB prompts", (at) => text(2e3, at));
resolved("6 MB prompts", (at) => text(6e6, at));
