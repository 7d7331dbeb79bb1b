import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { BINARY, exec, makeRepo, scratchFolder } from "../support/repo";

const repo = makeRepo({ "a.txt": "1" }, { "a.txt": "2" });

test("--version", () => {
  expect(repo.run(["--version"]).stdout).toMatch(/^shipmoor \d+\.\d+\.\d+\n$/);
});

test.each([
  [["claim-chek"], "unknown command 'claim-chek'\nDid you mean 'claim-check'?"],
  [["claim-check", "--stagd"], "unknown flag '--stagd'\nDid you mean '--staged'?"],
  [["claim-check", "--fail-on", "low"], "unknown flag '--fail-on'"],
  [["claim-check", "--session", "x"], "unknown flag '--session'"],
  [["claim-check", "--from"], "--from needs a value"],
  [["claim-check", "--from", "--json"], "--from needs a value"],
  [["claim-check", "--from", "nowhere"], "unknown revision 'nowhere'"],
  [["claim-check", "--from=--output=x"], "unknown revision"],
  [["claim-check", "--staged", "--all"], "--staged and --all select different changes"],
  [["claim-check", "--to", "main"], "--to needs --from"],
  [["claim-check", "aprove"], "no such path: aprove"],
  [["claim-check", "--intent-ticket", "none.md"], "cannot read the ticket none.md: no such file"],
  [["claim-check", "--intent-ticket", "/dev/zero"], "ticket too large"],
  [["claim-check", "init", "--kind", "chore"], "unknown --kind 'chore'"],
])("%j is a usage error", (args, message) => {
  const { code, stdout, stderr } = repo.run(args);
  expect([code, stdout]).toEqual([2, ""]);
  expect(stderr).toStartWith(`shipmoor: ${message}`);
});

test("outside a repository", () => {
  const { code, stderr } = exec([BINARY, "claim-check"], { cwd: scratchFolder() });
  expect([code, stderr]).toEqual([2, expect.stringContaining("not a git repository")]);
});

test("a repository's bunfig.toml and .env have no effect", () => {
  const hostile = makeRepo({
    "bunfig.toml": 'preload = ["./preload.js"]\n',
    "preload.js": 'require("fs").writeFileSync("preloaded", "");\n',
    ".env": "GITHUB_BASE_REF=from-dot-env\n",
  });
  const { code, stdout } = hostile.run(["claim-check"]);
  expect([code, existsSync(join(hostile.root, "preloaded"))]).toEqual([4, false]);
  expect(stdout).toContain("nothing changed");
  // The same variable, really set, does have one.
  expect(hostile.run(["claim-check"], { env: { GITHUB_BASE_REF: "from-dot-env" } }).code).toBe(2);
});

test("on a pull request's merge commit, the change is the first parent to HEAD", () => {
  const merged = makeRepo({ a: "1" });
  merged.sh(
    "git switch -qc work; echo 2 >a; git commit -qam work; git switch -q --detach main; git merge -q --no-ff work -m merge; git branch -qD main",
  );
  const env = { GITHUB_EVENT_NAME: "pull_request", GITHUB_SHA: merged.sh("git rev-parse HEAD") };
  const { base, head } = merged.run(["claim-check", "--json"], { env }).json();
  expect([base.commit, head.commit]).toEqual([merged.sh("git rev-parse HEAD^1"), env.GITHUB_SHA]);
});

test("state is never written through a link that leaves the repository", () => {
  const [linked, outside] = [makeRepo({ a: "1" }), scratchFolder()];
  linked.sh(`ln -s ${outside} .shipmoor`);
  expect(linked.run(["claim-check"]).stderr).toContain("a symlink leads out of the repository");
  expect(linked.sh(`ls -A ${outside}`)).toBe("");
});

test("the demo is refused first and READY second", () => {
  const { code, stdout } = exec(["sh", "scripts/demo.sh"], { cwd: join(import.meta.dir, "../..") });
  expect([code, stdout.match(/^[A-Z_]{5,}/gm)]).toEqual([0, ["INCONCLUSIVE", "READY"]]);
});

test("the built binary reads a page's import map", () => {
  const page = '<script type="importmap">{ "imports": { "mapped": "https://example.com/m.js" } }</script>';
  const site = makeRepo(
    { "package.json": "{}", "package-lock.json": "{}", "index.html": page },
    { "a.js": 'import "mapped";\nimport "invented";\n' },
  );
  const { findings, skipped } = site.run(["scan", "--json"]).json();
  expect([findings.map(({ start_line }) => start_line), skipped]).toEqual([[2], []]);
});
