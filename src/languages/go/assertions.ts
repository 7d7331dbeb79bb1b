// Go's ways of asserting: the testing package, testify, gotest.tools, quicktest, gocheck, Gomega and is.

import { type CheckStep, makeCheck, type Predicates } from "../checks";
import type { Call, Expr, Step } from "../code";
import { chainOf, dottedName, isLiteral, lastName, receiverOf } from "../exprs";
import { checksFor, EXPECTED_FIRST, matchers, partsFor, UNARY, unfinishedCheck } from "../matchers";

/** What the names in one file stand for. */
export interface Vocabulary {
  /** Whether an expression is a `*testing.T` or the like. */
  isTester(expr: Expr | null | undefined): boolean;
  /** Whether it is an object with assertions as methods: a suite, or the result of `assert.New(t)`. */
  isAsserter(expr: Expr | null): boolean;
  /** The import path behind a package name. */
  packageOf(expr: Expr | null): string | undefined;
  /** Whether a call is of Ginkgo's function of this name. */
  isGinkgos(call: Call, name: string): boolean;
}

const TESTIFY = matchers(
  ["Equal EqualValues Exactly Same JSONEq YAMLEq EqualExportedValues", { check: "equal", roles: EXPECTED_FIRST }],
  ["!NotEqual !NotEqualValues !NotSame", { check: "equal", roles: EXPECTED_FIRST }],
  ["EqualError ErrorIs !NotErrorIs ElementsMatch !NotElementsMatch", { check: "equal" }],
  ["Len", { check: "equal", of: "len" }],
  ["InDelta InEpsilon InDeltaSlice WithinDuration", { check: "approximate", roles: [...EXPECTED_FIRST, "qualifier"] }],
  ["Nil !NotNil NoError NoErr !Error", { check: "nullish", roles: UNARY }],
  ["True !False !Empty NotEmpty !Zero NotZero Eventually !Never Condition", { check: "truthy", roles: UNARY }],
  ["FileExists DirExists !NoFileExists !NoDirExists", { check: "other", roles: UNARY }],
  ["Greater GreaterOrEqual Less LessOrEqual", { check: "compare" }],
  ["Positive Negative", { check: "compare", roles: UNARY }],
  ["Contains !NotContains Subset !NotSubset ErrorContains", { check: "contains" }],
  ["Regexp !NotRegexp", { check: "matches", roles: EXPECTED_FIRST }],
  ["IsType Implements", { check: "type", roles: EXPECTED_FIRST }],
  ["ErrorAs", { check: "type" }],
  ["Panics !NotPanics", { check: "throws", roles: UNARY }],
  ["PanicsWithValue PanicsWithError", { check: "throws", roles: ["qualifier", "subject"] }],
  ["Fail FailNow", { check: "fail", roles: [] }],
);

/** The comparisons of the other libraries, which all put the subject first. */
const SUBJECT_FIRST = matchers(
  ["Equal Equals DeepEqual DeepEquals CmpEquals ContentEquals JSONEquals Error ErrorIs", { check: "equal" }],
  ["BeEquivalentTo BeIdenticalTo ConsistOf MatchError MatchJSON", { check: "equal" }],
  ["Len HasLen HaveLen", { check: "equal", of: "len" }],
  ["Nil IsNil BeNil NilError Succeed !NotNil !IsNotNil !HaveOccurred", { check: "nullish", roles: UNARY }],
  ["Assert Check IsTrue BeTrue !IsFalse !BeFalse !BeEmpty !BeZero", { check: "truthy", roles: UNARY }],
  [
    "Contains ErrorContains StringContains SliceContains ContainSubstring ContainElement HaveKey",
    { check: "contains" },
  ],
  ["Matches ErrorMatches MatchRegexp", { check: "matches" }],
  ["Regexp", { check: "matches", roles: EXPECTED_FIRST }],
  ["ErrorType ErrorAs Implements FitsTypeOf BeAssignableToTypeOf", { check: "type" }],
  ["Panic Panics PanicMatches", { check: "throws", roles: ["subject", "qualifier"] }],
);

const PREDICATES = matchers(
  ["reflect.DeepEqual cmp.Equal bytes.Equal slices.Equal maps.Equal proto.Equal errors.Is", { check: "equal" }],
  ["strings.Contains bytes.Contains slices.Contains strings.HasPrefix strings.HasSuffix", { check: "contains" }],
  ["errors.As", { check: "type" }],
);

export const predicates: Predicates = (call) => {
  const known = PREDICATES.get(dottedName(call.callee));
  if (known) return partsFor(known, call.args);
  const receiver = receiverOf(call);
  if (!receiver || call.args.length !== 1) return null;
  if (call.name === "Equal") return partsFor({ check: "equal" }, [receiver, ...call.args]);
  return call.name === "MatchString" ? partsFor({ check: "matches" }, [...call.args, receiver]) : null;
};

const FAILS = /^(Fatalf?|Errorf?|Fail|FailNow)$/;
const MOCK_CHECKS = /^Assert(Expectations|Called|NotCalled|NumberOfCalls)$/;

/** The checks that a call makes, or null when it is not an assertion. */
export function assertionOf(call: Call, line: number, words: Vocabulary): CheckStep[] | null {
  const { name: how, args } = call;
  const receiver = receiverOf(call);
  const onTester = words.isTester(receiver);
  if ((onTester && FAILS.test(how)) || words.isGinkgos(call, "Fail")) return [makeCheck("fail", how, line)];
  if (onTester && /^(Assert|Check)$/.test(how) && args[1])
    return matched(args[1], [args[0] as Expr, ...args.slice(2)], line);
  if (!words.isTester(args[0])) return words.isAsserter(receiver) ? testify(how, args, line) : gomega(call, line);

  const rest = args.slice(1);
  if (MOCK_CHECKS.test(how))
    return [makeCheck("called", how, line, { subject: receiver, expected: rest[0], negated: how.includes("Not") })];
  const from = words.packageOf(receiver) ?? "";
  if (/gotest\.tools.*\/golden$/.test(from) && how.startsWith("Assert"))
    return checksFor({ check: "snapshot" }, { how, line, args: rest });
  if (/gotest\.tools.*\/assert$|quicktest|\/qt$/.test(from))
    return how === "New" ? null : subjectFirst(how, rest, line, words);
  // Projects copy testify's names into helper packages of their own.
  const known = from ? testify(how, rest, line) : null;
  return (
    known ??
    (/testify\/(assert|require)$/.test(from) && how !== "New" ? checksFor(undefined, { how, line, args: rest }) : null)
  );
}

function testify(how: string, args: readonly Expr[], line: number): CheckStep[] | null {
  const matcher = TESTIFY.get(how) ?? TESTIFY.get(how.replace(/f$/, ""));
  return matcher ? checksFor(matcher, { how, line, args, predicates }) : null;
}

function subjectFirst(how: string, args: readonly Expr[], line: number, words: Vocabulary): CheckStep[] {
  const [first, second, ...rest] = args;
  const isComparison = (expr: Expr | null) => /gotest\.tools|quicktest|\/qt$/.test(words.packageOf(expr) ?? "");
  if (/^(Assert|Check)$/.test(how) && first) {
    if (first.kind === "call" && isComparison(receiverOf(first))) return matched(first, [], line);
    if (second && second.kind !== "literal" && second.text.startsWith("qt ."))
      return matched(second, [first, ...rest], line);
  }
  return checksFor(SUBJECT_FIRST.get(how), { how, line, args, predicates });
}

/** A matcher given as a value: `qt.Equals`, `Not(IsNil)`, `Equal(3)`. Its own arguments follow `args`. */
function matched(matcher: Expr, args: readonly Expr[], line: number, inverted = false): CheckStep[] {
  const own = matcher.kind === "call" ? matcher.args : [];
  const how = matcher.kind === "call" ? matcher.name : lastName(matcher);
  if (how === "Not" && own[0]) return matched(own[0], args, line, !inverted);
  return checksFor(SUBJECT_FIRST.get(how), { how, line, args: [...args, ...own], inverted, predicates });
}

function gomega(call: Call, line: number): CheckStep[] | null {
  const start = chainOf(call).find(({ name }) => /^(Ω|(Expect|Eventually|Consistently)(WithOffset)?)$/.test(name));
  const [subject, matcher] = [start?.args[start.name.endsWith("Offset") ? 1 : 0], call.args[0]];
  if (!subject) return null;
  if (call === start) return call.callee.text === "Expect" ? [unfinishedCheck(call.name, line, subject)] : null;
  if (!matcher || !/^(To|Should|NotTo|ToNot|ShouldNot)$/.test(call.name)) return null;
  return matched(matcher, [subject], line, call.name.includes("Not"));
}

const isWanted = (expr: Expr): boolean => /(^|\.)(want|exp)\w*$/i.test(dottedName(expr));

/**
 * Finishes the checks of a block: an empty `cmp.Diff(a, b)` is the equality of a and b, and since `want != got` is as
 * common as `got != want`, a side that is named as the expected one is put there.
 */
export function settled(steps: readonly Step[]): Step[] {
  const assigned = new Map<string, Expr>();
  return steps.map((step) => {
    if (step.kind === "assign") for (const target of step.targets) assigned.set(target, step.value);
    if (step.kind !== "check" || step.check !== "equal" || !step.subject || !step.expected) return step;
    const source = assigned.get(dottedName(step.subject)) ?? step.subject;
    const isDiff = source.kind === "call" && source.name === "Diff" && isLiteral(step.expected, "");
    const [want, got] = isDiff && source.args.length > 1 ? source.args : [step.expected, step.subject];
    if (!want || !got) return step;
    const swapped = isWanted(got) && !isWanted(want);
    const [subject, expected] = swapped ? [want, got] : [got, want];
    return makeCheck("equal", step.how, step.line, { subject, expected, negated: step.negated });
  });
}
