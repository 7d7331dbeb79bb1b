// Adds a check to the trace, with the reason why it cannot fail if there is one.

import { type CheckStep, checksOf, makeCheck } from "../../../languages/checks";
import type { Call, Check, Expr } from "../../../languages/code";
import { dottedName, receiverOf } from "../../../languages/exprs";
import { allExprs, partsOf } from "../../../languages/walk";
import { outcomeOf } from "./constants";
import { evaluate, evaluateLazily, invoke } from "./evaluate";
import { disabled, type Frame, lookUp } from "./frame";
import type { Guard, Inert } from "./model";
import { isShadowed } from "./shadowing";
import { callsIn, claimOf, holdsPart, isPlainName, plain, unknown } from "./values";

export function traceCheck(step: CheckStep, frame: Frame): void {
  const guard = frame.guards.at(-1);
  // `if a != b: fail()` is a check that a equals b.
  if (step.check === "fail" && guard?.condition.kind === "operator") {
    const outer = { ...frame, guards: frame.guards.slice(0, -1) };
    for (const check of claimsOf({ ...guard, holds: !guard.holds }, step.line)) record(check, check, false, outer);
    return;
  }
  const epoch = frame.walk.epoch;
  const value = (expr: Expr | null) => expr && evaluate(expr, frame);
  const subject = step.check === "throws" && step.subject ? thrower(step.subject, step, frame) : value(step.subject);
  const parts = { ...step, subject, expected: value(step.expected), qualifier: value(step.qualifier) };
  const isFresh = [step.subject, step.expected].every(
    (side) => (lookUp(frame.scope, dottedName(side))?.epoch ?? epoch) === epoch,
  );
  // A name may stand for a comparison, which is then the claim.
  const checks =
    step.check === "truthy" && subject?.kind === "operator"
      ? claimsOf({ condition: subject, holds: !step.negated }, step.line)
      : [makeCheck(step.check, step.how, step.line, parts)];
  for (const check of checks) record(check, step, isFresh, frame);
}

const claimsOf = ({ condition, holds }: Guard, line: number): CheckStep[] =>
  checksOf(condition, holds, { line, how: "assert" });

/** Walks the code that must throw, and gives its last call. */
function thrower(code: Expr, { expected, negated }: Check, frame: Frame): Expr {
  const { calls } = frame.walk.trace;
  const before = calls.length;
  const value = evaluateLazily(code, frame);
  const closure = frame.walk.closures.get(value);
  if (!closure) return value;
  const catchesChecks = !negated && /^(Assertion\w*Error|(Base)?Exception)?(\.class)?$/.test(dottedName(expected));
  const inner = catchesChecks ? disabled(frame, "swallowed_failure") : frame;
  const result = invoke(closure, [], {}, { ...inner, within: "callback" }).value;
  return (calls.length > before ? calls.at(-1) : result) ?? unknown(value.text);
}

function record(check: CheckStep, step: CheckStep, isFresh: boolean, frame: Frame): void {
  const { walk, scope, guards, row, inSetup } = frame;
  const [subject, expected, qualifier] = [step.subject, step.expected, step.qualifier].map(
    (part) => part && plain(part),
  );
  const written = claimOf({
    ...step,
    subject: subject ?? null,
    expected: expected ?? null,
    qualifier: qualifier ?? null,
  });
  const inert = frame.inert ?? whyInert(check, step, isFresh, frame);
  walk.trace.checks.push({ ...check, path: scope.path, written, inert, guards, row, inSetup });
}

function whyInert(check: CheckStep, step: CheckStep, isFresh: boolean, frame: Frame): Inert | null {
  if (!step.awaited) return "unawaited_check";
  if (isShadowed(step, frame)) return "shadowed_assert";
  if (outcomeOf(check) === true || isAlwaysTruthy(step) || throwsByItself(step) || isImplied(check, frame.guards))
    return "tautology";
  if (isAboutOwnData(check, step, frame) || allowsItself(check, step)) return "tautology";
  const { subject, expected } = check;
  const isSameness = (check.check === "equal" || check.check === "approximate") && !check.negated;
  if (!isSameness || !subject || subject.text !== expected?.text) return null;
  if (subject === expected && step.subject?.kind === "name" && isFresh) return "self_comparison";
  const isStored = !isPlainName(dottedName(step.subject)) && lookUp(frame.scope, dottedName(step.subject));
  const repeats = isFresh && (callsIn(subject).length > 0 || isStored);
  return repeats || step.subject?.text === step.expected?.text ? "self_comparison" : null;
}

/** `got in (3, got)` and `got >= got`. */
function allowsItself({ check, negated, how }: Check, { subject, expected }: Check): boolean {
  if (negated || !subject || expected?.kind !== "name") return false;
  if (check === "compare") return how.endsWith("=") && subject.text === expected.text;
  const listed = check === "contains" && subject.kind === "collection" && !subject.keys.some(Boolean);
  return listed && subject.items.some(({ text }) => text === expected.text);
}

const isData = (expr: Expr): boolean =>
  expr.kind === "collection"
    ? expr.items.every(isData)
    : expr.kind === "literal" || (expr.kind === "operator" && expr.operator === "index" && expr.operands.every(isData));

/** It compares data that the test wrote out itself, and that nothing else has had in its hands. */
function isAboutOwnData({ check, subject, expected }: Check, written: Check, { walk, stack }: Frame): boolean {
  if (check !== "equal" || !subject || !expected || !isData(subject) || !isData(expected)) return false;
  const { test, trace, unused } = walk;
  if (stack.length > 0 || unused.size > 0 || trace.stores.length > 0) return false;
  const own = new Set(test.steps().flatMap((step) => (step.kind === "assign" ? step.targets : [])));
  const isOwn = (expr: Expr | null): boolean =>
    !expr || (expr.kind === "name" ? own.has(expr.name) : expr.kind !== "call" && partsOf(expr).every(isOwn));
  const data = new Set([...allExprs(subject), ...allExprs(expected)].filter(({ kind }) => kind === "collection"));
  const isHandedOn = trace.calls.some((call) => [...allExprs(call)].some((part) => data.has(part)));
  return data.size > 0 && isOwn(written.subject) && isOwn(written.expected) && !isHandedOn;
}

/** `assert (a == b, "message")` asserts a tuple, and `assert (a == b for a in all)` a generator. */
function isAlwaysTruthy({ check, negated, subject }: Check): boolean {
  if (check !== "truthy" || negated || !subject) return false;
  if (subject.kind === "call") return isAboutNothing(subject);
  return subject.kind === "collection"
    ? subject.items.length > 0
    : subject.kind === "operator" && subject.operator === "generator";
}

/** `all(… for _ in [])` and `[].every(…)`. Only as written: a list with a name may have been filled since. */
function isAboutNothing(call: Call): boolean {
  const isEmpty = (expr?: Expr | null): boolean => expr?.kind === "collection" && expr.items.length === 0;
  if (call.name === "every") return isEmpty(receiverOf(call));
  const [items] = dottedName(call.callee) === "all" ? call.args : [];
  const loops = items ? partsOf(items).filter(({ kind, text }) => kind === "other" && text.startsWith("for ")) : [];
  return isEmpty(items) || loops.some((loop) => isEmpty(partsOf(loop).at(-1)));
}

/** The code that must throw ends by throwing, in the test itself, just what is expected. */
function throwsByItself({ check, negated, subject, expected, qualifier }: Check): boolean {
  const last = check === "throws" && !negated && subject?.kind === "function" ? subject.steps.at(-1) : undefined;
  const thrown = last?.kind === "throw" && last.value;
  return !!thrown && [expected, qualifier].every((part) => !part || holdsPart(thrown, part));
}

/** It is only made when it is already known to hold. */
const isImplied = (check: CheckStep, guards: readonly Guard[]): boolean =>
  check.subject !== null &&
  guards.some((guard) => claimsOf(guard, 0).some((known) => claimOf(known) === claimOf(check)));
