// Names reached through an imported module, such as `json.loads`.

import type { Facts } from "../../facts";
import { childrenOf, field, kindOf, type Node } from "../../tree-sitter/nodes";
import { bindingsIn, parametersOf, targetsOf } from "../syntax";
import { contextOf, isProbedFor } from "./guards";
import { type ImportBinding, isScope } from "./imports";

/** `from a import b` may take a module, unless `b` is spelled as a class or a constant is. */
const mayBeModule = ({ name, member }: ImportBinding): boolean => member === null || /^_*[a-z]/.test(name);

/**
 * Adds each one's first use to its import. A longer path is added step by step ("path", then "path.join"), as only
 * the resolver knows which steps are modules. `assigned` is what the top level binds in other ways.
 */
export function addMembers(facts: Facts, root: Node, imported: ImportBinding[], assigned: ReadonlySet<string>): void {
  const names = imported.filter(mayBeModule).map(({ name }) => name);
  const used = [...new Set(names)].filter((name) => /^\w+$/.test(name) && facts.source.includes(`${name}.`));
  if (used.length === 0) return;
  const seen = new Set<string>();
  let covered = 0;
  for (const node of root.findAll({ rule: { kind: "attribute", regex: `^(${used.join("|")})\\.[0-9A-Za-z_.]+$` } })) {
    const { start, end } = node.range();
    const path = facts.source.slice(start.index, end.index);
    if (start.index < covered) continue;
    covered = end.index;
    if (seen.has(path)) continue;
    const ancestors = node.ancestors();
    const binding = importBehind(path, ancestors, imported, assigned);
    if (!binding || isHiddenByStar(facts, binding)) continue;
    seen.add(path);
    const { alias, names: taken, context: ofImport } = binding.imported;
    const steps = path.slice((alias ?? binding.name).length + 1).split(".");
    const context = ofImport === "plain" ? contextOf(node, ancestors, "member") : ofImport;
    let name = binding.member ?? "";
    for (const step of steps.filter(Boolean).slice(0, 3)) {
      name = name ? `${name}.${step}` : step;
      const expected = isProbedFor(facts, step) || isAssigned(facts.source, step);
      if (taken.some((other) => other.name === name)) continue;
      taken.push({ name, local: null, line: start.line + 1, context: expected ? "guarded" : context });
    }
  }
}

const isAssigned = (source: string, attribute: string): boolean =>
  source.includes(`.${attribute} = `) || source.includes(`.${attribute}=`);

/** A later `from a import *` may rebind the name. */
const isHiddenByStar = ({ imports }: Facts, { scope, imported }: ImportBinding): boolean =>
  scope === null && imports.some(({ star, line }) => star && line > imported.line);

/** The import that a dotted path starts from, unless its first name can mean anything else at that place. */
function importBehind(
  path: string,
  ancestors: Node[],
  imported: ImportBinding[],
  assigned: ReadonlySet<string>,
): ImportBinding | undefined {
  const name = path.split(".", 1)[0] as string;
  const named = imported.filter((binding) => binding.name === name);
  for (const ancestor of ancestors) {
    if (boundAt(ancestor).includes(name)) return undefined;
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

/** The names that a function, class or comprehension binds for the code inside it. */
function boundAt(node: Node): string[] {
  if (isScope(node)) return [...parametersOf(node), ...bindingsIn(field(node, "body")).map(({ name }) => name)];
  if (!/_comprehension$|^generator_expression$/.test(kindOf(node))) return [];
  const clauses = childrenOf(node).filter((child) => kindOf(child) === "for_in_clause");
  return clauses.flatMap((clause) => targetsOf(field(clause, "left"))).map((target) => target.text());
}
