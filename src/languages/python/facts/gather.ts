import type { Facts } from "../../facts";
import { kindOf, type Node } from "../../tree-sitter/nodes";
import { bindingsIn } from "../syntax";
import { declarationsOf, definitionReader } from "./definitions";
import { exportsOf } from "./exports";
import { type ImportBinding, readImport } from "./imports";
import { MARK_CONDITIONS, markOf } from "./marks";
import { addMembers } from "./members";
import { misplacedIn } from "./misplaced";
import { syntaxErrorOf } from "./syntax-error";

const DEFINITIONS = ["decorated_definition", "class_definition", "function_definition", "lambda"];
const IMPORTS = ["import_statement", "import_from_statement", "future_import_statement"];
/** These bind a name from somewhere that a walk over statements does not reach. */
const STRAY_BINDINGS = ["global_statement", "named_expression"];

export const KINDS = [
  ...DEFINITIONS,
  ...IMPORTS,
  ...STRAY_BINDINGS,
  ...Object.keys(MARK_CONDITIONS),
  "attribute",
  "comment",
];

export function gather(facts: Facts, nodes: Node[], root: Node): void {
  facts.syntaxError = syntaxErrorOf(facts) ?? misplacedIn(root);
  const readDefinition = definitionReader(facts);
  const imported: ImportBinding[] = [];
  const strays: string[] = [];
  const members: Node[] = [];
  for (const node of nodes) {
    const kind = kindOf(node);
    if (DEFINITIONS.includes(kind)) readDefinition(node, kind);
    else if (kind === "attribute") members.push(node);
    else if (IMPORTS.includes(kind)) imported.push(...readImport(facts, node, kind));
    else if (STRAY_BINDINGS.includes(kind)) {
      const names = node.namedChildren().slice(0, kind === "global_statement" ? undefined : 1);
      strays.push(...names.map((name) => name.text()));
    } else facts.marks.push(...markOf(node, kind));
  }
  const globals = bindingsIn(root);
  facts.declarations = declarationsOf(globals);
  const assigned = [...globals.map(({ name }) => name), ...strays];
  facts.exports = exportsOf(facts, globals, strays, imported);
  addMembers(facts, members, imported, new Set(assigned));
}
