import type { Agent } from "../agent";
import { claudeEvent } from "./events";
import { judge } from "./judge";
import { replies } from "./replies";
import { instructions, settings } from "./settings";
import { userTurn } from "./transcript";

export const claude: Agent = {
  name: "claude",
  hookName: "claude-code",
  title: "Claude Code",
  sent: (payload) => typeof payload.hook_event_name === "string",
  event: claudeEvent,
  replies,
  settings,
  instructions,
  judge,
  userTurn,
};
