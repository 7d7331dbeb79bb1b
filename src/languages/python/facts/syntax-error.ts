import type { Facts } from "../../facts";
import { spansIn } from "../../spans";
import { checkLayout } from "./layout";

/** Valid syntax that the grammar rejects. It may put the error far from the cause, so the whole file is searched. */
const GRAMMAR_GAPS = [
  // Defaults for type parameters.
  /^\s*(async\s+)?(def|class|type)\s+\w+\s*\[(?:[^\]]|\[[^\]]*\])*=/m,
  /^\s*lazy\s+(import|from)\s/m,
  /^from __future__ import \*/m,
  // Unpacking in a comprehension, and of anything but a name outside a call.
  /[[({]\s*\*\*?[^,\n]+\sfor\s/,
  /(\[|,|=|\breturn|\byield|\bin)\s*\*[[("'{]/,
  // A format specification that starts with "=", which reads as ":=".
  /\{[^{}\n]*:=[^{}\n]*\}/,
  /\r/,
];

/** The file's first fault, given what the grammar made of it. */
export function syntaxErrorOf({ source, syntaxError }: Facts): Facts["syntaxError"] {
  const { fault, hasOutdentedLine } = checkLayout(source.replaceAll("\r", "\n"));
  if (fault) return { line: spansIn(source)(fault.at, fault.at).line, message: fault.message, certain: true };
  if (!syntaxError) return null;
  return { ...syntaxError, certain: !hasOutdentedLine && !GRAMMAR_GAPS.some((gap) => gap.test(source)) };
}
