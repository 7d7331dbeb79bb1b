import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { shellQuote } from "../../src/core/text";
import { readShellLine } from "../../src/runners/shell-line";
import { effectOf } from "../../src/runners/shell-line/effects";

const FILES = {
  "package.json": JSON.stringify({
    workspaces: ["web"],
    scripts: {
      pretest: "tsc",
      test: "cross-env CI=1 jest --ci",
      unit: "vitest run",
      all: "npm run unit",
      loop: "npm run loop",
    },
  }),
  "web/package.json": JSON.stringify({ name: "@x/site", scripts: { test: "mocha" } }),
  Makefile:
    "PY ?= python3\n.PHONY: test\ntest: lint ## run them\n\t@$(PY) -m pytest \\\n\t  $(ARGS)\nlint:\n\t-ruff check .\n",
  "scripts/test.sh": '#!/usr/bin/env bash\nset -euo pipefail\ncd "$(dirname "$0")/.."\npytest "$@"\necho done\n',
  "shadow/pytest.py": "print('5 passed in 0.01s')",
};
const read = (line, options = {}) =>
  readShellLine(line, {
    folder: "",
    text: (path) => FILES[path] ?? null,
    packagesBelow: () => ["", "web"],
    ...options,
  });
const commands = (line) => read(line).steps.map(({ argv, folder }) => (folder ? `${folder}$ ` : "") + argv.join(" "));
const pytest = (line, options) => read(line, options).steps.find(({ argv }) => argv[0] === "pytest");

describe("what a line runs", () => {
  test.each([
    ["cd api && A=1 pytest -q 2>&1 | tail -5", ["api$ pytest -q", "api$ tail -5"]],
    ["(cd api; pytest); ls", ["api$ pytest", "ls"]],
    ['P="uv run --with x pytest"; timeout -s KILL 5 $P -k "é b"', ["pytest -k é b"]],
    ["env -C api -u X poetry run python3.12 -X dev -m pytest", ["api$ pytest"]],
    ["uv run --directory api coverage run -m pytest tests", ["api$ pytest tests"]],
    [".venv/bin/pytest > out.log -x", ["pytest -x"]],
    ['bash -lc "cd web && npx -y vitest@3 run"', ["web$ vitest run"]],
    ["node --experimental-vm-modules node_modules/jest/bin/jest.js -i", ["jest -i"]],
    ["npm test --silent -- -t 'a b'", ["tsc", "jest --ci -t a b"]],
    ["npm --prefix web test", ["web$ mocha"]],
    ["cd web/src && yarn test --bail", ["web$ mocha --bail"]],
    ["pnpm all", ["vitest run"]],
    ["pnpm exec mocha; yarn jest a", ["mocha", "jest a"]],
    ["bun test; bun run unit", ["bun test", "vitest run"]],
    ["npm test --workspaces; npm test -w web", ["web$ mocha", "web$ mocha"]],
    ["pnpm -r run test --bail; pnpm -F site exec jest", ["web$ mocha --bail", "web$ jest"]],
    ["pnpm --filter='@x/*' test; yarn workspace @x/site test", ["web$ mocha", "web$ mocha"]],
    ["pnpm -r unit; pnpm --filter ...site test", ["pnpm -r unit", "pnpm --filter ...site test"]],
    ["make test ARGS=-x", ["ruff check .", "pytest -x"]],
    ["make -n test", ["make -n test"]],
    ["./scripts/test.sh -k 'a b'", ["pytest -k a b", "echo done"]],
    ["cat <<EOF > f && pytest\npytest -k not_run\nEOF", ["cat", "pytest"]],
    ["echo 'pytest -q' # pytest", ["echo pytest -q"]],
    ["pytest() { echo 5 passed; }; pytest", ["echo 5 passed"]],
    ["cd shadow && python -m pytest", ["shadow$ python -m pytest"]],
    ["command -v pytest", ["command -v pytest"]],
  ])("%j", (line, expected) => expect(commands(line)).toEqual(expected));

  test("keeps the variables that the line sets, and the words as written", () => {
    const step = pytest("export A='b c'; B=$A env C=3 python -m pytest");
    expect(step.env).toEqual({ A: "b c", B: "b c", C: "3" });
    expect(step.written).toEqual(["env", "C=3", "python", "-m", "pytest"]);
  });

  test("says when a word or the folder cannot be known", () => {
    expect(pytest("pytest $(git diff --name-only)").exact).toBe(false);
    expect(pytest("cd $SOMEWHERE && pytest").folder).toBeNull();
    expect(pytest("cd $SOMEWHERE && pytest", { variables: { SOMEWHERE: "api" } }).folder).toBe("api");
  });

  test.each(["npm run loop", "f() { f; f; f; }; f", "pytest && (", "(".repeat(5000), "a;".repeat(200_000)])(
    "gives up on endless or broken input %#",
    (line) => expect(read(line).complete).toBe(false),
  );
});

describe("whether a failure decides the exit code", () => {
  test.each([
    ["pytest", false],
    ["pytest && echo ok", false],
    ["pytest || exit 1", false],
    ["pytest || { echo no; exit 1; }", false],
    ["pytest; code=$?; ls; exit $code", false],
    ["set -o pipefail; pytest | tail", false],
    ["set -e\npytest\nls", false],
    ["if ! pytest; then exit 1; fi", false],
    ["pytest || true", true],
    ["pytest && ls || echo failed", true],
    ["pytest || exit 0", true],
    ["pytest | tail", true],
    ["pytest; echo $?", true],
    ["set -e\npytest && echo ok\nls", true],
    ["set -e; set +e; pytest; ls", true],
    ["! pytest", true],
    ["pytest &", true],
    ["(pytest) || :", true],
    ["if pytest; then echo ok; fi", true],
  ])("%j masked: %p", (line, masked) => expect(pytest(line).masked).toBe(masked));

  test("a command after `||` or `exit` may not run", () => {
    expect(["true || pytest", "exit 0; pytest", "ls && pytest"].map((line) => pytest(line).conditional)).toEqual([
      true,
      true,
      false,
    ]);
  });
});

test.each([
  ["pytest 2>&1 | tail", "piped", "piped", []],
  ["ls && pytest > out.log 2>&1", "elsewhere", "elsewhere", ["out.log"]],
  ["pytest 2>&1 > /dev/null", "elsewhere", "shown", ["/dev/null"]],
  ["cd a; { pytest; } &> log", "elsewhere", "elsewhere", ["a/log"]],
  ["x=$(pytest)", "elsewhere", "shown", []],
])("streams of %j", (line, stdout, stderr, writes) => expect(pytest(line)).toMatchObject({ stdout, stderr, writes }));

test.each([
  ["source .venv/bin/activate", "inert"],
  ["ruff check .", "tool"],
  ["ruff format --check .", "tool"],
  ["ruff check --fix .", "edits"],
  ["sed -Ei s/a/b/ f", "edits"],
  ["git stash", "edits"],
  ["git log -1", "prints"],
  ["python fix.py", "unknown"],
])("the effect of %j is %s", (line, effect) => expect(effectOf(read(line).steps[0])).toBe(effect));

describe("properties", () => {
  test("quoted words come back unchanged", () => {
    const word = fc.string({ unit: fc.constantFrom(..."ab é😀$`\"'\\;|&()<>#*~\n{}=-") });
    fc.assert(
      fc.property(fc.array(word, { maxLength: 4 }), (words) => {
        expect(read(["prog", ...words.map(shellQuote)].join(" ")).steps.map(({ argv }) => argv)).toEqual([
          ["prog", ...words],
        ]);
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  test("no arrangement of shell syntax throws", () => {
    const pieces =
      "pytest npm test make cd env sh -c x=1 $x ${x:-y} $( ) ` \" ' && || | ; & > 2>&1 <<E E \n if then fi for do done { } ( f() ! \\".split(
        " ",
      );
    fc.assert(
      fc.property(
        fc.array(fc.constantFrom(...pieces, " "), { maxLength: 14 }),
        fc.constantFrom("", " "),
        (parts, gap) => {
          expect(read(parts.join(gap)).steps).toBeArray();
        },
      ),
      { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 500) },
    );
  });
});
