import type { Facts, Import } from "../../facts";
import { childOfKind, field, fields, fieldText, lineOf, type Node } from "../../tree-sitter/nodes";
import { ancestorsOf, isScope } from "../syntax";
import { contextOf, isProbedFor } from "./guards";

/** A local name that an import statement binds. */
export interface ImportBinding {
  name: string;
  /** The id of the function or class that it is local to; null at the top level. */
  scope: number | null;
  imported: Import;
  /** The module's name for it, in `from a import b`. */
  member: string | null;
}

const spelled = (node: Node | null): string => node?.text().replace(/[\s\\]/g, "") ?? "";

function itemOf(node: Node): { name: string; alias: string | null } {
  const text = node.text();
  if (!/\s/.test(text)) return { name: text, alias: null };
  return { name: spelled(field(node, "name") ?? node), alias: fieldText(node, "alias") || null };
}

/** Adds a statement's imports to `facts`. */
export function readImport(facts: Facts, statement: Node, kind: string): ImportBinding[] {
  const { start, end } = statement.range();
  const ancestors = start.column === 0 ? [] : ancestorsOf(statement);
  const scope = ancestors.find(isScope)?.node.id() ?? null;
  const deferred = ancestors.some((ancestor) => ancestor.kind === "function_definition");
  const surrounding = facts.path.endsWith(".pyi") ? "type" : contextOf(statement, ancestors, "import");
  const items = fields(statement, "name");

  function add(specifier: string, alias: string | null, star: boolean): Import {
    const context = surrounding === "plain" && isProbedFor(facts, specifier) ? "guarded" : surrounding;
    const imported: Import = { specifier, line: start.line + 1, alias, names: [], star, context, deferred };
    facts.imports.push(imported);
    return imported;
  }

  if (kind === "import_statement") {
    return items.map(itemOf).map(({ name, alias }) => ({
      name: alias ?? (name.split(".", 1)[0] as string),
      scope,
      imported: add(name, alias ?? name, false),
      member: null,
    }));
  }
  const specifier = spelled(field(statement, "module_name")) || "__future__";
  const imported = add(specifier, null, items.length === 0 && !!childOfKind(statement, "wildcard_import"));
  return items.map((item) => {
    const { name, alias } = itemOf(item);
    const line = start.line === end.line ? imported.line : lineOf(item);
    imported.names.push({ name, local: alias ?? name, line, context: imported.context });
    return { name: alias ?? name, scope, imported, member: name };
  });
}
