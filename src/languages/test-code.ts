const TEST_FILE =
  /(^|\/)(test_[^/]*\.py|[^/]*_tests?\.py|tests?\.py|[^/]*[._-](test|spec)\.[cm]?[jt]sx?|[^/]*\.(test-d|cy|e2e)\.[jt]sx?|test(-[^/]*)?\.[cm]?[jt]s|[^/]*_test\.go|tests?\.rs)$/;
const TEST_FOLDER =
  /(^|\/)(tests?|specs?|__tests__|__mocks__|__snapshots__|__fixtures__|testdata|test[_-](data|utils?|helpers?|support)|testutils?|e2e|[\w-]+[_-]tests)\/|^t\/(unit|integration|smoke)\//i;
const TEST_SUPPORT =
  /(^|\/)(conftest\.py|(jest|vitest)[.-]setup\.\w+|setup[-_]?(tests|jest|vitest)\.\w+|test[._-]?(utils?|helpers?|setup)\.\w+|[^/]*\.(snap|golden))$/i;

/** Tests, and the helpers, fixtures and data that exist only for them. */
export function isTestCode(path: string): boolean {
  // Go and Java say which of their files are tests, whatever the folder is called.
  if (path.endsWith(".go")) return /_test\.go$|(^|\/)(testdata|testutils?)\//.test(path);
  if (/(^|\/)src\/main\//.test(path) && path.endsWith(".java")) return false;
  // In Python, a package called `spec` is about some specification.
  const folders = path.endsWith(".py") ? path.replace(/(?<=\/)specs?\//g, "") : path;
  return TEST_FILE.test(path) || TEST_FOLDER.test(folders) || TEST_SUPPORT.test(path);
}

/** Files in which a runner may find tests. Rust keeps them beside the code. */
export const mayHoldTests = (path: string): boolean => path.endsWith(".rs") || isTestCode(path);
