import { fieldsOf } from "../../core/fields";
import type { JudgePreset } from "../headless";

const SCHEMA_FILE = "answer.schema.json";
const TOOL_ITEMS = ["command_execution", "file_change", "mcp_tool_call", "web_search"];

export const judge: JudgePreset = {
  programs: ["codex"],
  // Not --ignore-user-config, which would drop the user's model and provider too.
  invocation: (answerSchema) => ({
    args: [
      "exec",
      "--json",
      ...["--sandbox", "read-only"],
      "--skip-git-repo-check",
      "--ephemeral",
      ...["--disable", "hooks"],
      ...["--disable", "shell_tool"],
      ...["--config", 'web_search="disabled"'],
      ...["--color", "never"],
      ...["--output-schema", SCHEMA_FILE],
      "-",
    ],
    files: { [SCHEMA_FILE]: JSON.stringify(answerSchema) },
  }),
  unwrap(values) {
    const events = values.map(fieldsOf).filter(({ type }) => /^(thread|turn|item)\./.test(String(type)));
    if (events.length === 0) return null;
    const failure = events.find(({ type }) => type === "turn.failed");
    if (failure) return { error: String(fieldsOf(failure.error).message ?? "the turn failed") };
    // No flag turns off every tool, so an answer that came by way of one is thrown away.
    const tool = events.map(({ item }) => String(fieldsOf(item).type)).find((type) => TOOL_ITEMS.includes(type));
    if (tool) return { error: `it used a tool (${tool})` };
    const completed = events.filter(({ type }) => type === "item.completed").map(({ item }) => fieldsOf(item));
    return { answer: completed.findLast(({ type }) => type === "agent_message")?.text };
  },
};
