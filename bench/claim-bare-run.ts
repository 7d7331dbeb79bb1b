import { folderOf } from "../src/core/paths";
import type { Test } from "../src/languages/code";

const unique = (items: string[]): string[] => [...new Set(items)];

/** The command that a developer would type, written apart from our own runners so that it can check them. */
function commandFor(tests: Test[]): string[] {
  const paths = unique(tests.map(({ path }) => path));
  if (paths[0]?.endsWith(".py"))
    return [".venv/bin/python", "-m", "pytest", "-q", ...unique(tests.map(({ id }) => id))];
  if (paths[0]?.endsWith(".go")) {
    const packages = unique(paths.map((path) => `./${folderOf(path)}`));
    return ["go", "test", "-count=1", "-run", `^(${tests.map(({ name }) => name).join("|")})$`, ...packages];
  }
  const titles = tests.map(
    ({ name }) =>
      `${name
        .split(/\$\{[^}]*\}|%\w|\$[\w.]+/)
        .map(RegExp.escape)
        .join(".*")}$`,
  );
  return ["node_modules/.bin/vitest", "run", "--coverage.enabled=false", ...paths, "-t", unique(titles).join("|")];
}

/** Runs some tests in place, with pytest, go test or Vitest. */
export function bareRun(cwd: string, tests: Test[]): { passed: boolean; ms: number } {
  if (tests.length === 0) return { passed: false, ms: 0 };
  const started = performance.now();
  const { success } = Bun.spawnSync(commandFor(tests), { cwd, timeout: 300_000 });
  return { passed: success, ms: performance.now() - started };
}
