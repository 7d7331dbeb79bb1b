import { type JudgePreset, unwrapResult } from "../headless";

// Cursor has no flag for running without tools, but a workspace's deny rules beat every allow rule.
const PERMISSIONS = { allow: [], deny: ["Shell(*)", "Read(**)", "Write(**)", "WebFetch(*)", "Mcp(*:*)"] };

export const judge: JudgePreset = {
  programs: ["cursor-agent", "agent"],
  invocation: () => ({
    args: ["-p", "--output-format", "json", "--mode", "ask", "--trust"],
    files: { ".cursor/cli.json": JSON.stringify({ permissions: PERMISSIONS }) },
  }),
  unwrap: unwrapResult,
};
