import type { Exports, Facts } from "../../facts";
import { fieldText } from "../../tree-sitter/nodes";
import { functionAround, type Line } from "../text/lines";
import { isString, namesOf, parametersIn, stringsListedIn } from "../text/statements";
import { cursorAt, take, takeItems, takeText, takeUntil } from "../text/tokens";
import { type Binding, namesString } from "./definitions";
import type { File, Placed } from "./file";
import { type ImportBinding, isImport } from "./imports";

/** Ways for a module to gain names that no statement binds. A mention is enough: it can only make us less sure. */
const MAKES_NAMES =
  /(?<!\bin |\*\*)\bglobals\(\)(?!\.(get|items|keys|values|copy)\(|\[[^=\n]*$)|\bmodules\[__name__\]|\bmodules\.get\(__name__|\bimport_module\(__name__\)|\bglobal_enum\b|\._convert_\(/m;
/** The same, but only outside functions. */
const MAKES_LOCAL_NAMES = /\b(exec\(|(locals|vars)\(\)|\w+\([^()\n]*\b__name__\s*,)/;
/** A file with none of these matches neither. */
const SIGNS = [
  "globals()",
  "[__name__]",
  "(__name__",
  "__name__,",
  "global_enum",
  "._convert_",
  "exec(",
  "locals(",
  "vars(",
];

/** The names in `if name == "a":` or `if name in ("a", "b"):`. Null for any other condition. */
function namesTested({ text, word }: Line, parameter: string | undefined): string[] | null {
  const at = cursorAt(text, word.length);
  if (takeText(at) !== parameter || !(take(at, "==") || take(at, "in"))) return null;
  return stringsListedIn(takeUntil(at, ":"));
}

/** What a module's `__getattr__` serves, if all it does is pick from names that it spells out, and else raise. */
function servedBy(getter: Line): string[] | null {
  const [parameter] = namesOf(parametersIn(getter.text));
  const served: string[] = [];
  const pending = [...getter.block];
  for (let line = pending.shift(); line; line = pending.shift()) {
    if (line.word === "raise") return served;
    if (line.word === "else") pending.unshift(...line.block);
    else if (line.word === "if" || line.word === "elif") {
      const names = namesTested(line, parameter);
      if (!names) return null;
      served.push(...names);
    } else if (!isImport(line) && !isString(line.text) && !namesString(line)) return null;
  }
  return null;
}

/** A name that `global` or `:=` binds. */
interface Stray {
  name: string;
  isGlobal: boolean;
}

export function straysIn({ lines }: File, assignments: Placed[]): Stray[] {
  const declared = lines.flatMap(({ word, text }) => (word === "global" ? takeItems(cursorAt(text, word.length)) : []));
  return [
    ...declared.map((name) => ({ name, isGlobal: true })),
    ...assignments.map(({ node, line }) => ({
      name: fieldText(node, "name"),
      isGlobal: !line || !functionAround(line),
    })),
  ];
}

function makesNames({ source }: Facts, lines: Line[]): boolean {
  if (!SIGNS.some((word) => source.includes(word))) return false;
  const runsOnLoad = (line: Line): boolean => line.word !== "def" && line.word !== "@" && !functionAround(line);
  return lines.some(
    (line) =>
      !isString(line.text) && (MAKES_NAMES.test(line.text) || (runsOnLoad(line) && MAKES_LOCAL_NAMES.test(line.text))),
  );
}

export function exportsOf(
  facts: Facts,
  { lines }: File,
  globals: Binding[],
  strays: Stray[],
  imported: ImportBinding[],
): Exports {
  const importedNames = imported.flatMap(({ name, scope }) => (scope === null ? name : []));
  const served = globals
    .filter(({ name }) => name === "__getattr__")
    .map(({ line }) => (line.word === "def" && line.clauses.length === 1 ? servedBy(line) : null));
  const names = [
    ...importedNames,
    ...globals.map(({ name }) => name),
    ...strays.flatMap(({ name, isGlobal }) => (isGlobal ? name : [])),
    ...served.flatMap((each) => each ?? []),
  ];
  const open = served.includes(null) || importedNames.includes("__getattr__") || makesNames(facts, lines);
  return { names: [...new Set(names)], open };
}
