import { describe, expect, test } from "bun:test";
import { java } from "../../../src/languages/java";
import { exec, makeRepo } from "../../support/repo";
import { describeChecks, knockAllOut, readWith } from "../../support/steps";
import { describeWith } from "../../support/toolchains";

const read = (source) => readWith(java, "ATest.java", source);
const [JUNIT4, JUNIT5, TESTNG] = ["org.junit.Assert", "org.junit.jupiter.api.Assertions", "org.testng.Assert"];
const stepsOf = (body, library = JUNIT5, mark = "@Test") =>
  read(`import static ${library}.*; class ATest { ${mark} void t() { ${body} } }`).code.tests()[0].steps();

describe("checks", () => {
  test.each([
    ['assertEquals("why", b, a);', JUNIT4, ["equal a b"]],
    ['assertEquals(b, a, "why");', JUNIT5, ["equal a b"]],
    ["assertEquals(a, b);", TESTNG, ["equal a b"]],
    ["assertEquals(b, a, 0.5);", JUNIT4, ["approximate a b 0.5"]],
    ['assertFalse("why", a.equals(b));', JUNIT4, ["not equal a b"]],
    ["E e = assertThrows(E.class, () -> f());", JUNIT5, ["throws ()->f() E"]],
    ["try { f(); fail(); } catch (E e) { assertNull(e); }", JUNIT4, ["throws f(); E", "nullish e"]],
    ["try { f(); fail(); } catch (Throwable e) {}", JUNIT4, ["fail"]],
    ['assertThat(a).as("x").isNotNull().hasSize(2);', JUNIT5, ["not nullish a", "equal a.size() 2"]],
    ["assertThat(a).isWithin(0.1).of(b);", JUNIT5, ["approximate a b 0.1"]],
    ["assertThat(a == b);", JUNIT5, ["unfinished other a==b"]],
    ["assertThatThrownBy(this::f).isInstanceOf(E.class);", JUNIT5, ["throws this::f E"]],
    ["assertThat(a, is(not(equalTo(b))));", JUNIT4, ["not equal a b"]],
    ["verify(m, never()).send(a);", JUNIT5, ["not called m.send a"]],
    ["assertAll(() -> assertTrue(a), () -> { assert b > 1; });", JUNIT5, ["truthy a", "compare b 1"]],
    ["promise.fail(a);", JUNIT5, []],
  ])("%s with %s", (body, library, checks) => expect(describeChecks(stepsOf(body, library))).toEqual(checks));

  test("expected= is a check", () => {
    expect(describeChecks(stepsOf("f();", JUNIT4, "@Test(expected = E.class)"))).toEqual(["throws {f();} E"]);
  });

  test("assumptions skip", () => {
    const [maybe, always] = stepsOf("assumeTrue(ready); Assumptions.assumeTrue(false);");
    expect([maybe.steps[0].call.role, always.call.role]).toEqual(["skip", "skip"]);
  });
});

test("tests, with their classes, skips, tags and tables", () => {
  const tests = read(`@Tag("slow") class ATest {
  @BeforeEach void start() { open(); }
  @ParameterizedTest @ValueSource(ints = {1, 2}) void rows(int n) {}
  @Test private void hidden() {}
  @Test(enabled = false) void off() {}
  void helper() {}
  @Nested @DisabledOnOs(WINDOWS) class Inner { @Test void t() {} }
  class Lost { @Test void t() {} }
}
class Old extends TestCase { public void testIt() {} }`).code.tests();
  expect(
    tests.map(({ id, uncollected, skips }) => [id.slice(12), uncollected, skips.map(({ condition }) => !condition)]),
  ).toEqual([
    ["ATest::rows", null, []],
    ["ATest::hidden", "name", []],
    ["ATest::off", null, [true]],
    ["ATest::Inner::t", null, [false]],
    ["ATest::Lost::t", "nested", []],
    ["Old::testIt", null, []],
  ]);
  expect(tests[0].tables()[0].rows.items).toHaveLength(2);
  expect([tests[3].labels, tests[3].setup()[0].call.name]).toEqual([["slow"], "open"]);
});

describeWith("javac -version", "edits that the compiler must accept", () => {
  function run(source) {
    const { stdout, stderr } = exec(["java", "A.java"], { cwd: makeRepo({ "A.java": source }).root });
    return stdout + stderr;
  }

  test("knock-out", () => {
    const source = `import java.util.List;
class A {
  public static void main(String[] args) { System.out.print(B.size() + " " + B.names() + " " + B.first(1)); }
}
class B {
  static final Runnable RUN = () -> size();
  final int n;
  B() { this(1); }
  B(int n) { this.n = n; }
  static long size() { return 1; }
  static List<String> names() { return List.of("a").stream().map(s -> s.trim()).map(String::trim).toList(); }
  static <T> T first(T t) { return t; }
}`;
    const { facts, code } = read(source);
    expect(run(code.knockOut(facts.functions.slice(1).map((fn) => ({ fn, mode: "empty" }))))).toBe("0 [] null");
    expect(run(knockAllOut({ facts, code }, "throw"))).toContain("java.lang.Error: shipmoor knock-out");
  });

  test("pruning", () => {
    const { code } = read(`import absent.Thing;
class A {
  private static Thing make() { return null; }
  @Test void gone() { make(); }
  public static void main(String[] args) { System.out.print("ok"); }
}`);
    expect(run(code.without(code.removables()))).toBe("ok");
  });
});
