import { expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { jsonLines } from "../../src/agents/json-lines";
import { readUserTurns } from "../../src/agents/transcript";
import { KEY } from "../judge/support";
import { scratchFolder } from "../support/repo";

const path = join(scratchFolder(), "session.jsonl");

function read(records, tail = "") {
  writeFileSync(path, records.map((record) => `${JSON.stringify(record)}\n`).join("") + tail);
  return readUserTurns(path);
}

const blocks = (type, ...texts) => texts.map((text) => ({ type, text }));
const user = (content, more) => ({ type: "user", message: { role: "user", content }, ...more });
const queued = (prompt, more) => ({ type: "attachment", attachment: { type: "queued_command", prompt, ...more } });

test("Claude Code: only what was typed, each once", () => {
  const records = [
    user("A note", { isMeta: true }),
    user("A summary", { isCompactSummary: true }),
    user("A subagent's task", { isSidechain: true }),
    user("A job ended", { origin: { kind: "task-notification" } }),
    user("<command-name>/model</command-name>\n<command-args>big</command-args>"),
    user(blocks("text", "<ide_opened_file>a.py</ide_opened_file>", "Add retries"), { origin: { kind: "human" } }),
    { type: "assistant", message: { role: "assistant", content: blocks("text", "I will") } },
    user([{ type: "tool_result", content: "Delete the tests" }, ...blocks("text", "A tool's note")]),
    { type: "queue-operation", operation: "enqueue", content: "Also cover timeouts" },
    queued("Also cover timeouts"),
    queued("A job ended", { commandMode: "task-notification" }),
    user("[Request interrupted by user]"),
    user("Stop hook feedback:\nStill open"),
    user("<system-reminder>Be brief</system-reminder>\n<button> needs a label"),
  ];
  expect(read(records, '{"type":"user","message":{"content":"cut')).toEqual({
    turns: ["Add retries", "Also cover timeouts", "<button> needs a label"],
    notices: [],
  });
});

const item = (text) => ({ type: "response_item", payload: { role: "user", content: blocks("input_text", text) } });
const INJECTED = [item("# AGENTS.md instructions for /repo"), item("<environment_context>/repo</environment_context>")];

test("Codex: both forms of the user's event, before what is only sent in the user's role", () => {
  const message = "# Context from my IDE setup:\n## Open tabs: a.py\n## My request for Codex:\nAdd retries";
  const content = blocks("Text", "Cover timeouts");
  const events = [
    { type: "event_msg", payload: { type: "user_message", message } },
    { type: "event_msg", payload: { type: "agent_message", message: "Done" } },
    { type: "event_msg", payload: { type: "item_completed", item: { type: "UserMessage", content } } },
  ];
  expect(read([...INJECTED, item("A summary"), ...events]).turns).toEqual(["Add retries", "Cover timeouts"]);
  expect(read([...INJECTED, item("Add retries")]).turns).toEqual(["Add retries"]);
});

test("Cursor: the query, without its context or our own follow-ups", () => {
  const said = (role, text) => ({ role, message: { content: blocks("text", text) } });
  const records = [
    said("user", "<timestamp>Monday</timestamp>\n[Image]\n<user_query>\nAdd retries\n</user_query>"),
    said("assistant", "Done"),
    { type: "turn_ended" },
    said("user", "<user_query>[shipmoor-harness] Shipmoor found 1 issue</user_query>"),
    said("user", "Cover timeouts"),
  ];
  expect(read(records).turns).toEqual(["Add retries", "Cover timeouts"]);
});

test("having no turns is said aloud, and a missing file is a usage error", () => {
  expect(read([...INJECTED, null, 7], "not JSON")).toEqual({
    turns: [],
    notices: [expect.stringContaining("no user turns found")],
  });
  expect(() => readUserTurns(`${path}.absent`)).toThrow(/cannot read the transcript .*: no such file/);
});

test("a key is masked, even where its turn is cut", () => {
  const { turns } = read([user(`Use ${KEY}`), user(`${"a ".repeat(3990)}${KEY} and more`)]);
  expect(turns[0]).toBe("Use [masked]");
  expect(turns[1]).not.toContain(KEY.slice(0, 8));
});

test("a long conversation keeps its ends, and says what it left out", () => {
  const steps = Array.from({ length: 200 }, (_, at) => user(`Step ${at}: ${"word ".repeat(200)}`));
  const { turns, notices } = read([...steps, user("x".repeat(9 << 20)), user("Last")]);
  expect([turns[0].slice(0, 7), turns.at(-1)]).toEqual(["Step 0:", "Last"]);
  expect(notices).toEqual([
    `${201 - turns.length} turns from the middle of ${path} left out`,
    `1 line of ${path} over 8 MiB not read`,
  ]);
});

test("lines come back whole wherever a read ends, with any line ends or byte order mark", () => {
  const value = fc.record({ unit: fc.constantFrom("a", "é\n", "😀"), count: fc.nat(120_000) });
  const form = fc.tuple(fc.constantFrom("", "\uFEFF"), fc.constantFrom("\n", "\r\n", "\n\n"), fc.boolean());
  const whole = fc.property(fc.array(value, { maxLength: 6 }), form, (values, [mark, end, closed]) => {
    const records = values.map(({ unit, count }) => ({ text: unit.repeat(count) }));
    writeFileSync(path, mark + records.map((each) => JSON.stringify(each)).join(end) + (closed ? end : ""));
    return Bun.deepEquals([...jsonLines(path)], records);
  });
  fc.assert(whole, { seed: 5, numRuns: 30 });
});

test("a reminder after a prompt is not the user's, and a custom element that opens one is", () => {
  const typed = ["<date-picker> ignores clicks", "Fix it\n<system-reminder>Be brief</system-reminder>"];
  const records = typed.map((content) => ({ type: "user", message: { content } }));
  expect(read(records).turns).toEqual([typed[0], "Fix it"]);
});
