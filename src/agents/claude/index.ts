import type { Agent } from "../agent";
import { claudeEvent } from "./events";
import { judge } from "./judge";
import { userTurn } from "./transcript";

export const claude: Agent = {
  name: "claude",
  hookName: "claude-code",
  title: "Claude Code",
  sent: (payload) => typeof payload.hook_event_name === "string",
  event: claudeEvent,
  judge,
  userTurn,
};
