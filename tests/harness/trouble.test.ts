import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { firingsIn } from "../../src/harness/journal";
import { BINARY, exec, scratchFolder } from "../support/repo";
import { agentAtWork, BAD, said } from "./support";

const SILENT = { code: 0, stdout: "", stderr: "" };
const EDIT_HOOK = ["harness", "hook", "claude-code", "post-tool-use"];

test("50 hooks at once: each is recorded, and each finding is told once", async () => {
  const agent = agentAtWork("claude");
  const paths = Array.from({ length: 50 }, (_, n) => `src/link${n % 25}.js`);
  agent.repo.write(Object.fromEntries(paths.map((path) => [path, BAD])));
  const outputs = await Promise.all(
    paths.map(async (path) => {
      const stdin = Buffer.from(JSON.stringify(agent.dialect.edit(path)[0]));
      const child = Bun.spawn([BINARY, ...EDIT_HOOK], {
        cwd: agent.repo.root,
        env: process.env,
        stdin,
        stderr: "pipe",
      });
      expect([await child.stderr.text(), await child.exited]).toEqual(["", 0]);
      return child.stdout.text();
    }),
  );
  const told = outputs.flatMap((output) => /\[high\] (\S+):1/.exec(output)?.[1] ?? []);
  expect(told.sort()).toEqual(paths.slice(0, 25).sort());
  expect(firingsIn(agent.repo.root)).toHaveLength(50);
  expect(agent.status().trouble).toEqual([]);
  expect(agent.repo.sh("git status --porcelain").split("\n")).toHaveLength(25);
});

test("garbage, empty and huge input are silent, and logged", () => {
  const agent = agentAtWork("claude");
  const odd = JSON.stringify({ tool_name: "Write", tool_input: 3, cwd: 7, session_id: [] });
  for (const stdin of [undefined, "\0\xff{", "null", odd, `{"a":"${"x".repeat(40 << 20)}"}`]) {
    expect(agent.repo.run(EDIT_HOOK, { stdin })).toMatchObject(SILENT);
  }
  expect(agent.status().trouble).toMatchObject([{ cause: expect.stringContaining("not a JSON object") }]);
});

test("a config that does not parse is silent, and status names it", () => {
  const agent = agentAtWork("claude", { base: { ".shipmoor.yaml": "harnes: 1\n" } });
  expect([...agent.edit("src/link.js", BAD), ...agent.stop()]).toEqual([]);
  expect(agent.repo.run(["harness", "status"]).stdout).toMatch(/Trouble.*\n.*unknown key "harnes"/);
});

test("an agent is let go when no count of cycles can be kept, and nothing is written through a link", () => {
  const agent = agentAtWork("claude");
  const outside = scratchFolder();
  agent.repo.write({ "src/link.js": BAD }).sh(`rm -rf .shipmoor; ln -s ${outside} .shipmoor`);
  expect(agent.stop()).toEqual([]);
  expect(readdirSync(outside)).toEqual([]);
});

test("damaged state is replaced", () => {
  const agent = agentAtWork("claude");
  agent.start();
  agent.repo.write({ "src/link.js": BAD }).sh("for f in $(find .shipmoor/harness -type f); do echo '{' > $f; done");
  expect(said(agent.stop())).toContain("phantom_import");
});

test("a judge's hooks do nothing, nor do edits in the home folder or outside git", () => {
  const agent = agentAtWork("claude");
  agent.repo.write({ "src/link.js": BAD });
  const [event] = agent.dialect.edit("src/link.js");
  const stdin = `\uFEFF\uFEFF${JSON.stringify(event)}`;
  expect(agent.repo.run(EDIT_HOOK, { stdin, env: { SHIPMOOR_JUDGE: "1" } })).toMatchObject(SILENT);
  const fromProject = JSON.stringify({ ...event, cwd: scratchFolder() });
  expect(agent.repo.run(EDIT_HOOK, { stdin: fromProject, env: { HOME: agent.repo.root } })).toMatchObject(SILENT);
  expect(agent.repo.run(EDIT_HOOK, { stdin }).stdout).toContain("phantom_import");

  const cwd = scratchFolder();
  const elsewhere = JSON.stringify({ ...event, cwd, tool_input: { file_path: `${cwd}/a.js` } });
  expect(exec([BINARY, ...EDIT_HOOK], { cwd, stdin: elsewhere })).toMatchObject(SILENT);
  expect(readdirSync(cwd)).toEqual([]);
});
