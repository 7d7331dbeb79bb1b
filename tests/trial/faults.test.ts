import { expect, test } from "bun:test";
import { BINARY, exec, makeRepo, scratchFolder } from "../support/repo";

const PROJECT = {
  "package.json": "{}",
  "a.test.js": 'require("node:test").test("a", () => require("node:assert").ok(1));\n',
  "data.txt": "x".repeat(100_000),
};

function project() {
  const repo = makeRepo(PROJECT, { "notes.md": "new\n" });
  const env = { SHIPMOOR_HOME: scratchFolder(), TMPDIR: scratchFolder() };
  const checkAfter = (setUp) =>
    exec(["sh", "-c", `${setUp}; "$0" claim-check --json`, BINARY], { cwd: repo.root, env });
  return { repo, checkAfter };
}

test("a write that fails is blamed on the disk, and the next run works", () => {
  const { repo, checkAfter } = project();
  const refusal = { code: 3, stderr: expect.stringContaining("disk space") };
  expect(checkAfter("ulimit -f 8")).toMatchObject(refusal);
  expect(checkAfter("true").json().evidence.tests.status).toBe("passed");
  expect(checkAfter("echo more >> data.txt; ulimit -f 8")).toMatchObject(refusal);
  expect(checkAfter("true").json().evidence.tests.status).toBe("passed");
  expect(repo.sh("git status --porcelain")).toBe("M data.txt\n?? notes.md");
});

test("copies go to the temp folder once the home cannot be written", () => {
  const { checkAfter } = project();
  checkAfter("true");
  const readOnly = `chmod -R a-w "$SHIPMOOR_HOME"; trap 'chmod -R u+w "$SHIPMOOR_HOME"' EXIT`;
  // Root may write anywhere, but not below a file.
  const blocked = 'rm -r "$SHIPMOOR_HOME/cache"; touch "$SHIPMOOR_HOME/cache"';
  const { json } = checkAfter(process.getuid() === 0 ? blocked : readOnly);
  expect(json().evidence.tests.status).toBe("passed");
});

test("a suite that misses ignored build output is not checked, and the next step names the build script", () => {
  const scripts = { build: "node build.js", test: "node -v && node --test" };
  const test = 'require("./dist/a.js"); require("node:test").test("a", () => {});\n';
  const repo = makeRepo({ ".gitignore": "dist\n", "package.json": "{}", "a.test.js": test });
  repo.write({ "package.json": JSON.stringify({ scripts }), "dist/a.js": "" });
  const { code, stdout } = repo.run(["claim-check"]);
  expect(code).toBe(4);
  expect(stdout).toMatch(/Next[\s\S]*Set build.command in .shipmoor.yaml, perhaps to `npm run build`/);
});
