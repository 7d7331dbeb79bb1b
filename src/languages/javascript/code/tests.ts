import { lazy, memo } from "../../../core/memo";
import { type Step, type Table, type Test, testId } from "../../code";
import { callExpr, stepOf } from "../../exprs";
import {
  ancestorsOf,
  boundNames,
  callTaking,
  fieldOf,
  functionAround,
  isFunction,
  isVariable,
  type Node,
  type NodeOf,
  parametersOf,
  stringOf,
} from "../ast";
import { type Block, functionOf, rootOf } from "./blocks";
import { declarerOf } from "./declarers";
import { listExpr, lowerExpr } from "./expressions";
import type { Reader } from "./reader";
import { roleOf } from "./roles";
import { skipsOf } from "./skips";
import { iterationOf, lowerBody } from "./statements";

/** The tests and groups around a node, outermost first. */
export function blocksAround(reader: Reader, node: Node): Block[] {
  return ancestorsOf(node)
    .flatMap((ancestor) => (isFunction(ancestor) && reader.blockOf(callTaking(ancestor))) || [])
    .reverse();
}

/** A title as the runner prints it, with `${…}` for each part that is only known at run time. */
function spell(reader: Reader, node: Node): string {
  const plain = stringOf(node);
  if (plain !== undefined) return plain;
  if (node.type === "BinaryExpression" && node.operator === "+")
    return spell(reader, node.left) + spell(reader, node.right);
  if (node.type !== "TemplateLiteral") return `\${${reader.tokens(node).join("")}}`;
  const holes = node.expressions.map((hole) => spell(reader, hole));
  return node.quasis.map(({ value }, index) => `${value.cooked}${holes[index] ?? ""}`).join("");
}

function titleOf(reader: Reader, { title, options, body }: Block): string {
  const written = title ?? fieldOf(options, "name");
  return written ? spell(reader, written) : (functionOf(reader, body)?.id?.name ?? "<anonymous>");
}

const rowsOf = (block: Block): Node[] =>
  block.modifiers.flatMap(({ name, args }) => (name === "each" || name === "for" ? (args?.slice(0, 1) ?? []) : []));

function isComputed(reader: Reader, block: Block): boolean {
  const title = titleOf(reader, block);
  return rowsOf(block).length > 0 ? /[%$]/.test(title) : title.includes("${") && stringOf(block.title) === undefined;
}

/** A tagged table names its columns in the first line, then gives one `${cell}` per column. */
function taggedTable(reader: Reader, template: NodeOf<"TemplateLiteral">): Table {
  const names = (template.quasis[0]?.value.raw ?? "").split("|").map((name) => name.trim());
  const cells = template.expressions.map((cell) => lowerExpr(reader, cell));
  const rows = Object.values(Object.groupBy(cells, (_, index) => Math.floor(index / names.length)));
  return { names, rows: listExpr(rows.map((row) => listExpr(row ?? []))) };
}

function ownTables(reader: Reader, block: Block): Table[] {
  const fn = functionOf(reader, block.body);
  return rowsOf(block).map((rows) =>
    rows.type === "TemplateLiteral"
      ? taggedTable(reader, rows)
      : { names: fn ? parametersOf(fn) : [], rows: lowerExpr(reader, rows) },
  );
}

/** The loops that make one test per item. */
function loopTables(reader: Reader, call: Node): Table[] {
  return ancestorsOf(call).flatMap((node) => {
    if (node.type === "ForOfStatement") return [{ names: boundNames(node.left), rows: lowerExpr(reader, node.right) }];
    const iteration = iterationOf(node, /^(forEach|map)$/);
    return iteration
      ? [{ names: boundNames(iteration.body.params[0] ?? null), rows: lowerExpr(reader, iteration.over) }]
      : [];
  });
}

/** The functions around a node that run only when something calls them by name. */
function namedFunctionsAround(node: Node): Node[] {
  return ancestorsOf(node).flatMap((ancestor): Node[] => {
    if (ancestor.type === "FunctionDeclaration") return [ancestor];
    return isFunction(ancestor) && ancestor.parent?.type === "VariableDeclarator" ? [ancestor.parent] : [];
  });
}

function isNeverCalled(reader: Reader, declaration: Node): boolean {
  const id = "id" in declaration ? declaration.id : null;
  if (
    id?.type !== "Identifier" ||
    ancestorsOf(declaration)
      .slice(0, 2)
      .some(({ type }) => type.startsWith("Export"))
  )
    return false;
  return !reader.all("Identifier").some((use) => use.name === id.name && use !== id && isVariable(use));
}

function stepsOf(reader: Reader, { body }: Block): Step[] {
  const fn = functionOf(reader, body);
  if (fn) return lowerBody(reader, fn);
  if (!body) return [];
  const value = lowerExpr(reader, body);
  return [stepOf(value.kind === "call" ? value : callExpr(value, []), reader.line(body))];
}

/** The hooks, and the mocks set up outside any test, by the group that they belong to. */
function setupIn(reader: Reader): (group: Block | undefined) => Step[] {
  const calls = lazy(() => {
    const isSetup = (call: NodeOf<"CallExpression">) => {
      if (reader.blockOf(call)) return reader.blockOf(call)?.kind === "hook";
      const fn = functionAround(call);
      return (!fn || reader.blockOf(callTaking(fn))?.kind === "group") && roleOf(reader, call) === "mock";
    };
    return Map.groupBy(reader.all("CallExpression").filter(isSetup), (call) => blocksAround(reader, call).at(-1));
  });
  return memo((group: Block | undefined) =>
    (calls().get(group) ?? []).flatMap((call) => {
      const hook = reader.blockOf(call);
      return hook ? stepsOf(reader, hook) : [stepOf(lowerExpr(reader, call), reader.line(call))];
    }),
  );
}

const isFocused = ({ modifiers, options }: Block): boolean => {
  const option = fieldOf(options, "only");
  return modifiers.some(({ name }) => name === "only") || (option?.type === "Literal" && option.value === true);
};

function labelsOf({ options }: Block): string[] {
  const tags = fieldOf(options, "tags") ?? fieldOf(options, "tag");
  return (tags?.type === "ArrayExpression" ? tags.elements : [tags]).flatMap((tag) => stringOf(tag) ?? []);
}

export function testBlocksIn(reader: Reader): Block[] {
  // node:test runs a test inside a test as a subtest, which is part of its parent.
  const hasSubtests = reader.all("Literal").some(({ value }) => value === "node:test");
  const blocks = reader.all("CallExpression").flatMap((call) => {
    const block = reader.blockOf(call);
    if (block?.kind !== "test") return [];
    const role = roleOf(reader, call);
    return role === "skip" || (role === "subtest" && hasSubtests) ? [] : [block];
  });
  // The test inside a wrapper is each of those that are declared through it, and not one more.
  const wrappers = new Set(blocks.map(({ through }) => through));
  const isOfWrapper = ({ call, title }: Block) =>
    title?.type === "Identifier" &&
    namedFunctionsAround(call).some((fn) => "id" in fn && fn.id?.type === "Identifier" && wrappers.has(fn.id.name));
  return blocks.filter((block) => !isOfWrapper(block));
}

export function testsIn(reader: Reader, blocks: readonly Block[]): Test[] {
  const { path } = reader;
  const setupOf = setupIn(reader);
  return blocks.map((block): Test => {
    const around = blocksAround(reader, block.call);
    const all = [...around, block];
    const groups = around.filter(({ kind }) => kind !== "hook").map((group) => titleOf(reader, group));
    const name = titleOf(reader, block);
    const helpers = namedFunctionsAround(block.call);
    const isOutOfReach =
      around.some(({ kind }) => kind !== "group") || helpers.some((helper) => isNeverCalled(reader, helper));
    const fn = functionOf(reader, block.body);
    const { through } = block;
    const declarers = all
      .map(({ call }) => rootOf(call))
      .flatMap((root) => (root.type === "Identifier" ? root.name : []));
    return {
      id: testId(path, [...groups, name]),
      path,
      groups,
      name,
      dynamic: helpers.length > 0 || all.some((part) => isComputed(reader, part)),
      span: reader.span(block.call),
      uncollected: isOutOfReach ? "nested" : null,
      skips: skipsOf(reader, all),
      skippedIn: (project) => declarers.flatMap((each) => declarerOf(project, path, each)?.skip ?? []),
      ...(through && { isTestIn: (project) => declarerOf(project, path, through) !== null }),
      only: all.some(isFocused),
      labels: all.flatMap(labelsOf),
      parameters: fn ? parametersOf(fn) : [],
      tables: lazy(() => [...loopTables(reader, block.call), ...all.flatMap((part) => ownTables(reader, part))]),
      steps: lazy(() => stepsOf(reader, block)),
      setup: () => [undefined, ...around].flatMap(setupOf),
    };
  });
}
