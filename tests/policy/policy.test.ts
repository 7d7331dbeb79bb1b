import { expect, test } from "bun:test";
import { configuredBaseBranch } from "../../src/policy/base-branch";
import { DEFAULTS } from "../../src/policy/defaults";
import { loadPolicy } from "../../src/policy/policy";
import { parseConfig } from "../../src/policy/schema";
import { starterConfig } from "../../src/setup/starter-config";
import { makeRepo } from "../support/repo";

const file = (text) => (text === null ? {} : { ".shipmoor.yaml": text });
const policyFor = async (base, head) => loadPolicy(await makeRepo(file(base), file(head)).change());
const FINDING = { rule_id: "python.debug.debugger", severity: "high", path: "src/a.py" };

test.each([
  "ignore: [src]",
  "rules: { disabled: [debug.debugger] }",
  "rules: { severity_overrides: { python.debug.debugger: low } }",
  "languages: { enabled: [go] }",
])("%p applies once merged, and not to the change that adds it", async (setting) => {
  const adding = await policyFor(null, setting);
  expect(adding.findings.map(({ rule_id, severity }) => [rule_id, severity])).toEqual([["gate.loosened", "medium"]]);
  expect(adding.apply([FINDING])).toEqual([FINDING]);
  const merged = await policyFor(setting, null);
  expect(merged.findings).toEqual([]);
  expect(merged.apply([FINDING])).not.toEqual([FINDING]);
});

test("the base's threshold and commands are kept", async () => {
  const { config, findings } = await policyFor(
    "tests: { command: make test }",
    "tests: { command: 'true' }\nthresholds: { fail_on: none }",
  );
  expect([config.tests.command, config.thresholds.fail_on]).toEqual(["make test", "high"]);
  expect(findings.map(({ start_line }) => start_line).sort()).toEqual([1, 2]);
});

test.each([
  [null, "tests: { command: make test }\nharness: { mode: observe }"],
  ["ignore: [vendor/**]", "ignore: [vendor/old/**]\nthresholds: { fail_on: Medium }"],
  ["ignore: [", "schema_version: 1"],
])("%p to %p loosens nothing", async (base, head) => {
  expect((await policyFor(base, head)).findings).toEqual([]);
});

test("a change cannot time the base's judge out", async () => {
  const judged = "review: { agent: claude }";
  const { config, findings } = await policyFor(judged, `${judged}\nclaim_check: { timeout: 0.01 }`);
  expect([config.claim_check.timeout, findings.length]).toEqual([120, 1]);
});

test("an unknown key gets its line and a suggestion", () => {
  const error = (() => {
    try {
      parseConfig("c.yaml", "\ntests:\n  comand: x\n");
    } catch (thrown) {
      return thrown;
    }
  })();
  expect([error.message, error.fix]).toEqual([
    'config malformed: c.yaml: unknown key "tests.comand" (line 3)',
    'Did you mean "command"?',
  ]);
});

test("the starter config says the same as none", async () => {
  const { repo } = await makeRepo({ "a.py": "" }).change();
  expect(parseConfig("starter", await starterConfig(repo)).value).toEqual(DEFAULTS);
});

test("a branch cannot name itself as the base, but can name another", async () => {
  const repo = makeRepo({ a: "" });
  repo.sh("git branch release; git switch -qc work");
  const asking = async (name) =>
    configuredBaseBranch((await repo.write(file(`diff: { base: ${name} }`)).change()).repo);
  expect([await asking("work"), await asking("release")]).toEqual([undefined, "release"]);
});

test.each(["changed", "staged"])("a config behind a symlink cannot be loosened either, when %s", async (kind) => {
  const repo = makeRepo({ "config/gate.yaml": "thresholds: { fail_on: medium }" });
  repo.sh("ln -s config/gate.yaml .shipmoor.yaml");
  repo.commit();
  repo.write({ "config/gate.yaml": "thresholds: { fail_on: none }" }).sh("git add -A");
  const { config, findings } = loadPolicy(await repo.change({ kind }));
  expect([config.thresholds.fail_on, findings.length]).toEqual(["medium", 1]);
});

test("a config that a sparse checkout leaves off the disk still applies", async () => {
  const repo = makeRepo({ ...file("thresholds: { fail_on: medium }"), "src/a.py": "" });
  repo.sh("git sparse-checkout set --no-cone /src/; test ! -e .shipmoor.yaml");
  expect(loadPolicy(await repo.change()).config.thresholds.fail_on).toBe("medium");
});
