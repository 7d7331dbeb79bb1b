// Statements are read from a file's lines. The parser is given only those that are not plain: it judges their syntax,
// and finds the lambdas, calls and members in them.

import { blankFacts, type Facts } from "../../facts";
import type { Extent, Reading } from "../../tree-sitter/language";
import { hintedAt } from "../../tree-sitter/search";
import { abridge } from "../text/abridge";
import type { Line } from "../text/lines";
import { type Mention, readPlain } from "../text/plain";
import { addFunctions, bindingsIn, declarationsOf } from "./definitions";
import { exportsOf, straysIn } from "./exports";
import { type File, fileOf, type Placed, place } from "./file";
import { mayGuard } from "./guards";
import { addImports, type ImportBinding } from "./imports";
import { MARKS, marksIn, mayHoldMark } from "./marks";
import { addMembers, membersOf, moduleNamesOf } from "./members";
import { misplacedIn } from "./misplaced";
import { REFUSALS, refusedIn } from "./refused";
import { syntaxErrorOf } from "./syntax-error";

const SOUGHT = [{ kind: "lambda", hint: /lambda/ }, { kind: "named_expression", hint: /:=/ }, ...MARKS, ...REFUSALS];
// A missing bracket or colon is a fault of layout, so the only token left for the parser to invent is a name.
const FAULTS = [{ kind: "ERROR" }, { kind: "identifier", regex: "^$" }];

/** The lines that the parser has nothing to say about, and where they mention a module. */
function plainAmong(lines: Line[], modules: ReadonlySet<string>): { plain: Set<Line>; mentions: Mention[] } {
  const plain = new Set<Line>();
  const mentions: Mention[] = [];
  for (const line of lines) {
    const mentioned = mayHoldMark(line) ? null : readPlain(line, modules);
    if (!mentioned || (mentioned.length > 0 && mayGuard(line))) continue;
    plain.add(line);
    for (const mention of mentioned) mentions.push(mention);
  }
  return { plain, mentions };
}

export function read(facts: Facts, extent: Extent): Reading {
  const { source } = facts;
  const file = fileOf(source);
  const imported = addImports(facts, file);
  const modules = moduleNamesOf(imported);
  const isWhole = extent === "whole" || file.fault !== null || source.includes("\r");
  const { plain, mentions } = plainAmong(isWhole ? [] : file.lines, modules);
  const { text, sourceOffset } = isWhole
    ? { text: source, sourceOffset: (at: number) => at }
    : abridge(file.lines, plain);
  return {
    text,
    sought: [...hintedAt(text, SOUGHT), ...membersOf(modules, text)],
    faults: FAULTS,
    gather(found) {
      const nodes = found.map((each) => place(file, each, sourceOffset));
      gather(facts, file, imported, mentions, nodes);
      facts.syntaxError = syntaxErrorOf(facts, file) ?? misplacedIn(file, plain) ?? refusedIn(nodes);
    },
  };
}

function gather(facts: Facts, file: File, imported: ImportBinding[], mentions: Mention[], nodes: Placed[]): void {
  const ofKind = (wanted: string): Placed[] => nodes.filter(({ kind }) => kind === wanted);
  const globals = bindingsIn(file.top);
  const strays = straysIn(file, ofKind("named_expression"));
  addFunctions(facts, file, ofKind("lambda"));
  facts.comments = file.comments.map((range) => ({
    text: facts.source.slice(range.start + 1, range.end).trim(),
    span: file.spanOf(range),
  }));
  facts.marks = marksIn(file, nodes);
  facts.declarations = declarationsOf(file, globals);
  facts.exports = exportsOf(facts, file, globals, strays, imported);
  const assigned = new Set([...globals, ...strays].map(({ name }) => name));
  addMembers(facts, file, { imported, assigned }, mentions, ofKind("attribute"));
}

/** The top level needs no parser at all. Of its declarations only the values are listed, for the sake of `__all__`. */
export function outline(path: string, source: string): Facts {
  const facts: Facts = { ...blankFacts(path, source), language: "python" };
  const file = fileOf(source);
  const globals = bindingsIn(file.top);
  facts.syntaxError = syntaxErrorOf(facts, file);
  facts.declarations = declarationsOf(
    file,
    globals.filter(({ line }) => line.word !== "class"),
  );
  facts.exports = exportsOf(facts, file, globals, [], addImports(facts, file));
  return facts;
}
