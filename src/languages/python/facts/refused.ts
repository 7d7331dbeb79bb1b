// Expressions and old statements that the grammar accepts, and the compiler of every Python 3 refuses.

import type { Rule } from "@ast-grep/napi";
import type { Facts } from "../../facts";
import { anyKind, childrenOf, fieldText, kindOf, type Node } from "../../tree-sitter/nodes";
import type { Sought } from "../../tree-sitter/search";
import type { Placed } from "./file";
import { repeatedIn } from "./misplaced";

interface Refusal extends Sought {
  /** Says what is wrong with a node that meets the condition. A function may find nothing. */
  fault: string | ((node: Node) => string | false);
}

const FUNCTION = { kind: "function_definition" };
/** A generator expression may await in any function, and notebooks allow it outside of one. */
const IN_PLAIN_FUNCTION: Rule = {
  inside: {
    ...FUNCTION,
    field: "body",
    not: { regex: "^async" },
    stopBy: anyKind(FUNCTION.kind, "generator_expression"),
  },
};
const OUTSIDE_FUNCTION: Rule = { not: { inside: { ...anyKind(FUNCTION.kind, "lambda"), stopBy: "end" } } };

function faultInArguments(list: Node): string | false {
  const keywords: string[] = [];
  let unpacksKeywords = false;
  for (const argument of childrenOf(list)) {
    const kind = kindOf(argument);
    if (kind === "keyword_argument") keywords.push(fieldText(argument, "name"));
    else if (kind === "dictionary_splat") unpacksKeywords = true;
    // The grammar binds the star of `*a.b()` to its first name.
    else if (unpacksKeywords || (keywords.length > 0 && !argument.text().startsWith("*")))
      return "a positional argument follows a keyword argument";
  }
  const repeated = repeatedIn(keywords);
  return repeated !== undefined && `the keyword argument "${repeated}" is repeated`;
}

export const REFUSALS: Refusal[] = [
  { kind: "yield", hint: /yield/, where: OUTSIDE_FUNCTION, fault: '"yield" outside a function' },
  { kind: "await", hint: /await/, where: IN_PLAIN_FUNCTION, fault: '"await" in a function that is not async' },
  {
    kind: "argument_list",
    hint: /[(,]\s*(\w+\s*=|\*\*)/,
    where: { has: anyKind("keyword_argument", "dictionary_splat") },
    fault: faultInArguments,
  },
  {
    kind: "for_in_clause",
    hint: /\S\s+for\b/,
    where: { has: { regex: "^,$" } },
    fault: "a generator or tuple needs parentheses of its own",
  },
  {
    kind: "print_statement",
    hint: /print[^(]/,
    where: { not: { has: { kind: "chevron" } } },
    fault: '"print" needs parentheses',
  },
  { kind: "exec_statement", hint: /exec[^(]/, fault: '"exec" needs parentheses' },
  { kind: "integer", hint: /\b0+[1-9]/, where: { regex: "^0+[1-9][0-9]*$" }, fault: 'an octal number needs "0o"' },
];

/** The first such fault. */
export function refusedIn(nodes: Placed[]): Facts["syntaxError"] {
  for (const { node, kind, span } of nodes) {
    const fault = REFUSALS.find((refusal) => refusal.kind === kind)?.fault;
    const message = typeof fault === "function" ? fault(node) : fault;
    if (message) return { line: span.line, message, certain: true };
  }
  return null;
}
