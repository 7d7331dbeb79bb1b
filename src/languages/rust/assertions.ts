import { type CheckStep, makeCheck, type Predicates } from "../checks";
import type { Call, Expr } from "../code";
import { functionExpr, receiverOf, stepOf } from "../exprs";
import { checksFor, matchers, partsFor, UNARY } from "../matchers";
import { partsOf } from "../walk";

const MACROS = matchers(
  ["assert", { check: "truthy", roles: UNARY }],
  ["assert_eq !assert_ne assert_str_eq assert_json_eq", { check: "equal" }],
  ["assert_matches", { check: "matches" }],
  ["assert_lt assert_le assert_gt assert_ge", { check: "compare" }],
  ["assert_none !assert_some !assert_ok assert_err", { check: "nullish", roles: UNARY }],
  [
    "assert_approx_eq assert_relative_eq assert_abs_diff_eq",
    { check: "approximate", roles: ["subject", "expected", "qualifier"] },
  ],
  ["assert_snapshot assert_debug_snapshot assert_json_snapshot assert_yaml_snapshot", { check: "snapshot" }],
);

const METHODS = matchers(
  ["eq !ne", { check: "equal" }],
  ["contains contains_key starts_with ends_with", { check: "contains" }],
  ["is_none !is_some is_err !is_ok", { check: "nullish", roles: UNARY }],
);

export const predicates: Predicates = (call) => {
  if (call.name === "matches!") return partsFor({ check: "matches" }, call.args);
  const [matcher, receiver] = [METHODS.get(call.name), receiverOf(call)];
  return matcher && receiver && partsFor(matcher, [receiver, ...call.args]);
};

export const PANICS = /^(panic|unreachable|todo|unimplemented)!$/;

/** The checks of an assertion macro, whose name ends in "!". Null for any other call. */
export function assertionOf({ name, args }: Call, line: number): CheckStep[] | null {
  if (PANICS.test(name)) return [makeCheck("fail", name, line)];
  const macro = /^(?:debug_|prop_)?(assert\w*)!$/.exec(name)?.[1];
  return macro ? checksFor(MACROS.get(macro), { how: name, line, args, predicates }) : null;
}

/** Each `unwrap`, `expect` and `?` of an expression: in a test, they fail it. */
export function unwrapsIn(expr: Expr, line: number): CheckStep[] {
  const inner = partsOf(expr).flatMap((part) => unwrapsIn(part, line));
  if (expr.kind === "operator" && expr.operator === "?") {
    return [...inner, makeCheck("nullish", "?", line, { subject: expr.operands[0], negated: true })];
  }
  const subject = expr.kind === "call" && /^(unwrap|expect)(_err)?$/.test(expr.name) && receiverOf(expr);
  if (!subject) return inner;
  if (!expr.name.endsWith("_err")) return [...inner, makeCheck("nullish", expr.name, line, { subject, negated: true })];
  return [
    ...inner,
    makeCheck("throws", expr.name, line, { subject: functionExpr([stepOf(subject, line)], subject.text) }),
  ];
}
