import { blankFacts, type Facts } from "../../facts";
import type { Extent, Reading } from "../../tree-sitter/language";
import { type Found, hintedAt } from "../../tree-sitter/search";
import { abridge } from "../text/abridge";
import { layoutOf } from "../text/layout";
import type { Line } from "../text/lines";
import { type Mention, readPlain } from "../text/plain";
import { addFunctions, bindingsIn, declarationsOf } from "./definitions";
import { exportsOf, straysIn } from "./exports";
import { type File, fileOf, place } from "./file";
import { mayGuard } from "./guards";
import { type ImportBinding, isImport, readImport } from "./imports";
import { MARKS, marksIn, mayHoldMark } from "./marks";
import { addMembers, membersOf, moduleNamesOf } from "./members";
import { misplacedIn } from "./misplaced";
import { REFUSALS, refusedIn } from "./refused";
import { syntaxErrorOf } from "./syntax-error";

const FUNCTIONS_AND_STRAYS = [
  { kind: "lambda", hint: /lambda/ },
  { kind: "named_expression", hint: /:=/ },
];
// A missing bracket or colon is a fault of layout, so the only token left for the parser to invent is a name.
const FAULTS = [{ kind: "ERROR" }, { kind: "identifier", regex: "^$" }];

const unmoved = (offset: number): number => offset;

/** The facts that need no parser, and what the rest is gathered with. */
function start(path: string, source: string): { facts: Facts; file: File; imported: ImportBinding[] } {
  const facts: Facts = { ...blankFacts(path, source), language: "python" };
  const file = fileOf(source, layoutOf(source.replaceAll("\r", "\n")), unmoved);
  return { facts, file, imported: file.lines.filter(isImport).flatMap((line) => readImport(facts, file, line)) };
}

/** The lines that the parser has nothing to say about, and where they mention a module. */
function plainAmong(lines: Line[], modules: ReadonlySet<string>): { plain: Set<Line>; mentions: Mention[] } {
  const [plain, mentions] = [new Set<Line>(), [] as Mention[]];
  for (const line of lines) {
    const mentioned = mayHoldMark(line) ? null : readPlain(line, modules);
    if (!mentioned || (mentioned.length > 0 && mayGuard(line))) continue;
    plain.add(line);
    for (const mention of mentioned) mentions.push(mention);
  }
  return { plain, mentions };
}

export function read(path: string, source: string, extent: Extent): Reading {
  const { facts: early, file: unparsed, imported } = start(path, source);
  const modules = moduleNamesOf(imported);
  const isWhole = extent === "whole" || unparsed.fault !== null || source.includes("\r");
  const { plain, mentions } = plainAmong(isWhole ? [] : unparsed.lines, modules);
  const { text, sourceOffset } = isWhole ? { text: source, sourceOffset: unmoved } : abridge(unparsed.lines, plain);
  return {
    text,
    sought: [...hintedAt(text, [...FUNCTIONS_AND_STRAYS, ...MARKS, ...REFUSALS]), ...membersOf(modules, text)],
    faults: FAULTS,
    gather(facts, found) {
      const file = fileOf(source, unparsed, sourceOffset);
      facts.imports = early.imports;
      gather(facts, file, imported, found, mentions);
      facts.syntaxError = syntaxErrorOf(facts, file) ?? misplacedIn(file, plain) ?? refusedIn(found);
    },
  };
}

function gather(facts: Facts, file: File, imported: ImportBinding[], found: Found[], mentions: Mention[]): void {
  const byKind = Map.groupBy(found, ({ kind }) => kind);
  const placed = (kind: string) => byKind.get(kind)?.map((each) => place(file, each)) ?? [];
  const globals = bindingsIn(file.top);
  const strays = straysIn(file, placed("named_expression"));
  addFunctions(facts, file, placed("lambda"));
  facts.comments = file.comments.map((range) => ({
    text: facts.source.slice(range.start + 1, range.end).trim(),
    span: file.spanOf(range),
  }));
  facts.marks = marksIn(file, found);
  facts.declarations = declarationsOf(file, globals);
  facts.exports = exportsOf(facts, globals, strays, imported);
  const assigned = new Set([...globals, ...strays].map(({ name }) => name));
  addMembers(facts, file, { imported, assigned }, mentions, placed("attribute"));
}

/** All that the lines alone give. */
export function outline(path: string, source: string): Facts {
  const { facts, file, imported } = start(path, source);
  const globals = bindingsIn(file.top);
  facts.syntaxError = syntaxErrorOf(facts, file);
  addFunctions(facts, { ...file, lines: file.top }, []);
  facts.declarations = declarationsOf(
    file,
    globals.filter(({ line }) => line.word !== "class"),
  );
  facts.exports = exportsOf(facts, globals, [], imported);
  return facts;
}
