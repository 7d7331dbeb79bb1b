import { KNOCK_OUT_MESSAGE, type KnockOut } from "../code";
import { applyEdits, insertion, type TextEdit } from "../edits";
import type { Facts } from "../facts";
import type { ParsedFile } from "../tree-sitter/language";
import { childOfKind, field, kindOf, type Node, spanOf } from "../tree-sitter/nodes";
import { typeName } from "./syntax";

// Tests rarely expect an Error, and code rarely catches one.
const THROW = `throw new java.lang.Error("${KNOCK_OUT_MESSAGE}");`;

const EMPTY = new Map(
  Object.entries({
    void: "",
    boolean: "false",
    Boolean: "false",
    ...Object.fromEntries("byte short char int long float double Integer".split(" ").map((type) => [type, "0"])),
    Long: "0L",
    Double: "0d",
    String: '""',
  }),
);

const EMPTY_IN_UTIL = new Map(
  Object.entries({
    List: "new java.util.ArrayList<>()",
    Set: "new java.util.HashSet<>()",
    Map: "new java.util.HashMap<>()",
    Optional: "java.util.Optional.empty()",
  }),
);

function emptyValue(method: Node, { imports }: Facts): string {
  const type = field(method, "type");
  const name = field(method, "dimensions") ? "" : typeName(type);
  const isFromUtil = imports.some(({ specifier, names }) => specifier === "java.util" && names[0]?.name === name);
  // Java 8 cannot always infer the arguments of a wildcard type.
  const collection = isFromUtil && !type?.text().includes("?") ? EMPTY_IN_UTIL.get(name) : undefined;
  return EMPTY.get(name) ?? collection ?? "null";
}

export function knockOut({ facts, bodyOf }: ParsedFile, targets: readonly KnockOut[]): string {
  const edits = targets.flatMap(({ fn, mode }): TextEdit[] => {
    const body = bodyOf(fn);
    const node = body?.parent();
    if (!body || !node) return [];
    const span = spanOf(body);
    if (!/^(block|constructor_body)$/.test(kindOf(body))) return [{ ...span, text: `{ ${THROW} }` }];
    // A constructor cannot return before its final fields are set, and must call `super` first.
    const exit =
      mode === "empty" && kindOf(node) === "method_declaration" ? `return ${emptyValue(node, facts)};` : THROW;
    const delegation = childOfKind(body, "explicit_constructor_invocation");
    // The compiler refuses unreachable code, but does not look through `if (true)`.
    return [insertion(delegation ? spanOf(delegation).end : span.start + 1, ` if (true) { ${exit} }`)];
  });
  return applyEdits(facts.source, edits);
}
