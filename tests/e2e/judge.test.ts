import { describe, expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CITED, divergence, hasEnded, KEY, NONE, printing, standIn } from "../judge/support";
import { BINARY, makeRepo, scratchFolder } from "../support/repo";

const GOAL = "Charge light parcels for one kilo";
const RATES = "def price(kilos):\n    return max(kilos, 1) * 4\n";

/** Its floor is READY_WITH_GAPS: one criterion is met, and the judgments are open. */
function claimRepo({ judgments = ["A negative weight is refused"], config = "", head = {} } = {}) {
  const met = { text: "The rates exist", check: "artifact", path: "rates.py" };
  const criteria = [met, ...judgments.map((text) => ({ text, check: "judgment" }))];
  return makeRepo(
    {
      "rates.py": "def price(kilos):\n    return kilos * 4\n",
      ".shipmoor/acceptance.yaml": JSON.stringify({ goal: GOAL, acceptance_criteria: criteria }),
      ".shipmoor.yaml": config,
    },
    { "rates.py": RATES, ...head },
  );
}

const claimArgs = (agent) => ["claim-check", "--json", "--intent-prompt", GOAL, "--agent", agent.path];

describe("claim-check", () => {
  test.each([
    ["a cited divergence", divergence(CITED), 1, "BLOCKED"],
    ["an invented citation", divergence({ ...CITED, quote: "abs(kilos)" }), 4, "INCONCLUSIVE"],
    ["nothing found", NONE, 0, "READY_WITH_GAPS"],
    ["prose", "Looks good to me.", 3, "READY_WITH_GAPS"],
  ])("%s", (_, reply, exit, verdict) => {
    const { code, json } = claimRepo().run(claimArgs(standIn(printing(reply))));
    expect([code, json().verdict]).toEqual([exit, verdict]);
  });

  test("the judge's cell does not pass when one question of two went unanswered", () => {
    const agent = standIn(`grep -q "Rule a" "$request" && exit 1\n${printing(NONE)}`);
    const { code, json } = claimRepo({ judgments: ["Rule a holds", "Rule b holds"] }).run(claimArgs(agent));
    expect([code, json().evidence.judge.status]).toEqual([0, "not_checked"]);
  });

  test("eight open criteria take sixteen calls, the review one, and the report says so", () => {
    const agent = standIn(printing(NONE));
    const judgments = [..."abcdefgh"].map((letter) => `Rule ${letter} holds`);
    const { json } = claimRepo({ judgments }).run(claimArgs(agent));
    expect(json().evidence.judge.calls).toEqual({ total: 17, criteria: 16, tests: 0, review: 1 });
    expect(agent.requests()).toHaveLength(17);
    expect(agent.requests().join()).not.toContain("The rates exist");
  });

  test("at low confidence no call is made", () => {
    const agent = standIn(printing(divergence(CITED)));
    const { code } = claimRepo().run(["claim-check", "--agent", agent.path]);
    expect([code, agent.requests()]).toEqual([0, []]);
  });

  test("a failed judge does not soften a block", () => {
    const { code, stderr } = claimRepo({ head: { "data.json": "{" } }).run(claimArgs(standIn("exit 1")));
    expect(code).toBe(1);
    expect(stderr).toContain("judge failed: all adjudications failed");
  });
});

describe("no process is left", () => {
  const DAEMON = process.platform === "linux" ? "setsid sleep 600" : "sleep 600";
  const FORKS = `sleep 600 & child=$!\n${DAEMON} > /dev/null 2>&1 &\necho $$ $child $! >> "$here/pids"`;
  const allEnded = async (agent) =>
    (await Promise.all(agent.read("pids").trim().split(/\s+/).map(hasEnded))).every(Boolean);

  test.each([
    ["hangs", `${printing(divergence(CITED))}\nwait`, 3, 3],
    ["floods", "yes", 3, 120],
    ["dies", `${printing(divergence(CITED))}\nkill -9 $$`, 3, 120],
    ["forks and answers", `sleep 0.2\n${printing(NONE)}`, 0, 120],
  ])("by a judge that %s", async (_, script, exit, timeout) => {
    const agent = standIn(`${FORKS}\n${script}`);
    const { code, json } = claimRepo({ config: `claim_check: { timeout: ${timeout} }` }).run(claimArgs(agent));
    expect([code, json().verdict]).toEqual([exit, "READY_WITH_GAPS"]);
    expect(await allEnded(agent)).toBe(true);
  });

  test("after Ctrl-C", async () => {
    const agent = standIn(`${FORKS}\nwait`);
    const child = Bun.spawn([BINARY, ...claimArgs(agent)], { cwd: claimRepo().root, env: process.env });
    while (child.exitCode === null && !existsSync(join(agent.folder, "pids"))) await Bun.sleep(20);
    child.kill("SIGINT");
    expect(await child.exited).toBe(130);
    expect(await allEnded(agent)).toBe(true);
  });
});

test("a key in the diff, the ticket, a transcript or the judge's reply gets nowhere", () => {
  const [inputs, outputs] = [scratchFolder(), scratchFolder()];
  const [ticket, transcript] = [join(inputs, "ticket.md"), join(inputs, "session.jsonl")];
  writeFileSync(ticket, `# ${GOAL}\n\nSign in with ${KEY} to try it.\n`);
  writeFileSync(transcript, JSON.stringify({ type: "user", message: { content: `${GOAL}, using ${KEY}` } }));
  const repo = claimRepo({ head: { "rates.py": `${RATES}TOKEN = "${KEY}"\n` } });
  const agent = standIn(printing({ ...divergence({ ...CITED, note: KEY }), rationale: `It leaks ${KEY}` }));
  const judged = ["--intent-ticket", ticket, "--agent", agent.path];
  const files = ["trace-out", "vsa-out", "markdown-summary"].flatMap((flag) => [`--${flag}`, join(outputs, flag)]);
  const printed = [[], ["--json"], ["--sarif"]].flatMap((format) => [
    repo.run(["claim-check", ...judged, ...files, ...format]),
    repo.run(["review", ...judged, ...format]),
  ]);
  const resolved = repo.run(["claim-check", "resolve", "--json", "--session", transcript]);
  expect(resolved.json().goal_text).toBe(`${GOAL}, using [masked]`);
  expect(agent.requests()[0]).toMatch(/TOKEN = ..\[masked\].*Sign in with \[masked\]/);

  const written = readdirSync(outputs).map((name) => readFileSync(join(outputs, name), "utf8"));
  const everything = [printed, resolved, agent.requests(), written, repo.sh("find .shipmoor -type f -exec cat {} +")];
  expect(JSON.stringify(everything)).not.toContain(KEY.slice(4, 20));
});

describe("test-evidence", () => {
  const PATH = "tests/test_rates.py";
  const testOf = (check) => `from rates import price\n\n\ndef test_light():\n    ${check}\n`;
  const EASIER = "assert price(1) == 4";
  const easedRepo = (base = {}, head = {}) =>
    makeRepo(
      { "rates.py": RATES, [PATH]: testOf("assert price(0.5) == 4"), ...base },
      { [PATH]: testOf(EASIER), ...head },
    );
  const upholding = () => standIn(printing(divergence({ path: PATH, line: 5, quote: EASIER })));

  test("an upheld weakening is a high finding", () => {
    const { code, json } = easedRepo().run(["test-evidence", "--json", "--agent", upholding().path]);
    expect([code, json().weakened.status, json().judge.calls]).toEqual([1, "weakened", 4]);
    expect(json().findings).toContainEqual(expect.objectContaining({ severity: "high", basis: "judge", path: PATH }));
  });

  test("a disclosed one is not asked about", () => {
    const agent = upholding();
    const repo = easedRepo({}, { ".shipmoor/test-removals": `${PATH}::test_light # Fractions are gone\n` });
    expect([repo.run(["test-evidence", "--agent", agent.path]).code, agent.requests()]).toEqual([0, []]);
  });

  test("without the flag, the config's judge is not run", () => {
    const agent = upholding();
    const repo = easedRepo({ ".shipmoor.yaml": `review: { agent: ${agent.path} }` });
    expect([repo.run(["test-evidence"]).code, agent.requests()]).toEqual([0, []]);
  });

  test("a judge that fails is exit 3, with the report", () => {
    const { code, json, stderr } = easedRepo().run(["test-evidence", "--json", "--agent", standIn("exit 1").path]);
    expect([code, json().reduced.status]).toEqual([3, "clean"]);
    expect(stderr).toContain("judge failed: all adjudications failed");
  });
});
