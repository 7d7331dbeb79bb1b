import { fieldsOf } from "../../core/fields";
import { type HookSettings, harnessHooksOf, type Instructions, RECORD_TESTS } from "../settings";

const harness = harnessHooksOf("cursor");

const EVENTS = `sessionStart sessionEnd workspaceOpen preToolUse postToolUse postToolUseFailure subagentStart
  subagentStop beforeShellExecution afterShellExecution beforeMCPExecution afterMCPExecution beforeReadFile afterFileEdit
  beforeTabFileRead afterTabFileEdit beforeSubmitPrompt preCompact afterAgentResponse afterAgentThought stop`;

export const settings: HookSettings = {
  file: ".cursor/hooks.json",
  grouped: false,
  hooks: [
    harness("sessionStart"),
    harness("beforeSubmitPrompt"),
    // Not afterFileEdit, which cannot answer.
    harness("postToolUse", "Write"),
    { event: "postToolUse", matcher: "Shell", command: RECORD_TESTS },
    { event: "postToolUseFailure", matcher: "Shell", command: RECORD_TESTS },
    // The stop does not carry the last message.
    harness("afterAgentResponse"),
    // Cursor's own limit counts over a whole conversation, and would end the checks after a few turns.
    { ...harness("stop"), options: { loop_limit: null } },
  ],
  required: { version: 1 },
  obstacles: ({ hooks }) =>
    Object.keys(fieldsOf(hooks))
      .filter((event) => !EVENTS.split(/\s+/).includes(event))
      .map((event) => `Cursor's CLI rejects the file unless it knows the event "${event}"`),
  trust: "Cursor runs them once you trust this workspace.",
  alsoRuns: "claude",
};

export const instructions: Instructions = {
  file: ".cursor/rules/shipmoor.mdc",
  preamble: "---\ndescription: How to check your work with shipmoor\nalwaysApply: true\n---\n",
};
