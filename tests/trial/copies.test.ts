import { expect, test } from "bun:test";
import { existsSync, mkdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { openChange } from "../../src/change/change";
import { locate } from "../../src/change/git";
import { pruneSlots, takeSlot } from "../../src/trial/slots";
import { makeRepo, scratchFolder } from "../support/repo";
import { withTrials } from "../support/trials";

/** What a shell line prints in a copy. */
const printed = (repo, line, contentsOf = ({ head }) => ({ code: head }), selection = undefined) =>
  withTrials(repo, async (trials, change) => (await trials.command(contentsOf(change), line)).output, {}, selection);

const LIST = "find . -name .git -prune -o ! -type d -print | sort | xargs";

test("holds the chosen snapshot, and leaves the repository as it was", async () => {
  const repo = makeRepo({ "a.txt": "base", "gone.txt": "" }, { "a.txt": "staged", "gone.txt": null });
  repo.sh("git add -A; git config core.splitIndex true");
  repo.write({ "a.txt": "disk", "new é.txt": "" });
  const state = () => repo.sh("find . -type f -exec cksum {} + | sort");
  const before = state();
  const line = "cat a.txt; echo; ls; git tag mine; echo x > a.txt";
  expect(await printed(repo, line)).toBe("disk\na.txt\nnew é.txt");
  expect(await printed(repo, line, ({ base }) => ({ code: base }))).toBe("base\na.txt\ngone.txt");
  expect(await printed(repo, line, undefined, { kind: "staged" })).toBe("staged\na.txt");
  expect(state()).toBe(before);
});

test("is cleaned of all that an earlier run did, and rewrites nothing else", async () => {
  const repo = makeRepo({ "a.txt": "one", "b/c.txt": "two", "kept.txt": "" });
  const stamp = "ls -i kept.txt; date -r kept.txt +%s%N";
  const first = await printed(
    repo,
    `${stamp}; touch -r a.txt t; printf ONE > a.txt; touch -r t a.txt; rm -r b; ln -s "${repo.root}" b; mkdir -p x/y; chmod 500 x`,
  );
  expect(await printed(repo, `${stamp}; cat a.txt b/c.txt; echo; ${LIST}`)).toBe(
    `${first}\nonetwo\n./a.txt ./b/c.txt ./kept.txt`,
  );
  expect(repo.sh("git status --porcelain")).toBe("");
});

test("head and base differ in nothing but the change", async () => {
  const repo = makeRepo({ "a.txt": "1" }, { "a.txt": "2" });
  repo.sh("git tag v1");
  const line = "pwd -P | cksum; env | sort | cksum; git rev-parse HEAD; git describe --tags; git ls-files; ls -A";
  const atHead = await printed(repo, line);
  expect(atHead).toContain("\nv1\na.txt\n");
  expect(await printed(repo, line, ({ base, head }) => ({ code: base, testsFrom: head }))).toBe(atHead);
});

test("keeps modes and links, and applies filters to stored files", async () => {
  const repo = makeRepo({
    ".gitattributes": "*.bat eol=crlf\n*.up filter=up\nrun export-ignore\n",
    "a.bat": "a\n",
    "a.up": "quiet\n",
    run: "#!/bin/sh\necho ran",
  });
  repo.sh('git config filter.up.smudge "tr a-z A-Z"; ln -s "$PWD/a.up" absolute; ln -s a.up near');
  repo.commit();
  expect(await printed(repo, "./run; cat absolute near; wc -c < a.bat", undefined, { kind: "staged" })).toMatch(
    /^ran\nQUIET\nQUIET\n *3$/,
  );
});

test("holds a submodule at the commit that the snapshot names", async () => {
  const library = makeRepo({ "v.txt": "1" });
  const repo = makeRepo();
  repo.sh(`git -c protocol.file.allow=always submodule -q add ${library.root} lib`);
  repo.commit();
  repo.sh("cd lib; printf 2 > v.txt; git commit -qam two");
  expect(await printed(repo, "cat lib/v.txt")).toBe("2");
  expect(await printed(repo, "cat lib/v.txt", ({ base }) => ({ code: base }))).toBe("1");
});

test("brings in ignored inputs, but no build output or caches", async () => {
  const ignored = [
    ".env",
    "src/generated/a.js",
    "dist/a.js",
    "lib/a.js",
    "src/a.js",
    "src/__pycache__/a.pyc",
    "node_modules/.cache/x",
    "node_modules/dep/index.js",
  ];
  const repo = makeRepo(
    { ".gitignore": ".env\n*.js\ndist\nlib\n__pycache__\nnode_modules\n", "package.json": "{}", "src/a.ts": "" },
    Object.fromEntries(ignored.map((path) => [path, ""])),
  );
  expect(await printed(repo, `mkdir node_modules/.cache; ${LIST}`)).toBe(
    "./.env ./.gitignore ./node_modules/dep ./package.json ./src/a.ts ./src/generated/a.js",
  );
});

test("a work tree inside another checkout uses that one's packages, and its own code", async () => {
  const repo = makeRepo(
    { ".gitignore": "node_modules\n.trees\n", "package.json": "{}", "core/v.txt": "main" },
    { "node_modules/dep/v.txt": "dep " },
  );
  repo.sh("ln -s ../core node_modules/core; git worktree add -q .trees/one; printf mine > .trees/one/core/v.txt");
  const inner = { change: async () => openChange(await locate(join(repo.root, ".trees/one")), { kind: "changed" }) };
  expect(await printed(inner, "cat node_modules/dep/v.txt node_modules/core/v.txt")).toBe("dep mine");
});

test("lays tests, and on request the runner's settings, over other code", async () => {
  const manifest = (side) => JSON.stringify({ main: side, jest: { displayName: side } });
  const files = (side) => ({
    "a.py": side,
    "tests/data.txt": side,
    "pytest.ini": side,
    "package.json": manifest(side),
  });
  const repo = makeRepo({ ...files("base"), "tests/old.txt": "" }, { ...files("head"), "tests/old.txt": null });
  const line = "ls tests; grep -oh 'base\\|head' a.py tests/data.txt pytest.ini package.json | xargs";
  expect(await printed(repo, line, ({ base, head }) => ({ code: base, testsFrom: head }))).toBe(
    "data.txt\nbase head base base base",
  );
  expect(await printed(repo, line, ({ base, head }) => ({ code: base, testsFrom: head, withRunnerConfig: true }))).toBe(
    "data.txt\nbase head head base head",
  );
});

test("builds once for the same contents, unless a run spoils what was built", async () => {
  const log = join(scratchFolder(), "log");
  const settings = { buildCommand: `echo built | tee out >> ${log}` };
  const builds = await withTrials(
    makeRepo({ "a.txt": "" }),
    async (trials, { head }) => {
      const seen = [];
      for (const act of ["touch stray", "test ! -e stray && rm out", "test -e out"]) {
        seen.push((await trials.command({ code: head }, `${act} && grep -c . ${log}`)).output);
      }
      return seen;
    },
    settings,
  );
  expect(builds).toEqual(["1", "1", "2"]);
});

test("a slot has one holder, and is wiped after its holder is killed", async () => {
  const origin = scratchFolder();
  const script = `const { root } = require(${JSON.stringify(join(import.meta.dir, "../../src/trial/slots"))}).takeSlot(${JSON.stringify(origin)});
    require("node:fs").mkdirSync(root, { recursive: true }); console.log(root); setInterval(() => {}, 1000);`;
  const other = Bun.spawn([process.execPath, "-e", script], { env: process.env });
  const theirs = Buffer.from((await other.stdout.getReader().read()).value)
    .toString()
    .trim();
  const ours = takeSlot(origin);
  expect(ours.root).not.toBe(theirs);
  other.kill("SIGKILL");
  await other.exited;
  const inherited = takeSlot(origin);
  expect([inherited.root, existsSync(theirs)]).toEqual([theirs, false]);
  for (const slot of [ours, inherited]) slot.release();
});

test("prunes old slots, but none that is in use", () => {
  const [idle, busy] = [takeSlot(scratchFolder()), takeSlot(scratchFolder())];
  for (const { root } of [idle, busy]) mkdirSync(root, { recursive: true });
  idle.release();
  for (const { scratch } of [idle, busy]) utimesSync(join(scratch, ".."), 0, 0);
  pruneSlots();
  expect([existsSync(join(idle.root, "../..")), existsSync(busy.root)]).toEqual([false, true]);
  busy.release();
});
