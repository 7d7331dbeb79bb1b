// Codex took over Claude Code's hook format, so the two differ only in their tool events.

import type { Fields } from "../core/fields";
import type { AgentEvent } from "./event";
import { textOf } from "./payload";

export const commonFields = (payload: Fields) => ({
  name: textOf(payload.hook_event_name) ?? "",
  session: textOf(payload.session_id),
  cwd: textOf(payload.cwd),
  transcript: textOf(payload.transcript_path),
});

export function sessionEvent(payload: Fields): AgentEvent | null {
  const common = commonFields(payload);
  if (common.name === "SessionStart") {
    return { ...common, kind: "session_start", resumed: /^(resume|compact|fork)$/.test(textOf(payload.source) ?? "") };
  }
  if (common.name === "UserPromptSubmit") return { ...common, kind: "prompt" };
  if (common.name !== "Stop") return null;
  const lastMessage = textOf(payload.last_assistant_message);
  return { ...common, kind: "stop", lastMessage, continued: payload.stop_hook_active === true, completed: true };
}
