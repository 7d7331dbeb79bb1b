import type { Fields } from "../core/fields";
import type { Agent } from "./agent";
import { claude } from "./claude";
import { codex } from "./codex";
import { cursor } from "./cursor";

export const AGENTS: readonly Agent[] = [claude, codex, cursor];

/** For help and messages. */
export const AGENT_NAMES = AGENTS.map(({ name }) => name).join(", ");

/**
 * The agent that sent a payload, whichever hook it reached: Cursor runs Claude Code's hooks too. The others build on
 * Claude Code's format, so their marks are looked for first.
 */
export const senderOf = (payload: Fields): Agent | undefined => AGENTS.findLast((agent) => agent.sent(payload));
