import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { dirname } from "node:path";
import { BINARY, exec, makeRepo, scratchFolder } from "../support/repo";

const PATH = `${dirname(BINARY)}:${process.env.PATH}`;
const project = (script, more = {}) =>
  makeRepo({ "package.json": JSON.stringify({ scripts: { test: script } }), "a.test.js": "", ...more });

function doctor(cwd, env = {}) {
  const { code, json } = exec([BINARY, "doctor", "--json"], { cwd, env: { PATH, ...env } });
  return { code, faults: json().checks.filter(({ status }) => status !== "passed") };
}

test("a sound project has no fault, and nothing is written or run", () => {
  const [repo, home] = [project("touch ran; node --test"), scratchFolder()];
  expect(doctor(repo.root, { SHIPMOOR_HOME: home })).toEqual({ code: 0, faults: [] });
  expect([repo.sh("git status --porcelain --ignored"), readdirSync(home).includes("keys")]).toEqual(["", false]);
});

test.each([
  ["config", { ".shipmoor.yaml": "ignor: []\n" }, {}, "ignore"],
  ["acceptance", { ".shipmoor/acceptance.yaml": "goal: x\n" }, {}, "claim-check init"],
  ["judge", { ".shipmoor.yaml": "review: { agent: ./no-judge.sh }\n" }, {}, "executable"],
  ["runners", { ".shipmoor.yaml": "tests: { command: tools/jest }\n" }, {}, "npm install"],
  ["keys", {}, { SHIPMOOR_SIGNING_KEY: "package.json" }, "private key"],
])("a fault in %s fails, with its fix", (name, files, env, fix) => {
  const faults = [{ name, status: "failed", message: expect.any(String), fix: expect.stringContaining(fix) }];
  expect(doctor(project("node --test", files).root, env)).toEqual({ code: 1, faults });
});

test("hooks that an agent could not run fail", () => {
  const repo = project("node --test");
  repo.run(["harness", "install", "claude"]);
  expect(doctor(repo.root).code).toBe(0);
  const settings = JSON.parse(repo.read(".claude/settings.json"));
  repo.write({ ".claude/settings.json": JSON.stringify({ ...settings, disableAllHooks: true }) });
  const { code, faults } = doctor(repo.root);
  expect([code, faults.map(({ name }) => name)]).toEqual([1, ["hooks"]]);
});

test("another version on PATH, and a folder outside git, are warnings", () => {
  const other = makeRepo({ shipmoor: "#!/bin/sh\necho shipmoor 0.0.1\n" });
  const { code, faults } = doctor(scratchFolder(), { PATH: `${other.root}:${PATH}` });
  expect([code, faults.map(({ name }) => name)]).toEqual([0, ["install", "project"]]);
});
