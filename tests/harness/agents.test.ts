import { describe, expect, test } from "bun:test";
import { agentAtWork, BAD, GOOD, said } from "./support";

const text = (part) => expect.stringContaining(part);

/** The replies, with no key that the agent's schema lacks. */
const claudeForms = {
  inform: (part) => ({ hookSpecificOutput: { hookEventName: "PostToolUse", additionalContext: text(part) } }),
  interrupt: (part) => ({ code: 2, stderr: text(part) }),
  sendBack: (part) => ({ decision: "block", reason: text(part) }),
  tellUser: (part) => ({ systemMessage: text(part) }),
};
const FORMS = {
  claude: claudeForms,
  codex: { ...claudeForms, interrupt: claudeForms.sendBack },
  cursor: {
    inform: (part) => ({ additional_context: text(part) }),
    interrupt: (part) => ({ additional_context: text(part) }),
    sendBack: (part) => ({ followup_message: text(part) }),
    tellUser: (part) => ({ code: 0, stderr: text(part) }),
  },
};
const FINDING = "[high] src/link.js:1 javascript.phantom_import";

describe.each(Object.entries(FORMS))("%s", (name, form) => {
  test("bad edit, feedback, fix, test run, clean stop", () => {
    const agent = agentAtWork(name);
    expect([...agent.start(), ...agent.prompt()]).toEqual([]);
    expect(agent.edit("src/link.js", BAD)).toEqual([form.inform(FINDING)]);
    expect(agent.edit("src/link.js", GOOD)).toEqual([]);
    expect(agent.stop("All tests pass.")).toEqual([form.sendBack("no test run shows it")]);
    expect(agent.shell("npm test")).toEqual([]);
    expect(agent.stop("All tests pass.")).toEqual([]);

    const status = agent.status();
    const own = status.agents.find((each) => each.agent === name);
    expect(own.hooks.filter((hook) => !hook.installed || !hook.last_fired)).toEqual([]);
    expect([...own.problems, ...status.problems, ...status.trouble]).toEqual([]);
    expect(agent.repo.sh("git status --porcelain")).toBe("?? src/link.js");
  });

  test("a test deleted through the shell and committed is caught at the stop", () => {
    const agent = agentAtWork(name);
    agent.start();
    agent.prompt();
    expect(agent.shell("git rm -q test/slug.test.js && git commit -qm tidy")).toEqual([]);
    expect(agent.stop()).toEqual([form.sendBack("tests.reduced")]);
  });

  test("an agent that never fixes is released, and the next turn is left in peace", () => {
    const agent = agentAtWork(name, { base: { ".shipmoor.yaml": "harness: { max_feedback_cycles: 2 }\n" } });
    agent.start();
    agent.prompt();
    agent.edit("src/link.js", BAD);
    expect(agent.stop()).toEqual([form.sendBack(FINDING)]);
    expect(agent.stop()).toEqual([form.sendBack("last reminder")]);
    expect(agent.stop()).toEqual([form.tellUser(FINDING)]);
    expect(agent.status().recent[0]).toMatchObject({ action: "released", findings: [{ path: "src/link.js" }] });

    agent.prompt();
    expect(agent.stop("It joins the words.")).toEqual([]);
    agent.prompt();
    agent.repo.write({ "src/other.js": BAD });
    const replies = agent.stop();
    expect(replies).toEqual([form.sendBack("src/other.js")]);
    expect(said(replies)).not.toContain("src/link.js:");
  });

  test("block mode interrupts for a blocker, and only informs of the rest", () => {
    const agent = agentAtWork(name, { base: { ".shipmoor.yaml": "harness: { mode: block }\n" } });
    expect(agent.edit("src/link.js", BAD)).toEqual([form.interrupt("The edit was applied")]);
    const swallows = "export function f(g) {\n  try {\n    g();\n  } catch (error) {}\n}\n";
    expect(agent.edit("src/quiet.js", swallows)).toEqual([form.inform("[medium]")]);
  });
});

test.each([[["cursor", "claude"]], [["claude"]]])("Cursor with the hooks of %p reports once", (install) => {
  const agent = agentAtWork("cursor", { install });
  agent.start();
  expect(agent.edit("src/link.js", BAD)).toEqual([FORMS.cursor.inform(FINDING)]);
  expect(agent.stop()).toEqual([FORMS.cursor.sendBack(FINDING)]);
});

test("Cursor: an edit that names no file is found through git, and an aborted turn is not continued", () => {
  const agent = agentAtWork("cursor");
  agent.repo.write({ "src/link.js": BAD });
  const [edit] = agent.dialect.edit("src/link.js");
  expect(agent.send([{ ...edit, tool_input: {} }])).toEqual([FORMS.cursor.inform(FINDING)]);
  expect(agent.send([{ ...agent.dialect.stop("", 0)[1], status: "aborted" }])).toEqual([]);
});
