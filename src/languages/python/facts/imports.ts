import type { Facts, Import } from "../../facts";
import { functionAround, type Line, scopeOf } from "../text/lines";
import { type Cursor, cursorAt, END, take, takeText, takeUntil } from "../text/tokens";
import type { File } from "./file";
import { contextOf, isProbedFor } from "./guards";

/** A local name that an import statement binds. */
export interface ImportBinding {
  name: string;
  /** The function or class that it is local to; null at the top level. */
  scope: Line | null;
  imported: Import;
  /** The module's name for it, in `from a import b`. */
  member: string | null;
}

export const isImport = ({ word }: Line): boolean => word === "import" || word === "from";

const spelled = (code: string): string => code.replace(/[\s\\]/g, "");

function takeImported(at: Cursor): { name: string; alias: string | null; start: number }[] {
  const items = [];
  do {
    const { start } = at;
    const name = spelled(takeUntil(at, ",", "as"));
    if (name) items.push({ name, alias: take(at, "as") ? takeText(at) : null, start });
  } while (take(at, ",") && at.token !== END);
  return items;
}

export const addImports = (facts: Facts, file: File): ImportBinding[] =>
  file.lines.filter(isImport).flatMap((line) => readImport(facts, file, line));

function readImport(facts: Facts, { spanOf }: File, line: Line): ImportBinding[] {
  const scope = scopeOf(line);
  const deferred = functionAround(line) !== null;
  const surrounding = facts.path.endsWith(".pyi") ? "type" : contextOf(line, "import");
  const rowAt = (offset: number): number => spanOf({ start: line.start + offset, end: line.end }).line;

  function add(specifier: string, alias: string | null, star: boolean): Import {
    const context = surrounding === "plain" && isProbedFor(facts, specifier) ? "guarded" : surrounding;
    const imported: Import = { specifier, line: rowAt(0), alias, names: [], star, context, deferred };
    facts.imports.push(imported);
    return imported;
  }

  const at = cursorAt(line.text, line.word.length);
  if (line.word === "import") {
    return takeImported(at).map(({ name, alias }) => ({
      name: alias ?? (name.split(".", 1)[0] as string),
      scope,
      imported: add(name, alias ?? name, false),
      member: null,
    }));
  }
  const specifier = spelled(takeUntil(at, "import"));
  take(at, "import");
  const imported = add(specifier, null, take(at, "*"));
  take(at, "(");
  return takeImported(at).map(({ name, alias, start }) => {
    imported.names.push({ name, local: alias ?? name, line: rowAt(start), context: imported.context });
    return { name: alias ?? name, scope, imported, member: name };
  });
}
