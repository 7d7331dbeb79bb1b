import { type HookSettings, harnessHooksOf, type Instructions, RECORD_TESTS } from "../settings";

const harness = harnessHooksOf("codex");

export const settings: HookSettings = {
  file: ".codex/hooks.json",
  grouped: true,
  hooks: [
    harness("SessionStart"),
    harness("UserPromptSubmit"),
    harness("PostToolUse", "apply_patch|Edit|Write"),
    { event: "PostToolUse", matcher: "Bash", command: RECORD_TESTS },
    harness("Stop"),
  ],
  obstacles: (settings) =>
    Object.keys(settings)
      .filter((key) => key !== "hooks" && key !== "description")
      .map((key) => `Codex rejects a file with the top-level key "${key}"`),
  trust: "Codex runs none of them until you trust the project, and then each hook in /hooks.",
};

export const instructions: Instructions = { file: "AGENTS.md", hiddenBy: "AGENTS.override.md" };
