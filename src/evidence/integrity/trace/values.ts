// Expressions respelled in one way for every language and layout, so that equal texts mean equal claims.

import type { Call, Check, Expr } from "../../../languages/code";
import { dottedName, isLiteral, lastName } from "../../../languages/exprs";
import { allExprs, partsOf } from "../../../languages/walk";

/** Values that are built from each other can double in size at every step. */
const MAX_TEXT = 4000;
const MAX_TABLE_TEXT = 200_000;

export const unknown = (text: string): Expr => ({ kind: "other", text, parts: [] });

/** Reads like `value`, but may have changed since, so nothing is concluded from it. */
export const unsettled = (value: Expr): Expr =>
  value.kind === "call" || value.kind === "other" ? value : { kind: "other", text: value.text, parts: [value] };

export const named = (name: string): Expr => ({ kind: "name", text: name, name });

export function property(object: Expr, name: string): Expr {
  if (object.kind === "name") return named(`${object.name}.${name}`);
  return { kind: "member", text: `${object.text}.${name}`, object, property: name };
}

const texts = (exprs: readonly Expr[]): string[] => exprs.map(({ text }) => text);

/** `expr`, with each of its parts put through `map`. */
export function rebuild(expr: Expr, map: (part: Expr) => Expr): Expr {
  const made = respell(expr, map);
  const limit = made.kind === "collection" ? MAX_TABLE_TEXT : MAX_TEXT;
  return made.text.length > limit ? unknown(`${made.text.slice(0, 60)}…${Bun.hash(made.text)}`) : made;
}

function respell(expr: Expr, map: (part: Expr) => Expr): Expr {
  switch (expr.kind) {
    case "literal":
      return { ...expr, text: JSON.stringify(expr.value) };
    case "name":
      return named(expr.name);
    case "member":
      return property(map(expr.object), expr.property);
    case "call": {
      const [callee, args] = [map(expr.callee), expr.args.map(map)];
      const keywords = Object.entries(expr.keywords).map(([name, value]) => [name, map(value)] as const);
      const all = [...texts(args), ...keywords.map(([name, { text }]) => `${name}=${text}`)];
      return {
        ...expr,
        text: `${callee.text}(${all.join(", ")})`,
        callee,
        args,
        keywords: Object.fromEntries(keywords),
      };
    }
    case "collection": {
      // A bare name before a colon is a field's, in most languages.
      const keys = expr.keys.map((key) => key && (key.kind === "name" ? named(key.name) : map(key)));
      const items = expr.items.map(map);
      const entries = items.map(({ text }, at) => (keys[at] ? `${keys[at].text}: ${text}` : text));
      return { ...expr, text: `[${entries.join(", ")}]`, items, keys };
    }
    case "operator": {
      const operands = expr.operands.map(map);
      const joined = texts(operands).join(` ${expr.operator} `);
      return { ...expr, text: operands.length === 1 ? `${expr.operator} ${joined}` : `(${joined})`, operands };
    }
    case "function":
      return { ...expr, steps: [] };
    case "other": {
      const parts = expr.parts.map(map);
      return { ...expr, text: spliced(expr.text, texts(expr.parts), texts(parts)), parts };
    }
  }
}

function spliced(text: string, before: readonly string[], after: readonly string[]): string {
  let [result, rest] = ["", text];
  for (const [at, part] of before.entries()) {
    const start = rest.indexOf(part);
    if (start === -1) continue;
    result += rest.slice(0, start) + after[at];
    rest = rest.slice(start + part.length);
  }
  return result + rest;
}

/** An expression respelled, with its names left alone. */
export const plain = (expr: Expr): Expr => rebuild(expr, plain);

const blanked = (expr: Expr): Expr => (expr.kind === "literal" ? unknown("_") : rebuild(expr, blanked));

/** An expression without its literals: what is left when only the inputs differ. */
export const shapeOf = (expr: Expr | null): string => (expr ? blanked(expr).text : "");

/** Equal for checks that make the same claim, however they are written. */
export function claimOf({ check, how, negated, subject, expected, qualifier }: Check): string {
  if (check === "equal" && (isLiteral(expected, true) || isLiteral(expected, false))) {
    return ["truthy", negated === isLiteral(expected, true), subject?.text, "", ""].join("\0");
  }
  const kind = check === "compare" || check === "other" ? `${check} ${how}` : check;
  return [kind, negated, subject?.text, expected?.text, qualifier?.text].join("\0");
}

export const callsIn = (expr: Expr | null): Call[] =>
  expr ? [...allExprs(expr)].filter((part) => part.kind === "call") : [];

export const literalsIn = (expr: Expr | null): (string | number | boolean | null)[] =>
  expr ? [...allExprs(expr)].flatMap((part) => (part.kind === "literal" ? [part.value] : [])) : [];

export const holdsPart = (whole: Expr, part: Expr): boolean =>
  whole.text === part.text || partsOf(whole).some((inner) => holdsPart(inner, part));

/** The field of a keyed collection, or the item of a list. */
export function itemOf(collection: Expr, key: string | number): Expr | undefined {
  if (collection.kind !== "collection") return undefined;
  const at = collection.keys.findIndex((each) => isLiteral(each, key) || (each && dottedName(each) === key));
  if (at !== -1) return collection.items[at];
  return typeof key === "number" && !collection.keys[key] ? collection.items[key] : undefined;
}

/** What a value is called: a function's or field's last name, or a string's own text. */
export const labelOf = (expr: Expr): string => (expr.kind === "literal" ? String(expr.value) : lastName(expr));

/** "a" in "a.b", "a [ 0 ]" and "* a". */
export const rootOf = (target: string): string => /[\p{L}\p{N}_$]+/u.exec(target)?.[0] ?? "";

export const isPlainName = (target: string): boolean => rootOf(target) === target;
