import { type Fields, fieldsOf } from "../../core/fields";
import { commonFields, sessionEvent } from "../common-events";
import type { AgentEvent } from "../event";
import { linesOf, textOf } from "../payload";

const PATCHED_FILE = /^\*\*\* (?:Add File|Update File|Delete File|Move to): (.+?)\s*$/gm;

export function codexEvent(payload: Fields): AgentEvent | null {
  const common = commonFields(payload);
  if (common.name !== "PostToolUse") return sessionEvent(payload);
  const command = textOf(fieldsOf(payload.tool_input).command);
  if (payload.tool_name === "apply_patch") {
    const paths = [...(command ?? "").matchAll(PATCHED_FILE)].map((match) => match[1] as string);
    return { ...common, kind: "edit", paths: [...new Set(paths)] };
  }
  if (payload.tool_name !== "Bash" || !command) return null;
  const response = fieldsOf(payload.tool_response);
  const text = linesOf(payload.tool_response, response.stdout, response.stderr);
  // Some versions open with a few lines about the process. Most give the output alone, for failure and success alike.
  const [heading = ""] =
    /^(?:(?:Chunk ID|Wall time|Process|Exit code|Original token|Total output)\b.*\n)+Output:\n/.exec(text) ?? [];
  const code = /^(?:Process exited with code|Exit code:) (\d+)/m.exec(heading)?.[1];
  return {
    ...common,
    kind: "shell",
    command,
    output: text.slice(heading.length),
    outputFile: null,
    exitCode: code === undefined ? null : Number(code),
    finished: !heading.includes("Process running"),
    // The model may give each command a `workdir`, which the payload leaves out.
    ranInCwd: false,
  };
}
