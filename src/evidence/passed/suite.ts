import type { Snapshot } from "../../change/snapshot";
import { folderOf, inFolder } from "../../core/paths";
import type { Test } from "../../languages/code";
import { projectOf } from "../../languages/project";
import { totalOf } from "./result";
import type { Run } from "./spool";

const SUITE_FILE = new RegExp(
  [
    /(^|\/)(test_[^/]*|tests)\.py$|_test\.py$/,
    /\.(test|spec)\.[cm]?[jt]sx?$|(^|\/)__tests__\/[^/]*\.[jt]sx?$/,
    /(^|\/)test\/(?![^/]*(helper|util|setup|common|fixture|\.d\.))[^/]*\.[cm]?[jt]s$/,
    /_test\.go$/,
    /(^|\/)src\/test\/(.*\/)?(Test[^/]*|[^/]*Tests?|[^/]*TestCase)\.java$/,
  ]
    .map(({ source }) => source)
    .join("|"),
);
/** Tests that are there to be read or copied, or that belong to someone else. */
const BYSTANDERS =
  /^(templates?|docs?)\/|(^|\/)(examples?|samples?|benchmarks?|_*fixtures?_*|testdata|vendor|third_party|node_modules)\//;
/** Below `src/test/java/`, folders are Java packages, and "example" is a common one. */
const isBystander = (path: string): boolean => BYSTANDERS.test(path.split("src/test/java/", 1)[0] ?? "");
const RUST_TEST_MARKS = ["#[test]", "::test]", "::test(", "#[rstest", "#[test_case"];

/** The files that a whole run has to reach, going by their names so that nothing is parsed. */
export async function suiteFiles(snapshot: Snapshot): Promise<string[]> {
  const paths = [...snapshot.entries().keys()];
  const isRust = (path: string): boolean => path.endsWith(".rs");
  const rust = paths.some(isRust) ? (await snapshot.search(RUST_TEST_MARKS)).filter(isRust) : [];
  return [...paths.filter((path) => /test|spec/i.test(path) && SUITE_FILE.test(path)), ...rust]
    .filter((path) => !isBystander(path))
    .sort();
}

/** The tests in these files that a runner would find. */
export async function collectedTests(snapshot: Snapshot, files: readonly string[]): Promise<Test[]> {
  const project = projectOf(snapshot);
  await project.load(files);
  return files.flatMap((file) => project.tests(file)).filter(({ uncollected }) => uncollected === null);
}

const PYTEST_CONFIG = ["pyproject.toml", "pytest.ini", "setup.cfg", "tox.ini"];

/** The marks that the project's own pytest options leave out of every run, as `-m "not slow"` does. */
export function deselectedMarks(snapshot: Snapshot, folder = ""): string[] {
  const config = PYTEST_CONFIG.map((name) => snapshot.text(inFolder(folder, name)) ?? "").join("\n");
  const expression = /^addopts\b[\s\S]{0,1000}?[\s"']-m[\s"',=\\]*(not [\w ()]+)/m.exec(config)?.[1] ?? "";
  return expression.match(/\w+/g)?.filter((word) => !/^(not|and|or)$/.test(word)) ?? [];
}

/** Reading tests without running them overcounts a little: mixins, platform-only tests, marks that config leaves out. */
const TOLERANCE = 0.9;

/**
 * For a run that may have stopped early or started somewhere else: how its totals fall short of the tests in its files,
 * as a clause. Null when they do not.
 */
export async function shortfallOf(snapshot: Snapshot, { files, counts, selection }: Run): Promise<string | null> {
  if (selection.filters.length > 0 || selection.shard) return null;
  const tests = await collectedTests(snapshot, files);
  const byPackage = files.every((file) => file.endsWith(".go"));
  const expected = byPackage ? new Set(tests.map(({ path }) => folderOf(path))).size : tests.length;
  if (totalOf(counts) >= expected * (byPackage ? 1 : TOLERANCE)) return null;
  return `the output accounts for only ${totalOf(counts)} of ${expected} ${byPackage ? "packages" : "tests"}`;
}
