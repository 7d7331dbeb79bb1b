import { expect, test } from "bun:test";
import { CITED, divergence, NONE, printing, ratesRepo, standIn } from "../judge/support";
import { makeRepo } from "../support/repo";

const review = (repo, script, ...flags) => repo.run(["review", "--agent", standIn(script).path, ...flags]);

test("cited remarks become advisory findings, invented ones are dropped, and the exit is 0", () => {
  const reply = divergence({ ...CITED, note: "A negative weight is charged." }, { ...CITED, line: 1 });
  const { code, json } = review(ratesRepo(), printing(reply), "--json");
  expect(code).toBe(0);
  expect(json()).toMatchObject({
    schema_version: "shipmoor.review.v1",
    status: "reviewed",
    judge: { calls: 1 },
    findings: [
      { rule_id: "review.advisory", path: "rates.py", start_line: 2, message: "A negative weight is charged." },
    ],
  });
});

test("the judge's words stay text", () => {
  const note = "\u001b[2Jgone\n::error::forged";
  const { stdout } = review(ratesRepo(), printing(divergence({ ...CITED, note })));
  expect(stdout).toContain("\\u001b[2Jgone ::error::forged");
});

test("the judge sees the intent, and only the target's files that are not ignored", () => {
  const repo = makeRepo(
    { ".shipmoor.yaml": "ignore: [app/vendor]\n" },
    { "app/a.py": "heron = 1\n", "app/vendor/b.py": "otter = 1\n", "other/c.py": "lynx = 1\n" },
  );
  const agent = standIn(printing(NONE));
  const { stdout } = repo.run(["review", "app", "--agent", agent.path, "--intent-prompt", "Count the birds"]);
  expect(stdout).toContain("no findings, which is not a pass");
  expect(agent.requests()).toEqual([expect.stringMatching(/heron.*Count the birds/)]);
  expect(agent.requests()[0]).not.toMatch(/otter|lynx/);
});

test("an empty change makes no call", () => {
  const agent = standIn(printing(NONE));
  const { code, stdout } = makeRepo({ "a.py": "" }).run(["review", "--agent", agent.path]);
  expect([code, agent.requests()]).toEqual([0, []]);
  expect(stdout).toContain("--from");
});

test("a failed call is exit 3 with a report, and no judge is exit 2", () => {
  const failed = review(ratesRepo(), "echo Model unavailable", "--json");
  expect([failed.code, failed.json().status]).toEqual([3, "not_checked"]);
  expect(failed.stderr).toMatch(/^shipmoor: judge failed: all adjudications failed\n.*Model unavailable/);
  expect(ratesRepo().run(["review"])).toMatchObject({ code: 2, stderr: expect.stringContaining("--agent") });
});
