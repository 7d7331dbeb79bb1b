import { type Fields, fieldsOf } from "../../core/fields";
import { commonFields, sessionEvent } from "../common-events";
import type { AgentEvent, ShellEvent } from "../event";
import { linesOf, textOf } from "../payload";

const EDIT_TOOLS = /^(Edit|MultiEdit|Write|NotebookEdit)$/;

export function claudeEvent(payload: Fields): AgentEvent | null {
  const common = commonFields(payload);
  const failed = common.name === "PostToolUseFailure";
  if (common.name !== "PostToolUse" && !failed) return sessionEvent(payload);
  const input = fieldsOf(payload.tool_input);
  const command = textOf(input.command);
  if (payload.tool_name === "Bash" && command) {
    return { ...common, kind: "shell", command, ranInCwd: true, ...(failed ? failure(payload) : success(payload)) };
  }
  // A staged edit waits for review, and has not touched the file.
  const applied = !failed && fieldsOf(payload.tool_response).staged !== true;
  if (!applied || !EDIT_TOOLS.test(textOf(payload.tool_name) ?? "")) return null;
  const path = textOf(input.file_path) ?? textOf(input.notebook_path);
  return { ...common, kind: "edit", paths: path ? [path] : [] };
}

type Result = Pick<ShellEvent, "output" | "outputFile" | "exitCode" | "finished">;

function success(payload: Fields): Result {
  const response = fieldsOf(payload.tool_response);
  const detached =
    response.backgroundTaskId || response.timedOutAfterMs || fieldsOf(payload.tool_input).run_in_background;
  return {
    output: linesOf(response.stdout, response.stderr, payload.tool_response),
    outputFile: textOf(response.persistedOutputPath),
    // No code is given. The event means 0, unless it says that it excused another, as it does for grep.
    exitCode: response.returnCodeInterpretation ? null : 0,
    finished: !detached && response.interrupted !== true,
  };
}

function failure(payload: Fields): Result {
  const error = textOf(payload.error) ?? "";
  const [heading = "", code = "1"] = /^Exit code (\d+)\n?/.exec(error) ?? [];
  const finished = payload.is_interrupt !== true;
  return { output: error.slice(heading.length), outputFile: null, exitCode: Number(code), finished };
}
