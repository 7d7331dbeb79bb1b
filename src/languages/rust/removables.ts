import type { Code, Removable, Test } from "../code";
import { contains } from "../spans";
import { isTestCode } from "../test-code";
import type { ParsedFile } from "../tree-sitter/language";
import { childrenOf, field, fieldText, findKinds, kindOf, type Node, spanOf } from "../tree-sitter/nodes";
import { cut, spanFrom } from "../tree-sitter/parts";
import { attributesOf, extentOf, marksTestOnly } from "./attributes";
import { isPublic } from "./facts";
import { typeName, usesIn } from "./syntax";

/** The items that exist for tests, with modules opened up. The product's own may be used from other files. */
function testItems(body: Node | null, forTests: boolean): Node[] {
  return childrenOf(body).flatMap((item) => {
    const kind = kindOf(item);
    if (kind.endsWith("attribute_item")) return [];
    const isForTests = forTests || marksTestOnly(attributesOf(item));
    if (kind === "mod_item") return testItems(field(item, "body"), isForTests);
    return isForTests ? [item] : [];
  });
}

/** The names that the file uses as traits. */
function traitsIn(root: Node): string[] {
  const places = findKinds(root, ["impl_item", "dynamic_type", "abstract_type", "trait_bounds"]);
  return places.flatMap((node) =>
    (kindOf(node) === "trait_bounds" ? childrenOf(node) : [field(node, "trait")]).map(typeName),
  );
}

export function removablesOf(
  { facts, root }: ParsedFile,
  tests: readonly Test[],
  references: Code["references"],
): Removable[] {
  const named = new Set(references().map(({ name }) => name)).difference(new Set(traitsIn(root)));
  const items = testItems(root, isTestCode(facts.path) || marksTestOnly(attributesOf(root)));
  const isPlain = (item: Node) =>
    !isPublic(item) && attributesOf(item).every(({ name }) => /^(derive|allow|cfg|inline|track_caller)$/.test(name));
  const declared = items.filter(
    (item) => /^(function|const|static|struct|enum|type)_item$/.test(kindOf(item)) && isPlain(item),
  );
  const names = new Set(declared.map((item) => fieldText(item, "name")));

  function importsOf(declaration: Node): Removable[] {
    // A trait lends its methods by merely being imported, so what is never named, or named as a trait, stays.
    return usesIn(declaration)
      .filter(({ local }) => named.has(local))
      .map(({ node, local }) => {
        const comma = kindOf(node.next()) === "," ? node.next() : null;
        return { kind: "import", name: local, span: spanFrom(node, comma ?? node) };
      });
  }

  return items.flatMap((item): Removable[] => {
    const span = extentOf(item, true);
    const test = tests.find((each) => each.span.end === span.end && kindOf(item) === "function_item");
    if (test) return [{ kind: "test", name: test.id, span }];
    if (kindOf(item) === "use_declaration") return isPublic(item) ? [] : importsOf(item);
    const goes =
      kindOf(item) === "impl_item" ? names.has(typeName(item)) : declared.includes(item) && typeName(item) !== "main";
    return goes ? [{ kind: "declaration", name: typeName(item), span }] : [];
  });
}

/** A `use` that has lost all of its names goes too. */
export function without({ facts, root }: ParsedFile, parts: readonly Removable[]): string {
  const spans = parts.map(({ span }) => span);
  const isCut = (node: Node) => spans.some((span) => contains(span, spanOf(node)));
  const emptied = findKinds(root, ["use_declaration"]).filter((use) => usesIn(use).every(({ node }) => isCut(node)));
  return cut(facts.source, [...spans, ...emptied.map((use) => extentOf(use, true))]);
}
