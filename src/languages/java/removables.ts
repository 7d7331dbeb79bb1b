import type { Removable, Test } from "../code";
import type { ParsedFile } from "../tree-sitter/language";
import { childrenOf, field, fields, fieldText, findKinds, kindOf, type Node, spanOf } from "../tree-sitter/nodes";
import { importOf } from "./facts";
import { annotationsOf, hasModifier } from "./syntax";

/** The name of a member that only this file can use, and that no annotation or initialiser puts to work. */
function privateName(member: Node, source: string): string {
  if (!hasModifier(member, "private") || annotationsOf(member).length > 0) return "";
  const [declarator, another] = kindOf(member) === "field_declaration" ? fields(member, "declarator") : [member];
  const acts =
    kindOf(member) === "field_declaration" &&
    (!field(declarator, "value") || findKinds(member, ["method_invocation"]).length > 0);
  const name = fieldText(declarator, "name");
  // Reflection and `@MethodSource` name members in strings.
  return another || acts || source.includes(`"${name}"`) ? "" : name;
}

export function removablesOf({ facts, root }: ParsedFile, tests: readonly Test[]): Removable[] {
  const imports = childrenOf(root)
    .filter((node) => kindOf(node) === "import_declaration")
    .flatMap((node) =>
      importOf(node).names.map(({ name }): Removable => ({ kind: "import", name, span: spanOf(node) })),
    );
  const members = findKinds(root, ["method_declaration", "field_declaration", "class_declaration"]).flatMap(
    (member): Removable[] => {
      const name = privateName(member, facts.source);
      return name && !tests.some((test) => test.name === name)
        ? [{ kind: "declaration", name, span: spanOf(member) }]
        : [];
    },
  );
  return [...imports, ...tests.map(({ id, span }): Removable => ({ kind: "test", name: id, span })), ...members];
}
