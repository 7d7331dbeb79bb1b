import type { Facts } from "../../facts";
import { spansIn } from "../../spans";
import type { Extent, Found, Reading } from "../../tree-sitter/language";
import type { Node } from "../../tree-sitter/nodes";
import { hintedAt, ofKinds } from "../../tree-sitter/search";
import { bindingsIn } from "../syntax";
import { abridged, outlined } from "../text/abridge";
import { type Layout, layoutOf } from "../text/layout";
import { moduleNamesIn } from "../text/module-names";
import { declarationsOf, definitionReader } from "./definitions";
import { exportsOf, type Stray, straysOf } from "./exports";
import { type ImportBinding, readImport } from "./imports";
import { MARKED_CALL, MARKS, markOf } from "./marks";
import { addMembers, membersOf } from "./members";
import { faultOf, REFUSALS, repeatedParameter } from "./refused";
import { syntaxErrorOf } from "./syntax-error";

const DEFINITIONS = ["decorated_definition", "class_definition", "function_definition", "lambda"];
const IMPORTS = ["import_statement", "import_from_statement", "future_import_statement"];
/** These bind a name from somewhere that a walk over statements does not reach. */
const STRAY_BINDINGS = ["global_statement", "named_expression"];
const ALWAYS_SOUGHT = ofKinds([...DEFINITIONS, ...IMPORTS, ...STRAY_BINDINGS]);

// A missing bracket or colon is a fault of layout, so the only token left for the parser to invent is a name.
const FAULTS = [{ kind: "ERROR" }, { kind: "identifier", regex: "^$" }];

export function read(source: string, extent: Extent): Reading {
  const layout = layoutOf(source.replaceAll("\r", "\n"));
  const mayAbridge = extent !== "whole" && !layout.fault && !source.includes("\r");
  const isOutline = mayAbridge && extent === "outline";
  const names = moduleNamesIn(source, isOutline ? [] : layout.lines);
  const text = isOutline
    ? outlined(source, layout.lines)
    : mayAbridge
      ? abridged(source, layout.lines, { ...names, marked: MARKED_CALL })
      : source;
  const [marks, refusals] = isOutline ? [[], []] : [hintedAt(text, MARKS), hintedAt(text, REFUSALS)];
  return {
    text,
    sought: [...ALWAYS_SOUGHT, ...membersOf(names.modules), ...marks, ...refusals],
    faults: FAULTS,
    gather(facts, found, root) {
      facts.comments = commentsOf(source, layout);
      gather(facts, found, root, names.rebound);
      facts.syntaxError = syntaxErrorOf(facts, layout) ?? repeatedParameter(facts);
      for (const { node, kind } of found)
        for (const refusal of refusals) if (refusal.kind === kind) facts.syntaxError ??= faultOf(node, refusal);
    },
  };
}

function commentsOf(source: string, { comments }: Layout): Facts["comments"] {
  const spanOf = spansIn(source);
  return comments.map(({ start, end }) => ({ text: source.slice(start + 1, end).trim(), span: spanOf(start, end) }));
}

function gather(facts: Facts, found: Found[], root: Node, rebound: ReadonlySet<string>): void {
  const readDefinition = definitionReader(facts);
  const imported: ImportBinding[] = [];
  const strays: Stray[] = [];
  const members: Node[] = [];
  for (const { node, kind } of found) {
    if (DEFINITIONS.includes(kind)) readDefinition(node, kind);
    else if (kind === "attribute") members.push(node);
    else if (IMPORTS.includes(kind)) imported.push(...readImport(facts, node, kind));
    else if (STRAY_BINDINGS.includes(kind)) strays.push(...straysOf(facts, node, kind));
    else facts.marks.push(...markOf(node, kind));
  }
  const globals = bindingsIn(root);
  facts.declarations = declarationsOf(globals);
  facts.exports = exportsOf(facts, globals, strays, imported);
  addMembers(facts, members, imported, new Set([...globals, ...strays].map(({ name }) => name)), rebound);
}
