import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { openChange } from "../../src/change/change";
import { locate } from "../../src/change/git";
import { projectOf } from "../../src/languages/project";

export const BINARY = join(import.meta.dir, "../../dist/shipmoor");

/** A folder that is removed when the test run ends. */
export const scratchFolder = () => mkdtempSync(join(process.env.TEST_SCRATCH, "t-"));

export function exec(argv, { cwd, env = {}, stdin = undefined }) {
  const result = Bun.spawnSync(argv, { cwd, env: { ...process.env, ...env }, stdin: stdin && Buffer.from(stdin) });
  const stdout = result.stdout.toString();
  return { code: result.exitCode, stdout, stderr: result.stderr.toString(), json: () => JSON.parse(stdout) };
}

/** A real repository with `base` committed on main and `head` written over it. A null content deletes the file. */
export function makeRepo(base = {}, head = {}) {
  const root = scratchFolder();
  const repo = {
    root,
    write(files) {
      for (const [name, content] of Object.entries(files)) {
        const path = join(root, name);
        mkdirSync(dirname(path), { recursive: true });
        if (content === null) rmSync(path);
        else writeFileSync(path, content, { mode: String(content).startsWith("#!") ? 0o755 : 0o644 });
      }
      return repo;
    },
    read: (name) => readFileSync(join(root, name), "utf8"),
    /** Runs a shell line that must succeed, and returns what it printed. */
    sh(line) {
      const { code, stdout, stderr } = exec(["sh", "-ec", line], { cwd: root });
      if (code !== 0) throw new Error(`${line}\n${stdout}${stderr}`);
      return stdout.trim();
    },
    commit: (message = "change") =>
      repo.sh(`git add -A; git commit -q --allow-empty -m '${message}'; git rev-parse HEAD`),
    /** Runs the built binary. */
    run: (args, options = {}) => exec([BINARY, ...args], { cwd: root, ...options }),
    change: async (selection = { kind: "changed" }) => openChange(await locate(root), selection),
    project: async () => projectOf((await repo.change()).head),
  };
  repo.write(base).sh("git init -qb main; git add -A; git commit -q --allow-empty -m base");
  return repo.write(head);
}
