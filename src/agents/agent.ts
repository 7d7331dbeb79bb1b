import type { Fields } from "../core/fields";
import type { AgentEvent } from "./event";
import type { JudgePreset } from "./headless";
import type { Replies } from "./replies";
import type { HookSettings, Instructions } from "./settings";
import type { TurnReader } from "./turns";

/** All that is particular to one coding agent: its formats, and none of our behaviour. */
export interface Agent {
  /** As users name it: `harness install claude`, `--agent claude`. */
  name: string;
  /** As its hooks name it: `harness hook claude-code stop`. */
  hookName: string;
  title: string;
  /** Whether a hook's payload bears this agent's marks. */
  sent(payload: Fields): boolean;
  /** Null for an event that is none of our business. */
  event(payload: Fields): AgentEvent | null;
  replies: Replies;
  settings: HookSettings;
  instructions: Instructions;
  judge: JudgePreset;
  userTurn: TurnReader;
}
