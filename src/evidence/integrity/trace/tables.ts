// Reads the rows of a table, whether a decorator or a loop runs through them.

import type { Expr } from "../../../languages/code";
import { dottedName, literalExpr, operatorExpr, receiverOf } from "../../../languages/exprs";
import { countWord } from "../words";
import { constantOf, truthOf } from "./constants";
import { bind, type Frame } from "./frame";
import { itemOf, plain, property } from "./values";

const MAX_ROWS = 1000;
/** Calls that yield the items of their receiver or only argument. */
const SAME_ITEMS = /^(list|tuple|sorted|set|iter|into_iter|copied|cloned|values|stream|freeze)$/;
/** Calls that yield their own arguments. */
const LISTS = /^(of|asList|vec|arguments)$/;

export interface Row {
  /** The whole of it, which tells it from the others. */
  value: Expr;
  /** What a loop's targets get. */
  cells: Expr[] | null;
}

const listOf = (items: Expr[]): Expr => plain({ kind: "collection", text: "", items, keys: items.map(() => null) });

/** `a[1:3]` or `a.slice(1, 3)`, with bounds that are known. */
function sliceOf(expr: Expr): { whole: Expr; bounds: number[] } | null {
  const isOperator = expr.kind === "operator" && expr.operator === "slice";
  const isCall = expr.kind === "call" && expr.name === "slice";
  const [whole, ...rest] = isOperator ? expr.operands : isCall ? [receiverOf(expr), ...expr.args] : [];
  const bounds = rest.map((bound) => (bound ? constantOf(bound) : undefined));
  return whole && bounds.every((bound) => typeof bound === "number") ? { whole, bounds } : null;
}

function isEmptySlice(expr: Expr): boolean {
  const [start, end] = sliceOf(expr)?.bounds ?? [];
  return end !== undefined && (end === 0 || end === start);
}

function entriesOf(source: Expr): { key: Expr | null; item: Expr }[] | null {
  const slice = sliceOf(source);
  if (slice) return isEmptySlice(source) ? [] : (entriesOf(slice.whole)?.slice(...slice.bounds) ?? null);
  if (source.kind === "collection") return source.items.map((item, at) => ({ key: source.keys[at] ?? null, item }));
  if (source.kind === "operator" && source.operator === "&" && source.operands[0]) return entriesOf(source.operands[0]);
  if (source.kind !== "call") return null;
  if (LISTS.test(source.name)) return entriesOf(listOf(source.args));
  const inner = source.args[0] ?? receiverOf(source);
  if (!inner) return null;
  if (source.name === "range" && constantOf(inner) === 0 && source.args.length === 1) return [];
  const entries = entriesOf(inner);
  if (SAME_ITEMS.test(source.name)) return entries?.map(({ item }) => ({ key: null, item })) ?? null;
  if (!/^(items|entries|enumerate)$/.test(source.name)) return null;
  return entries?.map(({ key, item }, at) => ({ key: null, item: listOf([key ?? literalExpr(at), item]) })) ?? null;
}

const rowOf = (item: Expr): Row => ({
  value: item.kind === "call" && LISTS.test(item.name) ? listOf(item.args) : item,
  cells: null,
});

/** Null when they cannot be read. */
export function rowsOfTable(rows: Expr): Row[] | null {
  const entries = entriesOf(rows);
  return entries && entries.length <= MAX_ROWS ? entries.map(({ item }) => rowOf(item)) : null;
}

export function rowsOfLoop(targets: readonly string[], written: Expr, source: Expr, frame: Frame): Row[] | null {
  const entries = entriesOf(source);
  if (!entries) return constantOf(source) === 0 || (targets.length === 0 && truthOf(source) === false) ? [] : null;
  if (entries.length > MAX_ROWS || (entries.length === 0 && mayBeFilled(written, frame))) return null;
  return entries.map(({ key, item }, at) => {
    if (!frame.scope.path.endsWith(".go")) return rowOf(key ?? item);
    return { value: item, cells: [key ?? literalExpr(at), item] };
  });
}

/** An empty list stays empty if all that mentions it is its own assignment and this loop. */
function mayBeFilled(written: Expr, { walk, scope }: Frame): boolean {
  if (written.kind === "collection" || (written.kind === "call" && written.name === "range")) return false;
  if (isEmptySlice(written)) return false;
  const name = dottedName(written);
  return !name || countWord(walk.project.facts(scope.path)?.source ?? "", name) !== 2;
}

/** Binds several names to the parts of one value, by field name or else by position. */
export function bindAll(targets: readonly string[], value: Expr, frame: Frame): void {
  const { rows } = frame.walk;
  for (const [at, target] of targets.entries()) {
    const isKeyed = value.kind === "collection" && value.keys.some(Boolean);
    const isPart = rows.has(value) && (isKeyed || targets.length > 1);
    const part = isPart ? itemOf(value, isKeyed ? target : at) : undefined;
    const opaque = isKeyed ? property(value, target) : plain(operatorExpr("index", value, literalExpr(at)));
    if (part) rows.add(part);
    bind(frame, target, part ?? (targets.length === 1 ? value : opaque));
  }
}

/** The frame in which one row runs. */
export function bindRow(targets: readonly string[], { value, cells }: Row, frame: Frame): Frame {
  frame.walk.rows.add(value);
  if (!cells) bindAll(targets, value, frame);
  else for (const [at, target] of targets.entries()) bind(frame, target, cells[at] ?? value);
  const row = frame.row === null ? value.text : `${frame.row}, ${value.text}`;
  return { ...frame, row };
}

/** A cell of rows that cannot be read, which is the same in a loop around a test as in one inside it. */
export const itemIn = (source: Expr, at: number): Expr => ({
  kind: "other",
  text: `item ${at} of ${source.text}`,
  parts: [source],
});
