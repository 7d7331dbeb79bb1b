// The fields of a struct literal that gives its values by position, as the rows of a test table often do.

import { childrenOf, field, fieldText, kindOf, type Node } from "../tree-sitter/nodes";
import { namesOf, specsOf, typeName } from "./syntax";

/** What a type's name stands for, if a block around it or the file declares it. */
function declared(name: Node): Node | null {
  const specs = name
    .ancestors()
    .values()
    .filter((scope) => /^(statement_list|source_file)$/.test(kindOf(scope)))
    .flatMap((scope) =>
      childrenOf(scope)
        .filter((child) => kindOf(child) === "type_declaration")
        .flatMap(specsOf),
    );
  return field(
    specs.find((spec) => fieldText(spec, "name") === name.text()),
    "type",
  );
}

function underlying(type: Node | null | undefined): Node | null {
  if (type && kindOf(type) === "type_identifier") return declared(type);
  return kindOf(type) === "pointer_type" ? underlying(childrenOf(type)[0]) : (type ?? null);
}

/** A literal inside a slice, array or map may leave its type out. */
function typeOf(literal: Node): Node | null {
  const holder = literal.parent();
  if (kindOf(holder) === "composite_literal") return underlying(field(holder, "type"));
  const entry = holder?.parent();
  const isKeyed = kindOf(entry) === "keyed_element";
  const outer = isKeyed ? entry?.parent() : entry;
  const container = outer && kindOf(outer) === "literal_value" ? typeOf(outer) : null;
  const isKey = isKeyed && field(entry, "key")?.id() === holder?.id();
  return underlying(field(container, kindOf(container) !== "map_type" ? "element" : isKey ? "key" : "value"));
}

/** None when the literal is not of a struct type that the file spells out. */
export function fieldNamesOf(literal: Node): string[] {
  const type = typeOf(literal);
  const members = kindOf(type) === "struct_type" ? childrenOf(childrenOf(type)[0]) : [];
  return members.flatMap((member) =>
    field(member, "name") ? namesOf(member) : typeName(field(member, "type")).split(".").slice(-1),
  );
}
