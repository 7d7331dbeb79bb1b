// Input past a stated limit is refused by name, under a memory cap that reading it whole would break.

import { expect, test } from "bun:test";
import { BINARY, exec, makeRepo } from "../support/repo";

const aliases = (n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]\n`;
const SAMPLES = {
  bomb: `a0: &a0 x\n${Array.from({ length: 12 }, (_, n) => aliases(n)).join("")}`,
  deep: "[".repeat(100_000),
  wide: Array.from({ length: 20_000 }, (_, n) => `k${n}: 1\n`).join(""),
};
const MAKE = { huge: "dd if=/dev/null bs=1 seek=3000000000 of=", endless: "ln -s /dev/zero ", pipe: "mkfifo " };

const [CONFIG, SET, SETTINGS] = [".shipmoor.yaml", ".shipmoor/acceptance.yaml", ".claude/settings.json"];

test.each([
  ["endless", CONFIG, "scan", "config too large"],
  ["pipe", CONFIG, "scan", "it is a pipe"],
  ["bomb", CONFIG, "scan", "Excessive alias count"],
  ["deep", CONFIG, "harness mode block", "64 levels"],
  ["wide", SET, "claim-check", "2000 items"],
  ["huge", SET, "claim-check", "acceptance set too large"],
  ["huge", ".shipmoor/test-removals", "test-evidence", "list of removals too large"],
  ["huge", "report.xml", "test-evidence --report report.xml", "test report too large"],
  ["deep", SETTINGS, "harness install claude", "nested over 100 deep"],
  ["endless", SETTINGS, "harness install claude", "file too large"],
  ["endless", "input", "claim-check resolve --session input", "not a regular file"],
  ["endless", "input", "verify input", "statement too large"],
  ["endless", "input", "review --agent 'cat input'", "the reply is over the limit"],
])("%s %s, for %s", (kind, path, command, message) => {
  const repo = makeRepo({ "gone.py": "x = 1\n" }, { "gone.py": null, "new.py": "y = 2\n" });
  if (kind in SAMPLES) repo.write({ [path]: SAMPLES[kind] });
  else repo.sh(`mkdir .shipmoor .claude; ${MAKE[kind]}${path}`);
  const { stdout, stderr } = exec(["sh", "-c", `ulimit -d 2000000; "$0" ${command}`, BINARY], { cwd: repo.root });
  expect(stdout + stderr).toContain(message);
});

test("a pipe with a slow writer is read whole", () => {
  const line =
    '(printf Retry; sleep 0.2; echo " uploads") | "$0" claim-check resolve --json --intent-ticket /dev/stdin';
  expect(exec(["sh", "-c", line, BINARY], { cwd: makeRepo().root }).json().goal_text).toBe("Retry uploads");
});
