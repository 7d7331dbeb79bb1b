import { type JudgePreset, unwrapResult } from "../headless";

const SYSTEM_PROMPT = "The input is a chat request in JSON. Follow its system message, and answer its user message.";

export const judge: JudgePreset = {
  programs: ["claude"],
  // Not --bare, which ignores a subscription login, nor --max-turns, which can end the run before the answer.
  invocation: (answerSchema) => ({
    args: [
      "-p",
      ...["--output-format", "json"],
      ...["--tools", ""],
      "--safe-mode",
      "--strict-mcp-config",
      "--disable-slash-commands",
      "--no-session-persistence",
      ...["--settings", JSON.stringify({ disableAllHooks: true, verbose: false })],
      ...["--system-prompt", SYSTEM_PROMPT],
      ...["--json-schema", JSON.stringify(answerSchema)],
    ],
  }),
  unwrap: unwrapResult,
};
