// Names reached through an imported module, such as `json.loads`.

import type { Rule } from "@ast-grep/napi";
import { lazy } from "../../../core/memo";
import type { Facts } from "../../facts";
import { childrenOf, field, kindOf, type Node } from "../../tree-sitter/nodes";
import { bindingsIn, parametersOf, targetsOf } from "../syntax";
import { contextOf, isProbedFor } from "./guards";
import { type ImportBinding, isScope } from "./imports";

const IMPORTED_WORDS = /\bimport\s+(\([^)]*\)|(?:.*\\\n)*.*)/g;
/** A name spelled as a class or a constant is no module. */
const MAY_BE_MODULE = /\b_*[a-z]\w*/g;

/** Narrows the search to dotted paths that start with a word from an import statement. */
export function memberCondition(source: string): Rule {
  const words = new Set(source.match(IMPORTED_WORDS)?.join(" ").match(MAY_BE_MODULE));
  const dotted = new Set(source.match(/\b\w+(?=\.\w)/g));
  return { regex: `^(${[...words.intersection(dotted)].join("|")})\\.[0-9A-Za-z_.]+$` };
}

/**
 * Adds each one's first use to its import. A longer path is added step by step ("path", then "path.join"), as only
 * the resolver knows which steps are modules. `assigned` is what the top level binds in other ways.
 */
export function addMembers(
  facts: Facts,
  nodes: Node[],
  imported: ImportBinding[],
  assigned: ReadonlySet<string>,
): void {
  const byName = Map.groupBy(imported, ({ name }) => name);
  const setAttributes = lazy(() => new Set(facts.source.match(/(?<=\.)\w+(?=\s*=[^=])/g)));
  const seen = new Set<string>();
  let covered = 0;
  for (const node of nodes) {
    const { start, end } = node.range();
    const path = facts.source.slice(start.index, end.index);
    if (start.index < covered) continue;
    covered = end.index;
    const named = byName.get(path.slice(0, path.indexOf(".")));
    if (!named || seen.has(path)) continue;
    const ancestors = node.ancestors();
    const binding = importBehind(path, ancestors, named, assigned);
    if (!binding || isHiddenByStar(facts, binding)) continue;
    seen.add(path);
    const { alias, names: taken, context: ofImport } = binding.imported;
    const steps = path.slice((alias ?? binding.name).length + 1).split(".");
    const context = ofImport === "plain" ? contextOf(node, ancestors, "member") : ofImport;
    let name = binding.member ?? "";
    for (const step of steps.filter(Boolean).slice(0, 3)) {
      name = name ? `${name}.${step}` : step;
      const expected = isProbedFor(facts, step) || setAttributes().has(step);
      if (taken.some((other) => other.name === name)) continue;
      taken.push({ name, local: null, line: start.line + 1, context: expected ? "guarded" : context });
    }
  }
}

/** A later `from a import *` may rebind the name. */
const isHiddenByStar = ({ imports }: Facts, { scope, imported }: ImportBinding): boolean =>
  scope === null && imports.some(({ star, line }) => star && line > imported.line);

/** The import that a dotted path starts from, unless its first name can mean anything else at that place. */
function importBehind(
  path: string,
  ancestors: Node[],
  named: ImportBinding[],
  assigned: ReadonlySet<string>,
): ImportBinding | undefined {
  const name = path.split(".", 1)[0] as string;

  for (const ancestor of ancestors) {
    if (binds(ancestor, name)) return undefined;
    const local = isScope(ancestor) ? named.filter(({ scope }) => scope === ancestor.id()) : [];
    if (local.length > 0) return closest(path, local);
  }
  return assigned.has(name)
    ? undefined
    : closest(
        path,
        named.filter(({ scope }) => scope === null),
      );
}

/** Among `import a` and `import a.b`, the one that names most of the path. None if they bind different things. */
function closest(path: string, bindings: ImportBinding[]): ImportBinding | undefined {
  const meaning = ({ name, member, imported: { specifier, alias } }: ImportBinding) =>
    alias === specifier ? name : `${specifier} ${member}`;
  if (new Set(bindings.map(meaning)).size !== 1) return undefined;
  const spelling = ({ name, imported }: ImportBinding) => imported.alias ?? name;
  return bindings
    .filter((binding) => `${path}.`.startsWith(`${spelling(binding)}.`))
    .sort((a, b) => spelling(b).length - spelling(a).length)[0];
}

/** Whether a function, class or comprehension binds the name for the code inside it. */
function binds(node: Node, name: string): boolean {
  if (isScope(node)) {
    // Walking a body is slow, and needless if the name is never there without a dot.
    if (!new RegExp(`\\b${name}\\b(?!\\.)`).test(node.text())) return false;
    return parametersOf(node).includes(name) || bindingsIn(field(node, "body")).some((found) => found.name === name);
  }
  if (!/_comprehension$|^generator_expression$/.test(kindOf(node))) return false;
  const clauses = childrenOf(node).filter((child) => kindOf(child) === "for_in_clause");
  return clauses.flatMap((clause) => targetsOf(field(clause, "left"))).some((target) => target.text() === name);
}
