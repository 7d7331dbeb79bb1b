import { type HookSettings, harnessHooksOf, type Instructions, RECORD_TESTS } from "../settings";

const harness = harnessHooksOf("claude-code");

export const settings: HookSettings = {
  file: ".claude/settings.json",
  localFile: ".claude/settings.local.json",
  grouped: true,
  hooks: [
    harness("SessionStart"),
    harness("UserPromptSubmit"),
    harness("PostToolUse", "Edit|MultiEdit|Write|NotebookEdit"),
    { event: "PostToolUse", matcher: "Bash", command: RECORD_TESTS },
    // A command that fails fires this event instead.
    { event: "PostToolUseFailure", matcher: "Bash", command: RECORD_TESTS },
    harness("Stop"),
  ],
  marker: { "// shipmoor:harness": "The shipmoor hooks are managed by `shipmoor harness install|uninstall claude`." },
  obstacles: ({ disableAllHooks }) => (disableAllHooks === true ? ['"disableAllHooks" is true'] : []),
  trust: "Claude Code runs them once you trust this folder; /hooks lists them.",
};

export const instructions: Instructions = { file: "CLAUDE.md", commands: ".claude/commands" };
