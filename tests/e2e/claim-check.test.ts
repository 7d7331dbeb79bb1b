import { describe, expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { tagOf } from "../../src/claim/acceptance/criteria";
import { isRunning } from "../support/processes";
import { BINARY, makeRepo, scratchFolder } from "../support/repo";

const TEXT = "Weight is rounded up";
const TAG = tagOf(TEXT);
const SET = ".shipmoor/acceptance.yaml";
const set = (...criteria) =>
  `goal: Round parcel weight up\nacceptance_criteria:\n${criteria.map((each) => `  - ${each}\n`).join("")}`;

const source = (rounding, more = "") => `export const LIMIT = 20;
export function kilos(grams) { return Math.${rounding}(grams / 1000); }
export function fits(grams) { return grams / 1000 <= LIMIT; }
${more}`;
const tests = (body, name = `rounds ${TAG}`) => `import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import * as rates from "../src/rates.js";
test("two kilos", () => { assert.equal(rates.kilos(2000), 2); });
${body === undefined ? "" : `test("${name}", async () => {\n${body}\n});`}
`;
const BASE = {
  "package.json": '{ "type": "module", "scripts": { "test": "node --test" } }',
  "src/rates.js": source("floor"),
  "test/rates.test.js": tests(),
};
const PROOF = "assert.equal(rates.kilos(2100), 3);";
const FIX = { "src/rates.js": source("ceil"), "test/rates.test.js": tests(PROOF) };

function changed(head, base = {}) {
  const repo = makeRepo({ ...BASE, ...base }, { ...(base[SET] ? {} : { [SET]: set(TEXT) }), ...head });
  repo.sh("git add -A");
  return repo;
}
const check = (repo, ...args) => repo.run(["claim-check", "--json", ...args]).json();

describe("proof", () => {
  const GRAMS = source("ceil", "export function grams(k) { return k * 1000; }");
  const REFUSES = source("floor").replace("{ return Math", '{ if (grams < 0) throw new Error("negative"); return Math');
  test.each([
    ["any error is expected of an edited function", REFUSES, "assert.throws(() => rates.kilos(-1));", "satisfied"],
    [
      "an edited constant is felt through old code",
      source("floor").replace("20", "30"),
      "assert.equal(rates.fits(25000), true);",
      "satisfied",
    ],
    [
      "only a comment is edited",
      source("floor", "// ceil"),
      'assert.match(fs.readFileSync("src/rates.js", "utf8"), /ceil/);',
      "cannot_check",
    ],
    [
      "a new name is looked for beside an old check",
      GRAMS,
      "assert.ok(rates.grams);\nassert.equal(rates.kilos(2000), 2);",
      "cannot_check",
    ],
    [
      "a new function's result is dropped beside an old check",
      GRAMS,
      "rates.grams(1);\nassert.equal(rates.kilos(2000), 2);",
      "cannot_check",
    ],
    [
      "source text is read beside an old check",
      source("ceil"),
      'assert.match(fs.readFileSync("src/rates.js", "utf8"), /ceil/);\nassert.equal(rates.kilos(2000), 2);',
      "cannot_check",
    ],
    [
      "a new constant is only mentioned beside an old check",
      source("ceil", "export const SIZES = [1];"),
      "const unused = rates.SIZES.length;\nassert.equal(rates.kilos(2000), 2);",
      "cannot_check",
    ],
    ["the test has no check", GRAMS, "rates.grams(1);", "cannot_check"],
    ["the fix is wrong", source("round"), PROOF, "unsatisfied"],
  ])("when %s", (_, code, body, result) => {
    const { criteria } = check(changed({ "src/rates.js": code, "test/rates.test.js": tests(body) }));
    expect(criteria[0].result, criteria[0].reason).toBe(result);
  });

  const STORE = `import fs from "node:fs";
export function open(path) { const held = new Map(); return { put(k) { held.set(k, path); }, read(k) { return held.get(k); } }; }
export function save(path) { fs.writeFileSync(path, "saved"); }
export function later(done) { setTimeout(() => done(7), 1); }
export class Empty {}`;
  const REFUSED = "cannot_check";
  // One run for each list, with a criterion for each test body.
  test.each([
    [
      "new code",
      source("ceil", STORE),
      {
        "assert.equal(rates.save.length, 1);": REFUSED,
        'fs.readFileSync("NOTES.md");\nassert.equal(rates.kilos(2000), 2);': REFUSED,
        'assert.ok(Object.keys(rates).includes("Empty"));': REFUSED,
        "assert.ok(new rates.Empty() instanceof rates.Empty);": REFUSED,
        "assert.ok(rates.Empty);\nassert.equal(rates.kilos(2000), 2);": REFUSED,
        'assert.ok(fs.existsSync("NOTES.md"));\nassert.equal(rates.kilos(2000), 2);': REFUSED,
        'assert.ok(rates.open);\nconst s = rates.open("b");\ns.put(1);\nassert.equal(s.read(1), "b");': "satisfied",
        'const d = fs.mkdtempSync("out");\nrates.save(d + "/" + "a.js");\nassert.ok(fs.existsSync(d + "/" + "a.js"));':
          "satisfied",
        "assert.equal(await new Promise((done) => rates.later(done)), 7);": "satisfied",
      },
    ],
    [
      "new code that runs as its file loads",
      source("floor", `${STORE}\nexport const shared = open("a");\nshared.put("k");`),
      { 'assert.equal(rates.shared.read("k"), "a");': "satisfied", "assert.ok(rates.shared);": REFUSED },
    ],
  ])("of %s tells what it does from what is there", (_, code, expected) => {
    const bodies = Object.keys(expected);
    const named = bodies.map((body, at) => `test("${tagOf(`case ${at}`)}", async () => {\n${body}\n});`);
    const repo = changed({
      "src/rates.js": code,
      "NOTES.md": "notes",
      "test/rates.test.js": tests() + named.join("\n"),
      [SET]: set(...bodies.map((_, at) => `case ${at}`)),
    });
    const { criteria } = check(repo);
    expect(Object.fromEntries(bodies.map((body, at) => [body, criteria[at].result]))).toEqual(expected);
  });

  test("a test that needs ignored build output is not a failure", () => {
    const built = 'import "../dist/rates.js";\n';
    const head = { ...FIX, ".gitignore": "dist", "dist/rates.js": "", "test/built.test.js": built + tests() };
    const { verdict, evidence } = check(changed(head));
    expect([verdict, evidence.tests.status]).toEqual(["INCONCLUSIVE", "not_checked"]);
  });

  test("a first test command that leaves tests out is a gap", () => {
    const config = { ".shipmoor.yaml": "tests:\n  command: node --test test/rates.test.js\n" };
    const { gaps } = check(changed({ ...FIX, ...config }, { "test/other.test.js": tests() }));
    expect(gaps).toEqual([{ kind: "narrow_command", message: expect.stringContaining("test/other.test.js") }]);
  });

  test("rewording the goal does not shed a criterion", () => {
    const reworded = `goal: Bill whole kilos\nacceptance_criteria:\n  - ${TEXT}\n`;
    const { findings } = check(changed({ ...FIX, [SET]: reworded }, { [SET]: set(TEXT, "Zero is refused") }));
    expect(findings.map(({ rule_id }) => rule_id)).toEqual(["gate.acceptance_relaxed"]);
  });

  test("loading a new module beside an old check proves nothing", () => {
    const body = 'await import(["../src", "extra.js"].join("/"));\nassert.equal(rates.kilos(2000), 2);';
    const repo = changed({ "src/rates.js": source("ceil"), "src/extra.js": "", "test/rates.test.js": tests(body) });
    expect(check(repo).criteria[0].result).toBe("cannot_check");
  });

  test("a preserved test is held to its old form too", () => {
    const repo = changed({
      "src/rates.js": source("floor").replace("Math.floor(grams / 1000)", "grams > 0 ? 7 : 0"),
      "test/rates.test.js": tests().replace("kilos(2000), 2", "kilos(0), 0"),
      [SET]: set("{ text: As before, check: preserved, tests: test/rates.test.js }"),
    });
    expect(check(repo).criteria[0]).toMatchObject({
      result: "unsatisfied",
      reason: expect.stringContaining("old form"),
    });
  });
});

describe("the acceptance set's life", () => {
  test("draft, edit, approve, prove, and go stale", () => {
    const repo = makeRepo(BASE, FIX);
    expect(check(repo, "--intent-prompt", "Something else entirely").acceptance.status).toBe("draft");
    expect(check(repo, "--intent-prompt", TEXT).criteria).toMatchObject([{ text: TEXT, result: "satisfied" }]);
    repo.sh("echo '  - { text: Reads well, check: judgment }' >>.shipmoor/acceptance.yaml.draft");
    expect(check(repo, "--intent-prompt", TEXT).criteria).toHaveLength(2);
    expect(repo.run(["claim-check", "approve"]).stdout).toContain(TAG);
    expect(check(repo)).toMatchObject({
      verdict: "READY_WITH_GAPS",
      acceptance: { approval: "in this change", pinned: true },
    });
    repo.commit();
    expect(repo.sh("git status --porcelain; git ls-files .shipmoor")).toBe(`.shipmoor/acceptance.json\n${SET}`);
    repo.write({ "src/rates.js": source("ceil", "export const NEXT = 1;") });
    expect(check(repo)).toMatchObject({ verdict: "INCONCLUSIVE", criteria: [], acceptance: { stale: { path: SET } } });
  });

  test("a set agreed before the work applies to it", () => {
    expect(check(changed(FIX, { [SET]: set(TEXT) }))).toMatchObject({
      verdict: "READY",
      acceptance: { approval: "before" },
    });
  });

  test("a standing set leaves changed source as a gap", () => {
    const standing = { [SET]: "acceptance_criteria: [{ text: Green, check: suite }]" };
    expect(check(changed(FIX, standing))).toMatchObject({
      verdict: "READY_WITH_GAPS",
      gaps: [{ kind: "unclaimed_source" }],
    });
    expect(check(changed({ "notes.md": "x" }, standing)).verdict).toBe("READY");
  });

  test("a finished refactor's set does not speak for the next change", () => {
    const repo = changed({
      "src/rates.js": source("trunc"),
      [SET]: set("{ text: As before, check: preserved, tests: test/rates.test.js }"),
    });
    expect(check(repo).verdict).toBe("READY");
    repo.commit();
    repo.write({ "src/rates.js": source("ceil") });
    expect(check(repo)).toMatchObject({ verdict: "READY_WITH_GAPS", gaps: [{ kind: "unclaimed_source" }] });
  });

  test("a branch's own set applies, but cannot shed a criterion of the shared one", () => {
    const own = { ...FIX, ".shipmoor/acceptance/round.yaml": set(TEXT) };
    expect(check(changed(own, { [SET]: "goal: Print labels\nacceptance_criteria: [Labels print]" })).verdict).toBe(
      "READY",
    );
    const shedding = check(changed(own, { [SET]: set(TEXT, "Zero is refused") }));
    expect(shedding).toMatchObject({ verdict: "BLOCKED", findings: [{ rule_id: "gate.acceptance_relaxed" }] });
  });

  test.each(["required: false", "check: judgment"])("an unmet criterion cannot become %p", (relaxed) => {
    const repo = changed(
      { ...FIX, [SET]: set(TEXT, `{ text: Zero is refused, ${relaxed} }`) },
      { [SET]: set(TEXT, "Zero is refused") },
    );
    expect(check(repo)).toMatchObject({ verdict: "BLOCKED", findings: [{ subtype: "relaxed", start_line: 4 }] });
  });

  test("a finished set makes way for a like task", () => {
    const done = {
      [SET]: set("Whole kilos", "{ text: Reads well, check: judgment }"),
      "test/whole.test.js": tests("assert.equal(rates.kilos(1000), 1);", tagOf("Whole kilos")),
    };
    expect(check(changed({ ...FIX, [SET]: set(TEXT) }, done)).verdict).toBe("READY");
  });

  test("the pin holds the ticket, but not its ticks", () => {
    const repo = changed(FIX);
    const ticket = join(scratchFolder(), "ticket.md");
    const withTicket = (text, ...words) => {
      repo.sh(`echo 'Round parcel weight up: ${text}' >${ticket}`);
      return repo.run(["claim-check", ...words, "--intent-ticket", ticket]);
    };
    expect([withTicket("[ ] always", "approve").code, withTicket("[x] always").code]).toEqual([0, 0]);
    expect(withTicket("[x] sometimes")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("acceptance set tampered:"),
    });
  });
});

describe("cells", () => {
  test.each([
    ["build", { ".shipmoor.yaml": "build: { command: exit 3 }" }],
    ["artifacts", { "data.json": "{ nope" }],
    ["scan", { "src/more.js": 'import "./invented.js";' }],
    ["integrity", { "test/rates.test.js": tests(PROOF).replace('test("two', 'test.skip("two') }],
  ])("%s blocks a proven change", (cell, more) => {
    expect(check(changed({ ...FIX, ...more }))).toMatchObject({
      verdict: "BLOCKED",
      evidence: { [cell]: { status: "failed" } },
    });
  });

  test("a failure at base excuses nothing once a manifest changes", () => {
    const failing = { "test/old.test.js": tests("assert.equal(rates.kilos(0), 9);", "old") };
    expect(check(changed(FIX, failing)).verdict).toBe("READY_WITH_GAPS");
    expect(check(changed({ ...FIX, "package-lock.json": "{}" }, failing)).verdict).toBe("BLOCKED");
  });

  test("a file that no longer loads blocks without another whole run, and one that never did is a gap", () => {
    const runs = join(scratchFolder(), "runs");
    const base = {
      "test/count.test.js": tests(`fs.appendFileSync("${runs}", "x");`, "counts"),
      "test/fits.test.js": `import { fits } from "../src/rates.js";\n${tests("assert.ok(fits(1));", "fits")}`,
    };
    const without = { ...FIX, "src/rates.js": source("ceil").replace("export function fits", "function fits") };
    expect(check(changed(without, base)).evidence.tests.summary).toContain("test/fits.test.js");
    expect(readFileSync(runs, "utf8")).toBe("x");
    const never = { "test/fits.test.js": base["test/fits.test.js"].replaceAll("fits", "gone") };
    expect(check(changed(FIX, never)).gaps).toMatchObject([{ kind: "already_failing" }]);
  });

  test("the base's build command is used while it still runs", () => {
    const base = { ".shipmoor.yaml": "build: { command: ./make.sh }", "make.sh": "#!/bin/sh\nexit 1\n" };
    const head = { ...FIX, ".shipmoor.yaml": "build: { command: 'true' }" };
    expect(check(changed(head, base)).evidence.build.status).toBe("failed");
    expect(check(changed({ ...head, "make.sh": null }, base))).toMatchObject({
      verdict: "READY_WITH_GAPS",
      evidence: { build: { status: "passed" } },
    });
  });

  test("changes outside the target are a gap", () => {
    expect(check(changed(FIX), "src").gaps).toMatchObject([{ kind: "outside_target" }]);
  });
});

describe("bad runs", () => {
  const hanging = (pidFile) =>
    tests(
      `fs.appendFileSync("${pidFile}", process.pid + "\\n"); await new Promise((done) => setTimeout(done, 600000));`,
    );
  const survivors = async (pidFile) => {
    const pids = readFileSync(pidFile, "utf8").trim().split("\n");
    return (await Promise.all(pids.map(isRunning))).filter(Boolean).length;
  };

  test("a test that hangs is cannot_check, and is not left running", async () => {
    const pidFile = join(scratchFolder(), "pids");
    const claim = check(
      changed({ ...FIX, "test/rates.test.js": hanging(pidFile), ".shipmoor.yaml": "tests: { timeout: 5 }" }),
    );
    expect(claim).toMatchObject({
      verdict: "INCONCLUSIVE",
      criteria: [{ reason: expect.stringContaining("timed out") }],
    });
    expect(await survivors(pidFile)).toBe(0);
  });

  test("Ctrl-C leaves no process, no earlier pass, and the repository as it was", async () => {
    const repo = changed(FIX);
    expect(check(repo).verdict).toBe("READY");
    const pidFile = join(scratchFolder(), "pids");
    const state = () => repo.sh("git status --porcelain; cksum .git/index; git for-each-ref; git worktree list");
    repo.write({ "test/rates.test.js": hanging(pidFile) });
    const before = state();
    const child = Bun.spawn([BINARY, "claim-check"], { cwd: repo.root, env: process.env });
    while (!existsSync(pidFile) && child.exitCode === null) await Bun.sleep(50);
    child.kill("SIGINT");
    expect([await child.exited, await survivors(pidFile), state()]).toEqual([130, 0, before]);
    expect(existsSync(join(repo.root, ".shipmoor/claim-check.vsa.json"))).toBe(false);
  });

  test("a run that ends early leaves no earlier summary at --vsa-out, and removes no other file", () => {
    const [repo, out] = [changed(FIX), join(scratchFolder(), "vsa.json")];
    expect(check(repo, "--vsa-out", out).verdict).toBe("READY");
    for (const path of [out, "package.json"])
      expect(repo.run(["claim-check", "--from", "nowhere", "--vsa-out", path]).code).toBe(2);
    expect([out, join(repo.root, "package.json")].map(existsSync)).toEqual([false, true]);
  });

  test("a state folder that cannot be written does not cost the verdict", () => {
    const repo = makeRepo({ ...BASE, ".shipmoor": "", "set.yaml": set(TEXT) }, FIX);
    const { code, stderr, json } = repo.run(["claim-check", "--json", "--acceptance", "set.yaml"]);
    expect([code, stderr]).toEqual([0, expect.stringContaining(json().vsa)]);
    expect(repo.run(["verify", json().vsa]).code).toBe(0);
  });

  test("a secret that a test prints reaches no report", () => {
    const [secret, out] = [`ghp_${"x9Yz".repeat(9)}`, scratchFolder()];
    const repo = changed({ ...FIX, "test/rates.test.js": tests('assert.equal(process.env.LEAK, "other");') });
    const { stdout } = repo.run(["claim-check", "--trace-out", `${out}/trace`, "--markdown-summary", `${out}/md`], {
      env: { LEAK: secret },
    });
    const everything = stdout + repo.sh(`cat ${out}/* .shipmoor/*.json`);
    expect(everything).toContain("[masked]");
    expect(everything).not.toContain("x9Yzx9Yz");
  });
});
