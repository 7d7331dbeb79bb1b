import type { ParseResult } from "oxc-parser";
import { lazy } from "../../core/memo";
import type { Span } from "../facts";
import { type Range, spansIn } from "../spans";
import {
  boundNames,
  childKeysOf,
  declaredNames,
  eachChild,
  FUNCTION_TYPES,
  functionAround,
  type Node,
  type NodeOf,
  parametersOf,
} from "./ast";
import { parseFile } from "./parse";

/** A parsed file, walked once: nodes know their parents and can be listed by type. */
export interface Tree {
  path: string;
  source: string;
  program: NodeOf<"Program">;
  comments: Range[];
  span(range: Range): Span;
  /** The source of a node, as written. */
  slice(range: Range): string;
  /** In source order, outer before inner. */
  all<T extends Node["type"]>(...types: T[]): NodeOf<T>[];
  /** The declarator, import specifier, function, class or catch clause that `name` refers to at a place. */
  bindingOf(name: string, at: Node): Binding | undefined;
}

const ENDS_VALUES = new Set([
  "TSTypeAnnotation",
  "TSTypeAliasDeclaration",
  "TSInterfaceDeclaration",
  "TSTypeParameterInstantiation",
  "TSTypeParameterDeclaration",
]);

export interface Binding {
  node: Node;
  /** `node` is then the function or catch clause that takes it. */
  isParameter: boolean;
}

/** With `withTypes` off, the insides of type annotations are not listed. Facts have no use for them. */
export function treeOf(
  path: string,
  source: string,
  parsed: ParseResult = parseFile(path, source),
  withTypes = true,
): Tree {
  const { program, comments } = parsed;
  const byType = new Map<string, { nodes: Node[]; keys: readonly string[] }>();
  function visit(node: Node, parent: Node): void {
    node.parent = parent;
    const { type } = node;
    let alike = byType.get(type);
    if (!alike) {
      alike = { nodes: [], keys: withTypes || !ENDS_VALUES.has(type) ? childKeysOf(node) : [] };
      byType.set(type, alike);
    }
    alike.nodes.push(node);
    eachChild(node, visit, alike.keys);
  }
  eachChild(program, visit);

  const spanOf = spansIn(source);
  const bindings = lazy(() => bindingsIn(tree));
  const tree: Tree = {
    path,
    source,
    program,
    comments,
    span: ({ start, end }) => spanOf(start, end),
    slice: ({ start, end }) => source.slice(start, end),
    all<T extends Node["type"]>(...types: T[]) {
      const nodes = ([] as Node[]).concat(...types.map((type) => byType.get(type)?.nodes ?? [])) as NodeOf<T>[];
      return types.length > 1 ? nodes.sort((a, b) => a.start - b.start || b.end - a.end) : nodes;
    },
    bindingOf(name, at) {
      const byScope = bindings().get(name);
      let scope: Node | null | undefined = at;
      while (byScope && scope && !byScope.has(scope)) scope = scope.parent;
      return scope ? byScope?.get(scope) : undefined;
    },
  };
  return tree;
}

const SCOPES = /^(BlockStatement|For\w*Statement|SwitchStatement|StaticBlock|TSModuleBlock)$/;

function bindingsIn(tree: Tree): Map<string, Map<Node, Binding>> {
  const bindings = new Map<string, Map<Node, Binding>>();
  function bind(names: string[], node: Node, scope: Node, isParameter = false): void {
    for (const name of names) {
      if (!bindings.has(name)) bindings.set(name, new Map());
      bindings.get(name)?.set(scope, { node, isParameter });
    }
  }
  function blockAround({ parent }: Node): Node {
    if (!parent) return tree.program;
    return SCOPES.test(parent.type) ? parent : blockAround(parent);
  }

  for (const node of tree.all("ImportSpecifier", "ImportDefaultSpecifier", "ImportNamespaceSpecifier")) {
    bind([node.local.name], node, blockAround(node));
  }
  for (const node of tree.all("FunctionDeclaration", "ClassDeclaration", "TSImportEqualsDeclaration")) {
    bind(declaredNames(node), node, blockAround(node));
  }
  for (const { kind, declarations } of tree.all("VariableDeclaration")) {
    for (const node of declarations) {
      bind(boundNames(node.id), node, kind === "var" ? (functionAround(node) ?? tree.program) : blockAround(node));
    }
  }
  for (const node of tree.all(...FUNCTION_TYPES)) bind(parametersOf(node), node, node, true);
  for (const node of tree.all("CatchClause")) bind(boundNames(node.param), node, node, true);
  return bindings;
}
