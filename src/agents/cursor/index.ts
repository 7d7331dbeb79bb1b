import type { Agent } from "../agent";
import { cursorEvent } from "./events";
import { judge } from "./judge";
import { userTurn } from "./transcript";

export const cursor: Agent = {
  name: "cursor",
  hookName: "cursor",
  title: "Cursor",
  sent: (payload) => "cursor_version" in payload || "workspace_roots" in payload || "conversation_id" in payload,
  event: cursorEvent,
  judge,
  userTurn,
};
