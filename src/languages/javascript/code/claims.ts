// Recognises assertions in every style, and takes the style off.

import { type CallNode, calledName, callTaking, type Node, propertyOf, stringOf, unwrap, withCasts } from "../ast";
import { loadedSpecifier } from "../facts/imports";
import { continuationsOf } from "./awaiting";
import { chainOf, dottedChain, type Link } from "./chains";
import { ABOUT_CALLS, ASSERTED, CHAINED, DENO_ASSERTED, type Matcher, READ_ONLY } from "./matchers";
import type { Reader } from "./reader";
import { isOnContext } from "./roles";

export interface Claim {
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

/** Unexpected's `expect(a, "to be", b)`. */
const PHRASE = /^(not to|to|was|when) /;

function phrasedClaim([subject, phrase, ...args]: Node[]): Claim {
  const how = stringOf(phrase) ?? "";
  const kind = /^(not )?to (be|equal)$/.test(how) ? "equal" : /^(not )?to throw/.test(how) ? "throws" : "other";
  return { matcher: { kind }, how, subject, args, words: [], negated: how.startsWith("not "), complete: true };
}

/** Each `.expect(200)` in one of Supertest's chains. Unlike a context's `ctx.expect(a)`, it is made on a call's result. */
function requestClaim(reader: Reader, node: Node): Claim | undefined {
  if (node.type !== "CallExpression" || node.callee.type !== "MemberExpression" || calledName(node) !== "expect")
    return undefined;
  const { object } = node.callee;
  const declared = object.type === "Identifier" ? reader.bindingOf(object.name, object)?.node : undefined;
  const request = declared?.type === "VariableDeclarator" ? declared.init : object;
  if (request?.type !== "CallExpression" || loadedSpecifier(request) !== undefined) return undefined;
  return assertedClaim(["expect"], [object, ...node.arguments], { kind: "equal" });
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
  // `expect(a)`, `ctx.expect(a)` and `expect.soft(a)`.
  if (at === 0 || (at === 1 && !chain[0]?.args)) {
    const opening = /^(soft|poll|element)$/.test(words[at + 1] ?? "") && !chain[at]?.args ? at + 1 : at;
    const { name, args } = chain[opening] as Link;
    if (args && PHRASE.test(stringOf(args[1]) ?? "")) return [phrasedClaim(args)];
    if (args) return chainedClaims(args[0], name, chain.slice(opening + 1));
  }
  const should = words.includes("should") && shouldIn(node);
  const tail = chain.slice(words.lastIndexOf("should") + 1);
  if (should && tail.length > 0) return chainedClaims(should.object, "should", tail);
  return node.type === "CallExpression" ? claimsOfCall(reader, node, chain) : [];
}

/** Whether a node is the whole of its chain, promise continuations aside. */
function endsChain(node: Node): boolean {
  const whole = withCasts(node);
  const { parent } = whole;
  if (parent?.type === "CallExpression") return parent.callee !== whole;
  return parent?.type !== "MemberExpression" || parent.object !== whole || continuationsOf(node).length > 0;
}

export function claimsAt(reader: Reader, node: Node): Claim[] {
  const onRequest = requestClaim(reader, node);
  if (onRequest) return [onRequest];
  if ((node.type !== "CallExpression" && node.type !== "MemberExpression") || !endsChain(node)) return [];
  if (node.type === "CallExpression" && /^(then|catch|finally)$/.test(calledName(node))) return [];
  // An unfinished chain that is stored or passed on may be finished elsewhere.
  const isKept = withCasts(node).parent?.type === "VariableDeclarator" || callTaking(node) !== undefined;
  return claimsOf(reader, node).filter(({ complete }) => complete || !isKept);
}

export const isAssertion = (reader: Reader, node: Node): boolean => claimsAt(reader, node).length > 0;
