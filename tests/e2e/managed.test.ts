// A managed binary against the service as an operator runs it.

import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { decodeJwt } from "jose";
import { openStore } from "../../src/licensing/service/database";
import { DAY, epochSeconds } from "../../src/licensing/time";
import { BINARY, exec, makeRepo, scratchFolder } from "../support/repo";
import { licenseOf, makeStore, useServers } from "../support/service";
import { CHROMIUM, describeWith } from "../support/toolchains";

const dir = scratchFolder();
const managed = join(scratchFolder(), "shipmoor");
const { standIn } = useServers();
let service: Bun.Subprocess;
let url = "";

function operator(...args) {
  const { code, stdout, stderr } = exec([BINARY, "service", ...args, "--dir", dir], { cwd: dir });
  if (code !== 0) throw new Error(stderr);
  return stdout.trim();
}
const licensed = (plan) => ({
  SHIPMOOR_LICENSE_TOKEN: operator("license", "--email", `${crypto.randomUUID()}@example.com`, "--plan", plan),
});

/** Starts a program. `first` is the first thing that it prints. */
function start(argv, { cwd = dir, env = {} } = {}) {
  const child = Bun.spawn(argv, { cwd, env: { ...process.env, ...env }, stderr: "pipe" });
  const [early, whole] = child.stdout.tee();
  const first = early
    .getReader()
    .read()
    .then(({ value }) => new TextDecoder().decode(value));
  const ended = Promise.all([child.exited, new Response(whole).text(), child.stderr.text()]);
  return { child, first, ended: ended.then(([code, stdout, stderr]) => ({ code, stdout, stderr })) };
}

async function startService() {
  const { child, first } = start([BINARY, "service", "serve", "--dir", dir, "--port", URL.parse(url)?.port ?? "0"]);
  service = child;
  [url] = (await first).match(/http:\/\/127\.0\.0\.1:\d+/);
}

async function killService() {
  service.kill("SIGKILL");
  await service.exited;
}

const build = (...flags) =>
  exec([process.execPath, "build.ts", "--quick", "--outfile", managed, ...flags], {
    cwd: join(import.meta.dir, "../.."),
  });

beforeAll(async () => {
  operator("init");
  await startService();
  expect(build("--keys", join(dir, "keyset.json"), "--service-url", url).code).toBe(0);
}, 300_000);
afterAll(killService);

const run = (args, env, { cwd = dir, stdin = undefined } = {}) => exec([managed, ...args], { cwd, env, stdin });
const used = (env) => run(["usage", "--json"], env).json().used;
const enabled = (env) =>
  Object.entries(run(["capabilities", "--json"], env).json().capabilities).flatMap(([key, { enabled }]) =>
    enabled ? key : [],
  );

const SET = ".shipmoor/acceptance.yaml";
const CRITERIA = `goal: Add notes
acceptance_criteria:
  - { text: Notes exist, check: artifact, path: notes.md }
  - { text: Notes read well, check: judgment }
`;

/** A change whose suite and judge each leave a line in `log` when they start. */
function project(log = join(scratchFolder(), "log")) {
  const repo = makeRepo(
    {
      ".shipmoor.yaml": `tests:\n  command: echo suite >> ${log}; node --test\n`,
      "a.test.mjs":
        'import { test } from "node:test";\nimport assert from "node:assert";\ntest("a", () => assert.ok(process.pid));\n',
      "judge.sh": `#!/bin/sh\necho judge >> ${log}\necho '{"decision":"none","rationale":"fine"}'\n`,
    },
    {
      "notes.md": "Notes\n",
      [SET]: CRITERIA,
    },
  );
  repo.sh("git add -A");
  return {
    ...repo,
    started: () => (existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : []),
    check: (env, ...args) => run(["claim-check", ...args], env, { cwd: repo.root }),
  };
}

describeWith(CHROMIUM, "signing in with a browser", () => {
  let browser: import("playwright-core").Browser;
  beforeAll(async () => {
    const { chromium } = await import("playwright-core");
    browser = await chromium.launch({
      executablePath: Bun.which("chromium"),
      args: ["--disable-gpu", "--disable-quic"],
    });
  }, 300_000);
  afterAll(() => browser.close(), 300_000);

  async function login(email) {
    const env = { SHIPMOOR_HOME: scratchFolder() };
    const secret = operator("account", "add", "--email", email);
    const { first, ended } = start([managed, "login"], { env });
    const [link, code] = (await first).match(/http\S+=(\S+)/);
    const page = await browser.newPage();
    await page.goto(link);
    expect(await page.getByLabel("Code").inputValue()).toBe(code);
    await page.getByLabel("Email").fill(email);
    async function press(button, typed = secret) {
      await page.getByLabel("Account secret").fill(typed);
      await Promise.all([page.waitForEvent("load"), page.getByRole("button", { name: button }).click()]);
      return page.locator("main").innerText();
    }
    return { env, ended, press };
  }

  test("from login to logout", async () => {
    const { env, ended, press } = await login("zoë@example.com");
    expect(await press("Approve", "a guess")).toContain("do not match");
    expect(await press("Approve")).toContain("Sign-in approved");
    expect(await ended).toMatchObject({ code: 0, stdout: expect.stringContaining("Signed in as zoë@example.com") });
    expect(statSync(join(env.SHIPMOOR_HOME, "auth/credentials.json")).mode & 0o777).toBe(0o600);
    expect(run(["whoami"], env).stdout).toBe("zoë@example.com (plan free)\n");
    expect(run(["usage"], env).stdout).toStartWith("0 of 5 claim checks");
    expect(enabled(env)).toEqual(["scan"]);

    operator("account", "plan", "--email", "zoë@example.com", "--plan", "ic");
    const { plan, grant } = run(["auth", "status", "--json"], env).json();
    expect([plan, enabled(env).length]).toEqual(["ic", 6]);

    await killService();
    const offline = run(["auth", "status"], env);
    await startService();
    expect(offline).toMatchObject({ code: 0, stderr: expect.stringContaining("was not renewed") });

    expect(operator("grants")).toContain(grant);
    expect(run(["logout"], env).stdout).toBe("Signed out.\n");
    expect(operator("grants")).not.toContain(grant);
    expect(run(["whoami"], env)).toMatchObject({ code: 2, stderr: expect.stringContaining("not signed in") });
  });

  test("denied", async () => {
    const { env, ended, press } = await login("denier@example.com");
    expect(await press("Deny")).toContain("Sign-in denied");
    expect(await ended).toMatchObject({ code: 2, stderr: expect.stringContaining("the sign-in was denied") });
    expect(enabled(env)).toEqual([]);
  });

  test("expired", async () => {
    const { ended, press } = await login("late@example.com");
    openStore(dir).db.run("UPDATE device_codes SET expires_at = ?", [epochSeconds()]);
    expect(await press("Approve")).toContain("wrong, used or expired");
    expect(await ended).toMatchObject({ code: 2, stderr: expect.stringContaining("the code expired") });
  });
});

describe("plan free", () => {
  test("of twenty checks at once five run, and the count outlives the service", async () => {
    const env = licensed("free");
    const projects = Array.from({ length: 20 }, () => project());
    const argv = [managed, "claim-check", "--agent", "./judge.sh", "--intent-prompt", "Add notes"];
    const results = await Promise.all(projects.map(({ root }) => start(argv, { cwd: root, env }).ended));
    expect(results.map(({ code }) => code).sort()).toEqual([...Array(5).fill(0), ...Array(15).fill(2)]);
    results.forEach(({ code, stderr }, at) => {
      expect(new Set(projects[at].started())).toEqual(new Set(code === 0 ? ["suite", "judge"] : []));
      expect(stderr).toContain(code === 0 ? "of 5 this month" : "this month's 5 claim checks are used up");
    });
    await killService();
    await startService();
    const admitted = projects[results.findIndex(({ code }) => code === 0)];
    expect([used(env), admitted.check(env).code]).toEqual([5, 2]);
    expect(await Bun.file(`${admitted.root}/.shipmoor/claim-check.vsa.json`).exists()).toBe(true);
  });

  test("a usage error or an empty change costs nothing", () => {
    const env = licensed("free");
    const repo = project();
    const causeOf = (...args) => repo.check(env, ...args).stderr;
    expect(causeOf("--fail-on", "high")).toContain("unknown flag");
    expect(causeOf("--from", "nowhere")).toContain("nowhere");
    expect(causeOf("--config", "absent.yaml")).toContain("absent.yaml");
    expect(causeOf("--agent", "./absent")).toContain("judge agent not found");
    expect(repo.check(env, "--diff", "HEAD..HEAD").code).toBe(4);

    repo.write({ "ticket.md": "Add notes\n" }).run(["claim-check", "approve", "--intent-ticket", "ticket.md"]);
    repo.write({ "ticket.md": "Add notes, or not\n" });
    expect(causeOf("--intent-ticket", "ticket.md")).toContain("acceptance set tampered");
    repo.commit("agree on the set ahead of the work");
    repo.write({ "notes.md": "More notes\n" });
    expect(causeOf("--intent-ticket", "ticket.md")).toContain("acceptance set tampered");
    repo.write({ [SET]: "- [" });
    expect(causeOf()).toContain("acceptance set malformed");
    repo.write({ [SET]: null, [`${SET}.draft`]: "- [" });
    expect(causeOf()).toContain("acceptance set malformed");
    expect([used(env), repo.started()]).toEqual([0, []]);
  });

  test("nor does a usage error about a set that only a test run could show to be stale", () => {
    const env = licensed("free");
    const repo = project();
    repo.write({
      [SET]: 'goal: Add notes\nacceptance_criteria: [{ text: Notes exist, tests: ["a.test.mjs::a"] }]\n',
      "ticket.md": "Add notes\n",
    });
    repo.run(["claim-check", "approve", "--intent-ticket", "ticket.md"]);
    repo.commit();
    repo.write({ "ticket.md": "Add notes, or not\n" });
    expect(repo.check(env, "--intent-ticket", "ticket.md").stderr).toContain("acceptance set tampered");
    repo.write({ [`${SET}.draft`]: "- [" });
    expect(repo.check(env).stderr).toContain("acceptance set malformed");
    expect([used(env), repo.started()]).toEqual([0, []]);
  });

  test("does not reuse a recorded run, as ic does", () => {
    const [repo, ic] = [project(), licensed("ic")];
    expect(run(["test-evidence", "run", "--", "node --test"], ic, { cwd: repo.root }).code).toBe(0);
    const sourceFor = (env) => repo.check(env, "--json").json().evidence.tests.source;
    expect([sourceFor(ic), sourceFor(licensed("free"))]).toEqual(["spool", "run"]);
  });

  test("has scan, and none of the rest", () => {
    const [env, { root: cwd }] = [licensed("free"), project()];
    expect(run(["scan"], env, { cwd }).code).toBe(0);
    for (const line of [
      "review",
      "test-evidence",
      "test-evidence run",
      "harness install claude",
      "skills install claude",
    ]) {
      expect(run(line.split(" "), env, { cwd })).toMatchObject({
        code: 2,
        stderr: expect.stringContaining("not entitled"),
      });
    }
  });

  test("is refused while the service is down, and ic is not", async () => {
    const repo = project();
    await killService();
    const [free, started, ic] = [repo.check(licensed("free")), repo.started(), repo.check(licensed("ic"))];
    await startService();
    expect(free.stderr).toStartWith(`shipmoor: cannot reach the licence service at ${url}`);
    expect([free.code, started, ic.code]).toEqual([3, [], 0]);
  });
});

describe("licences", () => {
  test("a foreign, altered, unsigned or expired one is refused", async () => {
    const { root: cwd } = project();
    const token = licensed("free").SHIPMOOR_LICENSE_TOKEN;
    const [header, payload, signature] = token.split(".");
    const encoded = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");
    const bad = {
      unknown_signing_key: await licenseOf(makeStore(), "ic"),
      bad_signature: `${header}.${encoded({ ...decodeJwt(token), plan: "ic" })}.${signature}`,
      unsupported_algorithm: `${encoded({ alg: "none" })}.${payload}.`,
      expired: await licenseOf({ ...openStore(dir), now: () => epochSeconds() - 100 * DAY }, "ic"),
    };
    for (const [reason, SHIPMOOR_LICENSE_TOKEN] of Object.entries(bad)) {
      const { code, stderr } = run(["scan"], { SHIPMOOR_LICENSE_TOKEN }, { cwd });
      expect([code, stderr.split("\n")[0]]).toEqual([2, `shipmoor: license verification failed: ${reason}`]);
    }
  });

  test("a CI token is for scan alone, in either variable, until it is revoked", () => {
    const repo = project();
    const token = operator("ci-token", "--email", "ci@example.com");
    const ic = licensed("ic").SHIPMOOR_LICENSE_TOKEN;
    for (const env of [{ SHIPMOOR_TOKEN: token }, { SHIPMOOR_LICENSE_TOKEN: token }, { SHIPMOOR_TOKEN: ic }]) {
      expect(run(["scan"], env, { cwd: repo.root }).code).toBe(0);
      expect(repo.check(env)).toMatchObject({
        code: 2,
        stderr: expect.stringContaining("a CI token is for scan alone"),
      });
    }
    operator("revoke", decodeJwt(token).sid);
    expect(run(["scan"], { SHIPMOOR_TOKEN: token }, { cwd: repo.root }).stderr).toContain("revoked");
  });

  test("no proxy sees a request that is sent in the clear", async () => {
    const heard = [];
    const proxy = standIn((request) => new Response(String(heard.push(request.url))));
    const env = { ...licensed("free"), HTTP_PROXY: proxy, http_proxy: proxy, NO_PROXY: "", no_proxy: "" };
    expect([(await start([managed, "usage"], { env }).ended).code, heard]).toEqual([0, []]);
  });

  test("without one the harness is silent, and test runs are still recorded", () => {
    const { root: cwd } = project().write({ "app.js": 'import "./absent.js";\n' });
    const event = (more) => ({
      cwd,
      stdin: JSON.stringify({ cwd, session_id: "s", hook_event_name: "PostToolUse", ...more }),
    });
    const edit = event({ tool_name: "Write", tool_input: { file_path: join(cwd, "app.js") } });
    const hook = (env) => run(["harness", "hook", "claude-code", "post-tool-use"], env, edit);
    const silence = { code: 0, stdout: "", stderr: "" };
    for (const env of [{}, licensed("free"), { SHIPMOOR_LICENSE_TOKEN: "nonsense" }])
      expect(hook(env)).toMatchObject(silence);
    const ic = licensed("ic");
    expect(hook(ic).stdout).toContain("phantom_import");

    const { stdout } = exec(["node", "--test"], { cwd });
    const shell = event({
      tool_name: "Bash",
      tool_input: { command: "node --test" },
      tool_response: { stdout, stderr: "" },
    });
    expect(run(["test-evidence", "hook"], {}, shell)).toMatchObject(silence);
    expect(run(["test-evidence", "--json"], ic, { cwd }).json().passed.source).toBe("spool");
  });
});

test("doctor checks the licence", () => {
  const statusWith = (env) =>
    run(["doctor", "--json"], env)
      .json()
      .checks.find(({ name }) => name === "licence").status;
  expect([statusWith({}), statusWith(licensed("free"))]).toEqual(["failed", "passed"]);
});

test("a second init keeps the key", () => {
  const before = readFileSync(join(dir, "keyset.json"), "utf8");
  expect(operator("init")).toStartWith("Kept");
  expect(readFileSync(join(dir, "keyset.json"), "utf8")).toBe(before);
});

test("an operator restores a backup, and rotates its key", () => {
  const restored = scratchFolder();
  operator("backup", "--to", join(restored, "service.db"));
  const there = (...args) => exec([BINARY, "service", ...args, "--dir", restored], { cwd: restored });
  const kidsIn = (folder) => JSON.parse(readFileSync(join(folder, "keyset.json"), "utf8")).keys.map(({ kid }) => kid);
  there("init");
  expect([kidsIn(restored), there("account", "list").stdout.trim()]).toEqual([
    kidsIn(dir),
    operator("account", "list"),
  ]);

  there("key", "add");
  const [old, next] = kidsIn(restored);
  const scan = () => {
    const SHIPMOOR_LICENSE_TOKEN = there("license", "--email", "dev@example.com", "--plan", "ic").stdout;
    return run(["scan"], { SHIPMOOR_LICENSE_TOKEN }, { cwd: project().root });
  };
  expect(scan().code).toBe(0);
  expect([there("key", "use", next).code, there("key", "remove", old).code, kidsIn(restored)]).toEqual([0, 0, [next]]);
  expect(scan().stderr).toContain("unknown_signing_key");
});
