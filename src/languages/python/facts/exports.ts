import type { Exports, Facts } from "../../facts";
import type { ImportBinding } from "./imports";

/** Ways for a module to gain names that no statement binds. A mention is enough: it can only make us less sure. */
const MAKES_NAMES =
  /\bglobals\(\)|\bmodules\[__name__\]|\bmodules\.get\(__name__|\bimport_module\(__name__\)|\bglobal_enum\b|\._convert_\(|\bf_globals\b/;
/** The same, but only outside functions. */
const MAKES_LOCAL_NAMES = /\b(exec\(|(locals|vars)\(\)|\w+\([^()\n]*\b__name__\s*,)/g;

export function exportsOf({ source, functions }: Facts, assigned: string[], imported: ImportBinding[]): Exports {
  const names = [...new Set([...imported.flatMap(({ name, scope }) => (scope === null ? name : [])), ...assigned])];
  const isOutsideFunctions = ({ index }: { index: number }) =>
    !functions.some(({ span }) => span.start <= index && index < span.end);
  const open =
    names.includes("__getattr__") ||
    MAKES_NAMES.test(source) ||
    (/exec\(|locals\(|vars\(|__name__,/.test(source) && source.matchAll(MAKES_LOCAL_NAMES).some(isOutsideFunctions));
  return { names, open };
}
