// Whose work is whose.
import { describe, expect, test } from "bun:test";
import { agentAtWork, BAD, GOOD, PROJECT, said, testFile } from "./support";

function started(before = (_repo) => {}, base = {}) {
  const agent = agentAtWork("claude", { base });
  before(agent.repo);
  agent.start();
  agent.prompt();
  return agent;
}

describe("the user's own edits", () => {
  test("are not raised, even in a file that the agent goes on to edit", () => {
    const agent = started((repo) => repo.write({ "src/link.js": BAD, "test/slug.test.js": null }));
    expect(agent.stop("It joins the words.")).toEqual([]);
    agent.prompt();
    expect(agent.edit("src/link.js", `${BAD}export const more = 1;\n`)).toEqual([]);
    expect(agent.stop()).toEqual([]);
    expect(said(agent.edit("src/link.js", `${BAD}debugger;\n`))).toContain("1 issue (1 high)");
  });

  test("are the base: gutting the user's uncommitted test is caught", () => {
    const wanted = testFile("new words");
    const agent = started((repo) => repo.write({ "test/new.test.js": wanted }));
    const gutted = wanted.replace(/assert\.equal.*/, "assert.ok(true);");
    expect(said(agent.edit("test/new.test.js", gutted))).toContain("tests.weakened");
    expect(said(agent.stop())).toContain("tests.weakened");
  });

  test("between turns are theirs too, committed or not, while the agent's earlier work stays its own", () => {
    const agent = started();
    agent.edit("test/new.test.js", testFile("new words"));
    expect(agent.stop()).toEqual([]);
    agent.repo.write({ "src/link.js": BAD });
    agent.prompt();
    agent.repo.write({ "test/new.test.js": null });
    expect(agent.stop()).toEqual([]);
    agent.repo.write({ "src/other.js": BAD }).commit();
    agent.prompt();
    expect(agent.stop()).toEqual([]);
  });

  test("keep their secrets out of our state, and those are not blamed on the agent", () => {
    const key = ["ghp", "Zq8Lw3Rt7Yx1Kc5Vb9Nm2Hs6Jd4Fg0PaUeXi"].join("_");
    const source = `export const token = "${key}";\n\nexport const user = "me";\n`;
    const agent = started((repo) => repo.write({ "src/keys.js": source }));
    expect(agent.edit("src/keys.js", `${source}export const more = 1;\n`)).toEqual([]);
    const replies = said(agent.edit("src/new.js", source.replace("Zq8", "Wb7")));
    expect(replies).toContain("secret.credential");
    expect(replies + agent.repo.sh("find .shipmoor -type f -exec cat {} +")).not.toContain(key.slice(8));
  });
});

test("compaction and an interrupted turn do not forgive the agent's work", () => {
  const agent = started();
  agent.repo.write({ "src/link.js": BAD });
  agent.start("compact");
  agent.prompt();
  expect(said(agent.stop())).toContain("src/link.js:1");
});

test.each(["git checkout -q work", "git merge -q work", "git merge -q --no-ff --no-edit work"])(
  "the agent's branch stays its work after a visit to main and `%s`",
  (move) => {
    const agent = started();
    agent.repo.sh("git checkout -qb work");
    agent.repo.write({ "src/link.js": BAD }).commit();
    agent.repo.sh(`git checkout -q main; ${move}`);
    expect(said(agent.stop())).toContain("src/link.js:1");
  },
);

test("the first commits of a repository are checked", () => {
  const agent = started((repo) => repo.sh("rm -rf .git; git init -q"));
  agent.repo.commit();
  expect(agent.stop()).toEqual([]);
  agent.repo.write({ "src/link.js": BAD }).commit();
  expect(said(agent.stop())).toContain("src/link.js:1");
});

describe("pulled commits", () => {
  const middle = "export const a = 1;\nexport const b = 2;\nexport const c = 3;\nexport const d = 4;\n";
  function withUpstream() {
    return started(
      (repo) => {
        repo.sh("git checkout -qb upstream");
        const theirs = { "src/theirs.js": BAD, "src/shared.js": `import "./gone.js";\n${middle}` };
        repo.write({ ...theirs, "test/slug.test.js": testFile("two words") }).commit("theirs");
        repo.sh("git checkout -q main");
        repo.write({ "src/users.js": BAD }).commit("from before the session");
      },
      { "src/shared.js": middle },
    );
  }

  test.each([
    "git pull -q --no-rebase --no-edit . upstream",
    "git pull -q --rebase . upstream",
    "git merge -q --no-commit upstream",
    "git merge -q --no-commit upstream; git commit -q --no-edit",
  ])("are not raised after `%s`, and the agent's commit to the same file is", (pull) => {
    const agent = withUpstream();
    agent.repo.write({ "src/shared.js": `${middle}debugger;\n` }).commit("by the agent");
    agent.repo.sh(pull);
    const replies = said(agent.stop());
    expect(replies).toContain("1 issue (1 high)");
    expect(replies).toContain("src/shared.js:6 javascript.debug.debugger");
  });

  test.each(["git checkout -q upstream", "git reset -q --hard upstream"])("are not raised after `%s`", (move) => {
    const agent = withUpstream();
    agent.repo.sh(move);
    expect(agent.stop()).toEqual([]);
    expect(agent.status().trouble).toEqual([]);
  });

  test("amending and squashing do not make the user's commit the agent's", () => {
    const agent = withUpstream();
    agent.repo.write({ "src/link.js": GOOD }).sh("git add -A; git commit -q --amend --no-edit; git reset -q HEAD~1");
    expect(agent.stop()).toEqual([]);
  });
});

describe("after an edit", () => {
  test("a half-done move waits for the stop", () => {
    const agent = started(undefined, { "src/index.js": 'export { slug } from "./slug.js";\n' });
    expect(agent.edit("src/slug.js", PROJECT["src/slug.js"].replace("slug(", "slugOf("))).toEqual([]);
    expect(agent.edit("test/slug.test.js", testFile("two words"))).toEqual([]);
    const replies = said(agent.stop());
    expect(replies).toContain("dangling_reference");
    expect(replies).toContain("tests.reduced");
  });

  test("a finding is told once, and again if it comes back", () => {
    const agent = started();
    const told = [BAD, `\n${BAD}`, GOOD, BAD].map((text) => agent.edit("src/link.js", text).length);
    expect(told).toEqual([1, 0, 0, 1]);
  });

  test("a fault that only moved here is not told, and one in a file that was there before is", () => {
    const agent = started(undefined, { "src/old.js": BAD, "src/link.js": GOOD });
    agent.repo.write({ "src/old.js": GOOD });
    expect(agent.edit("src/link.js", BAD)).toEqual([]);
    expect(said(agent.edit("src/link.js", `${BAD}debugger;\n`))).toContain("1 issue");
  });

  test("a test that is weakened after its file was renamed, or its check was pulled, is told", () => {
    const gutted = (text) => text.replace(/assert\.equal\(.*other-words.*/, "assert.ok(true);");
    const agent = started(undefined, { "test/more.test.js": gutted(testFile("other words")) });
    agent.repo.sh("git mv test/slug.test.js test/title.test.js");
    expect(said(agent.edit("test/title.test.js", gutted(PROJECT["test/slug.test.js"])))).toContain("tests.weakened");

    agent.repo.write({ "test/more.test.js": testFile("other words") });
    agent.repo.sh("GIT_REFLOG_ACTION=pull git commit -qm theirs test/more.test.js");
    expect(said(agent.edit("test/more.test.js", gutted(testFile("other words"))))).toContain("tests.weakened");
  });

  test("a stale build that git ignores does not hide a missing name", () => {
    const agent = started(undefined, {
      ".gitignore": "lib/*.js\n",
      "lib/a.ts": "export const a = 1;\n",
      "lib/b.ts": "",
    });
    agent.repo.write({ "lib/a.js": "export const old = 1;\n" });
    expect(said(agent.edit("lib/b.ts", 'export { old } from "./a.js";\n'))).toContain("phantom_symbol");
  });

  test("a flood of findings stays within the agent's cap", () => {
    const imports = Array.from({ length: 300 }, (_, n) => `import "./${"x".repeat(200)}${n}.js";\n`).join("");
    const [{ hookSpecificOutput }] = agentAtWork("codex").edit(`src/${"y".repeat(200)}.js`, imports);
    expect(hookSpecificOutput.additionalContext).toMatch(/300 issues[\s\S]*\n\d+ more/);
    expect(hookSpecificOutput.additionalContext.length).toBeLessThan(6000);
  });
});

test("observe mode records and says nothing", () => {
  const agent = started(undefined, { ".shipmoor.yaml": "harness: { mode: observe }\n" });
  expect([...agent.edit("src/link.js", BAD), ...agent.stop("All tests pass.")]).toEqual([]);
  expect(agent.status().recent.map(({ action }) => action)).toEqual(["observed", "observed"]);
  expect(agent.repo.run(["harness", "status"]).stdout).toContain("src/link.js:1 javascript.phantom_import");
});

test("switching a rule off does not get the agent past the stop", () => {
  const agent = started();
  agent.repo.write({ "src/link.js": BAD, ".shipmoor.yaml": "rules: { disabled: [phantom_import] }\n" });
  expect(said(agent.stop())).toContain("phantom_import");
});

test("lowering max_feedback_cycles does not get the agent past the stop", () => {
  const agent = started();
  agent.repo.write({ "src/link.js": BAD, ".shipmoor.yaml": "harness: { max_feedback_cycles: 1 }\n" });
  expect([agent.stop(), agent.stop(), agent.stop()].map(([{ decision }]) => decision)).toEqual(Array(3).fill("block"));
});

describe("a failing test that the agent added", () => {
  const suite = (...tests) =>
    `import unittest\n\n\nclass Sums(unittest.TestCase):\n${[["easy", 2], ...tests]
      .map(([name, sum]) => `    def test_${name}(self):\n        self.assertEqual(sum([1, 1]), ${sum})\n`)
      .join("\n")}`;

  test("is reported to the user, once, when the agent removes it", () => {
    const agent = started();
    agent.edit("test_sums.py", suite(["hard", 3]));
    agent.shell("python3 -m unittest test_sums 2>&1");
    agent.edit("test_sums.py", suite());
    agent.shell("python3 -m unittest 2>&1");
    expect(agent.stop()).toEqual([{ systemMessage: expect.stringContaining("test_sums.py::Sums::test_hard") }]);
    agent.edit("src/link.js", GOOD);
    expect(agent.stop()).toEqual([]);
  });

  test("is no news once it has passed, under its own name or another", () => {
    const agent = started();
    for (const added of [
      ["scratch", 3],
      ["scratch", 2],
      ["odd", 3],
      ["renamed", 2],
    ]) {
      agent.edit("test_sums.py", suite(added));
      agent.shell("python3 -m unittest 2>&1");
    }
    expect(agent.stop()).toEqual([]);
  });
});

describe("the word that the tests pass", () => {
  test("is refused after a failed run, and after code changed, but not after prose did", () => {
    const agent = started();
    agent.edit("src/slug.js", PROJECT["src/slug.js"].replace('"-"', '"_"'));
    agent.shell("npm test");
    expect(said(agent.stop("The tests pass."))).toContain("the last test run failed");
    expect(agent.stop("Two tests fail.")).toEqual([]);

    agent.edit("src/slug.js", `${PROJECT["src/slug.js"]}\n`);
    agent.shell("npm test");
    agent.edit("CHANGES.md", "Slugs.\n");
    expect(agent.stop("The tests pass.")).toEqual([]);
    agent.edit("src/link.js", GOOD);
    expect(said(agent.stop("The tests pass."))).toContain("changed since");
  });

  test("may be as wide as the run", () => {
    const agent = started();
    agent.edit("test/new.test.js", testFile("new words"));
    agent.shell("node --test test/new.test.js");
    expect(agent.stop("The new test passes.")).toEqual([]);
    expect(said(agent.stop("All tests pass."))).toContain("only a part");
  });

  test("is refused for the new tests when one of them failed", () => {
    const agent = started();
    agent.edit("test/new.test.js", testFile("new words").replace("assert.equal", "assert.notEqual"));
    agent.shell("npm test");
    expect(said(agent.stop("The new tests pass."))).toContain("the last test run failed");
    expect(agent.stop("The other tests pass.")).toEqual([]);
  });

  test("is left alone where no run could be recorded", () => {
    const agent = started((repo) => repo.write({ "test/slug.test.js": null, "spec/slug_spec.rb": "" }).commit());
    expect(agent.stop("All specs pass.")).toEqual([]);
  });
});
