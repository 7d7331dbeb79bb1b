import { childrenOf, kindOf, type Node } from "../../tree-sitter/nodes";
import type { Atom } from "../../tree-sitter/tokens";
import { isDocstring } from "../syntax";

const ESCAPES: Record<string, string> = {
  n: "\n",
  t: "\t",
  r: "\r",
  "0": "\0",
  "\n": "",
  "\\": "\\",
  "'": "'",
  '"': '"',
};

function decodeEscapes(text: string): string {
  return text.replace(/\\(x[\da-f]{2}|u[\da-f]{4}|.)/gis, (whole, code: string) =>
    code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? whole),
  );
}

/** A string, or several side by side. Replacement fields stay in `value` as written. */
export function readString(node: Node): { value: string; isBytes: boolean; fields: Node[] } {
  const read = { value: "", isBytes: false, fields: [] as Node[] };
  for (const string of kindOf(node) === "string" ? [node] : childrenOf(node)) {
    const [opening, ...parts] = string.children();
    const prefix = opening?.text().toLowerCase() ?? "";
    read.isBytes ||= prefix.includes("b");
    for (const part of parts.slice(0, -1)) {
      const isField = kindOf(part) === "interpolation";
      if (isField) read.fields.push(part);
      if (isField) read.value += part.text().replaceAll("'", '"');
      else read.value += prefix.includes("r") ? part.text() : decodeEscapes(part.text());
    }
  }
  return read;
}

/** Parents in which parentheses only allow line breaks. */
const WHOLE_VALUE = /_statement$|_clause$|^(assignment|keyword_argument|argument_list|pair|list|tuple)$/;

export const atom: Atom = (node) => {
  switch (kindOf(node)) {
    case "string":
    case "concatenated_string": {
      const { value, isBytes, fields } = readString(node);
      return `${isBytes ? "b" : fields.length > 0 ? "f" : ""}${JSON.stringify(value)}`;
    }
    case "expression_statement":
      return isDocstring(node) ? "" : undefined;
    case "line_continuation":
    case ";":
      return "";
    case "parenthesized_expression":
      return WHOLE_VALUE.test(kindOf(node.parent())) ? childrenOf(node) : undefined;
    case "block":
      // Where a block inside a function ends is meaning, not layout.
      return kindOf(node.parent()).endsWith("_definition") ? undefined : [...node.children(), "end"];
    default:
      return undefined;
  }
};
