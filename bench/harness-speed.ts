// Times the edit hook beside `shipmoor scan FILE`, alone and with 200 other files changed, and a clean stop beside it.

import { appendFileSync, utimesSync } from "node:fs";
import { extname, join } from "node:path";
import { BINARY, git, sample, throwawayClone } from "./support";
import { compare, type Timing, timeProcess } from "./timing";

const [clone, file, rounds = "30"] = process.argv.slice(2);
if (!clone || !file) {
  console.error("usage: bun bench/harness-speed.ts CLONE FILE.py|FILE.ts [ROUNDS]");
  process.exit(2);
}

const cwd = throwawayClone(clone);
const env = { ...process.env, SHIPMOOR_HOME: join(cwd, "../home") };
const extension = extname(file);
const SCRIPT = {
  code: "\nexport const addedNAME = (value) => [value];\n",
  test: '\nit("adds NAME", () => {\n  expect(Number("NAME")).toBe(NAME);\n});\n',
};
const PYTHON = {
  code: "\n\ndef added_NAME(value):\n    return [value]\n",
  test: '\n\ndef test_adds_NAME():\n    assert int("NAME") == NAME\n',
};

/** Gives each file of tests a test, and each other file a function. */
function edit(paths: string[]): void {
  const { code, test } = extension === ".py" ? PYTHON : SCRIPT;
  for (const path of paths) {
    const added = /\.test\.|\/test_[^/]*$/.test(path) ? test : code;
    appendFileSync(join(cwd, path), added.replaceAll("NAME", String(Bun.hash.xxHash32(path))));
  }
}

const hook = (word: string, fields: object) => (): Timing => {
  const stdin = JSON.stringify({ session_id: "bench", cwd, ...fields });
  const timing = timeProcess([BINARY, "harness", "hook", "claude-code", word], cwd, env, stdin);
  if (timing.stdout !== "") throw new Error(`the change is not clean: ${timing.stdout}`);
  return timing;
};
const start = hook("session-start", { source: "startup" });
const afterEdit = hook("post-tool-use", { tool_name: "Edit", tool_input: { file_path: join(cwd, file) } });
const stop = hook("stop", { last_assistant_message: "I have added the helper." });
const scanFile = (): Timing => timeProcess([BINARY, "scan", "--changed", file], cwd, env);

// Git reads every file that is as new as its index, which no repository in daily use has.
Bun.sleepSync(1100);
git(cwd, "status");
const tracked = git(cwd, "ls-files", `*${extension}`).split("\n");
const others = sample(
  tracked.filter((path) => path !== file),
  200,
  "harness",
);
// A small project has to be given new files.
const many = Array.from({ length: 200 }, (_, at) => others[at] ?? `added_${at}${extension}`);

function section(title: string, commands: Record<string, () => Timing>): void {
  console.log(`\n${title}`);
  compare(commands, Number(rounds));
}

start();
edit([file]);
section("One file changed", { "scan FILE": scanFile, "edit hook": afterEdit });
edit(many.slice(0, 19));
section("20 files changed", {
  "edit hook": afterEdit,
  "clean stop": () => {
    utimesSync(join(cwd, file), new Date(), new Date());
    return stop();
  },
  "stop, nothing new since": stop,
  "scan --changed": () => timeProcess([BINARY, "scan", "--changed"], cwd, env),
});
edit(many.slice(19));
section("200 other files changed", { "scan FILE": scanFile, "edit hook": afterEdit });
git(cwd, "checkout", "--", file);
start();
edit([file]);
section("The same, by the user before the session", { "scan FILE": scanFile, "edit hook": afterEdit });

// A hook that fails is silent too, and quick.
const { trouble } = JSON.parse(timeProcess([BINARY, "harness", "status", "--json"], cwd, env).stdout);
if (trouble.length > 0) throw new Error(`the hooks had trouble: ${trouble[0].cause}`);
