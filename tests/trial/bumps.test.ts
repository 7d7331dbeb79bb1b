import { expect, test } from "bun:test";
import { bumpsIn } from "../../src/trial/bumps";
import { makeRepo } from "../support/repo";

const INSTALLED = {
  "node_modules/ms/package.json": '{ "version": "2.1.3" }',
  ".venv/pyvenv.cfg": "",
  ".venv/lib/python3.12/site-packages/Free_Gun-1.5.0.dist-info/RECORD": "",
};
const node = (range) => ({ "web/package.json": JSON.stringify({ dependencies: { ms: range } }) });
const python = (line) => ({ "requirements.txt": `${line}\r\n` });
const pyproject = (line) => ({ "pyproject.toml": `[project]\ndependencies = ["${line}"]\n` });

const locks = (ms, gun) => ({
  "package-lock.json": JSON.stringify({ packages: { "node_modules/ms": { version: ms } } }),
  "pnpm-lock.yaml": `packages:\n  ms@${ms}(peer@1.0.0): {}\n`,
  "yarn.lock": `# yarn lockfile v1\n\n"ms@^2.0.0", ms@^2.1.0:\n  version "${ms}"\n`,
  "bun.lock": JSON.stringify({ packages: { ms: [`ms@${ms}`, ""] } }),
  "uv.lock": `[[package]]\nname = "free_gun"\nversion = "${gun}"\n`,
  "Pipfile.lock": JSON.stringify({ default: { "free-gun": { version: `==${gun}` } } }),
});

test("a bump in any lock file is outdated until it is installed", async () => {
  const outdated = async (from, to) =>
    bumpsIn(await makeRepo({ ".gitignore": "node_modules\n.venv\n", ...from }, { ...INSTALLED, ...to }).change()).map(
      (bump) => bump.outdated,
    );
  expect(await outdated(locks("2.1.3", "1.5.0"), locks("2.2.0", "1.6.0"))).toEqual(Array(6).fill(true));
  expect(await outdated(locks("2.1.0", "1.4.0"), locks("2.1.3", "1.5.0"))).toEqual(Array(6).fill(false));
});

test.each([
  [node("^3.0.0"), ["ms 2.1.3"]],
  [node("~2.1.0"), []],
  [node("workspace:*"), []],
  [python("free-gun[x] >= 1.10, <2  # why"), ["free-gun 1.5.0"]],
  [python("free-gun==1.4"), ["free-gun 1.5.0"]],
  [python("free-gun==1.5"), []],
  [python('free-gun>=2 ; python_version > "4"'), []],
  [pyproject("free.gun~=2.0"), ["free-gun 1.5.0"]],
  [{ "README.md": "What was outdated before the change is not its doing." }, []],
])("%j", async (head, expected) => {
  const base = {
    ".gitignore": "node_modules\n.venv\n",
    ...node("^1.0.0"),
    ...python("free-gun==1.0"),
    ...pyproject("free-gun"),
  };
  const found = bumpsIn(await makeRepo(base, { ...INSTALLED, ...head }).change()).filter(({ outdated }) => outdated);
  expect(found.map(({ name, installed }) => `${name} ${installed}`)).toEqual(expected);
});

test("a bump is a gap until it is installed, and a run from before then is not reused", () => {
  const suite = { "web/a.test.js": 'require("node:test").test("a", () => require("node:assert").ok(1));\n' };
  const repo = makeRepo({ ".gitignore": "node_modules\n", ...suite, ...node("^2.0.0") }, node("^3.0.0"));
  const check = (version) => {
    repo.write({ "node_modules/ms/package.json": JSON.stringify({ version }) });
    const { gaps, evidence } = repo.run(["claim-check", "--json"]).json();
    return [gaps.some(({ kind }) => kind === "not_installed"), evidence.tests.source];
  };
  expect(repo.run(["test-evidence", "run"]).code).toBe(0);
  expect([...check("2.1.3"), ...check("3.0.1")]).toEqual([true, "run", false, "run"]);
});
