import type { Agent } from "../agent";
import { claudeEvent } from "./events";

export const claude: Agent = {
  name: "claude",
  hookName: "claude-code",
  title: "Claude Code",
  sent: (payload) => typeof payload.hook_event_name === "string",
  event: claudeEvent,
};
