import { expect, test } from "bun:test";
import fc from "fast-check";
import { ANSWER_SCHEMA, readReply } from "../../src/judge/answer";
import { CITED, divergence, KEY, NONE } from "./support";

const ANSWER = divergence(CITED);
const TEXT = JSON.stringify(ANSWER);
const lines = (...events) => events.map((event) => JSON.stringify(event)).join("\n");
const message = (text) => ({ type: "item.completed", item: { type: "agent_message", text } });
const result = (fields) => ({ type: "result", subtype: "success", is_error: false, ...fields });

const WRAPPERS = {
  bare: (text) => text,
  indented: (text) => JSON.stringify(JSON.parse(text), null, 2),
  fenced: (text) => `\`\`\`json\n${text}\n\`\`\`\n`,
  "among prose": (text) => `It's {"odd}, I think.\n${text}\nSee if (a) { b } above.`,
  "after a quoted answer": (text) => `<think>The diff says ${JSON.stringify(NONE)}</think>${text}`,
  "in a chat completion": (text) => lines({ error: null, choices: [{ message: { content: text } }] }),
  "in content blocks": (text) => lines({ choices: [{ message: { content: [{ type: "text", text }] } }] }),
  "as structured output": (text) => lines(result({ result: "", structured_output: JSON.parse(text) })),
  "in a verbose list": (text) => lines([{ type: "system" }, result({ result: text })]),
  "after a warning": (text) => `An update is available.\n${lines(result({ result: text }))}`,
  "indented, after a warning": (text) => `Updating.\n${JSON.stringify(result({ result: text }), null, 2)}`,
  "after a logged error": (text) => `${lines({ error: "retrying" })}\n${text}`,
  "in a result with no type": (text) => lines({ result: text }),
  "around another decision": (text) => JSON.stringify({ ...JSON.parse(text), rejected: NONE }),
  "joined to Cursor's other text": (text) => lines(result({ result: `Let me look.${text}` })),
  "in Codex's last message": (text) =>
    lines({ type: "thread.started" }, message(JSON.stringify(NONE)), message(text), { type: "turn.completed" }),
};

test.each(Object.entries(WRAPPERS))("an answer is found %s, whatever it quotes", (_, wrap) => {
  const quotes = fc.oneof(fc.string({ unit: "grapheme" }), fc.json(), fc.constant(JSON.stringify(NONE)));
  const found = fc.property(quotes, (quote) => {
    const expected = divergence({ ...CITED, quote });
    expect(readReply(wrap(JSON.stringify(expected)))).toMatchObject({ answer: expected });
  });
  fc.assert(found, { seed: 1, numRuns: 50 });
});

test.each([
  ["", "the reply is empty"],
  ["Model unavailable", "holds no answer: Model unavailable"],
  [TEXT.slice(0, -2), "holds no answer"],
  [`<think>Perhaps ${TEXT}, but`, "holds no answer"],
  [`<think>${JSON.stringify(NONE)}</think>${TEXT.slice(0, 20)}`, "holds no answer"],
  ['{"decision":"pass"}', "holds no answer"],
  [lines({ messages: [{ role: "user", content: TEXT }] }), "holds no answer"],
  [lines(result({ is_error: true, result: "Not logged in" })), "reported an error: Not logged in"],
  [lines(result({ subtype: "error_max_turns", structured_output: ANSWER })), "error_max_turns"],
  [lines({ error: { message: "no such model" } }), "no such model"],
  [lines(message(TEXT), { type: "turn.failed", error: { message: "quota" } }), "quota"],
  [lines({ type: "item.started", item: { type: "mcp_tool_call" } }, message(TEXT)), "used a tool"],
])("%j is a failure", (reply, cause) => {
  expect(readReply(reply).error).toContain(cause);
});

test("only the decision has to be right", () => {
  const reply = { decision: "Divergence", citations: [null, { path: "a" }, { ...CITED, line: "2", side: null }] };
  expect(readReply(JSON.stringify(reply))).toMatchObject({ answer: { ...ANSWER, rationale: "" } });
});

test("a judge's words are masked", () => {
  expect(readReply(JSON.stringify({ ...NONE, rationale: `Uses ${KEY}` })).answer.rationale).toBe("Uses [masked]");
  expect(readReply(`Bad key ${KEY}`).error).toEndWith("Bad key [masked]");
});

test("no text makes the reader throw", () => {
  const spliced = fc.tuple(fc.nat(TEXT.length), fc.string()).map(([at, junk]) => TEXT.slice(0, at) + junk);
  const reads = fc.property(fc.oneof(fc.json(), spliced), (text) => Object.keys(readReply(text)).length > 0);
  fc.assert(reads, { seed: 2, numRuns: 500 });
});

test("the schema is in the strict form", () => {
  for (const object of [ANSWER_SCHEMA, ANSWER_SCHEMA.properties.citations.items]) {
    expect(object).toMatchObject({ additionalProperties: false, required: Object.keys(object.properties) });
  }
});
