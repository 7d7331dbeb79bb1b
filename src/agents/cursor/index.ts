import type { Agent } from "../agent";
import { cursorEvent } from "./events";
import { judge } from "./judge";
import { replies } from "./replies";
import { instructions, settings } from "./settings";
import { userTurn } from "./transcript";

export const cursor: Agent = {
  name: "cursor",
  hookName: "cursor",
  title: "Cursor",
  sent: (payload) => "cursor_version" in payload || "workspace_roots" in payload || "conversation_id" in payload,
  event: cursorEvent,
  replies,
  settings,
  instructions,
  judge,
  userTurn,
};
