// Which functions pytest and unittest collect under their default settings.

import { nameOf } from "../../../core/paths";
import type { Test } from "../../code";
import { field, fieldText, findKinds, kindOf, lineOf, type Node } from "../../tree-sitter/nodes";
import { type Binding, basesOf, bindingsIn, decoratorsOf, headOf, undecorated } from "../syntax";

export interface Group {
  name: string;
  /** The class's statement, then those of its bases in this file. */
  lineage: Node[];
}

export interface Candidate {
  name: string;
  /** With its decorators. */
  statement: Node;
  groups: Group[];
  uncollected: Test["uncollected"];
}

/** Bases that are surely not a `TestCase`. Any other from elsewhere may be. */
const PLAIN_BASE = /(^|\.)(object|ABC|Generic|Protocol|\w*Mixin)$/;
/** Looks like a test, or like one that was renamed to switch it off. */
const TEST_LIKE = /^test|^_*(x|no|not|skip|skipped|disabled?|off|old|todo|broken)?_*[tT]est|_test$/;

export const membersOf = (statement: Node): Binding[] => bindingsIn(field(undecorated(statement), "body"));

export const isFixture = (statement: Node): boolean =>
  decoratorsOf(statement).some((decorator) => /(^|\.|_)fixture$/.test(headOf(decorator)));

/** A later statement of the same block takes the name over, or deletes it. */
function isShadowed({ name, statement }: Binding, scope: Binding[]): boolean {
  const later = scope.filter((other) => other.name === name && lineOf(other.statement) > lineOf(statement));
  const keepsIt = (other: Binding) =>
    other.kind === "value" && fieldText(other.statement.child(0), "right").includes(name);
  const isAlwaysRun = ({ statement: other }: Binding) =>
    statement.ancestors().some((node) => node.id() === other.parent()?.id());
  return later.some((other) => !keepsIt(other) && isAlwaysRun(other));
}

export function candidatesIn(path: string, root: Node): Candidate[] {
  const globals = bindingsIn(root);
  const fileName = nameOf(path);
  const forPytest = /^(test_.*|.*_test|tests)\.py$/.test(fileName);
  const forUnittest = forPytest || /^test.*\.py$/.test(fileName);
  const deletions = root.namedChildren().filter((node) => kindOf(node) === "delete_statement");
  const deleted = new Set(deletions.flatMap((node) => findKinds(node, ["identifier"]).map((name) => name.text())));

  function baseIn(statement: Node, base: Node): Node | undefined {
    const name = headOf(base);
    return globals.findLast(
      (found) => found.name === name && found.kind === "class" && lineOf(found.statement) < lineOf(statement),
    )?.statement;
  }

  function lineageOf(statement: Node): Node[] {
    const inherited = basesOf(undecorated(statement))
      .flatMap((base) => baseIn(statement, base) ?? [])
      .flatMap(lineageOf);
    // A base that two others share comes after both.
    return [statement, ...inherited.filter((base, at) => inherited.lastIndexOf(base) === at)];
  }

  function isCollected({ name, lineage }: Group, members: Binding[]): boolean {
    const foreign = lineage.flatMap((one) => basesOf(undecorated(one)).filter((base) => !baseIn(one, base)));
    if (foreign.some((base) => !PLAIN_BASE.test(headOf(base)))) return forUnittest;
    return forPytest && name.startsWith("Test") && !members.some((member) => /^__(init|new)__$/.test(member.name));
  }

  /** Its own members, and those that it inherits and does not replace. */
  function visibleMembers(lineage: Node[]): Binding[] {
    const members = lineage.map(membersOf);
    const firstWith = (name: string) => members.find((own) => own.some((member) => member.name === name));
    return members.flatMap((own) => own.filter(({ name }) => firstWith(name) === own));
  }

  function inScope(scope: Binding[], groups: Group[], hidden: Test["uncollected"], collects: boolean): Candidate[] {
    return scope.flatMap((binding): Candidate[] => {
      const { name, kind, statement } = binding;
      if (kind !== "class" && (kind !== "function" || !TEST_LIKE.test(name) || isFixture(statement))) return [];
      const isGone = isShadowed(binding, scope) || (groups.length === 0 && deleted.has(name));
      const reason = hidden ?? (isGone ? "shadowed" : null);
      if (kind === "class") {
        const group = { name, lineage: lineageOf(statement) };
        // A nested class that extends the one around it would never end.
        if (groups.some(({ lineage }) => lineage[0]?.id() === statement.id())) return [];
        const members = visibleMembers(group.lineage);
        return inScope(
          members,
          [...groups, group],
          reason,
          (collects || groups.length === 0) && isCollected(group, members),
        );
      }
      const uncollected = reason ?? (collects && name.startsWith("test") ? null : "name");
      return [{ name, statement, groups, uncollected }, ...nestedIn(statement, groups)];
    });
  }

  return inScope(globals, [], null, forPytest);
}

/** Tests that were indented into another. */
function nestedIn(statement: Node, groups: Group[]): Candidate[] {
  if (!/\bdef test_/.test(fieldText(undecorated(statement), "body"))) return [];
  const isMark = (decorator: Node) => headOf(decorator).includes("mark.");
  return membersOf(statement)
    .filter(
      ({ name, kind, statement }) =>
        kind === "function" && name.startsWith("test_") && decoratorsOf(statement).every(isMark),
    )
    .map(({ name, statement }) => ({ name, statement, groups, uncollected: "nested" }));
}
