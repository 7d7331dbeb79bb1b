import { afterEach, describe, expect, test } from "bun:test";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openJudge } from "../../src/judge/judge";
import { DEFAULTS } from "../../src/policy/defaults";
import { scratchFolder } from "../support/repo";
import { hasEnded, judgeOf, NONE, printing, standIn } from "./support";

const REQUEST = JSON.stringify({ messages: [{ role: "user", content: "Größe?" }] });
const ask = (agent, settings) => judgeOf(agent, settings).ask(REQUEST, "review");

const environment = { ...process.env };
afterEach(() => {
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, environment);
});

describe("naming a judge", () => {
  test("none is named", () => {
    expect(judgeOf(undefined)).toBeNull();
  });

  test.each([
    ["sh", "the judge agent preset 'sh' has no built-in headless-JSON command"],
    ["./absent", "judge agent not found: ./absent"],
    ["absent-judge --json", "judge agent not found: absent-judge"],
    ["MODEL='a b' \"absent judge\" | cat", "judge agent not found: absent judge"],
    [`${import.meta.path} --json`, "judge agent not found:"],
    [import.meta.dir, "judge agent not found:"],
  ])("%s is refused", (agent, message) => {
    expect(() => judgeOf(agent)).toThrow(expect.objectContaining({ exitCode: 2 }));
    expect(() => judgeOf(agent)).toThrow(message);
  });

  test("a preset that is not installed is refused", () => {
    process.env.PATH = scratchFolder();
    expect(() => judgeOf("claude")).toThrow("judge agent not found: claude");
  });

  test("a command is run as given", async () => {
    const { path, folder } = standIn(printing(NONE), "my judge");
    process.env.HOME = folder;
    const lines = [path, `A=1 '${path}' -x | cat`, "~/'my judge'", '"$HOME/my judge"', `cd ${folder} && ./my*`];
    for (const line of [...lines, `PATH=${folder}:$PATH 'my judge'`, `"$(echo ${folder})/my judge"`]) {
      expect(await ask(line)).toEqual({ answer: NONE });
    }
  });

  test("the config's command starts from the repository's root, and the flag beats it", async () => {
    const config = { ...DEFAULTS, review: { agent: "./judge" } };
    const { folder } = standIn(printing(NONE));
    expect(await openJudge(undefined, config, folder).ask(REQUEST, "review")).toEqual({ answer: NONE });
    expect(openJudge("cat -", config, folder).agent).toBe("cat -");
  });
});

describe("a preset", () => {
  const answer = JSON.stringify(NONE);
  test.each([
    ["claude", "claude", { type: "result", structured_output: NONE }, ["--tools\n\n", '"disableAllHooks":true']],
    [
      "codex",
      "codex",
      { type: "item.completed", item: { type: "agent_message", text: answer } },
      ["--disable\nhooks\n--disable\nshell_tool\n", "./answer.schema.json"],
    ],
    ["cursor", "cursor-agent", { type: "result", result: answer }, ["--mode\nask\n", "./.cursor/cli.json"]],
  ])("%s runs without tools in a folder of its own", async (preset, program, envelope, expected) => {
    const notes = `{ printf '%s\\n' "$@"; find . -type f; } > "$here/call"; pwd > "$here/cwd"; env > "$here/env"`;
    const agent = standIn(`${notes}\n${printing(envelope)}`, program);
    // Only the stand-in and the system's own tools, so that no installed agent can be reached.
    Object.assign(process.env, { PATH: `${agent.folder}:/usr/bin:/bin`, CLAUDECODE: "1", SHIPMOOR_SIGNING_KEY: "k" });
    expect(await ask(preset)).toEqual({ answer: NONE });
    expect(agent.requests()).toEqual([REQUEST]);
    for (const part of expected) expect(agent.read("call")).toContain(part);
    expect(agent.read("call")).not.toMatch(/^--(model|bare|max-turns|force|yolo)$/m);
    expect(agent.read("env")).toContain("SHIPMOOR_JUDGE=1\n");
    expect(agent.read("env")).not.toMatch(/^(CLAUDECODE|SHIPMOOR_SIGNING_KEY)=/m);
    expect(existsSync(agent.read("cwd").trim())).toBe(false);
  });
});

describe("a judge that misbehaves", () => {
  const FORK = `sleep 600 & echo $! > "$here/child"`;
  test.each([
    ["hangs", `${printing(NONE)}\ntrap '' TERM; wait`, "no reply within 3 s"],
    ["floods", "yes", "over the limit of 1 MiB"],
    ["floods stderr", "yes >&2", "over the limit"],
    ["rambles", `head -c 2000000 /dev/zero | tr '\\0' ' '\n${printing(NONE)}`, "over the limit"],
    ["dies", `${printing(NONE)}\nkill -9 $$`, /signal|exited with 137/],
    ["answers and fails", `${printing(NONE)}\necho 'rate limit' >&2; exit 1`, "exited with 1: rate limit"],
    ["is signed out", `${printing({ type: "result", is_error: true, result: "Run /login" })}\nexit 1`, "Run /login"],
    ["says nothing", "true", "the reply is empty"],
    ["writes bad UTF-8", `printf '{"decision":"none","rationale":"\\377"}'`, "not UTF-8"],
  ])("one that %s fails, and leaves no process", async (_, script, cause) => {
    const agent = standIn(`${FORK}\n${script}`);
    const timeout = script.endsWith("wait") ? 3 : 120;
    expect((await ask(agent.path, { claim_check: { timeout } })).error).toMatch(cause);
    expect(await hasEnded(agent.read("child").trim())).toBe(true);
  });

  test("one that forks, is noisy or never reads the request is still heard", async () => {
    const agent = standIn(`${FORK}\nhead -c 2000000 /dev/zero >&2\n${printing(NONE)}`);
    expect(await ask(agent.path)).toEqual({ answer: NONE });
    expect(await hasEnded(agent.read("child").trim())).toBe(true);
    const deaf = judgeOf(`echo '${JSON.stringify(NONE)}'`);
    expect(await deaf.ask(" ".repeat(1 << 20), "review")).toEqual({ answer: NONE });
  });
});

test("the documented wrapper talks to an OpenAI-compatible server", async () => {
  const docs = await Bun.file(join(import.meta.dir, "../../docs/judge.md")).text();
  const wrapper = /```python\n(.*?)```/s.exec(docs)[1];
  const path = join(scratchFolder(), "judge.py");
  writeFileSync(path, wrapper, { mode: 0o755 });
  const received = [];
  const POST = async (request) => {
    received.push(await request.json());
    return Response.json({ choices: [{ message: { role: "assistant", content: JSON.stringify(NONE) } }] });
  };
  await using server = Bun.serve({ hostname: "127.0.0.1", port: 0, routes: { "/v1/chat/completions": { POST } } });
  Object.assign(process.env, { JUDGE_URL: `${server.url}v1`, JUDGE_MODEL: "small" });
  expect(await ask(path)).toEqual({ answer: NONE });
  expect(received).toEqual([{ ...JSON.parse(REQUEST), model: "small" }]);
});
