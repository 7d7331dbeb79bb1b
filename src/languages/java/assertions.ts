// Java's ways of asserting: JUnit 4 and 5, TestNG, Hamcrest, AssertJ, Truth and Mockito.

import { type CheckStep, makeCheck, type Predicates } from "../checks";
import type { Call, Expr } from "../code";
import { callExpr, chainOf, dottedName, memberExpr, receiverOf } from "../exprs";
import type { Import } from "../facts";
import { checksFor, EXPECTED_FIRST, type Matcher, matchers, partsFor, UNARY, unfinishedCheck } from "../matchers";

const CLASSIC = matchers(
  ["assertEquals !assertNotEquals assertSame !assertNotSame", { check: "equal", roles: EXPECTED_FIRST }],
  ["assertArrayEquals assertIterableEquals assertLinesMatch", { check: "equal", roles: EXPECTED_FIRST }],
  ["assertTrue !assertFalse", { check: "truthy", roles: UNARY }],
  ["assertNull !assertNotNull", { check: "nullish", roles: UNARY }],
  ["assertInstanceOf", { check: "type", roles: EXPECTED_FIRST }],
  ["assertThrows assertThrowsExactly expectThrows", { check: "throws", roles: EXPECTED_FIRST }],
  ["!assertDoesNotThrow", { check: "throws", roles: UNARY }],
  ["fail", { check: "fail", roles: [] }],
);

/** The methods of AssertJ and Truth, and Hamcrest's matchers. */
const FLUENT = matchers(
  [
    "isEqualTo !isNotEqualTo isSameAs !isNotSameAs isSameInstanceAs !isNotSameInstanceAs is equalTo",
    { check: "equal" },
  ],
  ["sameInstance containsExactly containsExactlyElementsIn containsExactlyInAnyOrder hasValue", { check: "equal" }],
  ["hasSize hasLength", { check: "equal", of: "size" }],
  ["hasMessage", { check: "equal", of: "getMessage" }],
  ["hasMessageContaining hasMessageStartingWith", { check: "contains", of: "getMessage" }],
  ["isCloseTo closeTo of", { check: "approximate", roles: ["subject", "expected", "qualifier"] }],
  ["isTrue !isFalse !isEmpty isNotEmpty !isZero isNotZero isPresent !empty", { check: "truthy", roles: UNARY }],
  ["isNull !isNotNull nullValue !notNullValue", { check: "nullish", roles: UNARY }],
  ["isGreaterThan isLessThan isGreaterThanOrEqualTo isLessThanOrEqualTo isAtLeast isAtMost", { check: "compare" }],
  ["greaterThan lessThan greaterThanOrEqualTo lessThanOrEqualTo isPositive isNegative", { check: "compare" }],
  ["contains !doesNotContain containsKey containsEntry containsAtLeast startsWith endsWith", { check: "contains" }],
  ["containsString hasItem hasItems hasKey hasEntry", { check: "contains" }],
  ["matches !doesNotMatch containsMatch containsPattern matchesPattern", { check: "matches" }],
  ["isInstanceOf !isNotInstanceOf isExactlyInstanceOf instanceOf isA", { check: "type" }],
  ["!doesNotThrowAnyException", { check: "throws", roles: UNARY }],
);

const METHODS = matchers(
  ["equals", { check: "equal" }],
  ["contains containsKey startsWith endsWith", { check: "contains" }],
  ["matches", { check: "matches" }],
);

export const predicates: Predicates = (call) => {
  const [matcher, receiver] = [METHODS.get(call.name), receiverOf(call)];
  if (!matcher || !receiver) return null;
  return partsFor(matcher, call.args.length === 2 ? call.args : [receiver, ...call.args]);
};

type Library = "junit4" | "junit5" | "testng";

/** Whose `assertEquals` a call is, which decides the order of its arguments. */
function libraryOf(call: Call, imports: readonly Import[]): Library {
  const first = dottedName(call.callee).split(".")[0];
  const source =
    imports.find(({ names }) => names.some(({ name }) => name === first)) ??
    imports.find(({ star, specifier }) => star && /Assert/.test(specifier));
  const origin = `${source?.specifier}.${dottedName(call.callee)}`;
  if (origin.includes("jupiter")) return "junit5";
  return origin.includes("testng") && !origin.includes("AssertJUnit") ? "testng" : "junit4";
}

const isTolerance = (expr: Expr | undefined): boolean =>
  expr?.kind === "literal" ? typeof expr.value === "number" : /delta|eps|tolerance|precision/i.test(dottedName(expr));

const isText = (expr: Expr | undefined): boolean =>
  expr?.kind === "operator" ? expr.operands.some(isText) : expr?.kind === "literal" && typeof expr.value === "string";

function classic(call: Call, matcher: Matcher, line: number, library: Library): CheckStep[] {
  const arity = matcher.roles?.length ?? 2;
  const isEqual = matcher.check === "equal";
  const hasDelta = isEqual && call.args.length === 3 && isTolerance(call.args[2]) && !isText(call.args[0]);
  const messageFirst = library === "junit4" && call.args.length > arity && !hasDelta;
  const args = call.args.slice(messageFirst ? 1 : 0);
  const sides = library === "testng" && isEqual ? (["subject", "expected"] as const) : (matcher.roles ?? []);
  const fitted: Matcher =
    isEqual && isTolerance(args[2])
      ? { ...matcher, check: "approximate", roles: [...sides, "qualifier"] }
      : { ...matcher, roles: sides };
  return checksFor(fitted, { how: call.name, line, args, predicates });
}

function hamcrest(subject: Expr, matcher: Expr, line: number, inverted = false): CheckStep[] {
  if (matcher.kind !== "call") return checksFor(undefined, { how: "assertThat", line, args: [subject, matcher] });
  const { name, args } = matcher;
  const inner = args[0];
  if (/^(is|not)$/.test(name) && inner?.kind === "call" && (FLUENT.has(inner.name) || inner.name === "not")) {
    return hamcrest(subject, inner, line, inverted !== (name === "not"));
  }
  if (name === "allOf" && !inverted) return args.flatMap((each) => hamcrest(subject, each, line));
  return checksFor(FLUENT.get(name === "not" ? "is" : name), {
    how: name,
    line,
    args: [subject, ...args],
    inverted: inverted !== (name === "not"),
  });
}

const ASSERTS =
  /^(is|has|contains|does|starts|ends|matches|satisfies|(all|any|none)(Match|Satisfy)|are|returns|exists)/;
const NEUTRAL = /^(as|describedAs|withFailMessage|overridingErrorMessage|using\w+|ignoring\w+|isWithin|inOrder)$/;

/** The calls after `assertThat(subject)`: each is a check, a setting, or a step to a part of the subject. */
function fluent(start: Call, links: readonly Call[], line: number): CheckStep[] {
  let subject = start.args[0] as Expr;
  const checks: CheckStep[] = [];
  for (const [at, { name, args }] of links.entries()) {
    if (NEUTRAL.test(name)) continue;
    const isLast = at === links.length - 1;
    const isCheck =
      FLUENT.has(name) ||
      (ASSERTS.test(name) && !name.endsWith("That")) ||
      (isLast && args.length > 0 && name !== "extracting");
    const within = name === "of" ? (links[at - 1]?.args ?? []) : [];
    if (isCheck)
      checks.push(...checksFor(FLUENT.get(name), { how: name, line, args: [subject, ...args, ...within], predicates }));
    else subject = callExpr(memberExpr(subject, name), args);
  }
  return checks.length > 0 ? checks : [unfinishedCheck(start.name, line, subject)];
}

/** `assertThatThrownBy(code).isInstanceOf(E)` and `assertThatExceptionOfType(E).isThrownBy(code)`. */
function thrown(chain: readonly Call[], line: number): CheckStep[] | null {
  const argumentOf = (name: RegExp) => chain.find((link) => name.test(link.name))?.args[0];
  const subject = argumentOf(/^(assertThat|then|is)ThrownBy$/);
  if (!subject) return null;
  const [expected, qualifier] = [argumentOf(/InstanceOf$|ExceptionOfType$/), argumentOf(/^(has|with)Message/)];
  return [
    makeCheck("throws", "thrownBy", line, {
      subject,
      expected,
      qualifier,
      negated: chain[0]?.name === "assertThatNoException",
    }),
  ];
}

function mockito([first, second]: readonly Call[], line: number): CheckStep[] | null {
  const [mock, mode] = first?.args ?? [];
  if (!first || !mock) return null;
  if (/^verify(No|NoMore|Zero)Interactions$/.test(first.name))
    return [makeCheck("called", first.name, line, { subject: mock, negated: true })];
  if (first.name !== "verify" || !second) return null;
  const negated = mode?.kind === "call" && mode.name === "never";
  return [
    makeCheck("called", "verify", line, { subject: memberExpr(mock, second.name), expected: second.args[0], negated }),
  ];
}

/** The checks that a call makes, or null when it is not an assertion. */
export function assertionOf(call: Call, line: number, imports: readonly Import[]): CheckStep[] | null {
  const chain = chainOf(call);
  const matcher = CLASSIC.get(call.name);
  const isOnAssertions = !receiverOf(call) || /Assert\w*$|TestCase$|^soft/.test(dottedName(receiverOf(call)));
  if (matcher && isOnAssertions) return classic(call, matcher, line, libraryOf(call, imports));
  if (call.name === "assertThat" && call.args.length > 1) {
    const [subject, expected] = call.args.slice(-2) as [Expr, Expr];
    return call.args.length === 2 && isText(subject) && expected.kind !== "call"
      ? checksFor({ check: "truthy", roles: UNARY }, { how: call.name, line, args: [expected], predicates })
      : hamcrest(subject, expected, line);
  }
  const opensFluent = ({ name, args }: Call, at: number) =>
    args.length === 1 && (/^assertThat/.test(name) || (name === "that" && at > 0));
  const start = chain.findIndex(opensFluent);
  return (
    thrown(chain, line) ??
    mockito(chain, line) ??
    (start === -1 ? null : fluent(chain[start] as Call, chain.slice(start + 1), line))
  );
}
