// A runner is listed as supported only once it has been through a whole proof here.

import { expect, test } from "bun:test";
import { GRADLE_BUILD, POM } from "../support/java";
import { makeRepo } from "../support/repo";
import { CARGO, DJANGO, describeWith, GO, GRADLE, MAVEN, NEXTEST, PYTEST } from "../support/toolchains";
import { makeNodeRepo } from "../support/trials";

const config = (tests) => ({ ".shipmoor.yaml": JSON.stringify({ schema_version: 1, tests }) });

const python = (tests, id, files = {}) => ({
  files: { ".gitignore": "__pycache__\n*.xml\n", ...files },
  source: (by) => ({ "calc.py": `def half(n):\n    return n // ${by}\n` }),
  tests: { "test_calc.py": `from calc import half\n${tests}` },
  id: `test_calc.py::${id}`,
});

const javascript = (script, header) => ({
  make: makeNodeRepo,
  files: { "package.json": JSON.stringify({ scripts: { test: script } }) },
  source: (by) => ({ "calc.js": `exports.half = (n) => n / ${by};\n` }),
  tests: {
    "test/calc.test.js": `${header}\nconst assert = require("node:assert");\nconst { half } = require("../calc.js");\ndescribe("half", () => {\n  it("halves", () => assert.strictEqual(half(4), 2));\n});\n`,
  },
  id: "test/calc.test.js::half::halves",
});

const rust = (files = {}) => {
  const half = (by) => `pub fn half(n: i32) -> i32 {\n    n / ${by}\n}\n`;
  return {
    files: { "Cargo.toml": '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n', ...files },
    source: (by) => ({ "src/lib.rs": half(by) }),
    tests: {
      "src/lib.rs": `${half(2)}\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn halves() {\n        assert_eq!(super::half(4), 2);\n    }\n}\n`,
    },
    id: "src/lib.rs::tests::halves",
  };
};

const java = (files) => ({
  files,
  source: (by) => ({
    "src/main/java/shop/Calc.java": `package shop;\nclass Calc { static int half(int n) { return n / ${by}; } }\n`,
  }),
  tests: {
    "src/test/java/shop/CalcTest.java":
      "package shop;\nimport static org.junit.jupiter.api.Assertions.assertEquals;\nimport org.junit.jupiter.api.Test;\nclass CalcTest { @Test void halves() { assertEquals(2, Calc.half(4)); } }\n",
  },
  id: "src/test/java/shop/CalcTest.java::CalcTest::halves",
});

const go = {
  files: { "go.mod": "module example.com/calc\n\ngo 1.21\n" },
  source: (by) => ({ "calc.go": `package calc\n\nfunc Half(n int) int { return n / ${by} }\n` }),
  tests: {
    "calc_test.go":
      'package calc\n\nimport "testing"\n\nfunc TestHalves(t *testing.T) {\n\tif Half(4) != 2 {\n\t\tt.Fatal("not 2")\n\t}\n}\n',
  },
  id: "calc_test.go::TestHalves",
};

const PLAIN_TEST = "def test_halves():\n    assert half(4) == 2\n";
const NODE = "node --version";

const PROJECTS = [
  ["pytest", PYTEST, python(PLAIN_TEST, "test_halves")],
  [
    "unittest",
    "python3 --version",
    python(
      "import unittest\nclass Half(unittest.TestCase):\n    def test_halves(self):\n        self.assertEqual(half(4), 2)\n",
      "Half::test_halves",
    ),
  ],
  [
    "django",
    DJANGO,
    python(
      "from django.contrib.contenttypes.models import ContentType\nfrom django.test import TestCase\nclass Half(TestCase):\n    def test_halves(self):\n        self.assertEqual(half(4 * ContentType.objects.count()), 2)\n",
      "Half::test_halves",
      {
        "manage.py":
          'import os\nfrom django.core.management import execute_from_command_line\nos.environ["DJANGO_SETTINGS_MODULE"] = "settings"\nexecute_from_command_line()\n',
        "settings.py":
          'INSTALLED_APPS = ["django.contrib.contenttypes"]\nDATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3"}}\n',
      },
    ),
  ],
  ["vitest", NODE, javascript("vitest", 'import { describe, it } from "vitest";')],
  ["jest", NODE, javascript("jest", "")],
  ["mocha", NODE, javascript("mocha", "")],
  ["node:test", NODE, javascript("node --test", 'const { describe, it } = require("node:test");')],
  ["bun test", NODE, javascript("bun test", "")],
  ["go test", GO, go],
  ["cargo test", CARGO, rust()],
  ["nextest", NEXTEST, rust({ ".config/nextest.toml": "" })],
  ["maven", MAVEN, java({ "pom.xml": POM })],
  ["gradle", GRADLE, java(GRADLE_BUILD)],
  [
    null,
    PYTEST,
    python(PLAIN_TEST, "test_halves", {
      "check.py": "import pytest\nraise SystemExit(pytest.main(['-qq', '--junitxml=out/all.xml']))\n",
      ...config({ command: "python3 check.py", reports: ["out/*.xml"] }),
    }),
  ],
];

for (const [runner, probe, { make = makeRepo, files, source, tests, id }] of PROJECTS) {
  describeWith(probe, runner ?? "a command that writes JUnit XML", () => {
    test("proves a fix", () => {
      const criteria = { goal: "Halve correctly", acceptance_criteria: [{ text: "Half of 4 is 2", tests: [id] }] };
      const repo = make(
        { ...files, ...source(3) },
        { ...source(2), ...tests, ".shipmoor/acceptance.yaml": JSON.stringify(criteria) },
      );
      const before = repo.sh("git add -A; git status --porcelain --ignored");

      const result = repo.run(["claim-check", "--json", "--trace-out", ".shipmoor/trace.json"]);
      expect(result.json()).toMatchObject({
        verdict: expect.stringMatching(/^READY/),
        criteria: [{ result: "satisfied", proof: "failed_at_base" }],
        evidence: { tests: { status: "passed", counts: { passed: 1, failed: 0 } } },
      });
      expect(repo.read(".shipmoor/trace.json")).toContain(`"runner": ${JSON.stringify(runner)}`);
      expect(repo.sh("git status --porcelain --ignored | grep -v '^!! .shipmoor/'")).toBe(before);
    });
  });
}
