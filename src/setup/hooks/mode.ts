// Sets `harness.mode` in the config, and leaves the rest of the file as it is.

import { isMap, isScalar, parseDocument } from "yaml";
import { refuseOvergrown } from "../../core/document";
import { attempt, ShipmoorError, usageError } from "../../core/errors";
import { CONFIG_FILE } from "../../policy/defaults";
import { parseConfig } from "../../policy/schema";
import { lineEndOf, openProjectFile } from "../edits/project-file";

const STARTER = "schema_version: 1\n";

/** The deepest of the file, `harness` and `harness.mode` that is there decides where the text goes. */
function withMode(text: string, mode: string): string {
  const splice = (start: number, end: number, words: string): string =>
    text.slice(0, start) + words.replaceAll("\n", lineEndOf(text)) + text.slice(end);
  const document = parseDocument(text);
  const [top, section] = [document.contents, document.get("harness", true)];
  const value = isMap(section) ? section.get("mode", true) : undefined;

  if (isScalar(value) && value.range) {
    const [start, end] = value.range;
    return splice(
      start,
      end,
      start < end ? mode : `${text[start - 1] === ":" ? " " : ""}${mode}${text[end] === "#" ? " " : ""}`,
    );
  }
  if (isMap(section) && section.range) {
    const [start] = section.range;
    if (section.flow) return splice(start + 1, start + 1, ` mode: ${mode}${section.items.length > 0 ? "," : " "}`);
    return splice(start, start, `mode: ${mode}\n${text.slice(text.lastIndexOf("\n", start) + 1, start)}`);
  }
  if (isScalar(section) && section.range) {
    const [start, end] = section.range;
    if (start < end) return splice(start, end, `{ mode: ${mode} }`);
    const lineEnd = start + text.slice(start).search(/\r?\n|$/);
    return splice(lineEnd, lineEnd, `\n  mode: ${mode}`);
  }
  if (isMap(top) && top.flow && top.range) {
    return splice(top.range[0] + 1, top.range[0] + 1, ` "harness": { "mode": "${mode}" },`);
  }
  return splice(text.length, text.length, `${/(^|\n)$/.test(text) ? "" : "\n"}harness:\n  mode: ${mode}\n`);
}

export function setMode(root: string, mode: string): void {
  const { text, save } = openProjectFile(root, CONFIG_FILE);
  refuseOvergrown("config", CONFIG_FILE, text ?? "");
  const edited = withMode(text ?? STARTER, mode);
  const result = attempt(() => parseConfig(CONFIG_FILE, edited).value);
  if (result instanceof ShipmoorError || result.harness.mode !== mode) {
    // A mistake that the file already had is the better thing to report.
    parseConfig(CONFIG_FILE, text ?? STARTER);
    throw usageError(`cannot set harness.mode in ${CONFIG_FILE} as it is laid out`, "Set it in an editor.");
  }
  save(edited);
}
