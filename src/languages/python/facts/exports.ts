import type { Exports, Facts } from "../../facts";
import { childrenOf, field, fieldText, findKinds, kindOf, type Node, spanOf } from "../../tree-sitter/nodes";
import { type Binding, blockOf, isDocstring, isString, parametersOf, targetsOf } from "../syntax";
import type { ImportBinding } from "./imports";

/** Ways for a module to gain names that no statement binds. A mention is enough: it can only make us less sure. */
const MAKES_NAMES =
  /(?<!\bin |\*\*)\bglobals\(\)(?!\.(get|items|keys|values|copy)\(|\[[^=\n]*$)|\bmodules\[__name__\]|\bmodules\.get\(__name__|\bimport_module\(__name__\)|\bglobal_enum\b|\._convert_\(/m;
/** The same, but only outside functions. */
const MAKES_LOCAL_NAMES = /\b(exec\(|(locals|vars)\(\)|\w+\([^()\n]*\b__name__\s*,)/g;

/** The names in `name == "a"` or `name in ("a", "b")`. Null for any other condition. */
function namesTested(condition: Node | null, parameter: string | undefined): string[] | null {
  const [left, operator, right, more] =
    kindOf(condition) === "comparison_operator" ? (condition as Node).children() : [];
  if (!right || more || left?.text() !== parameter || !/^(==|in)$/.test(kindOf(operator))) return null;
  const items = kindOf(right) === "set" ? childrenOf(right) : targetsOf(right);
  const isPlain = (item: Node) => isString(item) && findKinds(item, ["interpolation"]).length === 0;
  return items.every(isPlain) ? findKinds(right, ["string_content"]).map((content) => content.text()) : null;
}

/** What a module's `__getattr__` serves, if all it does is pick from names that it spells out, and else raise. */
function servedBy(getter: Node): string[] | null {
  const [parameter] = parametersOf(getter);
  const served: string[] = [];
  const pending = childrenOf(field(getter, "body"));
  for (let statement = pending.shift(); statement; statement = pending.shift()) {
    const kind = kindOf(statement);
    if (kind === "raise_statement") return served;
    if (kind === "else_clause") pending.unshift(...childrenOf(blockOf(statement)));
    else if (kind === "if_statement" || kind === "elif_clause") {
      const names = namesTested(field(statement, "condition"), parameter);
      if (!names) return null;
      served.push(...names);
      pending.unshift(...statement.fieldChildren("alternative"));
    } else if (!kind.startsWith("import") && !isDocstring(statement) && !isString(field(statement.child(0), "right"))) {
      return null;
    }
  }
  return null;
}

/** A name that `global` or `:=` binds. */
export interface Stray {
  name: string;
  isGlobal: boolean;
}

const isInFunction = ({ functions }: Facts, at: number): boolean =>
  functions.some(({ body }) => body && body.start <= at && at < body.end);

/** `facts` must have the functions that start before the node. */
export function straysOf(facts: Facts, node: Node, kind: string): Stray[] {
  if (kind === "global_statement") return childrenOf(node).map((name) => ({ name: name.text(), isGlobal: true }));
  return [{ name: fieldText(node, "name"), isGlobal: !isInFunction(facts, spanOf(node).start) }];
}

export function exportsOf(facts: Facts, globals: Binding[], strays: Stray[], imported: ImportBinding[]): Exports {
  const importedNames = imported.flatMap(({ name, scope }) => (scope === null ? name : []));
  const served = globals
    .filter(({ name }) => name === "__getattr__")
    .map(({ statement }) => (kindOf(statement) === "function_definition" ? servedBy(statement) : null));
  const names = [
    ...importedNames,
    ...globals.map(({ name }) => name),
    ...strays.flatMap(({ name, isGlobal }) => (isGlobal ? name : [])),
    ...served.flatMap((each) => each ?? []),
  ];
  const { source, functions } = facts;
  const isOutsideFunctions = ({ index }: { index: number }) =>
    !functions.some(({ span }) => span.start <= index && index < span.end);
  const open =
    served.includes(null) ||
    importedNames.includes("__getattr__") ||
    MAKES_NAMES.test(source) ||
    (/exec\(|locals\(|vars\(|__name__,/.test(source) && source.matchAll(MAKES_LOCAL_NAMES).some(isOutsideFunctions));
  return { names: [...new Set(names)], open };
}
