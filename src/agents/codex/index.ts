import type { Agent } from "../agent";
import { codexEvent } from "./events";
import { judge } from "./judge";
import { replies } from "./replies";
import { instructions, settings } from "./settings";
import { userTurn } from "./transcript";

export const codex: Agent = {
  name: "codex",
  hookName: "codex",
  title: "Codex",
  // Its session start bears no mark of its own, and reads the same as Claude Code's.
  sent: ({ turn_id, tool_name, tool_response }) =>
    turn_id !== undefined || tool_name === "apply_patch" || (tool_name === "Bash" && typeof tool_response === "string"),
  event: codexEvent,
  replies,
  settings,
  instructions,
  judge,
  userTurn,
};
