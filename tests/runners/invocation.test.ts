import { expect, test } from "bun:test";
import fc from "fast-check";
import { invocationOf, RUNNERS } from "../../src/runners";
import { titlePattern } from "../../src/runners/parts/titles";

const read = (line, env = {}) => invocationOf(line.split(" "), env);

test.each([
  ["pytest -xvs tests/unit", "pytest", "whole", ["tests/unit"]],
  ["pytest -n 4 --cov app --reuse-db", "pytest", "whole", []],
  ["pytest -vk slow", "pytest", "subset", []],
  ["pytest --reuse-db unit", "pytest", "subset", []],
  ["pytest --co", "pytest", "none", []],
  ["unittest discover -s tests", "unittest", "whole", ["tests"]],
  ["unittest discover -p test_one.py", "unittest", "subset", []],
  ["vitest --run --coverage.enabled=false", "vitest", "whole", []],
  ["vitest related src/a.ts", "vitest", "subset", ["src/a.ts"]],
  ["vitest list", "vitest", "none", []],
  ["jest --shard=1/3", "jest", "shard", []],
  ["react-scripts test --watchAll=false", "jest", "whole", []],
  ["mocha -g slow test/a.js", "mocha", "subset", ["test/a.js"]],
  ["node --import tsx --test src/*.test.ts", "node:test", "whole", ["src/*.test.ts"]],
  ["bun test -t name", "bun test", "subset", []],
  ["go test", "go test", "whole", ["."]],
  ["go test -race -count 1 ./...", "go test", "whole", ["./..."]],
  ["go test --run=TestA ./...", "go test", "subset", ["./..."]],
  ["go test -count=0 ./...", "go test", "none", ["./..."]],
  ["cargo +nightly test --all-features", "cargo test", "whole", []],
  ["cargo test parser", "cargo test", "subset", []],
  ["cargo test -- --list", "cargo test", "none", []],
  ["cargo nextest run --partition hash:2/3", "nextest", "shard", []],
  ["mvn --offline verify", "maven", "whole", []],
  ["mvnw package -DskipTests", "maven", "none", []],
  ["mvn test -Dtest=CalcTest", "maven", "subset", []],
  ["gradlew --offline check", "gradle", "whole", []],
  ["gradle build -x test", "gradle", "none", []],
  ["gradle :app:test", "gradle", "subset", []],
])("%s", (line, name, scope, targets) => {
  expect(read(line)).toMatchObject({ runner: { name }, invocation: { scope, targets } });
});

test.each(["node server.js", "go build ./...", "cargo check", "bun install"])("%s is no runner's", (line) => {
  expect(read(line)).toBeNull();
});

test("reads shards, reports and options that come from the environment", () => {
  expect(read("vitest run --shard 2/4 --outputFile.junit=out/a.xml").invocation).toMatchObject({
    shard: { index: 2, total: 4 },
    reports: ["out/a.xml"],
  });
  expect(read("pytest", { PYTEST_ADDOPTS: "-k fast" }).invocation.scope).toBe("subset");
  expect(read("go test ./...", { GOFLAGS: "-short" }).invocation.scope).toBe("subset");
});

test("a filter is never lost, whatever comes after it", () => {
  const words = fc.array(
    fc.stringMatching(/^-{0,2}[a-z=./]{0,5}$/).filter((word) => !/^--?[a-z]*=?$/.test(word) || word.length > 4),
  );
  const property = fc.property(
    words,
    (rest) => invocationOf(["pytest", "-k", "one", ...rest]).invocation.scope !== "whole",
  );
  fc.assert(property, { seed: 1 });
});

test("a title's pattern matches the title, and a computed one's matches each row", () => {
  const text = fc.string({ unit: "grapheme", minLength: 1 }).map((title) => title.trim());
  const matches = (pattern, title) => new RegExp(`^${pattern}$`).test(title);
  const property = fc.property(
    text,
    text,
    (title, value) =>
      matches(titlePattern(title, false), title) &&
      matches(titlePattern("(of %s) is $total", true), `(of ${value}) is 2`),
  );
  fc.assert(property, { seed: 1 });
  expect(matches(titlePattern("a.c %s", false), "abc d")).toBe(false);
});

test.each([
  [
    "pytest",
    "FAILED t/test_a.py::T::test_b[1] - assert 0\n= 1 failed, 2 passed, 1 xfailed, 3 warnings in 0.12s =",
    [2, 1, 1],
  ],
  ["pytest", "!!! KeyboardInterrupt !!!\n2 passed in 0.12s", null],
  ["unittest", "Ran 5 tests in 0.001s\n\nFAILED (failures=1, skipped=1, expected failures=1)", [2, 1, 2]],
  ["vitest", "      Tests  2 passed (2)\n   Start at  10:00:00", null],
  ["jest", "Test Suites: 1 failed, 1 passed, 2 total\nTests:       2 passed, 2 total", [2, 1, 0]],
  ["node:test", "ok 1 - /app/a.test.js\n1..1\n# tests 1\n# suites 0\n# pass 1\n# fail 0", [0, 0, 0]],
  ["go test", "ok  \tm/a\t0.1s\nok  \tm/b\t0.1s [no tests to run]\nFAIL\tm/c [build failed]\nFAIL", [1, 1, 0]],
  ["go test", "ok  \tm/a\t0.1s\nFAIL", [1, 1, 0]],
  [
    "cargo test",
    "test result: ok. 2 passed; 0 failed; 1 ignored; 0 measured\ntest result: ok. 1 passed; 0 failed; 0 ignored",
    [3, 0, 1],
  ],
  ["nextest", "     Summary [   0.005s] 3 tests run: 2 passed, 1 failed, 1 skipped", [2, 1, 1]],
  [
    "maven",
    "[INFO] Tests run: 3, Failures: 1, Errors: 0, Skipped: 0, Time elapsed: 0.1 s\n[ERROR] Tests run: 3, Failures: 1, Errors: 0, Skipped: 0",
    [2, 1, 0],
  ],
  ["gradle", "4 tests completed, 1 failed, 1 skipped", [2, 1, 1]],
])("%s totals in %j", (name, output, expected) => {
  const report = RUNNERS.find((runner) => runner.name === name).readConsole(output);
  expect(report && [report.counts.passed, report.counts.failed, report.counts.skipped]).toEqual(expected);
});

test("cargo test: a failure whose line was torn by another thread's output is still named", () => {
  const output = `     Running tests/it.rs (target/debug/deps/it-0a1b)
test thread 'b' panicked at tests/it.rs:9:5:
a ... FAILED
test b ... FAILED

failures:
    a
    b

test result: FAILED. 0 passed; 2 failed; 0 ignored`;
  const { failed } = invocationOf(["cargo", "test"]).runner.readConsole(output);
  expect(failed.map(({ names }) => names[0]).sort()).toEqual(["a", "b"]);
});
