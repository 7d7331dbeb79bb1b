// Cutting from a test file what one test does not need.

import type { Removable, Test } from "../../code";
import { applyEdits, type TextEdit } from "../../edits";
import { contains, type Range } from "../../spans";
import {
  boundNames,
  callOn,
  callTaking,
  childrenOf,
  declaredNames,
  isFunction,
  isVariable,
  type Node,
  unwrap,
} from "../ast";
import { loadedSpecifier } from "../facts/imports";
import type { Block } from "./blocks";
import type { Reader } from "./reader";
import { blocksAround } from "./tests";
import { indexFrom, lex } from "./tokens";

function isBeingDeclared(node: Node): boolean {
  const { parent } = node;
  if (!parent) return false;
  if (parent.type.startsWith("Import") && parent.type !== "ImportExpression") return true;
  if (parent.type === "Property" || parent.type === "ObjectPattern") return isBeingDeclared(parent);
  return "id" in parent && parent.id === node;
}

export function referencesIn(reader: Reader): { name: string; at: number }[] {
  return reader.all("Identifier", "JSXIdentifier", "JSXElement", "JSXFragment").flatMap((node) => {
    // The classic JSX transform uses `React` without naming it.
    if (!("name" in node)) return [{ name: "React", at: node.start }];
    return isVariable(node) && !isBeingDeclared(node) ? [{ name: node.name, at: node.start }] : [];
  });
}

const ACTS = /^(Call|New|Await|Assignment|Update|TaggedTemplate|Import)Expression$|^(Decorator|StaticBlock)$/;

const isInert = (node: Node): boolean => isFunction(node) || (!ACTS.test(node.type) && childrenOf(node).every(isInert));

function isLoad(value: Node): boolean {
  const node = unwrap(value);
  return node.type === "MemberExpression" ? isLoad(node.object) : loadedSpecifier(node) !== undefined;
}

/** A removable part, with the node that goes when it does. */
type Part = Removable & { node: Node };

function partsOfStatement(reader: Reader, statement: Node): Part[] {
  const part = (kind: Part["kind"], name: string, node: Node): Part => ({ kind, name, span: reader.span(node), node });
  if (statement.type === "ImportDeclaration")
    return statement.specifiers.map((node) => part("import", node.local.name, node));
  if (statement.type === "TSImportEqualsDeclaration") return [part("import", statement.id.name, statement)];
  if (statement.type !== "VariableDeclaration") {
    return isInert(statement) ? declaredNames(statement).map((name) => part("declaration", name, statement)) : [];
  }
  return statement.declarations.flatMap((declarator) => {
    const kind = declarator.init && isLoad(declarator.init) ? "import" : "declaration";
    if (kind === "declaration" && !isInert(declarator)) return [];
    const { id } = declarator;
    if (id.type === "Identifier") return [part(kind, id.name, declarator)];
    if (id.type !== "ObjectPattern" || id.properties.some(({ type }) => type === "RestElement")) return [];
    return id.properties.flatMap((node) => {
      const [name, ...others] = boundNames(node.value ?? null);
      return name && others.length === 0 ? [part(kind, name, node)] : [];
    });
  });
}

/** The statements of the file and of its groups. */
function sharedStatements(reader: Reader): Node[] {
  const bodies = reader
    .all("BlockStatement")
    .filter(({ parent }) => isFunction(parent) && reader.blockOf(callTaking(parent))?.kind === "group");
  return [reader.program, ...bodies].flatMap(({ body }): Node[] => body);
}

export function removablesIn(reader: Reader, tests: readonly Test[]): Removable[] {
  const parts = sharedStatements(reader).flatMap((statement) => partsOfStatement(reader, statement));
  return [
    ...parts.map(({ kind, name, span }) => ({ kind, name, span })),
    // A call that only looks like a test may be set-up that the others need.
    ...tests.filter(({ isTestIn }) => !isTestIn).map(({ id, span }): Removable => ({ kind: "test", name: id, span })),
  ].sort((a, b) => a.span.start - b.span.start);
}

/** The list that a node is an item of, and the node that goes when the list is empty. */
function listAround({ parent }: Node): { items: Node[]; holder: Node } | undefined {
  if (parent?.type === "ImportDeclaration") return { items: parent.specifiers, holder: parent };
  if (parent?.type === "VariableDeclaration") return { items: parent.declarations, holder: parent };
  return parent?.type === "ObjectPattern" && parent.parent
    ? { items: parent.properties, holder: parent.parent }
    : undefined;
}

/** With what Mocha lets follow a test: `it(…).timeout(500)`. */
function wholeChain(call: Node): Node {
  const next = callOn(call);
  return next ? wholeChain(next) : call;
}

/** What must stand in a node's place, if anything. */
function fillerFor(node: Node): string {
  if (node.type === "ImportNamespaceSpecifier") return "{}";
  if (node.type === "VariableDeclarator") return "{} = {}";
  if (node.type === "CallExpression") return "void 0";
  return listAround(node) ? "" : ";";
}

export function without(reader: Reader, blocks: readonly Block[], parts: readonly Removable[]): string {
  const cut = new Set(parts.map(({ span }) => `${span.start}:${span.end}`));
  const isCut = ({ start, end }: Range) => cut.has(`${start}:${end}`);
  const declared = sharedStatements(reader).flatMap((statement) => partsOfStatement(reader, statement));
  const [gone = [], kept = []] = [true, false].map((wanted) => blocks.filter(({ call }) => isCut(call) === wanted));
  // Vitest fails a group that has no tests.
  const emptied = gone
    .flatMap(({ call }) => blocksAround(reader, call))
    .filter((group) => !kept.some(({ call }) => contains(group.call, call)));
  const nodes = new Set([
    ...[...gone, ...emptied].map(({ call }) => wholeChain(call)),
    ...declared.map(({ node }) => node).filter(isCut),
  ]);
  // A set visits what is added to it on the way, so an emptied pattern can go on to empty its declaration.
  for (const node of nodes) {
    const list = listAround(node);
    if (list?.items.every((item) => nodes.has(item))) nodes.add(list.holder);
  }

  const tokens = lex(reader);
  const edits = [...nodes].map((node): TextEdit => {
    const filler = fillerFor(node);
    const next = tokens[indexFrom(tokens, node.end)];
    const range = { start: node.start, end: !filler && next?.text === "," ? next.end : node.end };
    // Lines keep their numbers, so that a runner's output points at the user's file.
    return { ...range, text: filler + reader.slice(range).replace(/[^\n]/g, "") };
  });
  return applyEdits(reader.source, edits);
}
