// A block of ours in a Markdown file, between two comment lines.

import { usageError } from "../../core/errors";
import { lineEndOf } from "./project-file";
import type { Addition } from "./reversible-edit";

const BEGIN = "<!-- shipmoor:skills begin. `shipmoor skills install` rewrites this block; write outside it. -->";
const END = "<!-- shipmoor:skills end -->";
const MARKER = /(?<=^\uFEFF?)<!-- shipmoor:skills (begin|end)\b.*-->[ \t]*$/gm;

/** `preamble` opens a file that has nothing else in it, and goes with the block unless the user has added to it. */
export function markedBlock(name: string, body: string, preamble = ""): Addition {
  /** The text before and after the block. */
  function around(text: string): [string, string] | null {
    const markers = [...text.matchAll(MARKER)];
    const [begin, end] = markers;
    if (!begin) return null;
    if (end && markers.map((marker) => marker[1]).join() === "begin,end") {
      return [text.slice(0, begin.index), text.slice(end.index + end[0].length)];
    }
    throw usageError(
      `${name} has shipmoor:skills markers that are not one begin and one end`,
      "It was left as it is. Remove the stray markers and what of ours is between them, and run this again.",
    );
  }

  return {
    isIn: (text) => around(text) !== null,
    addTo(text) {
      const lineEnd = lineEndOf(text);
      const block = `${BEGIN}\n${body}\n${END}`.replaceAll("\n", lineEnd);
      const parts = around(text);
      if (parts) return parts.join(block);
      const start = text || preamble;
      if (start === "") return block + lineEnd;
      // A file with no final newline stays so, which tells removal how much to take.
      return start.endsWith("\n") ? start + lineEnd + block + lineEnd : start + lineEnd + lineEnd + block;
    },
    removeFrom(text) {
      const [before, after] = around(text) ?? [text, ""];
      const gap = after === "" ? /(\r?\n){2}$/ : /(?<=\n)\r?\n$/;
      const rest = before.replace(gap, "") + after.replace(/^\r?\n/, "");
      return rest.replaceAll("\r\n", "\n") === preamble ? "" : rest;
    },
  };
}
