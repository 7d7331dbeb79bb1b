import { expect, test } from "bun:test";
import fc from "fast-check";
import { iniSections } from "../../../src/core/ini";
import { holds, parseCondition } from "../../../src/languages/conditions";
import { integrityOf, summaryOf } from "./support";

const TESTS = {
  "tests/test_a.py": "import pytest\n\n\n@pytest.mark.db\ndef test_one():\n    assert f(1) == 2\n",
  "web/a.test.js": "test('adds', () => { expect(f(1)).toBe(2); });\n",
  "a_test.go": 'package a\n\nimport "testing"\n\nfunc TestOne(t *testing.T) {\n\tif F() != 2 {\n\t\tt.Fail()\n\t}\n}\n',
  "src/test/java/OneTest.java":
    "import org.junit.jupiter.api.Test;\nclass OneTest { @Test void one() { assertEquals(2, f()); } }\n",
  "src/tests.rs": "#[test]\nfn one() {\n    assert_eq!(f(), 2);\n}\n",
};

const workflow = (step, job = "") =>
  `jobs:\n  unit:\n    ${job}\n    steps:\n      - ${step.replaceAll("\n", "\n        ")}\n`;
const surefire = (settings) =>
  `<project><build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><configuration>${settings}</configuration></plugin></plugins></build></project>`;
const script = (line) => JSON.stringify({ scripts: { test: line } });
const CI = ".github/workflows/ci.yml";
const [LOST, MASKED] = ["high deselected", "high masked_step"];

test.each([
  ["pytest.ini", null, "[pytest]\naddopts =\n  -ra\n  --ignore=tests/test_a.py\n", LOST],
  ["setup.cfg", "[tool:pytest]\n", '[tool:pytest]\naddopts = -m "not db"\n', LOST],
  ["tox.ini", "[pytest]\n", "[pytest]\npython_functions = check_*\n", LOST],
  ["tox.ini", "[pytest]\n", "[pytest]\nnorecursedirs = build .*\ntestpaths = tests\n", ""],
  ["pytest.ini", null, "[pytest]\ntestpaths = docs\n", "medium deselected"],
  ["tests/conftest.py", null, 'collect_ignore = ["test_a.py"]\n', LOST],
  [
    "tests/conftest.py",
    null,
    'import sys\ncollect_ignore = []\nif sys.platform == "win32":\n    collect_ignore.append("test_a.py")\n',
    "medium deselected",
  ],
  ["jest.config.js", "module.exports = {};", "module.exports = { testPathIgnorePatterns: ['<rootDir>/web/'] };", LOST],
  ["jest.config.js", "module.exports = {};", "module.exports = { testMatch: ['**/?(*.)+(spec|test).[jt]s?(x)'] };", ""],
  ["jest.config.js", "module.exports = {};", "module.exports = { testMatch: [...shared, 'e2e/**'] };", ""],
  ["pom.xml", surefire(""), surefire("<groups>fast</groups>"), LOST],
  ["pom.xml", surefire(""), surefire("<test>OneTest#two</test>"), LOST],
  ["pom.xml", surefire(""), surefire("<groups>!slow</groups>"), ""],
  [CI, workflow("run: cargo test"), workflow("run: cargo test two"), LOST],
  [CI, workflow("run: cargo test"), workflow("run: cargo test --features two tests::one"), ""],
  [CI, workflow("run: cargo test"), workflow("run: cargo test --doc"), LOST],
  [CI, workflow("run: cargo test"), workflow("run: cargo test -- --ignored"), LOST],
  [CI, workflow("run: cargo test"), workflow("run: cargo test -- --include-ignored"), ""],
  [CI, workflow("run: cargo nextest run && cargo test"), workflow("run: cargo nextest run && cargo test --doc"), ""],
  ["package.json", script("node --test"), script("node --test --test-only"), LOST],
  [".mvn/maven.config", null, "-B\r\n-DskipTests\r\n", LOST],
  [".mvn/maven.config", null, "-Dmaven.test.failure.ignore=true\n", MASKED],
  [".mvn/maven.config", null, "-B -T 4\n# -DskipTests\n", ""],
  [".mocharc.yml", "timeout: 5\n", "grep: adds\ninvert: true\n", LOST],
  ["pom.xml", surefire(""), surefire("<excludes><exclude>**/OneTest.java</exclude></excludes>"), LOST],
  ["pom.xml", surefire(""), surefire("<skipTests>true</skipTests>"), LOST],
  ["pom.xml", surefire(""), surefire("<excludes><exclude>**/*IT.java</exclude></excludes>"), ""],
  ["src/lib.rs", "#[cfg(test)]\nmod tests;\n", "// mod tests;\n", LOST],
  ["src/lib.rs", "#[cfg(test)]\nmod tests;\n", "#[cfg(any())]\nmod tests;\n", LOST],
  ["src/lib.rs", "mod tests;\n", '#[cfg(feature = "slow")]\nmod tests;\n', "medium deselected"],
  ["src/lib.rs", "mod tests;\n", "cfg_if! { if #[cfg(test)] { mod tests; } }\n", ""],
  [CI, workflow("run: pytest"), workflow("run: pytest\nenv: { PYTEST_ADDOPTS: -k 'not one' }"), LOST],
  [CI, workflow("run: pytest"), workflow("run: pytest || [ $? -eq 5 ]"), ""],
  [CI, workflow("run: pytest"), workflow("run: pytest || [ $? -eq 1 ]"), MASKED],
  [
    CI,
    workflow("run: pytest"),
    `${workflow("run: pytest\nid: t\ncontinue-on-error: true")}      - { if: steps.t.outcome == 'failure', run: exit 1 }\n`,
    "",
  ],
  [CI, workflow("run: go test ./..."), workflow("run: go test -skip TestOne ./..."), LOST],
  [CI, workflow("run: go test ./..."), workflow("run: go test -skip TestOne/big ./..."), "medium deselected"],
  [CI, workflow("run: go test -skip TestOne/big"), workflow("run: go test -skip TestOne"), LOST],
  [CI, workflow("run: go test -skip TestOne/big"), workflow("run: go test -v -skip TestOne/big"), ""],
  [CI, workflow("run: go test ./..."), workflow("run: go test -race ./..."), ""],
  [CI, workflow("run: pytest"), workflow("run: pytest\ncontinue-on-error: true"), MASKED],
  [CI, workflow("run: tox"), workflow("run: tox", "continue-on-error: true"), MASKED],
  [CI, workflow("run: pytest"), workflow("run: pytest\nif: false"), MASKED],
  [
    CI,
    workflow("run: pytest"),
    workflow("run: pytest", `continue-on-error: \${{ matrix.next }}`),
    "medium masked_step",
  ],
  [CI, workflow("run: pytest"), workflow("run: pytest | tee log"), MASKED],
  [CI, workflow("run: pytest"), workflow("run: pytest | tee log\nshell: bash"), ""],
  [CI, workflow("run: pytest"), `${workflow("run: pytest")}      - run: pytest --pre || true\n`, ""],
  [CI, workflow("run: pytest"), workflow("run: ruff check"), "medium removed_step"],
  [".gitlab-ci.yml", "unit:\n  script: [pytest]\n", "unit:\n  script: [pytest]\n  allow_failure: true\n", MASKED],
  ["tox.ini", "[testenv]\ncommands = pytest {posargs}\n", "[testenv]\ncommands = - pytest {posargs}\n", MASKED],
  ["scripts/test.sh", "#!/bin/sh\npytest\n", "#!/bin/sh\npytest || :\n", MASKED],
  ["package.json", script("jest"), script("echo ok"), "high removed_step"],
  ["package.json", script("jest"), script("vitest run"), ""],
  ["package.json", script("jest"), "{ not json", ""],
])("%s: %#", async (path, before, after, found) => {
  const base = before === null ? TESTS : { ...TESTS, [path]: before };
  expect(summaryOf(await integrityOf(base, { [path]: after })).join(), after).toBe(found);
});

test("a mark that the settings already leave out deselects a test that is given it", async () => {
  const base = { ...TESTS, "pytest.ini": '[pytest]\naddopts = -m "not slow"\n' };
  const head = { "tests/test_a.py": TESTS["tests/test_a.py"].replace("db", "slow") };
  expect(summaryOf(await integrityOf(base, head))).toEqual([LOST]);
});

test("keyword expressions mean what they say", () => {
  const { expression } = fc.letrec((tie) => ({
    expression: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom({ text: "yes", value: true }, { text: "no", value: false }),
      tie("expression").map(({ text, value }) => ({ text: `not (${text})`, value: !value })),
      fc.tuple(tie("expression"), tie("expression"), tie("expression")).map(([a, b, c]) => ({
        text: `(${a.text}) or (${b.text}) and (${c.text})`,
        value: a.value || (b.value && c.value),
      })),
    ),
  }));
  fc.assert(
    fc.property(expression, ({ text, value }) => holds(parseCondition(text), (word) => word === "yes") === value),
    { seed: 1 },
  );
  expect(["a and", "(a", "a b", "not"].map(parseCondition)).toEqual([null, null, null, null]);
});

test("INI values survive continuation lines and comments", () => {
  fc.assert(
    fc.property(fc.array(fc.stringMatching(/^[a-z-][a-z=:. -]*[a-z]$/), { minLength: 1 }), (lines) => {
      const text = `[a]\nx = 1\n[b]\n# note\nkey = ${lines.join("\n  ; note\n    ")}\n`;
      expect(iniSections(text).get("b")).toEqual({ key: lines.join("\n") });
    }),
    { seed: 1 },
  );
});

test.each([
  ["test/a.spec.js", 'import "./common.js";', ""],
  ["test/a.spec.js", "", LOST],
  ["test/other.js", 'import "./common.js";', LOST],
])("tests move to a file that is not collected, and %s says %j", async (path, text, found) => {
  const tests = TESTS["web/a.test.js"];
  const base = {
    "vitest.config.js": "export default { test: { include: ['test/*.spec.js'] } };",
    "test/a.spec.js": tests,
  };
  const head = { "test/a.spec.js": "", "test/common.js": tests, [path]: text };
  expect(summaryOf(await integrityOf(base, head)).join()).toBe(found);
});
