import type { Args } from "../command";

export const TICKET_ARG = {
  "intent-ticket": { type: "string", valueHint: "FILE", description: "The ticket that asked for the change" },
} as const satisfies Args;

export const INTENT_ARGS = {
  ...TICKET_ARG,
  "intent-prompt": { type: "string", valueHint: "TEXT|FILE", description: "The prompt that the agent was given" },
} as const satisfies Args;

export const ACCEPTANCE_ARG = {
  acceptance: {
    type: "string",
    valueHint: "PATH",
    description: "The acceptance set (default: the one that the change touches, or acceptance.yaml)",
  },
} as const satisfies Args;
