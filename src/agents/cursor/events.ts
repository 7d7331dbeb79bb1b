import { type Fields, fieldsOf } from "../../core/fields";
import type { AgentEvent, ShellEvent } from "../event";
import { linesOf, parsePayload, textOf } from "../payload";

/** A tool's input and output may be JSON inside a string. */
const nested = (value: unknown): Fields => (typeof value === "string" ? parsePayload(value) : fieldsOf(value));

export function cursorEvent(payload: Fields): AgentEvent | null {
  const input = nested(payload.tool_input);
  const named = textOf(input.working_directory) ?? textOf(input.cwd) ?? textOf(payload.cwd);
  const root = Array.isArray(payload.workspace_roots) ? textOf(payload.workspace_roots[0]) : null;
  const common = {
    name: textOf(payload.hook_event_name) ?? "",
    session: textOf(payload.conversation_id) ?? textOf(payload.session_id),
    cwd: named && root && !named.startsWith("/") ? `${root}/${named}` : (named ?? root),
    transcript: textOf(payload.transcript_path),
  };
  const shell = (command: unknown, result: Pick<ShellEvent, "output" | "exitCode" | "finished">): ShellEvent | null =>
    typeof command === "string"
      ? { ...common, kind: "shell", command, outputFile: null, ranInCwd: named !== null, ...result }
      : null;
  const edit = (path: string | null): AgentEvent => ({ ...common, kind: "edit", paths: path ? [path] : [] });

  // Through Claude Code's settings, an event may arrive under that agent's capitalised name.
  switch (common.name.toLowerCase()) {
    case "aftershellexecution":
      return shell(payload.command, { output: linesOf(payload.output), exitCode: null, finished: true });
    case "afterfileedit":
      return edit(textOf(payload.file_path));
    case "posttooluse":
      if (payload.tool_name === "Shell") return shell(input.command, shellResult(payload.tool_output));
      return /^(Write|Edit|Delete)$/.test(textOf(payload.tool_name) ?? "")
        ? edit(textOf(input.file_path) ?? textOf(input.path))
        : null;
    case "posttoolusefailure": {
      const finished = payload.is_interrupt !== true && (payload.failure_type ?? "error") === "error";
      const result = { output: linesOf(payload.error_message), exitCode: 1, finished };
      return payload.tool_name === "Shell" ? shell(input.command, result) : null;
    }
    case "stop": {
      const completed = (payload.status ?? "completed") === "completed";
      const continued = typeof payload.loop_count === "number" && payload.loop_count > 0;
      return { ...common, kind: "stop", lastMessage: null, continued, completed };
    }
    case "sessionstart":
      return { ...common, kind: "session_start", resumed: false };
    case "beforesubmitprompt":
    case "userpromptsubmit":
      return { ...common, kind: "prompt" };
    case "afteragentresponse":
      return { ...common, kind: "message", text: textOf(payload.text) ?? "" };
    default:
      return null;
  }
}

function shellResult(toolOutput: unknown): Pick<ShellEvent, "output" | "exitCode" | "finished"> {
  const { stdout, stderr, output, exitCode } = nested(toolOutput);
  const known = typeof exitCode === "number";
  const text = linesOf(stdout, stderr) || linesOf(output) || (known ? "" : linesOf(toolOutput));
  return { output: text, exitCode: known ? exitCode : null, finished: true };
}
