import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { go } from "../../../src/languages/go";
import { exprsIn } from "../../../src/languages/walk";
import { exec, makeRepo } from "../../support/repo";
import { describeChecks, knockAllOut, readWith } from "../../support/steps";
import { describeWith, GO } from "../../support/toolchains";

const read = (source, path = "p/a_test.go") => readWith(go, path, source);
const IMPORTS = `import ("testing"; "github.com/stretchr/testify/assert"; gt "gotest.tools/v3/assert"
  is "gotest.tools/v3/assert/cmp"; qt "github.com/frankban/quicktest")`;
const stepsOf = (body) =>
  read(`package p\n${IMPORTS}\nfunc TestA(t *testing.T) {\n${body}\n}\n`).code.tests()[0].steps();

describe("checks", () => {
  test.each([
    ['if got != want { t.Errorf("no") }', ["equal got want"]],
    ["if want != got { t.Log(1); t.Fail() }", ["equal got want"]],
    ["if err := f(); err != nil { t.Fatal(err) }", ["nullish err"]],
    ["if a < 1 || !ok { t.Fatal() } else if b == 2 { t.Fatal() }", ["not compare a 1", "truthy ok", "not equal b 2"]],
    ["if ok { f() } else { t.FailNow() }", ["truthy ok"]],
    ['if d := cmp.Diff(x, f()); d != "" { t.Error(d) }', ["equal f() x"]],
    ["if !reflect.DeepEqual(a, b) { t.Error() }", ["equal a b"]],
    ["if math.Abs(a-b) > 0.1 { t.Error() }", ["approximate a b 0.1"]],
    ["switch { case a != 1: t.Fatal() }", ["equal a 1"]],
    ["if a != b { t.Logf(`x`) }", []],
    ['if a != b { log.Fatal(); http.Error(w, "", 1) }', []],
    ["if a != b { t.Skip(); t.Fatal() }", ["fail"]],
    ['assert.Equalf(t, 3, f(), "m")', ["equal f() 3"]],
    ["if assert.NoError(t, err) { assert.Len(t, xs, 2) }", ["nullish err", "equal xs.len() 2"]],
    ["a := assert.New(t); a.True(x == 1)", ["equal x 1"]],
    ["gt.Equal(t, f(), g()); gt.Check(t, is.Contains(s, x))", ["equal f() g()", "contains s x"]],
    ["c := qt.New(t); c.Assert(a, qt.Not(qt.IsNil)); qt.Check(t, a, qt.Equals, 2)", ["not nullish a", "equal a 2"]],
    ["g.Expect(a).NotTo(Equal(2))", ["not equal a 2"]],
    [
      "for _, c := range cases { t.Run(c.n, func(u *testing.T) { if f(c.a) != c.b { u.Error() } }) }",
      ["equal f(c.a) c.b"],
    ],
  ])("%s", (body, checks) => expect(describeChecks(stepsOf(body))).toEqual(checks));

  test("calls have roles", () => {
    const steps = stepsOf('t.Skip(); os.Exit(0); t.Run("a", f); reflect.TypeOf(a); os.Stat("a"); r.Skip()');
    expect([...exprsIn(steps)].filter(({ kind }) => kind === "call").map(({ role }) => role)).toEqual([
      "skip",
      "exit",
      "subtest",
      "inspect",
      "read",
      null,
    ]);
  });

  test.each([
    "for range []struct{ in, want int }{{1, 2}} {}",
    'type row struct { in int; want int }; for range map[string]*row{"a": {1, 2}} {}',
  ])("positional values get their fields' names in %s", (body) => {
    expect(stepsOf(body)[0].over.items[0].keys.map(({ name }) => name)).toEqual(["in", "want"]);
  });

  test("a table's rows are a collection", () => {
    const [loop] = stepsOf("for _, c := range []row{{in: -1}, {in: 2}} {}");
    expect(loop.over.items.map(({ items }) => items[0].value)).toEqual([-1, 2]);
  });
});

describe("tests", () => {
  test("are those that go test runs", () => {
    const { code } = read(`package p
func TestMain(m *testing.M) { os.Exit(0) }
func TestA(t *testing.T) { helper(t) }
func helper(t *testing.T) {}
func Testlost(t *testing.T) {}
func BenchmarkA(b *testing.B) {}
func FuzzA(f *testing.F) {}
func ExampleB() {}
func ExampleA() {
  // Says hello.
  f()
  // Output:
  // hello
}
func TestAll(t *testing.T) { suite.Run(t, new(All)) }
func (s *All) TestOne() { s.Require().Equal(1, f()) }
func (c *conn) TestLink() error { return nil }
`);
    const tests = code.tests();
    expect(tests.map(({ id, uncollected }) => [id.slice(13), uncollected])).toEqual([
      ["TestA", null],
      ["Testlost", "name"],
      ["FuzzA", null],
      ["ExampleA", null],
      ["TestAll", null],
      ["TestAll::TestOne", null],
    ]);
    expect(tests[0].setup()[0].call.role).toBe("exit");
    expect(describeChecks(tests[3].steps())).toEqual(['snapshot os.Stdout "hello"']);
    expect(code.tokens(tests[3].span)).toContain("hello");
    expect(describeChecks(tests[5].steps())).toEqual(["equal f() 1"]);
  });

  test.each([
    ["//go:build integration", "a_test.go", "build_tag", 0],
    ["// +build ignore", "a_test.go", "build_tag", 0],
    ["//go:build linux && windows", "a_test.go", "build_tag", 0],
    ["//go:build !go1.18", "a_test.go", "build_tag", 0],
    ["//go:build (darwin || slow) && !race", "a_test.go", null, 1],
    ["", "a_windows_test.go", null, 1],
    ["", "_a_test.go", "name", 0],
  ])("%s in %s", (header, path, uncollected, skips) => {
    const [found] = read(`${header}\n\npackage p\nfunc TestA(t *testing.T) {}\n`, path).code.tests();
    expect([found.uncollected, found.skips.length]).toEqual([uncollected, skips]);
  });
});

describe("facts", () => {
  test.each([
    ["{ /* later */ }", "empty"],
    ['{ panic("TODO") }', "not_implemented"],
    ['{ return nil, errors.New("not implemented") }', "not_implemented"],
    ["{ return T{}, -1, nil }", "constant"],
    ['{ panic("unreachable") }', "code"],
  ])("shape of %s", (body, shape) => expect(read(`package p\nfunc f() ${body}`).facts.functions[0].shape).toBe(shape));

  test("functions are named by receiver and variable", () => {
    const { facts } = read("package p\nfunc (t *Tree[K]) Walk(a, b int) { visit := func() {} }\n");
    expect(facts.functions.map(({ qualifiedName }) => qualifiedName)).toEqual(["Tree.Walk", "Tree.Walk.visit"]);
  });

  test("marks", () => {
    const { facts } = read("package p\nfunc f() {\nif err != nil {}\nprintln(1)\nreturn\ng()\n}\n");
    expect(facts.marks.map(({ kind, span }) => `${kind} ${span.line}`)).toEqual([
      "swallowed_error 3",
      "console 4",
      "unreachable 6",
    ]);
  });

  test.each([
    ["func f() { g(1 }", true],
    ["func f() { x := }", true],
    ["var a = new(f(1) + 2)", undefined],
    ["var a, b = new(xs[0].ID), new(Set[[]int])", undefined],
    ["var a = ``\ntype T struct{}", undefined],
    ["func (t T) Map[A any](a A) {}", false],
  ])("certainty of a fault in %s", (source, certain) => {
    expect(read(`package p\n${source}`).facts.syntaxError?.certain).toBe(certain);
  });

  test("layout and comments leave no trace in tokens", () => {
    const tokensOf = (source) => read(source).code.tokens({ start: 0, end: source.length });
    expect(tokensOf("package p\nfunc f() { // é\n g(\n`a`,\n)\nh()\n}")).toEqual(
      tokensOf('package p; func f() { g("a"); h() }'),
    );
  });

  test("any cut of a file can be read", () => {
    const source = `package p\n${IMPORTS}\nfunc TestA(t *testing.T) { for _, c := range []T{{a: 1}} { switch x := c.(type) { case int: t.Fatal(x) } } }`;
    fc.assert(
      fc.property(fc.nat(source.length), fc.nat(20), (at, length) => {
        const { code } = read(source.slice(0, at) + source.slice(at + length));
        for (const found of code.tests()) expect(found.steps()).toBeArray();
        expect(code.without(code.removables()).length).toBeLessThanOrEqual(source.length);
      }),
      { seed: 1, numRuns: 150 },
    );
  });
});

describeWith(GO, "edits that the compiler must accept", () => {
  const SOURCE = `package p
import "net/url"
// é
func Parse(url string) (*url.URL, error) { panic(url) }
func First[T any](new []T) T { return new[0] }
func Named() (n int, err error) { n = 1; return }
func Maker() func() [2]int { return func() [2]int { return [2]int{1} } }
func Nothing() {}
`;
  const run = (files) =>
    exec(["go", "test", "./..."], { cwd: makeRepo({ "go.mod": "module m\ngo 1.21\n", ...files }).root });
  const ZERO = `package p
import "testing"
func TestZero(t *testing.T) {
  u, _ := Parse("a")
  if n, _ := Named(); u != nil || n != 0 || First([]int{1}) != 0 || Maker() != nil { t.Fatal() }
}`;

  test("empty gives zero values", () => {
    expect(run({ "a.go": knockAllOut(read(SOURCE), "empty"), "a_test.go": ZERO }).stdout).toStartWith("ok");
  });

  test("throw panics", () => {
    expect(run({ "a.go": knockAllOut(read(SOURCE), "throw"), "a_test.go": ZERO }).stdout).toContain(
      "panic: shipmoor knock-out",
    );
  });

  test("pruning takes unused imports and methods with it", () => {
    const { code } = read(`package p
import ("strings"; "testing"; _ "embed"; "m/absent")
type fake struct{}
func (fake) Get() string { return strings.ToUpper(absent.X) }
func TestGone(t *testing.T) { Missing(fake{}) }
func TestKept(t *testing.T) {}
`);
    const parts = code.removables().filter(({ name }) => name === "fake" || name.endsWith("TestGone"));
    expect(run({ "a_test.go": code.without(parts) }).stdout).toStartWith("ok");
  });
});

test("an outline has the names of the whole file, whatever braces its text holds", () => {
  const source = `package a\n\n// Not a { block.\nconst A, b = "{", '}'\n\nvar C = map[string]func(){\`}\n{\`: func() {}}\n
type (\n\tD struct{ E int }\n)\n\nfunc (d D) F() { /* } */ }\n\nfunc G[T interface{ ~int }]() struct{} {\n\tvar H T\n}\n`;
  expect(go.outline("a.go", source)).toMatchObject({ syntaxError: null, exports: { names: ["G", "A", "C", "D"] } });
  expect(go.outline("a.go", source).exports).toEqual(go.facts("a.go", source).exports);
  expect(go.outline("a.go", `${source}}`).syntaxError).not.toBeNull();
});
