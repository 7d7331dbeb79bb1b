import type { Facts } from "../../facts";
import { spansIn } from "../../spans";
import { type Node, spanOf } from "../../tree-sitter/nodes";
import type { Layout } from "../text/layout";

/** Valid syntax that the grammar rejects, and that shows on the lines it complains of. */
const LOCAL_GAPS = [
  /^\s*lazy\s+(import|from)\s/m,
  // Unpacking of a display outside a call, and in a comprehension.
  /(^|[[,=]|\b(return|yield|in))\s*\*[[("'{]/m,
  /\{\s*\*\*.*\sfor\s/s,
  // An annotation that goes on after a subscript.
  /(:|->)\s*\w+\[.*\]\s*([[(+-]|if\b)/,
  // What would be an escape in a string is none in bytes.
  /\b[bB]["'].*\\[NuU]/s,
];
/** Defaults for type parameters, which may be many lines long, and lines that end in a bare carriage return. */
const WIDE_GAPS = /^\s*(async\s+)?(def|class|type)\s+\w+\s*\[(?:[^[\]]|\[[^[\]]*\])*(=|\[[^\]]*\[)|\r/m;

export function isBeyondGrammarGaps(fault: Node, root: Node): boolean {
  const source = root.text();
  const { line, endLine } = spanOf(fault);
  const first = root.range().start.line + 1;
  const around = source
    .split("\n")
    .slice(Math.max(0, line - first - 1), endLine - first + 2)
    .join("\n");
  return !WIDE_GAPS.test(source) && !LOCAL_GAPS.some((gap) => gap.test(around));
}

/** The file's first fault, given what the grammar made of it. */
export function syntaxErrorOf({ source, syntaxError }: Facts, { fault, lines }: Layout): Facts["syntaxError"] {
  if (fault) return { line: spansIn(source)(fault.at, fault.at).line, message: fault.message, certain: true };
  return (
    syntaxError && {
      ...syntaxError,
      certain: syntaxError.certain && !lines.some(({ isOutdented }) => isOutdented),
    }
  );
}
