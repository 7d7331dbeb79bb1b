// Edits to JSON text that touch no byte around them, and undo each other. The library's own `modify` reformats the
// neighbouring lines.

import { type Node, type ParseError, parseTree, printParseErrorCode, visit } from "jsonc-parser";
import { usageError } from "../../core/errors";
import { lineEndOf } from "./project-file";

export type JsonPath = readonly (string | number)[];

const MOST_LEVELS = 100;

function refuseDeep(text: string, name: string): void {
  let depth = 0;
  const onBegin = (): void => {
    if (++depth > MOST_LEVELS) throw usageError(`${name} is nested over ${MOST_LEVELS} deep`, "It was left as it is.");
  };
  const onEnd = (): void => void depth--;
  visit(text, { onObjectBegin: onBegin, onArrayBegin: onBegin, onObjectEnd: onEnd, onArrayEnd: onEnd });
}

/** The tree of strict JSON, which is all that the agents read. */
export function parseJson(text: string, name = "the text"): Node {
  refuseDeep(text, name);
  const errors: ParseError[] = [];
  const tree = parseTree(text.replace(/^\uFEFF/, " "), errors, { disallowComments: true });
  const [first] = errors;
  if (!first) return tree as Node;
  const line = text.slice(0, first.offset).split("\n").length;
  const cause = printParseErrorCode(first.error).replace(/\B[A-Z]/g, " $&");
  throw usageError(
    `${name} is not valid JSON: ${cause.toLowerCase()} (line ${line})`,
    "It was left as it is. Mend it, and run this again; comments and trailing commas are not allowed.",
  );
}

/** Of two equal keys the last counts, as it does for the agents. */
function nodeAt(text: string, path: JsonPath): Node {
  const step = ({ children = [] }: Node, key: string | number): Node | undefined =>
    typeof key === "number"
      ? children[key]
      : children.findLast((property) => property.children?.[0]?.value === key)?.children?.[1];
  return path.reduce((node, key) => step(node, key) as Node, parseJson(text));
}

const endOf = ({ offset, length }: Node): number => offset + length;
const lineBefore = (text: string, { offset }: Node): string => text.slice(text.lastIndexOf("\n", offset) + 1, offset);
const indentOf = (line: string): string => /^[ \t]*/.exec(line)?.[0] ?? "";

/** Adds a last item to the list at `path`, or with `key` a last property to the object, laid out like its neighbours. */
export function append(text: string, path: JsonPath, value: unknown, key?: string): string {
  const container = nodeAt(text, path);
  const last = container.children?.at(-1);
  const label = key === undefined ? "" : `${JSON.stringify(key)}: `;
  const [lineEnd, unit] = [lineEndOf(text), /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  "];
  const onNewLine = (indent: string): string =>
    `\n${label}${JSON.stringify(value, null, unit)}`.replaceAll("\n", lineEnd + indent);

  if (!last) {
    const indent = indentOf(lineBefore(text, container));
    const inside = onNewLine(indent + unit) + lineEnd + indent;
    return text.slice(0, container.offset + 1) + inside + text.slice(endOf(container) - 1);
  }
  const before = lineBefore(text, last);
  const item = before === indentOf(before) ? onNewLine(before) : ` ${label}${JSON.stringify(value)}`;
  return `${text.slice(0, endOf(last))},${item}${text.slice(endOf(last))}`;
}

/** Removes the item or property at `path`, and then each container that this leaves empty, short of the outermost. */
export function prune(text: string, path: JsonPath): string {
  const value = nodeAt(text, path);
  const member = value.parent?.type === "property" ? value.parent : value;
  const container = member.parent as Node;
  const siblings = container.children ?? [];
  const [previous, next] = [-1, 1].map((step) => siblings[siblings.indexOf(member) + step]);
  const without = (start: number, end: number): string => text.slice(0, start) + text.slice(end);
  if (previous) return without(endOf(previous), endOf(member));
  if (next) return without(member.offset, next.offset);
  return path.length > 1 ? prune(text, path.slice(0, -1)) : without(container.offset + 1, endOf(container) - 1);
}
