import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT } from "../../scripts/build/targets";
import { BINARY, exec, makeRepo, scratchFolder } from "../support/repo";
import { describeWith } from "../support/toolchains";

describeWith("pre-commit --version", "pre-commit", () => {
  test("blocks a commit with a phantom import, and lets the mended one through", () => {
    const files = [".pre-commit-hooks.yaml", "scripts/pre-commit.sh"];
    const hooks = makeRepo(Object.fromEntries(files.map((name) => [name, readFileSync(join(ROOT, name), "utf8")])));
    const used = [{ id: "shipmoor-scan" }, { id: "shipmoor-test-evidence" }];
    const config = { repos: [{ repo: hooks.root, rev: hooks.sh("git rev-parse HEAD"), hooks: used }] };
    const repo = makeRepo({ ".pre-commit-config.yaml": JSON.stringify(config), "a.js": "export const a = 1;\n" });
    const env = { PATH: `${dirname(BINARY)}:${process.env.PATH}`, PRE_COMMIT_HOME: scratchFolder() };
    const commit = (from) => {
      repo.write({ "b.js": `import { a } from "${from}";\nexport const b = a;\n` });
      return exec(["sh", "-ec", "pre-commit install; git add -A; git commit -m b"], { cwd: repo.root, env });
    };
    expect(commit("./nowhere.js")).toMatchObject({ code: 1, stderr: expect.stringContaining("phantom_import") });
    expect(commit("./a.js")).toMatchObject({ code: 0 });
    expect(repo.sh("git rev-list --count HEAD")).toBe("2");
  });
});
