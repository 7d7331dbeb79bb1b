// What the grammar accepts, and the compiler of every Python 3 refuses.

import type { Rule } from "@ast-grep/napi";
import type { Facts } from "../../facts";
import { anyKind, childrenOf, fieldText, kindOf, lineOf, type Node } from "../../tree-sitter/nodes";
import type { Sought } from "../../tree-sitter/search";

interface Refusal extends Sought {
  /** Says what is wrong with a node that meets the condition. A function may find nothing. */
  fault: string | ((node: Node) => string | false);
}

const FUNCTION = { kind: "function_definition" };
const STARRED = { regex: String.raw`^\*` };
const ASYNC = { regex: "^async" };

const outside = (scope: Rule, stopBy: Rule | "end" = "end"): Rule => ({ not: { inside: { ...scope, stopBy } } });
const beforeAny = (sibling: Rule): Rule => ({ precedes: { ...sibling, stopBy: "end" } });

const OUTSIDE_LOOP = outside(anyKind("for_statement", "while_statement"), FUNCTION);
/** A generator expression may await in any function, and notebooks allow it outside of one. */
const IN_PLAIN_FUNCTION: Rule = {
  inside: { ...FUNCTION, field: "body", not: ASYNC, stopBy: anyKind(FUNCTION.kind, "generator_expression") },
};
const BEFORE_REQUIRED: Rule = {
  precedes: { ...anyKind("identifier", "typed_parameter"), not: STARRED, stopBy: STARRED },
  not: { follows: { ...STARRED, stopBy: "end" } },
};
const AFTER_CODE: Rule = {
  follows: {
    ...anyKind("import_statement", "import_from_statement", "class_definition", FUNCTION.kind),
    stopBy: "end",
  },
};

const repeatedIn = (names: string[]): string | undefined => names.find((name, at) => names.indexOf(name) < at);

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

const each = (kinds: string[], refusal: Omit<Refusal, "kind">): Refusal[] =>
  kinds.map((kind) => ({ kind, ...refusal }));

export const REFUSALS: Refusal[] = [
  { kind: "return_statement", hint: /return/, where: outside(FUNCTION), fault: '"return" outside a function' },
  {
    kind: "yield",
    hint: /yield/,
    where: outside(anyKind(FUNCTION.kind, "lambda")),
    fault: '"yield" outside a function',
  },
  {
    kind: "nonlocal_statement",
    hint: /nonlocal/,
    where: outside(anyKind(FUNCTION.kind, "class_definition")),
    fault: '"nonlocal" outside a function',
  },
  { kind: "break_statement", hint: /break/, where: OUTSIDE_LOOP, fault: '"break" outside a loop' },
  { kind: "continue_statement", hint: /continue/, where: OUTSIDE_LOOP, fault: '"continue" outside a loop' },
  { kind: "await", hint: /await/, where: IN_PLAIN_FUNCTION, fault: '"await" in a function that is not async' },
  ...each(["with_statement", "for_statement"], {
    hint: /async\s+(with|for)/,
    where: { ...ASYNC, ...IN_PLAIN_FUNCTION },
    fault: 'an "async" statement in a function that is not async',
  }),
  ...each(["default_parameter", "typed_default_parameter"], {
    where: BEFORE_REQUIRED,
    fault: "a parameter with a default comes before one without",
  }),
  {
    kind: "dictionary_splat_pattern",
    hint: /\*\*\w+,/,
    where: beforeAny(
      anyKind("identifier", "typed_parameter", "default_parameter", "typed_default_parameter", "list_splat_pattern"),
    ),
    fault: 'a parameter follows the one with "**"',
  },
  { kind: "argument_list", where: { has: anyKind("keyword_argument", "dictionary_splat") }, fault: faultInArguments },
  {
    kind: "for_in_clause",
    hint: /\bfor\b/,
    where: { has: { regex: "^,$" } },
    fault: "a generator or tuple needs parentheses of its own",
  },
  {
    kind: "future_import_statement",
    hint: /__future__/,
    where: AFTER_CODE,
    fault: "an import from __future__ must come first",
  },
  {
    kind: "wildcard_import",
    hint: /import \*/,
    where: { inside: { ...FUNCTION, stopBy: "end" } },
    fault: '"import *" in a function',
  },
  ...each(["import_statement", "import_from_statement"], {
    hint: /import [^(\n]*,\s*$/m,
    fault: (statement) => statement.text().endsWith(",") && "an import ends in a comma",
  }),
  {
    kind: "except_clause",
    hint: /except:/,
    where: { regex: "^except:", ...beforeAny({ kind: "except_clause" }) },
    fault: 'a bare "except" must come last',
  },
  {
    kind: "print_statement",
    hint: /print[^(]/,
    where: { not: { has: { kind: "chevron" } } },
    fault: '"print" needs parentheses',
  },
  { kind: "exec_statement", hint: /exec[^(]/, fault: '"exec" needs parentheses' },
  {
    kind: "integer",
    hint: /(?<![\w.])0+[1-9]/,
    where: { regex: "^0+[1-9][0-9]*$" },
    fault: 'an octal number needs "0o"',
  },
];

const certain = (line: number, message: string): Facts["syntaxError"] => ({ line, message, certain: true });

/** The fault of a node that a search found, which may have been for another reason. */
export function faultOf(node: Node, { kind, where, fault }: Refusal): Facts["syntaxError"] {
  const message = typeof fault === "string" ? node.matches({ rule: { kind, ...where } }) && fault : fault(node);
  return message ? certain(lineOf(node), message) : null;
}

export function repeatedParameter({ functions }: Facts): Facts["syntaxError"] {
  for (const { parameters, span } of functions) {
    const repeated = repeatedIn(parameters);
    if (repeated) return certain(span.line, `the parameter "${repeated}" is repeated`);
  }
  return null;
}
