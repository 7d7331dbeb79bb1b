// Names reached through an imported module, such as `json.loads`.

import { lazy } from "../../../core/memo";
import type { Facts } from "../../facts";
import { childrenOf, field, kindOf, type Node } from "../../tree-sitter/nodes";
import type { Sought } from "../../tree-sitter/search";
import { type Ancestor, ancestorsOf, bindingsIn, isScope, parametersOf, targetsOf } from "../syntax";
import { contextOf, isProbedFor } from "./guards";
import type { ImportBinding } from "./imports";

const MAX_STEPS = 3;

/** The dotted paths that start with one of these names. */
export const membersOf = (names: ReadonlySet<string>): Sought[] =>
  names.size > 0 ? [{ kind: "attribute", where: { regex: `^(${[...names].join("|")})\\.[0-9A-Za-z_.]+$` } }] : [];

/**
 * Adds each one's first use to its import. A longer path is added step by step ("path", then "path.join"), as only
 * the resolver knows which steps are modules. `assigned` is what the top level binds in other ways.
 */
export function addMembers(
  facts: Facts,
  nodes: Node[],
  imported: ImportBinding[],
  assigned: ReadonlySet<string>,
  rebound: ReadonlySet<string>,
): void {
  const byName = Map.groupBy(imported, ({ name }) => name);
  const setAttributes = lazy(() => new Set(facts.source.match(/\.\w+(?=\s*=[^=])/g)));
  const seen = new Set<string>();
  const binds = localsReader(rebound);
  let covered = 0;
  for (const node of nodes) {
    const { start, end } = node.range();
    if (start.index < covered) continue;
    covered = end.index;
    const path = facts.source.slice(start.index, end.index);
    const named = byName.get(path.slice(0, path.indexOf(".")));
    if (!named || seen.has(path)) continue;
    const ancestors = ancestorsOf(node);
    const binding = importBehind(path, ancestors, named, assigned, binds);
    if (!binding || isHiddenByStar(facts, binding)) continue;
    seen.add(path);
    const { alias, names: taken, context: ofImport } = binding.imported;
    const steps = path.slice((alias ?? binding.name).length + 1).split(".");
    const context = ofImport === "plain" ? contextOf(node, ancestors, "member") : ofImport;
    let name = binding.member ?? "";
    for (const step of steps.filter(Boolean).slice(0, MAX_STEPS)) {
      name = name ? `${name}.${step}` : step;
      if (taken.some((other) => other.name === name)) continue;
      const isExpected = isProbedFor(facts, step) || setAttributes().has(`.${step}`);
      taken.push({ name, local: null, line: start.line + 1, context: isExpected ? "guarded" : context });
    }
  }
}

/** A later `from a import *` may rebind the name. */
const isHiddenByStar = ({ imports }: Facts, { scope, imported }: ImportBinding): boolean =>
  scope === null && imports.some(({ star, line }) => star && line > imported.line);

/** The import that a dotted path starts from, unless its first name can mean anything else at that place. */
function importBehind(
  path: string,
  ancestors: Ancestor[],
  named: ImportBinding[],
  assigned: ReadonlySet<string>,
  binds: Binds,
): ImportBinding | undefined {
  const name = path.slice(0, path.indexOf("."));
  const localTo = (id: number | null) => named.filter(({ scope }) => scope === id);
  // A class's names are not seen from the functions in it.
  const scopes = ancestors.filter(isScope).filter(({ kind }, depth) => depth === 0 || kind !== "class_definition");
  if (ancestors.some((ancestor) => iteratesAs(ancestor, name))) return undefined;
  for (const { node } of scopes) {
    if (binds(node, name)) return undefined;
    const local = localTo(node.id());
    if (local.length > 0) return closest(path, local);
  }
  return assigned.has(name) ? undefined : closest(path, localTo(null));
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

type Binds = (scope: Node, name: string) => boolean;

/** For the scopes of one tree. Walking a body is slow, so it is done only for the `rebound` names, and once. */
function localsReader(rebound: ReadonlySet<string>): Binds {
  const locals = new Map<number, string[]>();
  const localsOf = (scope: Node): string[] => [
    ...parametersOf(scope),
    ...bindingsIn(field(scope, "body")).map(({ name }) => name),
  ];
  return (scope, name) =>
    rebound.has(name) && locals.getOrInsertComputed(scope.id(), () => localsOf(scope)).includes(name);
}

function iteratesAs({ node, kind }: Ancestor, name: string): boolean {
  if (!kind.endsWith("_comprehension") && kind !== "generator_expression") return false;
  const clauses = childrenOf(node).filter((child) => kindOf(child) === "for_in_clause");
  return clauses.flatMap((clause) => targetsOf(field(clause, "left"))).some((target) => target.text() === name);
}
