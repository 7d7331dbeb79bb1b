import { isBuiltin } from "node:module";
import type { Import, ImportedName } from "../../facts";
import {
  type CallNode,
  dottedName,
  functionAround,
  keyOf,
  type Node,
  type NodeOf,
  propertyOf,
  stringOf,
  unwrap,
} from "../ast";
import type { Tree } from "../tree";
import { followsExpectedError, isGuardedLoad, isProbed } from "./guards";

type Context = Import["context"];

/** The variables that hold a whole module, by the node that declares each. */
type Holders = Map<Node, { name: string; imported: Import }>;

/** The specifier in `require("…")` or `import("…")`. */
export function loadedSpecifier(node: Node): string | undefined {
  if (node.type === "ImportExpression") return stringOf(node.source);
  const isRequire =
    node.type === "CallExpression" && node.callee.type === "Identifier" && node.callee.name === "require";
  return isRequire && node.arguments.length === 1 ? stringOf(node.arguments[0]) : undefined;
}

export function importsIn(tree: Tree): Import[] {
  const holders: Holders = new Map();
  const statements = tree
    .all("ImportDeclaration", "ExportNamedDeclaration", "ExportAllDeclaration", "TSImportEqualsDeclaration")
    .flatMap((node) => importOfStatement(tree, node, holders) ?? []);
  const calls = tree.all("CallExpression");
  const loads = [...calls, ...tree.all("ImportExpression")].flatMap((node) => importOfLoad(tree, node, holders) ?? []);
  const imports = [...statements, ...loads].sort((a, b) => a.line - b.line);
  if (holders.size > 0) addMembers(tree, holders);
  const invented = new Set(calls.map(inventedModule));
  for (const imported of imports) if (invented.has(imported.specifier)) excuse(imported);
  return imports;
}

function excuse(imported: Import): void {
  for (const part of [imported, ...imported.names]) part.context = "guarded";
}

/** A mock with a factory stands in for the module, which need not have its names, or exist. */
function inventedModule(call: CallNode): string | undefined {
  const specifier = call.arguments.length > 1 ? stringOf(call.arguments[0]) : undefined;
  const mocks = /^((vi|jest)\.(mock|doMock|unstable_mockModule)|(t\.)?mock\.module)$/;
  return specifier && mocks.test(dottedName(call.callee) ?? "") ? specifier : undefined;
}

function makeImport(tree: Tree, node: Node, specifier: string, context: Context): Import {
  const { line } = tree.span(node);
  const expected = followsExpectedError(tree, node) ? "guarded" : context;
  return { specifier, line, alias: null, names: [], star: false, context: expected, deferred: false };
}

function addName(tree: Tree, imported: Import, node: Node, name: Pick<ImportedName, "name" | "local">, own?: Context) {
  const context = own ?? (followsExpectedError(tree, node) ? "guarded" : imported.context);
  imported.names.push({ ...name, line: tree.span(node).line, context });
}

const kindOf = (node: Node): Context | undefined =>
  ("importKind" in node && node.importKind === "type") || ("exportKind" in node && node.exportKind === "type")
    ? "type"
    : undefined;

type Statement = NodeOf<
  "ImportDeclaration" | "ExportNamedDeclaration" | "ExportAllDeclaration" | "TSImportEqualsDeclaration"
>;

function specifierOf(node: Statement): string | undefined {
  if (node.type !== "TSImportEqualsDeclaration") return node.source?.value;
  return node.moduleReference.type === "TSExternalModuleReference" ? node.moduleReference.expression.value : undefined;
}

function hold(holders: Holders, declaration: Node, name: string, imported: Import): void {
  imported.alias = name;
  holders.set(declaration, { name, imported });
}

function importOfStatement(tree: Tree, node: Statement, holders: Holders): Import | undefined {
  const specifier = specifierOf(node);
  if (specifier === undefined) return undefined;
  const neverRuns = node.parent?.type === "TSModuleBlock";
  const imported = makeImport(tree, node, specifier, kindOf(node) ?? (neverRuns ? "type" : "plain"));
  if (node.type === "ExportAllDeclaration") return { ...imported, star: node.exported === null };
  if (node.type === "TSImportEqualsDeclaration") hold(holders, node, node.id.name, imported);
  for (const part of "specifiers" in node ? node.specifiers : []) {
    if (part.type === "ExportSpecifier") {
      addName(tree, imported, part, { name: keyOf(part.local) ?? "", local: null }, kindOf(part));
    } else if (part.type === "ImportSpecifier") {
      addName(tree, imported, part, { name: keyOf(part.imported) ?? "", local: part.local.name }, kindOf(part));
    } else if (part.type === "ImportNamespaceSpecifier" || isBuiltin(specifier)) {
      // The default export of a built-in module is the module itself.
      hold(holders, part, part.local.name, imported);
    } else {
      addName(tree, imported, part, { name: "default", local: part.local.name });
    }
  }
  return imported;
}

function importOfLoad(tree: Tree, load: Node, holders: Holders): Import | undefined {
  const specifier = loadedSpecifier(load);
  if (specifier === undefined || (load.type === "CallExpression" && hasOwnRequire(tree, load))) return undefined;
  const imported = makeImport(tree, load, specifier, isGuardedLoad(tree, load) ? "guarded" : "plain");
  imported.deferred = load.type === "ImportExpression" || functionAround(load) !== undefined;
  const module = load.type === "ImportExpression" ? load.parent : load;
  if (!module || (module !== load && module.type !== "AwaitExpression")) return imported;
  const user = module.parent;
  if (user?.type === "MemberExpression") addMember(tree, imported, user);
  if (user?.type !== "VariableDeclarator") return imported;
  if (user.id.type === "Identifier") hold(holders, user, user.id.name, imported);
  for (const part of user.id.type === "ObjectPattern" ? user.id.properties : []) {
    const name = part.type === "Property" ? keyOf(part.key, part.computed) : undefined;
    if (name === undefined || !part.value) continue;
    const context = part.value.type === "AssignmentPattern" ? "guarded" : undefined;
    addName(tree, imported, part, { name, local: dottedName(part.value) ?? null }, context);
  }
  return imported;
}

/** A `require` that is a parameter, or made for another folder, follows rules that we cannot see. */
function hasOwnRequire(tree: Tree, call: Node): boolean {
  const node = tree.bindingOf("require", call)?.node;
  if (!node) return false;
  return node.type !== "VariableDeclarator" || !/createRequire\(\s*(import\.meta\.|__filename)/.test(tree.slice(node));
}

function addMember(tree: Tree, imported: Import, member: NodeOf<"MemberExpression">): void {
  const name = propertyOf(member);
  if (name === undefined || name in Object.prototype || name === "__esModule") return;
  if (/^TS(InterfaceHeritage|ClassImplements)$/.test(member.parent?.type ?? "")) return;
  addName(tree, imported, member.property, { name, local: null }, isProbed(member) ? "guarded" : undefined);
}

function addMembers(tree: Tree, holders: Holders): void {
  const held = new Set([...holders.values()].map(({ name }) => name));
  const holderOf = (variable: Node) => {
    if (variable.type !== "Identifier" || !held.has(variable.name)) return undefined;
    return holders.get(tree.bindingOf(variable.name, variable)?.node as Node);
  };
  const reassigned = new Set(tree.all("AssignmentExpression").map(({ left }) => holderOf(left)));
  for (const member of tree.all("MemberExpression")) {
    const holder = holderOf(unwrap(member.object));
    if (holder && !reassigned.has(holder)) addMember(tree, holder.imported, member);
  }
  const tested = new Set(tree.all("BinaryExpression").map((node) => node.operator === "in" && stringOf(node.left)));
  for (const { imported } of holders.values()) {
    // One test for a name covers its other uses, and one use of a name is enough to report.
    const uses = Map.groupBy(imported.names, ({ name, local }) => `${name} ${local}`);
    imported.names = [...uses.values()].map((alike) => {
      const first = alike[0] as ImportedName;
      const probed = tested.has(first.name) || alike.some(({ context }) => context === "guarded");
      return probed ? { ...first, context: "guarded" } : first;
    });
  }
}
