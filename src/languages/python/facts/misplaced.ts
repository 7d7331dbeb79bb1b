// What the grammar accepts anywhere, and Python's compiler only in its place.

import type { Rule } from "@ast-grep/napi";
import type { Facts } from "../../facts";
import { kindOf, lineOf, type Node } from "../../tree-sitter/nodes";

const anyKind = (...kinds: string[]): Rule => ({ any: kinds.map((kind) => ({ kind })) });

const FUNCTION = { kind: "function_definition" };
const STARRED = { regex: String.raw`^\*` };

const OUTSIDE_LOOP: Rule = { not: { inside: { ...anyKind("for_statement", "while_statement"), stopBy: FUNCTION } } };
/** A generator expression may await in any function, and notebooks allow it outside of one. */
const IN_PLAIN_FUNCTION: Rule = {
  inside: {
    ...FUNCTION,
    field: "body",
    not: { regex: "^async" },
    stopBy: anyKind(FUNCTION.kind, "generator_expression"),
  },
};
const BEFORE_REQUIRED: Rule = {
  precedes: { ...anyKind("identifier", "typed_parameter"), not: STARRED, stopBy: STARRED },
  not: { follows: { ...STARRED, stopBy: "end" } },
};

const MISPLACED: Record<string, [where: Rule, message: string]> = {
  return_statement: [{ not: { inside: { ...FUNCTION, stopBy: "end" } } }, '"return" outside a function'],
  break_statement: [OUTSIDE_LOOP, '"break" outside a loop'],
  continue_statement: [OUTSIDE_LOOP, '"continue" outside a loop'],
  await: [IN_PLAIN_FUNCTION, '"await" in a function that is not async'],
  default_parameter: [BEFORE_REQUIRED, "a parameter with a default comes before one without"],
  typed_default_parameter: [BEFORE_REQUIRED, "a parameter with a default comes before one without"],
  future_import_statement: [
    {
      follows: {
        ...anyKind("import_statement", "import_from_statement", "class_definition", FUNCTION.kind),
        stopBy: "end",
      },
    },
    "an import from __future__ must come first",
  ],
};

const ANY_MISPLACED: Rule = { any: Object.entries(MISPLACED).map(([kind, [where]]) => ({ kind, ...where })) };

/** The first such fault in a tree that has no other. */
export function misplacedIn(root: Node): Facts["syntaxError"] {
  const node = root.find({ rule: ANY_MISPLACED });
  const message = MISPLACED[kindOf(node)]?.[1];
  return node && message ? { line: lineOf(node), message, certain: true } : null;
}
