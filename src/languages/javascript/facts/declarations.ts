import type { Declaration } from "../../facts";
import {
  boundNames,
  dottedName,
  isClass,
  isFunction,
  keyOf,
  type Node,
  type NodeOf,
  unwrap,
  withoutExport,
} from "../ast";
import type { Tree } from "../tree";
import { loadedSpecifier } from "./imports";

export function declarationsIn(tree: Tree): Declaration[] {
  function declare(kind: Declaration["kind"], node: Node, path: string[], bases: Node[] = []): Declaration {
    const [name, qualifiedName] = [path.at(-1) ?? "", path.join(".")];
    return { kind, name, qualifiedName, span: tree.span(node), bases: bases.map(tree.slice) };
  }

  function ofClass(node: NodeOf<"ClassDeclaration">, path: string[]): Declaration[] {
    const bases = [node.superClass ?? [], (node.implements ?? []).map(({ expression }) => expression)].flat();
    const fields = node.body.body.flatMap((member) => {
      if (member.type !== "PropertyDefinition" && member.type !== "AccessorProperty") return [];
      const name = keyOf(member.key, member.computed);
      return name === undefined ? [] : ofValue(member, member.value, [...path, name]);
    });
    return [declare("class", node, path, bases), ...fields];
  }

  function ofValue(node: Node, given: Node | null, path: string[]): Declaration[] {
    const value = given && unwrap(given);
    if (isFunction(value) || (value && loadedSpecifier(value) !== undefined)) return [];
    return isClass(value) ? ofClass(value, path) : [declare("value", node, path)];
  }

  function ofStatement(statement: Node, outer: string[]): Declaration[] {
    const node = withoutExport(statement);
    switch (node.type) {
      case "ClassDeclaration":
        return ofClass(node, [...outer, node.id?.name ?? "default"]);
      case "VariableDeclaration":
        return node.declarations.flatMap((one) =>
          boundNames(one.id).flatMap((name) => ofValue(one, one.init, [...outer, name])),
        );
      case "TSEnumDeclaration":
        return [declare("value", node, [...outer, node.id.name])];
      case "TSTypeAliasDeclaration":
        return [declare("type", node, [...outer, node.id.name])];
      case "TSInterfaceDeclaration":
        return [
          declare(
            "type",
            node,
            [...outer, node.id.name],
            node.extends.map(({ expression }) => expression),
          ),
        ];
      case "TSModuleDeclaration":
        return (node.body?.body ?? []).flatMap((inner) => ofStatement(inner, [...outer, tree.slice(node.id)]));
      case "ExpressionStatement":
        return ofExportsAssignment(node.expression);
      default:
        return statement.type === "ExportDefaultDeclaration" ? ofValue(node, node, ["default"]) : [];
    }
  }

  function ofExportsAssignment(node: Node): Declaration[] {
    if (node.type !== "AssignmentExpression") return [];
    const target = /^(?:module\.)?exports(?:\.([^.]+))?$/.exec(dottedName(node.left) ?? "");
    if (!target) return [];
    if (target[1] || node.right.type !== "ObjectExpression") return ofValue(node, node.right, [target[1] ?? "default"]);
    return node.right.properties.flatMap((part) => {
      const name = part.type === "Property" && !part.shorthand && keyOf(part.key, part.computed);
      return name ? ofValue(part, part.value, [name]) : [];
    });
  }

  return tree.program.body.flatMap((statement) => ofStatement(statement, []));
}
