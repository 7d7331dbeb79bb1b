// Every style of assertion, as checks.

import { type CheckParts, type CheckStep, checksOf, makeCheck, type Predicates } from "../../checks";
import type { Expr, Step } from "../../code";
import { dottedName, functionExpr, literalExpr, memberExpr, receiverOf, stepOf } from "../../exprs";
import { type CallNode, calledName, callTaking, isFunction, type Node, propertyOf, unwrap, withCasts } from "../ast";
import { continuationsOf, isDropped, isLeftBehind } from "./awaiting";
import { chainOf, dottedChain, type Link } from "./chains";
import { listExpr, lowerExpr } from "./expressions";
import {
  ABOUT_CALLS,
  ASSERTED,
  ASYMMETRIC,
  ASYNCHRONOUS,
  CHAINED,
  DENO_ASSERTED,
  type Matcher,
  READ_ONLY,
} from "./matchers";
import type { Reader } from "./reader";
import { isOnContext } from "./roles";

/** One assertion, with its style taken off. */
interface Claim {
  matcher: Matcher;
  how: string;
  subject: Node | undefined;
  args: Node[];
  negated: boolean;
  /** The words that it was made with. */
  words: string[];
  complete: boolean;
}

const namesOf = (chain: readonly Link[]): string[] => chain.map(({ name }) => name);

/** The claims in what follows `expect(subject)`. Chai can make several: `.to.be.a("string").and.equal("x")`. */
function chainedClaims(subject: Node | undefined, head: string, tail: Link[]): Claim[] {
  const words = [head, ...namesOf(tail)];
  const base = { subject, words, negated: words.includes("not"), complete: true };
  const claims = tail.flatMap(({ name, args }): Claim[] => {
    if (!args && !READ_ONLY.test(name)) return [];
    let matcher = CHAINED.get(name) ?? { kind: ABOUT_CALLS.test(name) ? "called" : "other" };
    if (head === "expectTypeOf") matcher = { kind: "type" };
    else if (words.includes("rejects")) matcher = { kind: "throws" };
    return [{ ...base, matcher, how: name, args: args ?? [] }];
  });
  if (claims.length > 0) return claims;
  const how = words.at(-1) ?? head;
  return [{ ...base, matcher: CHAINED.get(how) ?? { kind: "other" }, how, args: [], complete: false }];
}

function assertedClaim(words: string[], [subject, ...args]: Node[], matcher?: Matcher): Claim {
  const how = words.at(-1) ?? "";
  matcher ??= ASSERTED.get(how) ?? { kind: ABOUT_CALLS.test(how) ? "called" : "other" };
  return { matcher, how, subject, args, words, negated: false, complete: true };
}

/** The `value.should` in a chain. */
function shouldIn(expression: Node): (Node & { object: Node }) | undefined {
  const node = unwrap(expression);
  if (node.type === "CallExpression") return shouldIn(node.callee);
  if (node.type !== "MemberExpression") return undefined;
  return propertyOf(node) === "should" ? node : shouldIn(node.object);
}

function isFromDeno(reader: Reader, call: CallNode): boolean {
  const statement = reader.bindingOf(calledName(call), call)?.node.parent;
  return statement?.type === "ImportDeclaration" && /@std\/|deno\.land\/std/.test(statement.source.value);
}

function claimsOfCall(reader: Reader, call: CallNode, chain: Link[]): Claim[] {
  const [dotted, words] = [dottedChain(chain), namesOf(chain)];
  if (chain.slice(0, -1).some(({ args }) => args)) return [];
  if (/^(fail|(expect|should|done)\.(fail|unreachable))$/.test(dotted))
    return [assertedClaim(words, [], { kind: "fail" })];
  // The functions of Deno's standard library, such as `assertEquals`.
  const suffix = /^assert([A-Z]\w+)$/.exec(dotted)?.[1];
  const standard = suffix && isFromDeno(reader, call) && DENO_ASSERTED.get(suffix);
  if (standard) return [assertedClaim(words, call.arguments, standard)];
  if (dotted === "assertType") return [assertedClaim(words, call.arguments, { kind: "type" })];
  const asserts = /^((\w+\.)?assert(\.strict)?(\.\w+)?|should\.exist)$/.test(dotted) && words[0] !== "console";
  const isContextMethod =
    words.length === 2 && words[0] === "t" && ASSERTED.has(words[1] ?? "") && isOnContext(reader, call);
  return asserts || isContextMethod ? [assertedClaim(words, call.arguments)] : [];
}

function claimsOf(reader: Reader, node: Node): Claim[] {
  const chain = chainOf(reader, node);
  const words = namesOf(chain);
  const at = words.findIndex((word) => word === "expect" || word === "expectTypeOf");
  // `expect(a)`, `ctx.expect(a)` and `expect.soft(a)`, but not Supertest's `request(app).expect(200)`.
  if (at === 0 || (at === 1 && !chain[0]?.args)) {
    const opening = /^(soft|poll|element)$/.test(words[at + 1] ?? "") && !chain[at]?.args ? at + 1 : at;
    const { name, args } = chain[opening] as Link;
    if (args) return chainedClaims(args[0], name, chain.slice(opening + 1));
  }
  const should = words.includes("should") && shouldIn(node);
  const tail = chain.slice(words.lastIndexOf("should") + 1);
  if (should && tail.length > 0) return chainedClaims(should.object, "should", tail);
  if (node.type !== "CallExpression") return [];
  if (
    words.at(-1) === "expect" &&
    chain.slice(0, -1).some(({ args }) => args) &&
    node.callee.type === "MemberExpression"
  ) {
    return [assertedClaim(["expect"], [node.callee.object, ...node.arguments], { kind: "equal" })];
  }
  return claimsOfCall(reader, node, chain);
}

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
  if (matcher.kind === "called" && args.length > 1) expected = listExpr(args);
  if (how === "toHaveProperty" && args.length > 1) expected = listExpr(args);
  const qualifier = matcher.kind === "approximate" ? toleranceOf(how, args[1]) : null;
  const parts = matcher.kind === "throws" ? throwsParts(claim, subject, args, line) : { subject, expected, qualifier };
  // `rejects.not.toThrow(X)` still claims a rejection.
  return [makeCheck(matcher.kind, how, line, { ...parts, negated: negated && !words.includes("rejects"), awaited })];
}

/** Whether a node is the whole of its chain, promise continuations aside. */
function endsChain(node: Node): boolean {
  const whole = withCasts(node);
  const { parent } = whole;
  if (parent?.type === "CallExpression") return parent.callee !== whole;
  return parent?.type !== "MemberExpression" || parent.object !== whole || continuationsOf(node).length > 0;
}

function claimsAt(reader: Reader, node: Node): Claim[] {
  if ((node.type !== "CallExpression" && node.type !== "MemberExpression") || !endsChain(node)) return [];
  if (node.type === "CallExpression" && /^(then|catch|finally)$/.test(calledName(node))) return [];
  // An unfinished chain that is stored or passed on may be finished elsewhere.
  const isKept = withCasts(node).parent?.type === "VariableDeclarator" || callTaking(node) !== undefined;
  return claimsOf(reader, node).filter(({ complete }) => complete || !isKept);
}

export const isAssertion = (reader: Reader, node: Node): boolean => claimsAt(reader, node).length > 0;

/** The steps of an assertion. One whose promise is given to `.catch` is inside a `try`. */
export function lowerAssertion(reader: Reader, node: Node): Step[] {
  const checks = claimsAt(reader, node).flatMap((claim) => checksOfClaim(reader, node, claim));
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
