// Names reached through an imported module, such as `json.loads`.

import { lazy, memo } from "../../../core/memo";
import type { Facts } from "../../facts";
import { childrenOf, field, kindOf, type Node } from "../../tree-sitter/nodes";
import type { Sought } from "../../tree-sitter/search";
import { parametersOf, targetsOf } from "../syntax";
import { closest, isDefinition, type Line, scopeOf } from "../text/lines";
import type { Mention } from "../text/plain";
import { namesOf, parametersIn } from "../text/statements";
import { past } from "../text/strings";
import { bindingsIn } from "./definitions";
import type { File, Placed } from "./file";
import { contextOf, isGuardedWithinLine, isProbedFor, mayGuard } from "./guards";
import type { ImportBinding } from "./imports";

const MAX_STEPS = 3;
/** A name spelled as a class or a constant is no module. */
const MAY_BE_MODULE = /^_*[a-z]\w*$/;
const PATH = /\w*(?:\.[\w\x80-\uffff]+)*/y;

export const moduleNamesOf = (imported: ImportBinding[]): Set<string> =>
  new Set(imported.map(({ name }) => name).filter((name) => MAY_BE_MODULE.test(name)));

/** The first step of each dotted path in `text` that starts with one of these names. */
export function membersOf(names: ReadonlySet<string>, text: string): Sought[] {
  const used = [...names].filter((name) => text.includes(`${name}.`));
  return used.length > 0 ? [{ kind: "attribute", where: { regex: `^(${used.join("|")})\\.[^.]+$` } }] : [];
}

/** How a file's names are bound. `assigned` is what the top level binds other than by importing. */
interface Names {
  imported: ImportBinding[];
  assigned: ReadonlySet<string>;
}

/**
 * Adds each one's first use to its import. A longer path is added step by step ("path", then "path.join"), as only
 * the resolver knows which steps are modules. Plain lines give `mentions`, and the others `attributes`.
 */
export function addMembers(facts: Facts, file: File, names: Names, mentions: Mention[], attributes: Placed[]): void {
  const importBehind = importFinder(names);
  const setAttributes = lazy(() => new Set(facts.source.match(/\.\w+(?=\s*=[^=])/g)));
  const seen = new Set<string>();
  const uses: (Mention & { node?: Node })[] = attributes.flatMap(({ node, span, line }) =>
    line ? { start: span.start, line, node } : [],
  );
  for (const { start, line, node } of uses.concat(mentions).sort((a, b) => a.start - b.start)) {
    const path = facts.source.slice(start, past(PATH, facts.source, start));
    const binding = seen.has(path) ? undefined : importBehind(path, line);
    if (!binding || isHiddenByStar(facts, binding)) continue;
    const ancestors = node && (mayGuard(line) || line.text.includes("lambda")) ? node.ancestors() : [];
    if (ancestors.some((ancestor) => bindsWithinLine(ancestor, binding.name))) continue;
    seen.add(path);
    const { alias, names: taken, context: ofImport } = binding.imported;
    const steps = path.slice((alias ?? binding.name).length + 1).split(".");
    const around = ofImport === "plain" ? contextOf(line, "member") : ofImport;
    const context = around === "plain" && node && isGuardedWithinLine(node, ancestors) ? "guarded" : around;
    let name = binding.member ?? "";
    for (const step of steps.filter(Boolean).slice(0, MAX_STEPS)) {
      name = name ? `${name}.${step}` : step;
      if (taken.some((other) => other.name === name)) continue;
      const isExpected = isProbedFor(facts, step) || setAttributes().has(`.${step}`);
      taken.push({
        name,
        local: null,
        line: file.spanOf({ start, end: start }).line,
        context: isExpected ? "guarded" : context,
      });
    }
  }
}

/** A later `from a import *` may rebind the name. */
const isHiddenByStar = ({ imports }: Facts, { scope, imported }: ImportBinding): boolean =>
  scope === null && imports.some(({ star, line }) => star && line > imported.line);

function localsOf({ word, text, block }: Line): string[] {
  const parameters = word === "def" ? namesOf(parametersIn(text)) : [];
  return [...parameters, ...bindingsIn(block).map(({ name }) => name)];
}

/** Finds the import that a dotted path starts from, unless its first name can mean anything else in that line's scope. */
function importFinder({ imported, assigned }: Names): (path: string, line: Line) => ImportBinding | undefined {
  const byName = Map.groupBy(imported, ({ name }) => name);
  const locals = memo(localsOf);
  return (path, line) => {
    const name = path.split(".", 1)[0] as string;
    const localTo = (scope: Line | null) => byName.get(name)?.filter((binding) => binding.scope === scope) ?? [];
    for (let scope = closest(line, isDefinition); scope; scope = scopeOf(scope)) {
      // A class's names are seen from the headers of the functions in it, but not from their bodies.
      if (scope.word === "class" && scope !== scopeOf(line)) continue;
      if (locals(scope).includes(name)) return undefined;
      if (localTo(scope).length > 0) return longest(path, localTo(scope));
    }
    return assigned.has(name) ? undefined : longest(path, localTo(null));
  };
}

/** Among `import a` and `import a.b`, the one that names most of the path. None if they bind different things. */
function longest(path: string, bindings: ImportBinding[]): ImportBinding | undefined {
  const meaning = ({ name, member, imported: { specifier, alias } }: ImportBinding) =>
    alias === specifier ? name : `${specifier} ${member}`;
  if (new Set(bindings.map(meaning)).size !== 1) return undefined;
  const spelling = ({ name, imported }: ImportBinding) => imported.alias ?? name;
  return bindings
    .filter((binding) => `${path}.`.startsWith(`${spelling(binding)}.`))
    .sort((a, b) => spelling(b).length - spelling(a).length)[0];
}

/** Whether a lambda or a comprehension binds the name. */
function bindsWithinLine(node: Node, name: string): boolean {
  const kind = kindOf(node);
  if (kind === "lambda") return parametersOf(node).includes(name);
  if (!kind.endsWith("_comprehension") && kind !== "generator_expression") return false;
  const clauses = childrenOf(node).filter((child) => kindOf(child) === "for_in_clause");
  return clauses.flatMap((clause) => targetsOf(field(clause, "left"))).some((target) => target.text() === name);
}
