import { AGENT_NAMES } from "../../agents";
import type { Args } from "../command";

export const AGENT_ARG = {
  agent: { type: "string", valueHint: "AGENT", description: `The judge: ${AGENT_NAMES}, or a command` },
} as const satisfies Args;
