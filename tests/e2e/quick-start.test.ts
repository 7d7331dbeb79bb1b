import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { BINARY, exec, scratchFolder } from "../support/repo";

const ROOT = join(import.meta.dir, "../..");
const read = (path) => readFileSync(join(ROOT, path), "utf8");

test("the quick start's commands end in a verified READY", () => {
  const script = [...read("docs/quick-start.md").matchAll(/^```sh\n([\s\S]*?)^```$/gm)]
    .map(([, block]) => block)
    .join("");
  const env = { PATH: `${dirname(BINARY)}:${process.env.PATH}` };
  const { code, stdout, stderr } = exec(["sh", "-ec", script], { cwd: scratchFolder(), env });
  expect(code, stdout + stderr).toBe(0);
  expect(stdout).toMatch(/^READY {2}1 of 1 criterion met$/m);
});

test("every link between the pages leads somewhere", () => {
  const pages = ["README.md", ...new Bun.Glob("docs/*.md").scanSync(ROOT)];
  const anchorsOf = (path) =>
    [...read(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  for (const page of pages) {
    for (const [, target, anchor] of read(page).matchAll(/\]\((?!https?:)([\w./-]*\.\w+)(?:#([\w-]+))?\)/g)) {
      const anchors = anchorsOf(join(dirname(page), target));
      if (anchor) expect(anchors, `${page} links to ${target}`).toContain(anchor);
    }
  }
});
