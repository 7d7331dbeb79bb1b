import { expect, test } from "bun:test";
import { join } from "node:path";
import { outputOf, run, shellArgv } from "../../src/core/process";
import { isRunning } from "../support/processes";
import { scratchFolder } from "../support/repo";

const sh = (line, options = {}) => run(shellArgv(line), { cwd: scratchFolder(), timeoutMs: 60_000, ...options });

test.each([
  ["times out", "sleep 600 & echo $!; wait", { timeoutMs: 2000 }, "timed_out"],
  ["exits", "sleep 600 & echo $!", {}, "exited"],
])("a process that %s takes its children with it", async (_, line, options, ending) => {
  const result = await sh(line, options);
  expect(result.ending).toBe(ending);
  expect(await isRunning(Number(outputOf(result)))).toBe(false);
});

test("long output keeps its start and end, and a flood is stopped", async () => {
  const long = await sh("echo first; seq 500000; echo last", { keepBytes: 1 << 20 });
  expect([long.truncated, long.stdout.length < 2 << 20]).toEqual([true, true]);
  expect(outputOf(long)).toMatch(/^first\n[\s\S]*\nlast\n$/);
  expect((await sh("yes", { floodBytes: 1 << 20 })).ending).toBe("flooded");
});

test("children get no signing or git variables", async () => {
  process.env.SHIPMOOR_SIGNING_KEY = "key.pem";
  const result = await sh("env").finally(() => delete process.env.SHIPMOOR_SIGNING_KEY);
  expect(outputOf(result)).not.toMatch(/^(SHIPMOOR_SIGNING_KEY|GIT_)/m);
});

test("a missing program is a result, not an exception", async () => {
  expect((await run(["no-such-program"], { cwd: "/", timeoutMs: 1000 })).ending).toBe("not_started");
});

test("kill -9 of shipmoor ends a child, and a daemon that left its group", async () => {
  const core = join(import.meta.dir, "../../src/core");
  const line = `${process.platform === "linux" ? "setsid" : ""} sleep 600 & echo $$ $!; exec env -i sleep 600`;
  const script = `const { run, shellArgv } = require("${core}/process"), { strayTag } = require("${core}/strays");
    const onOutput = (chunk) => { Bun.gc(true); setTimeout(() => console.log(Buffer.from(chunk).toString()), 200) };
    await run(shellArgv(${JSON.stringify(line)}), { cwd: "/", env: strayTag(), timeoutMs: 60_000, onOutput });`;
  const parent = Bun.spawn([process.execPath, "-e", script]);
  const { value } = await parent.stdout.getReader().read();
  const pids = Buffer.from(value).toString().trim().split(" ").map(Number);
  expect(pids.map((pid) => process.kill(pid, 0))).toEqual([true, true]);
  parent.kill("SIGKILL");
  expect(await Promise.all(pids.map(isRunning))).toEqual([false, false]);
});
