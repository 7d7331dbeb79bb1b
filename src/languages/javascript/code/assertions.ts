// Assertions, as checks.

import { type CheckParts, type CheckStep, checksOf, makeCheck, type Predicates } from "../../checks";
import type { Expr, Step } from "../../code";
import { dottedName, functionExpr, literalExpr, memberExpr, receiverOf, stepOf } from "../../exprs";
import { calledName, isFunction, type Node } from "../ast";
import { continuationsOf, isDropped, isLeftBehind } from "./awaiting";
import { type Claim, claimsAt } from "./claims";
import { listExpr, lowerExpr } from "./expressions";
import { ASYMMETRIC, ASYNCHRONOUS } from "./matchers";
import type { Reader } from "./reader";

const predicates: Predicates = (call) => {
  const [receiver, argument] = [receiverOf(call), call.args[0]];
  if (dottedName(call.callee) === "Array.isArray") return { check: "type", subject: argument };
  if (call.name === "test" && receiver) return { check: "matches", subject: argument, expected: receiver };
  if (!receiver || !/^(includes|has|startsWith|endsWith)$/.test(call.name)) return null;
  return { check: "contains", subject: receiver, expected: argument };
};

/** Jest's precision is a count of digits, two by default. */
function toleranceOf(how: string, given: Expr | undefined): Expr | undefined {
  if (how !== "toBeCloseTo") return given;
  if (!given) return literalExpr(0.005);
  return given.kind === "literal" && typeof given.value === "number" ? literalExpr(10 ** -given.value / 2) : given;
}

function throwsParts(claim: Claim, subject: Expr | undefined, [first, second]: Expr[], line: number): CheckParts {
  const isType = first?.kind === "name" && /(^|\.)[A-Z][a-z]\w*$/.test(first.name);
  const isCode = !subject || subject.kind === "function";
  // The string after the function in `assert.throws` is only the message of the failure.
  const isLabel = claim.words.includes("assert") && first?.kind === "literal" && !first.text.startsWith("/");
  return {
    subject: isCode ? subject : functionExpr([stepOf(subject, line)], subject.text),
    expected: isType ? first : null,
    qualifier: isType ? (claim.words.includes("assert") ? null : second) : isLabel ? null : first,
  };
}

const TAKES_NO_VALUE = new Set(["nullish", "truthy", "fail"]);

function checksOfClaim(reader: Reader, node: Node, claim: Claim): CheckStep[] {
  const { how, words } = claim;
  const line = reader.line(node);
  let { matcher } = claim;
  let subject = claim.subject && lowerExpr(reader, claim.subject);
  // What `expectTypeOf<A>().toEqualTypeOf<B>()` is about is in its type arguments.
  if (matcher.kind === "type") subject ??= { kind: "other", text: reader.text(node), parts: [] };
  let args = claim.args.map((arg) => lowerExpr(reader, arg));
  const [inner] = args;
  const asymmetric =
    inner?.kind === "call" && dottedName(inner.callee).startsWith("expect.") && ASYMMETRIC.get(inner.name);
  if (asymmetric && matcher.kind === "equal") [matcher, args] = [asymmetric, inner.args];

  const negated = claim.negated !== Boolean(matcher.negated);
  const dropped = matcher.kind !== "type" && words.some((word) => ASYNCHRONOUS.test(word)) && isDropped(reader, node);
  const awaited = claim.complete && !dropped && !isLeftBehind(reader, node);
  if (subject && matcher.property) subject = memberExpr(subject, matcher.property);
  let expected = matcher.value === undefined ? args[0] : literalExpr(matcher.value);

  // `expect(a === b).toBe(true)` is as good as `assert(a === b)`.
  const truth = matcher.kind === "equal" && expected?.kind === "literal" ? expected.value : undefined;
  const isCondition = subject?.kind === "operator" && !/^(index|\?)/.test(subject.operator);
  if (subject && (matcher.kind === "truthy" || (typeof truth === "boolean" && isCondition))) {
    return checksOf(subject, (truth !== false) !== negated, { line, how, predicates }).map((check) => ({
      ...check,
      awaited,
    }));
  }
  if (TAKES_NO_VALUE.has(matcher.kind)) expected = undefined;
  const takesMany =
    /^(called|other)$/.test(matcher.kind) || /^(toHaveProperty|property|propertyVal|within|expect)$/.test(how);
  if (takesMany && args.length > 1) expected = listExpr(args);
  const qualifier = matcher.kind === "approximate" ? toleranceOf(how, args[1]) : null;
  const parts = matcher.kind === "throws" ? throwsParts(claim, subject, args, line) : { subject, expected, qualifier };
  // `rejects.not.toThrow(X)` still claims a rejection.
  return [makeCheck(matcher.kind, how, line, { ...parts, negated: negated && !words.includes("rejects"), awaited })];
}

/** The steps of an assertion. One whose promise is given to `.catch` is inside a `try`. */
export function lowerAssertion(reader: Reader, node: Node): Step[] {
  const checks = claimsAt(reader, node).flatMap((claim) => checksOfClaim(reader, node, claim));
  if (checks.length === 0) return [];
  const handler = continuationsOf(node).find((call) => calledName(call) === "catch")?.arguments[0];
  const lowered = isFunction(handler) ? lowerExpr(reader, handler) : undefined;
  if (lowered?.kind !== "function") return checks;
  return [
    {
      kind: "try",
      line: reader.line(node),
      steps: checks,
      handlers: [{ catches: [], steps: lowered.steps }],
      always: [],
    },
  ];
}

/** The type checker's assertion: `type _ = Expect<Equal<A, B>>`. */
export function lowerTypeAssertion(reader: Reader, type: Node): Step[] {
  const how = type.type === "TSTypeReference" ? reader.text(type.typeName) : "";
  const subject: Expr = { kind: "other", text: reader.text(type), parts: [] };
  return /^(Expect|Assert)(True|False)?$/.test(how) ? [makeCheck("type", how, reader.line(type), { subject })] : [];
}
