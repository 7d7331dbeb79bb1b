import { expect, test } from "bun:test";
import { basename } from "node:path";
import { GRADLE_BUILD, POM } from "../support/java";
import { makeRepo } from "../support/repo";
import { CARGO, describeWith, GO, GRADLE, MAVEN, NEXTEST } from "../support/toolchains";
import { idsIn, outcomes, runAtBase, runAtHead, runSuite } from "../support/trials";

describeWith(GO, "go test", () => {
  const CALC = "package calc\n\nfunc Half(n int) int { return 10 / n }\n";
  const tests = (body, imports = "") => `package calc\n\nimport "testing"\n${imports}\n${body}`;
  const project = (files, head = {}) =>
    makeRepo({ "go.mod": "module example.com/m\n\ngo 1.21\n", "calc/calc.go": CALC, ...files }, head);

  test("a panic or an exit does not hide the tests after it", async () => {
    const repo = project({
      "calc/a_test.go": tests(
        `func TestPanics(t *testing.T) { Half(0) }
func TestExits(t *testing.T) { os.Exit(3) }
func TestPasses(t *testing.T) {}
func TestPassesToo(t *testing.T) { t.Fail() }
func TestSkipped(t *testing.T) { t.Skip("later") }
func TestRows(t *testing.T) {
	t.Run("a b", func(t *testing.T) {})
	t.Run("c", func(t *testing.T) { t.Error("wrong") })
}
`,
        'import "os"',
      ),
    });
    const results = Object.values(
      await runAtHead(
        repo,
        idsIn("calc/a_test.go", ["TestPanics", "TestExits", "TestPasses", "TestSkipped", "TestRows"]),
      ),
    );
    expect(results.map(({ outcome }) => outcome)).toEqual(["failed", "failed", "passed", "skipped", "failed"]);
    expect(results[0].message).toMatch(/panic: runtime error[\s\S]*\scalc\/calc\.go:3/);
    expect(results[4].cases.map(({ row, outcome }) => [row, outcome])).toEqual([
      [null, "failed"],
      ["a_b", "passed"],
      ["c", "failed"],
    ]);
    expect(await runSuite(repo)).toMatchObject({ counts: { passed: 2, failed: 5, skipped: 1 }, notRun: [] });
  });

  test("finds a module that lies beside the repository", async () => {
    const beside = basename(makeRepo({ "go.mod": "module example.com/lib\n", "lib.go": "package lib\n" }).root);
    const repo = project({
      "go.mod": `module example.com/m\n\ngo 1.21\n\nrequire example.com/lib v0.0.0\nreplace example.com/lib => ../${beside}\n`,
      "calc/a_test.go": tests("func TestA(t *testing.T) {}\n", 'import _ "example.com/lib"'),
    });
    expect(outcomes(await runAtHead(repo, ["calc/a_test.go::TestA"]))).toEqual({ TestA: "passed" });
  });

  test("a package's test files are isolated together", async () => {
    const repo = project(
      {},
      {
        "calc/calc.go": `${CALC}\nfunc Double(n int) int { return 2 * n }\n`,
        "calc/a_test.go": tests("func TestOld(t *testing.T) { if Half(five()) != 2 { t.Fail() } }\n"),
        "calc/b_test.go": tests(
          "func five() int { return 5 }\nfunc four() int { return Double(2) }\nfunc TestNew(t *testing.T) { fmt.Println(four()) }\n",
          'import "fmt"',
        ),
      },
    );
    const results = await runAtBase(repo, ["calc/a_test.go::TestOld", "calc/b_test.go::TestNew"]);
    expect(outcomes(results)).toEqual({ TestOld: "passed", TestNew: "load_error" });
    expect(results["calc/b_test.go::TestNew"].message).toContain("undefined: Double");
    expect((await runSuite(repo)).counts).toEqual({ passed: 2, failed: 0, skipped: 0 });
  });
});

for (const [probe, name, testCommand] of [
  [CARGO, "cargo test", undefined],
  [NEXTEST, "nextest", "cargo nextest run"],
]) {
  describeWith(probe, name, () => {
    const crate = () =>
      makeRepo(
        {
          ".gitignore": "target\nCargo.lock\n",
          "Cargo.toml": '[workspace]\nmembers = ["calc"]\nresolver = "2"\n',
          "calc/Cargo.toml": '[package]\nname = "my-calc"\nversion = "0.1.0"\nedition = "2021"\n',
          "calc/src/lib.rs": "pub mod halves;\n",
          "calc/src/halves.rs": "pub fn half(n: i32) -> i32 { n / 3 }\n",
        },
        {
          "calc/src/halves.rs": `pub fn half(n: i32) -> i32 { n / 2 }
pub fn double(n: i32) -> i32 { n * 2 }

#[cfg(test)]
mod tests {
    use super::*;
    #[test]
    fn halves() { assert_eq!(half(4), 2); }
    #[test]
    fn doubles() { assert_eq!(double(4), 8); }
    #[test]
    #[ignore]
    fn later() {}
}
`,
          "calc/tests/outside.rs": "#[test]\nfn zero() { assert_eq!(my_calc::halves::half(0), 0); }\n",
        },
      );
    const ids = [...idsIn("calc/src/halves.rs::tests", ["halves", "doubles", "later"]), "calc/tests/outside.rs::zero"];

    test("an abort does not hide the tests after it", async () => {
      const repo = crate().write({
        "calc/tests/outside.rs": "#[test]\nfn a() { std::process::abort() }\n#[test]\nfn b() {}\n",
      });
      expect(outcomes(await runAtHead(repo, idsIn("calc/tests/outside.rs", ["a", "b"]), { testCommand }))).toEqual({
        a: "failed",
        b: "passed",
      });
    });

    test("runs inline and integration tests, and splices them into the base", async () => {
      const repo = crate();
      expect(outcomes(await runAtHead(repo, ids, { testCommand }))).toEqual({
        halves: "passed",
        doubles: "passed",
        later: "skipped",
        zero: "passed",
      });
      const atBase = await runAtBase(repo, ids, { testCommand });
      expect(outcomes(atBase)).toMatchObject({ halves: "failed", doubles: "load_error", zero: "passed" });
      expect(atBase[ids[0]].message).toContain("calc/src/halves.rs");
      const suite = await runSuite(repo, { testCommand });
      expect(suite.counts).toMatchObject({ passed: 3, failed: 0 });
      expect(suite.cases.map(({ id }) => id)).toEqual(expect.arrayContaining([ids[0], ids[3]]));
      expect(repo.sh("ls")).toBe("Cargo.toml\ncalc");
    });
  });
}

for (const [probe, name, build] of [
  [MAVEN, "Maven", { "pom.xml": POM }],
  [GRADLE, "Gradle", GRADLE_BUILD],
]) {
  describeWith(probe, name, () => {
    const calc = (body) => `package shop;\npublic class Calc { ${body} }\n`;
    const tests = (title, body) =>
      `package shop;\nimport static org.junit.jupiter.api.Assertions.*;\nimport org.junit.jupiter.api.*;\nimport org.junit.jupiter.params.*;\nimport org.junit.jupiter.params.provider.*;\nclass ${title} {\n${body}\n}\n`;

    test("runs plain, nested and parameterised tests, and gets past a class that cannot compile", async () => {
      const repo = makeRepo(
        { ...build, "src/main/java/shop/Calc.java": calc("static int half(int n) { return n / 3; }") },
        {
          "src/main/java/shop/Calc.java": calc(
            "static int half(int n) { return n / 2; } static int twice(int n) { return 2 * n; }",
          ),
          "src/test/java/shop/CalcTest.java": tests(
            "CalcTest",
            `@Test @DisplayName("a half") void halves() { assertEquals(2, Calc.half(4)); }
@ParameterizedTest @ValueSource(ints = {0, 1}) void small(int n) { assertEquals(0, Calc.half(n)); }
@Nested class Zero { @Test void stays() { assertEquals(0, Calc.half(0)); } }`,
          ),
          "src/test/java/shop/TwiceTest.java": tests(
            "TwiceTest",
            "@Test void doubles() { assertEquals(4, Calc.twice(2)); }",
          ),
        },
      );
      const ids = idsIn("src/test/java/shop/CalcTest.java::CalcTest", ["halves", "small", "Zero::stays"]);
      const atBase = await runAtBase(repo, ids);
      expect(outcomes(atBase)).toEqual({ halves: "failed", small: "passed", stays: "passed" });
      expect(atBase[ids[1]].cases).toHaveLength(2);
      expect((await runSuite(repo)).counts).toEqual({ passed: 5, failed: 0, skipped: 0 });
    });
  });
}
