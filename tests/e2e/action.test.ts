// Runs action.yml's own steps as GitHub would, on the shallow checkout of a pull request's merge commit.
import { expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { ROOT } from "../../scripts/build/targets";
import { publicPem } from "../../src/attest/keys";
import { GOAL, readyRepo, WORK } from "../support/ready";
import { newKey, publishScript, releaseHost } from "../support/releases";
import { BINARY, exec, scratchFolder } from "../support/repo";
import { execServing } from "../support/serving";
import { describeWith } from "../support/toolchains";

const action = Bun.YAML.parse(readFileSync(join(ROOT, "action.yml"), "utf8"));

function pullRequest(edits = {}) {
  const [origin, workspace] = [readyRepo().write(edits), scratchFolder()];
  origin.sh(`git switch -qc work; git add -A; git commit -qm work; git switch -q main
    echo later >notes.txt; git add -A; git commit -qm later
    git switch -q --detach; git merge -q --no-ff work -m merge; git update-ref refs/pull/1/merge HEAD
    cd ${workspace}; git init -q; git fetch -q --depth=2 file://${origin.root} refs/pull/1/merge; git checkout -q FETCH_HEAD`);
  return { workspace, sha: origin.sh("git rev-parse HEAD") };
}

async function runAction({ workspace, sha }, inputs) {
  const temp = scratchFolder();
  const linesOf = (name) =>
    existsSync(join(temp, name)) ? readFileSync(join(temp, name), "utf8").trim().split("\n") : [];
  const outputs = () => Object.fromEntries(linesOf("output").map((line) => line.split("=")));
  const lookUp = (name) => {
    const key = name.split(".").at(-1);
    return (name.startsWith("inputs.") ? (inputs[key] ?? action.inputs[key].default) : outputs()[key]) ?? "";
  };
  const fill = (text) => text.replace(/\$\{\{ (\S+) \}\}/g, (_, name) => lookUp(name));
  const holds = (condition) => {
    const [, name, value] = /^(\S+) == '(.*)'$/.exec(condition);
    return lookUp(name) === value;
  };
  const github = {
    CI: "true",
    GITHUB_ACTIONS: "true",
    GITHUB_EVENT_NAME: "pull_request",
    GITHUB_REF: "refs/pull/1/merge",
    GITHUB_BASE_REF: "main",
    GITHUB_SHA: sha,
    GITHUB_ACTION_PATH: ROOT,
    GITHUB_OUTPUT: join(temp, "output"),
    GITHUB_PATH: join(temp, "path"),
    GITHUB_STEP_SUMMARY: join(temp, "summary"),
    RUNNER_TEMP: temp,
  };

  let code = 0;
  for (const step of action.runs.steps.filter((one) => one.run && (!one.if || holds(one.if)))) {
    const own = Object.fromEntries(Object.entries(step.env).map(([name, value]) => [name, fill(value)]));
    const env = { ...process.env, ...github, ...own, PATH: [...linesOf("path"), process.env.PATH].join(":") };
    const cwd = resolve(workspace, fill(step["working-directory"] ?? "."));
    ({ code } = await execServing(["bash", "-eo", "pipefail", "-c", fill(step.run)], { cwd, env }));
    if (code !== 0) break;
  }
  const declared = Object.entries(action.outputs).map(([name, { value }]) => [name, fill(value)]);
  return { code, outputs: Object.fromEntries(declared), summary: linesOf("summary").join("\n") };
}

describeWith("python3 --version && curl --version", "the Action", () => {
  test("installs a release, passes honest work, and signs with the given key", async () => {
    const [host, key, request] = [releaseHost(), newKey(), pullRequest()];
    await publishScript(host, "1.0.0", newKey(), `exec ${BINARY} "$@"`);
    const { code, outputs, summary } = await runAction(request, {
      "release-url": host.url,
      intent: `${GOAL} "; touch ran; $(touch ran)`,
      "signing-key": key.export({ type: "pkcs8", format: "pem" }),
    });
    expect([code, outputs.verdict]).toEqual([0, expect.stringMatching(/^READY/)]);
    expect(summary).toContain("shipmoor claim-check: READY");
    expect(exec(["git", "status", "--porcelain"], { cwd: request.workspace }).stdout).toBe("");
    expect(readdirSync(join(outputs.statement, ".."))).not.toContain("signing.pem");
    const publicKey = join(scratchFolder(), "key.pub");
    writeFileSync(publicKey, publicPem(key));
    expect(exec([BINARY, "verify", outputs.statement, "--key", publicKey], { cwd: request.workspace }).code).toBe(0);
  });

  test.each([
    ["BLOCKED", 1, { "rates.py": WORK["rates.py"].replace("4", "5") }],
    ["INCONCLUSIVE", 4, { "test_minimum.py": WORK["test_minimum.py"].replace("0.25", "1") }],
  ])("fails the job on %s", async (verdict, exitCode, edits) => {
    const { code, outputs } = await runAction(pullRequest(edits), { binary: BINARY });
    expect([code, outputs.verdict]).toEqual([exitCode, verdict]);
  });

  test("merges the reports of shards, and one failure among them fails the job", async () => {
    const request = pullRequest();
    const shard = (name, body) =>
      writeFileSync(join(request.workspace, name), `<testsuite name="s">${body}</testsuite>`);
    shard("one.xml", '<testcase classname="test_minimum.Minimum" name="test_light_parcel"/>');
    const inputs = {
      binary: BINARY,
      command: "test-evidence",
      reports: "one.xml\n\ntw*.xml\n",
      args: "--require-passed",
    };
    expect((await runAction(request, inputs)).code).toBe(0);
    shard("two.xml", '<testcase classname="test_other" name="test_other"><failure/></testcase>');
    expect((await runAction(request, inputs)).code).toBe(1);
  });

  test("a release that cannot be fetched fails the job", async () => {
    expect((await runAction(pullRequest(), { "release-url": releaseHost().url })).code).not.toBe(0);
  });
});

describeWith('python3 --version && check-jsonschema --version && test -f "$SARIF_SCHEMA"', "SARIF", () => {
  test.each(["scan", "test-evidence", "claim-check"])("of %s is valid against its schema", async (command) => {
    const edits = {
      "a b/é[1].py": "import nowhere_at_all\n",
      "test_idle.py": "def test_idle():\n    print(1)\n",
    };
    const { outputs } = await runAction(pullRequest(edits), { binary: BINARY, command });
    expect(JSON.parse(readFileSync(outputs.sarif, "utf8")).runs[0].results).not.toBeEmpty();
    const validate = ["check-jsonschema", "--regex-variant=python", "--schemafile", process.env.SARIF_SCHEMA];
    expect(exec([...validate, outputs.sarif], { cwd: ROOT })).toMatchObject({ code: 0 });
  });
});
