// The assertion styles of pytest, unittest, mock and NumPy.

import { type CheckParts, type CheckStep, checksOf, makeCheck, type Predicates } from "../../checks";
import type { Call, CheckKind, Expr, Step } from "../../code";
import { callExpr, functionExpr, literalExpr, operatorExpr, receiverOf, stepOf } from "../../exprs";
import type { Names } from "./names";

const numberOf = (expr: Expr | undefined): number | null =>
  expr?.kind === "literal" && typeof expr.value === "number" ? expr.value : null;

/** The loosest of some tolerances. One that is not a plain number stands for them all. */
function loosest(tolerances: (Expr | undefined)[], fallback: number): Expr {
  const given = tolerances.filter((tolerance) => tolerance !== undefined);
  const unknown = given.find((tolerance) => numberOf(tolerance) === null);
  return unknown ?? literalExpr(given.length > 0 ? Math.max(...given.map((each) => numberOf(each) ?? 0)) : fallback);
}

/** Decimal places as a tolerance. */
function withinPlaces(places: Expr | undefined, fallback: number): Expr {
  const count = places ? numberOf(places) : fallback;
  return count === null ? (places as Expr) : literalExpr(Number(`1e${-count}`));
}

export const predicates: Predicates = ({ name, args: [first, second], keywords, callee }) => {
  const receiver = receiverOf(callExpr(callee, []));
  if (name === "isinstance") return { check: "type", subject: first, expected: second };
  if (name === "isclose" || name === "allclose") {
    const qualifier = loosest([keywords.rel_tol, keywords.abs_tol, keywords.rtol, keywords.atol], 1e-9);
    return { check: "approximate", subject: first, expected: second, qualifier };
  }
  if (receiver && /^(starts|ends)with$/.test(name)) return { check: "matches", subject: receiver, expected: first };
  return /^re \. (match|search|fullmatch)$/.test(callee.text)
    ? { check: "matches", subject: second, expected: first }
    : null;
};

/** `a == pytest.approx(b)` is not an equality. */
export function withApprox<T extends Step>(check: T): T {
  if (check.kind !== "check") return check;
  const sides = [check.expected, check.subject];
  const approx = sides.find((side) => side?.kind === "call" && side.name === "approx");
  if (check.check !== "equal" || approx?.kind !== "call") return check;
  const { args, keywords } = approx;
  return {
    ...check,
    check: "approximate",
    subject: sides.find((side) => side !== approx) ?? null,
    expected: args[0] ?? null,
    qualifier: loosest([keywords.rel ?? args[1], keywords.abs ?? args[2]], 1e-6),
  };
}

export const asserting = (condition: Expr, holds: boolean, how: string, line: number): CheckStep[] =>
  checksOf(condition, holds, { line, how, predicates }).map(withApprox);

/** Keyed by what follows "assert", in lower case and without underscores, so that `assertIn` and `assert_in` are one. */
const OPERATORS = new Map(
  Object.entries({
    "==": "equal equals dictequal listequal tupleequal setequal sequenceequal multilineequal countequal arrayequal frameequal seriesequal indexequal stringequal",
    "!=": "notequal notequals",
    is: "is",
    "is not": "isnot",
    in: "in",
    "not in": "notin",
    ">": "greater",
    ">=": "greaterequal",
    "<": "less arrayless",
    "<=": "lessequal",
  }).flatMap(([operator, keys]) => keys.split(" ").map((key) => [key, operator] as const)),
);

const KINDS = new Map<string, CheckKind>([
  ["isnone", "nullish"],
  ["isinstance", "type"],
  ["regex", "matches"],
  ["regexpmatches", "matches"],
  ["startswith", "matches"],
  ["endswith", "matches"],
]);

function toleranceOf(key: string, { args, keywords }: Call): Expr | null {
  if (/^(allclose|close)$/.test(key)) return loosest([keywords.rtol ?? args[2], keywords.atol ?? args[3]], 1e-7);
  if (!/^(array)?(almost|approx)equals?$/.test(key)) return null;
  return keywords.delta ?? withinPlaces(keywords.places ?? keywords.decimal ?? keywords.significant ?? args[2], 7);
}

function namedAssertion(call: Call, name: string, line: number): CheckStep[] | null {
  const key = name.slice("assert".length).replaceAll("_", "").toLowerCase();
  const [
    subject = call.keywords.first ?? call.keywords.actual,
    expected = call.keywords.second ?? call.keywords.desired,
  ] = call.args;
  const positive = key.replace("not", "");
  const one = (kind: CheckKind, parts: CheckParts) => [
    makeCheck(kind, name, line, { negated: positive !== key, ...parts }),
  ];
  if (/^(called|awaited|anycall|anyawait|hascalls|hasawaits)/.test(positive)) {
    const items = [...call.args, ...Object.values(call.keywords)];
    const text = call.text.slice(call.callee.text.length + 1);
    const given: Expr = { kind: "collection", text, items, keys: items.map(() => null) };
    return one("called", { subject: receiverOf(call), expected: /with$|^(any|has)/.test(key) ? given : null });
  }
  if (!subject) return null;
  if (/^(true|false|)$/.test(key)) return asserting(subject, key !== "false", name, line);
  const operator = OPERATORS.get(key);
  if (operator && expected) {
    const checks = asserting(operatorExpr(operator, subject, expected), true, name, line);
    // Which way an order runs is told only by its operator.
    return /[<>]/.test(operator) ? checks : checks.map((check) => ({ ...check, how: name }));
  }
  const qualifier = toleranceOf(positive, call);
  if (qualifier) return one("approximate", { subject, expected, qualifier });
  const kind = KINDS.get(positive);
  return kind ? one(kind, { subject, expected: kind === "nullish" ? null : expected }) : null;
}

/** The callee's own last name, whatever it was imported as. */
const realName = (call: Call, names: Names): string => names.full(call.callee).split(".").at(-1) || call.name;

const EXPECTS_RAISE =
  /^(raises|warns|deprecated_call|RaisesGroup|assert_?([Rr]aises|[Ww]arns)(_?[Rr]egexp?|Message)?)$/;

/** The check made by `with pytest.raises(E):` and its kin around `block`, or by their call forms when there is none. */
export function raisesCheck(call: Expr, line: number, names: Names, block?: Expr): CheckStep | null {
  if (call.kind !== "call" || names.defines(call.name)) return null;
  const name = realName(call, names);
  if (!EXPECTS_RAISE.test(name)) return null;
  const [expected = call.keywords.expected_exception, ...rest] = call.args;
  const qualifier = /regex|message/i.test(name) ? rest.shift() : call.keywords.match;
  const [callee, ...args] = rest;
  const invoked = callee && callee.kind !== "function" ? callExpr(callee, args) : null;
  const subject = block ?? (invoked ? functionExpr([stepOf(invoked, line)], invoked.text) : callee);
  return makeCheck("throws", name, line, { subject, expected, qualifier, awaited: subject !== undefined });
}

/** The checks that a call makes, or null for an ordinary call. */
export function checksOfCall(call: Call, line: number, names: Names): Step[] | null {
  // The file's own helper is followed, not trusted for its name.
  if (names.defines(call.name)) return null;
  const raises = raisesCheck(call, line, names);
  if (raises) return [raises];
  const full = names.full(call.callee);
  const name = full.startsWith("pytest_check.") ? `assert_${call.name}` : realName(call, names);
  if (/(^|\.)(pytest|self)\.fail$/.test(full)) return [makeCheck("fail", name, line)];
  if (!/^assert([A-Z_]|$)/.test(name)) return null;
  const known = namedAssertion(call, name, line);
  if (known || !/^(self\.assert[A-Z]|(pytest_check|numpy|pandas|torch|polars|xarray)\.)/.test(full)) return known;
  return [makeCheck("other", name, line, { subject: call.args[0], expected: call.args[1] })];
}
