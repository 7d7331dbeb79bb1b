import type { Removable, Test } from "../code";
import type { Facts, Import, Span } from "../facts";
import type { ParsedFile } from "../tree-sitter/language";
import { childrenOf, field, fieldText, findKinds, isComment, kindOf, type Node, spanOf } from "../tree-sitter/nodes";
import { cut, leading, spanFrom } from "../tree-sitter/parts";
import { namesOf, receiverTypeOf, specsOf } from "./syntax";

/** With the directives before it, such as `//go:embed`, which cannot stand alone, and a semicolon after it. */
function extentOf(node: Node): Span {
  const directive = leading(node, isComment).find((comment) => comment.text().startsWith("//go:"));
  const next = node.next();
  return spanFrom(directive ?? node, next?.text() === ";" ? next : node);
}

/** Each spec of a declaration, with what to cut to be rid of it. */
function specsWithExtent(declaration: Node): { spec: Node; span: Span }[] {
  const specs = specsOf(declaration);
  return specs.map((spec) => ({ spec, span: extentOf(specs.length === 1 ? declaration : spec) }));
}

function importsWithExtent({ facts, root }: ParsedFile): { imported: Import; span: Span }[] {
  const declarations = childrenOf(root).filter((node) => kindOf(node) === "import_declaration");
  return declarations.flatMap(specsWithExtent).flatMap(({ span }, at) => {
    const imported = facts.imports[at];
    return imported && imported.specifier !== "C" ? [{ imported, span }] : [];
  });
}

/** A call in a variable's value runs when the package loads, unless it is inside a function. */
function actsOnLoad(value: Node): boolean {
  const kind = kindOf(value);
  const isConversion = kindOf(field(value, "function")) === "parenthesized_expression";
  return (
    (kind === "call_expression" && !isConversion) || (kind !== "func_literal" && childrenOf(value).some(actsOnLoad))
  );
}

function declarationsIn(node: Node, facts: Facts): Removable[] {
  const part = (name: string, span = extentOf(node)): Removable[] => [{ kind: "declaration", name, span }];
  const kind = kindOf(node);
  if (kind === "function_declaration") {
    return /^(init|main|TestMain)$/.test(fieldText(node, "name")) ? [] : part(fieldText(node, "name"));
  }
  if (kind === "method_declaration") {
    // An interface may need a method that nothing names, so it stays as long as its type does.
    const owner = receiverTypeOf(node);
    return facts.declarations.some(({ name }) => name === owner) ? part(owner) : [];
  }
  if (!/^(type|const|var)_declaration$/.test(kind)) return [];
  const isCounted =
    kind === "const_declaration" &&
    (findKinds(node, ["iota"]).length > 0 || specsOf(node).some((spec) => !field(spec, "value")));
  return specsWithExtent(node).flatMap(({ spec, span }) => {
    const [name, another] = namesOf(spec);
    return !name || another || isCounted || (kind === "var_declaration" && actsOnLoad(spec)) ? [] : part(name, span);
  });
}

export function removablesOf(file: ParsedFile, tests: readonly Test[]): Removable[] {
  const imports = importsWithExtent(file).flatMap(({ imported, span }): Removable[] => {
    const [name, another] = new Set(imported.names.map(({ qualifier }) => qualifier));
    return name && !another ? [{ kind: "import", name, span }] : [];
  });
  // A misnamed test may be a helper of the package's other files.
  const testAt = new Map(tests.filter((test) => test.uncollected !== "name").map((test) => [test.span.start, test]));
  const rest = childrenOf(file.root).flatMap((node): Removable[] => {
    const test = testAt.get(spanOf(node).start);
    return test ? [{ kind: "test", name: test.id, span: extentOf(node) }] : declarationsIn(node, file.facts);
  });
  return [...imports, ...rest];
}

/** Also drops the imports that only the parts used, since Go refuses an unused one. */
export function without(file: ParsedFile, parts: readonly Removable[], factsOf: (source: string) => Facts): string {
  const { source } = file.facts;
  const rest = factsOf(
    cut(
      source,
      parts.filter(({ kind }) => kind !== "import").map(({ span }) => span),
    ),
  );
  const unused = importsWithExtent(file).filter(({ imported }) => {
    const qualifiers = new Set(imported.names.map(({ qualifier }) => qualifier));
    const after = rest.imports.find(
      ({ specifier, alias }) => specifier === imported.specifier && alias === imported.alias,
    );
    return qualifiers.size > 0 && !after?.names.some(({ qualifier }) => qualifiers.has(qualifier));
  });
  return cut(
    source,
    [...parts, ...unused].map(({ span }) => span),
  );
}
