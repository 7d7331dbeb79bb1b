import { clip, oneLine } from "../../core/text";
import type { Facts } from "../facts";
import { kindOf, lineOf, type Node } from "./nodes";

/** Matches the nodes that may mark a parse failure: a token that the parser had to invent is a node with no text. */
export const FAULT_RULES = [{ kind: "ERROR" }, { regex: "^$" }];

/** The kinds that have no text in well-formed code too. */
const MAY_BE_EMPTY = /^(source_file|module|program|block|\w*(content|comment|fragment))$/;

export function isFault(node: Node, kind = kindOf(node)): boolean {
  return kind === "ERROR" || (node.isLeaf() && !MAY_BE_EMPTY.test(kind) && node.text() === "");
}

/** No grammar's gap explains brackets that do not pair up. */
export function hasUnpairedBrackets(root: Node): boolean {
  const opened: string[] = [];
  for (const node of root.findAll({ rule: { regex: "^[(){}\\[\\]]$" } })) {
    const bracket = kindOf(node);
    if (node.isNamed()) continue;
    if ("([{".includes(bracket)) opened.push(bracket);
    else if (!["()", "[]", "{}"].includes(`${opened.pop()}${bracket}`)) return true;
  }
  return opened.length > 0;
}

export function describeFault(fault: Node, certain: boolean): Facts["syntaxError"] {
  const text = oneLine(fault.text().split("\n", 1)[0] ?? "");
  const message = text ? `cannot parse "${clip(text, 40)}"` : `missing "${kindOf(fault)}"`;
  return { line: lineOf(fault), message, certain };
}
