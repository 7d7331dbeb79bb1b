// The commands that write, when they are killed, cannot write, or run several at once.

import { describe, expect, test } from "bun:test";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { lazy } from "../../src/core/memo";
import { BINARY, exec, makeRepo, scratchFolder } from "../support/repo";
import { describeWith } from "../support/toolchains";

const USERS_FILES = {
  ".claude/settings.json": '{\r\n\t"hooks": { "Stop": [] }\r\n}',
  ".shipmoor/acceptance.yaml.draft": "acceptance_criteria: [It works]\n",
  "AGENTS.md": "Mine",
  "report.json": "earlier",
};

/** Each command, after the one that sets the scene for it. */
const WRITERS = [
  ["harness install claude"],
  ["harness uninstall claude", "harness install claude"],
  ["skills install codex"],
  ["harness mode block", "init"],
  ["claim-check approve"],
  ["scan --json --output report.json --diff HEAD..HEAD"],
  ["test-evidence --diff HEAD..HEAD --attest-out varies/statement.json"],
  ["service key add --dir varies", "service init --dir varies"],
];

const shell = (line, cwd) =>
  exec(["sh", "-c", line, BINARY], { cwd, env: { SHIPMOOR_HOME: join(cwd, "varies/home") } });

/** Every file outside .git. Keys and signatures differ from run to run, so only their names are kept. */
function filesIn(root) {
  const paths = readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(root, join(parentPath, name)))
    .filter((path) => !path.startsWith(".git/"));
  return Object.fromEntries(
    paths.map((path) => [path, path.startsWith("varies/") ? "" : readFileSync(join(root, path), "utf8")]),
  );
}

for (const [command, preparation = "--version"] of WRITERS) {
  const line = `"$0" ${command}`;
  const start = lazy(() => {
    const { root } = makeRepo({}, USERS_FILES);
    expect(shell(`"$0" ${preparation}`, root).code).toBe(0);
    return root;
  });

  /** Runs a shell line on a copy of the scene. */
  function play(faulty) {
    const root = scratchFolder();
    cpSync(start(), root, { recursive: true, preserveTimestamps: true });
    return { root, ...shell(faulty, root) };
  }
  const finished = lazy(() => filesIn(play(line).root));

  function expectRecovery(root) {
    const left = filesIn(root);
    for (const [path, before] of Object.entries(filesIn(start()))) {
      expect([before, finished()[path]], path).toContain(left[path]);
    }
    expect(shell(line, root)).toMatchObject({ code: 0 });
    expect(filesIn(root)).toEqual(finished());
  }

  describe(command, () => {
    test("says why it cannot write, and loses nothing", () => {
      const { root, code, stderr } = play(`ulimit -f 0; ${line}`);
      expect([code, stderr]).toEqual([3, expect.stringMatching(/^shipmoor: cannot write \S+: .*(size limit|I\/O)/m)]);
      expectRecovery(root);
    });

    test("three at once end as one would", () => expectRecovery(play(`${line} & ${line} & ${line}; wait`).root));
  });

  describeWith("strace -o /dev/null true", command, () => {
    test("killed as it puts any file in place, it loses nothing and leaves nothing for good", () => {
      const killedAt = (nth) => play(`strace -o /dev/null -e inject=/^rename:signal=KILL:when=${nth} ${line}`);
      let nth = 1;
      for (let run = killedAt(nth); run.code !== 0 && nth < 10; run = killedAt(++nth)) expectRecovery(run.root);
      expect(nth).toBeWithin(2, 10);
    });
  });
}

describeWith("strace -o /dev/null true", "service backup", () => {
  test("killed midway, it leaves nothing that looks like a backup", () => {
    const root = scratchFolder();
    const backUp = '"$0" service backup --dir service --to backups/one.db';
    shell(`"$0" service init --dir service; strace -o /dev/null -e inject=/sync$:signal=KILL ${backUp}`, root);
    expect(readdirSync(join(root, "backups"))).not.toContain("one.db");
    expect([shell(backUp, root).code, readdirSync(join(root, "backups"))]).toEqual([0, ["one.db"]]);
  });
});

test("three first runs of `service init` make one key", () => {
  const root = scratchFolder();
  expect(shell('for _ in 1 2 3; do "$0" service init --dir . & done; wait', root).stderr).toBe("");
  expect(JSON.parse(readFileSync(join(root, "keyset.json"), "utf8")).keys).toHaveLength(1);
});

describeWith("test -w /dev/full", "a report that standard output has no room for", () => {
  test("is no pass", () => {
    const { code, stderr } = shell('"$0" scan --json >/dev/full', makeRepo().root);
    expect([code, stderr]).toEqual([3, expect.stringContaining("the disk is full")]);
  });
});
