import { expect, test } from "bun:test";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setMode } from "../../src/setup/hooks/mode";
import { ON_PATH } from "../harness/support";
import { makeRepo, scratchFolder } from "../support/repo";

const SETTINGS = ".claude/settings.json";
const group = (command, more = {}) => ({ hooks: [{ type: "command", command, ...more }] });
const commandsOf = (groups) => groups.flatMap(({ hooks }) => hooks.map(({ command }) => command));

test("earlier forms are rewritten, while the user's own lines and adjustments stay", () => {
  const mine = "shipmoor harness hook claude-code stop && say done";
  const adjusted = group("/opt/bin/shipmoor harness hook claude-code session-start", { timeout: 5 });
  const hooks = { Stop: [group("shipmoor-harness hook claude-code stop"), group(mine)], SessionStart: [adjusted] };
  const repo = makeRepo({ [SETTINGS]: JSON.stringify({ hooks }) });
  expect(repo.run(["harness", "status"]).stdout).toContain("missing or out of date");
  repo.run(["harness", "install", "claude"]);
  const installed = JSON.parse(repo.read(SETTINGS)).hooks;
  expect(commandsOf(installed.Stop)).toEqual([mine, "shipmoor harness hook claude-code stop"]);
  expect(installed.SessionStart).toEqual([adjusted]);
  repo.run(["harness", "uninstall", "claude"]);
  expect(JSON.parse(repo.read(SETTINGS))).toEqual({ hooks: { Stop: [group(mine)] } });
});

test.each(["{ // note\n}", '{"a":1,}', "[]", '{"hooks":[]}', '{"hooks":{"Stop":{}}}', Buffer.from([123, 255, 125])])(
  "settings of %p are named and left alone, and the other agents get their hooks",
  (content) => {
    const repo = makeRepo({ [SETTINGS]: content });
    const { code, stderr } = repo.run(["harness", "install", "all"]);
    expect([code, stderr]).toEqual([2, expect.stringMatching(/^shipmoor: .*settings\.json/)]);
    expect(repo.sh("git status --porcelain")).toBe("?? .codex/\n?? .cursor/");
  },
);

test("a link out of the repository is not written through", () => {
  const outside = join(scratchFolder(), "settings.json");
  writeFileSync(outside, "{}");
  const repo = makeRepo();
  repo.sh(`mkdir .claude; ln -s ${outside} ${SETTINGS}`);
  expect(repo.run(["harness", "install", "claude"]).stderr).toContain("symlink out of the repository");
  expect(readFileSync(outside, "utf8")).toBe("{}");
});

test("--local uses the local file, from any folder", () => {
  const repo = makeRepo({ "src/a.txt": "" });
  repo.run(["harness", "install", "claude", "--local"], { cwd: join(repo.root, "src") });
  expect(repo.sh("ls .claude")).toBe("settings.local.json");
  expect(repo.run(["harness", "uninstall", "claude"]).stdout).toContain("uninstall claude --local");
  expect(repo.run(["harness", "install", "codex", "--local"]).code).toBe(2);
  repo.run(["harness", "uninstall", "claude", "--local"]);
  expect(existsSync(join(repo.root, ".claude"))).toBe(false);
});

test("install says what still stands between the agent and the hooks", () => {
  const repo = makeRepo({
    [SETTINGS]: '{"disableAllHooks":true,"hooks":{"Stop":[{"matcher":{},"hooks":[]}]}}',
    ".codex/hooks.json": '{"_owner":"x"}',
    ".cursor/hooks.json": '{"hooks":{"notification":[]}}',
  });
  const PATH = repo.sh("dirname $(command -v git)");
  const { stdout } = repo.run(["harness", "install", "all"], { env: { PATH } });
  for (const part of ["not on PATH", "/hooks", "disableAllHooks", "matcher", '"_owner"', '"notification"']) {
    expect(stdout).toContain(part);
  }
  expect(repo.run(["harness", "install", "all"], { env: ON_PATH }).stdout).not.toContain("not on PATH");
});

test.each([
  ["# Mine\r\nignore: [a]", "# Mine\r\nignore: [a]\r\nharness:\r\n  mode: block\r\n"],
  ["\uFEFFharness:\n    mode:   'observe'  # for now\n", "\uFEFFharness:\n    mode:   block  # for now\n"],
  ["harness:\n    max_feedback_cycles: 2\n", "harness:\n    mode: block\n    max_feedback_cycles: 2\n"],
  ["harness:\n  # mode: observe\nignore: [a]\n", "harness:\n  mode: block\n  # mode: observe\nignore: [a]\n"],
  ["harness:\n  mode:\n", "harness:\n  mode: block\n"],
  ["harness: {}\n", "harness: { mode: block }\n"],
  ['{"ignore": []}', '{ "harness": { "mode": "block" },"ignore": []}'],
  ["", "harness:\n  mode: block\n"],
])("setting the mode in %p touches nothing else", (before, after) => {
  const root = scratchFolder();
  writeFileSync(join(root, ".shipmoor.yaml"), before);
  setMode(root, "block");
  expect(readFileSync(join(root, ".shipmoor.yaml"), "utf8")).toBe(after);
});

test("mode shows and sets, and leaves a broken config alone", () => {
  const repo = makeRepo();
  expect(repo.run(["harness", "mode"]).stdout).toBe("feedback\n");
  repo.run(["harness", "mode", "Observe"]);
  expect(repo.run(["harness", "mode"]).stdout).toBe("observe\n");
  expect(repo.run(["harness", "mode", "blok"]).stderr).toContain("Did you mean 'block'?");
  repo.write({ ".shipmoor.yaml": "ignore: [\n" });
  expect(repo.run(["harness", "mode", "block"]).stderr).toContain("config malformed");
  expect(repo.read(".shipmoor.yaml")).toBe("ignore: [\n");
});
