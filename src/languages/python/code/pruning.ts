// Cutting unused parts out of a test file, so that one test can load without its neighbours.

import type { Removable, Test } from "../../code";
import { applyEdits, type TextEdit } from "../../edits";
import { contains } from "../../spans";
import type { ParsedFile } from "../../tree-sitter/language";
import { childrenOf, field, fields, fieldText, findKinds, kindOf, type Node, spanOf } from "../../tree-sitter/nodes";
import { type Binding, bindingsIn, boundByImport, decoratorsOf, headOf } from "../syntax";
import { isFixture } from "./collection";
import { runsUnasked } from "./tests";

type Reference = { name: string; at: number };

const IMPORTS = ["import_statement", "import_from_statement"];
/** The field of each kind that holds a name without using it. */
const NAMING_FIELDS: Record<string, string> = {
  attribute: "attribute",
  keyword_argument: "name",
  function_definition: "name",
  class_definition: "name",
  assignment: "left",
};

export function references({ root }: ParsedFile): Reference[] {
  const found: Reference[] = [];
  const naming = new Set<number | undefined>();
  let importEnd = 0;
  for (const node of findKinds(root, ["identifier", "string_content", ...IMPORTS, ...Object.keys(NAMING_FIELDS)])) {
    const kind = kindOf(node);
    const named = NAMING_FIELDS[kind];
    if (named) naming.add(field(node, named)?.id());
    else if (IMPORTS.includes(kind)) importEnd = spanOf(node).end;
    else if (!naming.has(node.id())) {
      const [name, at] = [node.text(), spanOf(node).start];
      // A fixture can be asked for by a string.
      if (at >= importEnd && (kind === "identifier" || /^[a-z_]\w*$/.test(name))) found.push({ name, at });
    }
  }
  return found;
}

const READ_BY_RUNNER = /^(pytest_\w+|pytestmark|collect_ignore\w*|load_tests|__\w+__)$/;
const INERT_DECORATOR =
  /(^|\.)(\w*fixture|\w*contextmanager|dataclass|cache|lru_cache|composite|mark\.\w+|skip\w*|patch(\.\w+)?)$/;

const importsAtTop = (root: Node): Node[] => childrenOf(root).filter((node) => IMPORTS.includes(kindOf(node)));

function removableDeclaration(binding: Binding, globals: Binding[], tests: Test[]): Removable[] {
  const { name, kind, statement } = binding;
  const span = spanOf(statement);
  const decorators = decoratorsOf(statement);
  const isNeeded =
    kind === "other" ||
    READ_BY_RUNNER.test(name) ||
    runsUnasked(binding) ||
    !decorators.every((decorator) => INERT_DECORATOR.test(headOf(decorator))) ||
    globals.some((other) => other !== binding && other.statement === statement) ||
    (kind === "function" && tests.some((test) => !test.uncollected && contains(span, test.span)));
  if (isNeeded) return [];
  const options = isFixture(statement) ? decorators.flatMap((node) => childrenOf(field(node, "arguments"))) : [];
  const renamed = options.find((option) => fieldText(option, "name") === "name");
  return [{ kind: "declaration", name: renamed ? fieldText(renamed, "value").slice(1, -1) : name, span }];
}

export function removables({ root, facts }: ParsedFile, tests: Test[], used: Reference[]): Removable[] {
  const usedNames = new Set(used.map(({ name }) => name));
  const imports = importsAtTop(root).flatMap((statement) => {
    const { line, endLine } = spanOf(statement);
    // An unused import is there for its effect if it takes a whole module, or if a linter was told so.
    const isForEffect =
      kindOf(statement) === "import_statement" ||
      facts.comments.some(({ span, text }) => line <= span.line && span.line <= endLine && text.includes("noqa"));
    return fields(statement, "name")
      .map((item): Removable => ({ kind: "import", name: boundByImport(item), span: spanOf(item) }))
      .filter(({ name }) => usedNames.has(name) || !isForEffect);
  });
  const globals = bindingsIn(root);
  const collected = Map.groupBy(
    tests.filter(({ uncollected }) => !uncollected),
    ({ span }) => span.start,
  );
  // An inherited method is several tests, and a test that another calls is a helper too.
  const alone = [...collected.values()].flatMap((sharing) => (sharing.length === 1 ? sharing : []));
  const isCalled = ({ name }: Test) => usedNames.has(name) || facts.source.includes(`.${name}(`);
  return [
    ...imports,
    ...globals.flatMap((binding) => removableDeclaration(binding, globals, tests)),
    ...alone.filter((test) => !isCalled(test)).map(({ id, span }): Removable => ({ kind: "test", name: id, span })),
  ];
}

export function without({ root, facts }: ParsedFile, parts: readonly Removable[]): string {
  const cutItems = new Set(parts.filter(({ kind }) => kind === "import").map(({ span }) => span.start));
  const imports = importsAtTop(root).flatMap((statement): TextEdit[] => {
    const items = fields(statement, "name");
    const kept = items.filter((item) => !cutItems.has(spanOf(item).start)).map((item) => item.text());
    if (kept.length === items.length) return [];
    const from = fieldText(statement, "module_name");
    const text = from ? `from ${from} import (${kept.join(", ")})` : `import ${kept.join(", ")}`;
    return [{ ...spanOf(statement), text: kept.length > 0 ? text : "pass" }];
  });
  const statements = parts.filter(({ kind }) => kind !== "import").map(({ span }) => ({ ...span, text: "pass" }));
  return applyEdits(facts.source, [...imports, ...statements]);
}
