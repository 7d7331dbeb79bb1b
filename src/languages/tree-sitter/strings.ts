// String literals of the grammars that follow C: a run of text fragments and escape sequences.

import { type ExprRule, each } from "./lowering";
import { kindOf, type Node } from "./nodes";
import type { Atom } from "./tokens";

const CONTROLS: Record<string, string> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v", "\n": "" };

function decodeEscape(escaped: string): string {
  const body = escaped.slice(1);
  const hex = /^[xuU]\{?([\da-fA-F]+)/.exec(body)?.[1];
  const code = hex ? Number.parseInt(hex, 16) : Number.parseInt(body, 8);
  return code <= 0x10ffff ? String.fromCodePoint(code) : (CONTROLS[body] ?? body);
}

export function stringValue(node: Node): string {
  const parts = node.namedChildren();
  return parts.map((part) => (kindOf(part) === "escape_sequence" ? decodeEscape(part.text()) : part.text())).join("");
}

const isString = (node: Node): boolean => kindOf(node).endsWith("string_literal");

/** Keeps a string whole, in one spelling. */
export const stringAtom: Atom = (node) => (isString(node) ? JSON.stringify(stringValue(node)) : undefined);

export const textLiterals = (strings: string, character: string): Record<string, ExprRule> => ({
  ...each<ExprRule>(strings, (node) => ({ kind: "literal", value: stringValue(node) })),
  [character]: (node) => {
    const written = node.text().slice(node.text().indexOf("'") + 1, -1);
    return { kind: "literal", value: written.startsWith("\\") ? decodeEscape(written) : written };
  },
});
