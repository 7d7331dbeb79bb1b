import type { Args } from "../command";

export const AGENT_ARG = {
  agent: { type: "string", valueHint: "AGENT", description: "The judge: claude, codex, cursor, or a command" },
} as const satisfies Args;
