import { expect, test } from "bun:test";
import { openChange } from "../../src/change/change";
import { contentDigest } from "../../src/change/digest";
import { locate } from "../../src/change/git";
import { makeRepo, scratchFolder } from "../support/repo";

const LONG = Array.from({ length: 10 }, (_, at) => `line ${at}\n`).join("");
const listed = ({ files }) =>
  files.map(({ status, path, basePath }) => `${status} ${status === "renamed" ? `${basePath} ` : ""}${path}`);

/** main has moved on since the branch forked; the branch has a commit, a staged edit and an unstaged one. */
function branched() {
  const repo = makeRepo({ a: "1", b: "1", c: "1", d: "1" });
  repo.sh(
    "git switch -qc work; echo 2 >a; git commit -qam a; git switch -q main; echo 2 >d; git commit -qam d; git switch -q work",
  );
  repo.sh("echo 2 >b; git add b; echo 3 >b; echo 2 >c; echo 1 >new");
  return repo;
}

test.each([
  [{ kind: "default" }, "a b c new"],
  [{ kind: "changed" }, "b c new"],
  [{ kind: "staged" }, "b"],
  [{ kind: "from", from: "main" }, "a b c new"],
  [{ kind: "from", from: "main", to: "work" }, "a"],
  [{ kind: "diff", spec: "main" }, "a b c d new"],
  [{ kind: "diff", spec: "main..work" }, "a d"],
  [{ kind: "diff", spec: "main..." }, "a"],
  [{ kind: "all" }, "a b c d new"],
])("selection %j", async (selection, paths) => {
  const change = await branched().change(selection);
  expect(change.files.map(({ path }) => path).join(" ")).toBe(paths);
});

test("the index is read apart from the disk, and nothing is written", async () => {
  const repo = branched();
  const index = () => repo.sh("touch d; cksum .git/index; find .git/objects -type f | wc -l");
  const before = index();
  const [staged, working] = [await repo.change({ kind: "staged" }), await repo.change()];
  await contentDigest(working.head);
  expect([staged.base.text("b"), staged.head.text("b"), working.head.text("b")]).toEqual(["1", "2\n", "3\n"]);
  expect(await staged.head.search(["3"])).toEqual([]);
  expect(await working.head.search(["3"])).toEqual(["b"]);
  expect(index()).toBe(before);
});

test("a file that is changed and changed back is no change", async () => {
  const repo = makeRepo({ a: "1\n", b: "1\n" });
  repo.sh("git switch -qc work; echo 2 >a; git commit -qam a; echo 1 >a; git rm -q --cached b");
  expect(listed(await repo.change({ kind: "default" }))).toEqual([]);
});

test("an untracked, edited copy of a deleted file is a rename, whatever its name", async () => {
  const odd = 'déjà vu/"a\tb\n.txt';
  const repo = makeRepo({ old: LONG, gone: "other" }, { old: null, gone: null, [odd]: `${LONG}more\n` });
  const change = await repo.change();
  expect(listed(change)).toEqual([`renamed old ${odd}`, "deleted gone"]);
  const digest = await contentDigest(change.head);
  repo.commit();
  expect(await contentDigest((await repo.change()).head)).toBe(digest);
});

test("the digest follows content, links and modes, and not git's line-end conversion or our own state", async () => {
  const repo = makeRepo({ ".gitattributes": "* text=auto\n", a: "1\n" });
  const digest = async () => contentDigest((await repo.change()).head);
  const first = await digest();
  repo.write({ a: "1\r\n", ".shipmoor/x": "", "node_modules/p/index.js": "" });
  expect(await digest()).toBe(first);
  repo.sh("chmod +x a");
  const second = await digest();
  repo.sh("ln -s a link");
  const third = await digest();
  repo.sh("git add a link");
  expect([new Set([first, second, third]).size, await digest()]).toEqual([3, third]);
});

test("an unborn branch, a linked worktree and a submodule", async () => {
  const repo = makeRepo({ a: "1" });
  const linked = `${scratchFolder()}/linked`;
  repo.sh(
    `git worktree add -qb side ${linked}; cd ${linked}; git -c protocol.file.allow=always submodule -q add ${makeRepo({ s: "1" }).root} sub`,
  );
  const change = await openChange(await locate(linked), { kind: "default" });
  expect([listed(change), change.head.text("sub")]).toEqual([["added .gitmodules", "added sub"], null]);
  repo.sh("git checkout -q --orphan fresh");
  expect(listed(await repo.change({ kind: "default" }))).toEqual(["added a"]);
  expect(listed(await repo.change({ kind: "staged" }))).toEqual(["added a"]);
});

test("a shallow clone that lacks the base gets a fetch line that mends it", async () => {
  const origin = branched();
  const clone = scratchFolder();
  origin.sh(`git clone -q --depth 1 --branch work file://${origin.root} ${clone}`);
  const open = async () => openChange(await locate(clone), { kind: "from", from: "main" });
  const error = await open().catch((thrown) => thrown);
  origin.sh(`cd ${clone}; ${/git fetch.*/.exec(error.fix)[0]} -q`);
  expect(listed(await open())).toEqual(["modified a"]);
});

test("assume-unchanged hides no edit, and makes none up where git filters a file, as LFS does", async () => {
  const repo = makeRepo({ a: "1", b: "1", c: "1", d: "1\n", ".gitattributes": "d text\ne filter=pointer\n" });
  repo.sh("git config filter.pointer.clean cksum; echo large >e");
  repo.commit();
  repo.sh("git update-index --assume-unchanged a b c d e; echo 2 >a; rm b; printf '1\\r\\n' >d");
  const change = await repo.change();
  expect(listed(change)).toEqual(["modified a", "deleted b"]);
  expect([change.base.text("a"), change.head.text("a")]).toEqual(["1", "2\n"]);
});

test("the digest sees edits to skip-worktree files and inside submodules, and their undoing", async () => {
  const repo = makeRepo({ local: "1" });
  repo.sh(`git -c protocol.file.allow=always submodule -q add ${makeRepo({ s: "1" }).root} sub`);
  repo.commit();
  repo.sh("git update-index --skip-worktree local");
  const digest = async (selection = undefined) => contentDigest((await repo.change(selection)).head);
  const committed = await digest({ kind: "diff", spec: "HEAD..HEAD" });
  for (const [path, original] of [
    ["local", "1"],
    ["sub/s", "1"],
    ["sub/new", null],
  ]) {
    repo.write({ [path]: "2" });
    expect(await digest()).not.toBe(committed);
    repo.write({ [path]: original });
    expect(await digest()).toBe(committed);
  }
});
