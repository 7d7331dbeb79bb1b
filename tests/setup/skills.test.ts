import { expect, test } from "bun:test";
import { PROJECT } from "../harness/support";
import { makeRepo } from "../support/repo";

test("every command in the skills runs, and in their order they lead to READY", () => {
  const repo = makeRepo(PROJECT);
  repo.run(["skills", "install", "claude"]);
  repo.commit();
  const texts = repo.sh("cat CLAUDE.md .claude/commands/*.md").replace("$ARGUMENTS", "phantom_import");
  const commands = new Set([...texts.matchAll(/`shipmoor ([^`]+)`/g)].map((match) => match[1]));
  // The markers name the installer, which has just run.
  commands.delete("skills install");
  expect(commands.size).toBeGreaterThan(8);

  const agentsPart = {
    "claim-check init --kind feature": () =>
      repo.write({
        ".shipmoor/acceptance.yaml": "goal: Lower-case slugs\nacceptance_criteria:\n  - Slugs are lower case\n",
      }),
    "claim-check approve": (stdout) =>
      repo.write({
        "src/slug.js": PROJECT["src/slug.js"].replace("title.split", "title.toLowerCase().split"),
        "test/slug.test.js": `${PROJECT["test/slug.test.js"]}\ntest("lower ${/ac_\w{8}/.exec(stdout)[0]}", () => {\n  assert.equal(slug("A B"), "a-b");\n});\n`,
      }),
    "claim-check": (stdout) => expect(stdout).toMatch(/\bREADY\b/),
  };
  expect([...commands]).toEqual(expect.arrayContaining(Object.keys(agentsPart)));
  for (const command of commands) {
    const { code, stdout, stderr } = repo.run(command.split(" "));
    expect(code, `${command}\n${stdout}${stderr}`).toBe(0);
    agentsPart[command]?.(stdout);
  }
});

test("all agents get them, status sees an old version, and they leave no trace", () => {
  const repo = makeRepo({ "AGENTS.md": "Be brief.", ".claude/commands/shipmoor.md": "Mine.\n" });
  expect(repo.run(["skills", "install", "all"]).stdout).toContain("shipmoor.md is your own");
  expect(repo.read(".cursor/rules/shipmoor.mdc")).toMatch(/^---\n.*\nalwaysApply: true\n---\n/);
  repo.write({ "AGENTS.md": repo.read("AGENTS.md").replace("Never silence", "Never hide") });
  expect(repo.run(["skills", "status", "--json"]).json().agents).toMatchObject([
    { installed: true, problems: [] },
    { installed: true, problems: [expect.stringContaining("out of date")] },
    { installed: true, problems: [] },
  ]);
  repo.run(["skills", "uninstall", "all"]);
  expect(repo.sh("git status --porcelain")).toBe("");
  expect(repo.run(["skills", "status"]).stdout.match(/not installed/g)).toHaveLength(3);
});

test("a CLAUDE.md that links to AGENTS.md gets one block", () => {
  const repo = makeRepo({ "AGENTS.md": "Be brief.\n" });
  repo.sh("ln -s AGENTS.md CLAUDE.md");
  repo.run(["skills", "install", "all"]);
  expect(repo.read("AGENTS.md").match(/shipmoor:skills begin/g)).toHaveLength(1);
  expect(repo.sh("readlink CLAUDE.md")).toBe("AGENTS.md");
});

test("a block that lost its end is left alone, so no text after it is lost", () => {
  const repo = makeRepo();
  repo.run(["skills", "install", "codex"]);
  const damaged = repo.read("AGENTS.md").replace("<!-- shipmoor:skills end -->", "Mine.");
  repo.write({ "AGENTS.md": damaged });
  expect(["install", "uninstall"].map((verb) => repo.run(["skills", verb, "codex"]).code)).toEqual([2, 2]);
  expect(repo.read("AGENTS.md")).toBe(damaged);
});
