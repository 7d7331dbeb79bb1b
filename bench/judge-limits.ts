// Measures what the judge costs in calls, time, request size and memory: bun bench/judge-limits.ts
import { closeSync, mkdtempSync, openSync, readdirSync, rmSync, statSync, writeFileSync, writeSync } from "node:fs";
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

/** Eight open criteria, over a change that adds this many lines. They are not code, which keeps the floor short. */
async function repositoryWith(lines: number): Promise<string> {
  const root = folder();
  const judgments = Array.from({ length: 8 }, (_, at) => ({ text: `Rate ${at} is fair`, check: "judgment" }));
  const criteria = [{ text: "The rates exist", check: "artifact", path: "rates_0.txt" }, ...judgments];
  await Bun.write(
    join(root, ".shipmoor/acceptance.yaml"),
    JSON.stringify({ goal: GOAL, acceptance_criteria: criteria }),
  );
  git(root, "init", "--initial-branch=main");
  git(root, "add", "--all");
  git(root, "-c", "user.name=Bench", "-c", "user.email=bench@example.com", "commit", "--message=base");
  for (let file = 0; file < lines / 100; file++) {
    const rate = (_: unknown, at: number): string => `rate { zone: ${file}, kilos: ${at}, cents: ${at * 400} }\n`;
    writeFileSync(join(root, `rates_${file}.txt`), Array.from({ length: 100 }, rate).join(""));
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

const OUTPUT_LINE = "a line of output ✓\\n";

/**
 * A 200 MB transcript: one prompt, then records whose text is about `bytes` long. It is written in small parts,
 * because a child's peak memory is counted from its parent's.
 */
function resolved(kind: "tool results" | "prompts", bytes: number): void {
  const path = join(scratch, "session.jsonl");
  const record = (content: unknown): string => `${JSON.stringify({ type: "user", message: { content } })}\n`;
  const [opening, closing] = record(kind === "prompts" ? "@" : [{ type: "tool_result", content: "@" }]).split("@");
  const part = Buffer.from(OUTPUT_LINE.repeat(90));
  const file = openSync(path, "w");
  writeSync(file, record(GOAL));
  for (let at = 0; at < 200e6 / bytes; at++) {
    writeSync(file, `${opening}${at} `);
    for (let size = 0; size < bytes; ) size += writeSync(file, part);
    writeSync(file, `${closing}`);
  }
  closeSync(file);
  const { seconds, megabytes, stdout } = timed(scratch, "claim-check", "resolve", "--session", path);
  if (!stdout.includes(GOAL)) throw new Error("the prompt was not found");
  const size = (statSync(path).size / 1e6).toFixed(0);
  console.log(
    `${size} MB of ${kind} of ${bytes / 1000} kB: ${seconds.toFixed(1)} s, ${megabytes.toFixed(0)} MB at the peak`,
  );
}

for (const bytes of [3900, 7.7e6, 50e6]) resolved("tool results", bytes);
for (const bytes of [1950, 7.7e6]) resolved("prompts", bytes);
await judged(100);
await judged(50_000);
