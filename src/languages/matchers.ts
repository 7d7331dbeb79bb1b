// Assertion libraries as tables: which check a matcher's name stands for, and where its arguments go.

import { type CheckParts, type CheckStep, checksOf, makeCheck, type Predicates } from "./checks";
import type { CheckKind, Expr } from "./code";
import { callExpr, memberExpr } from "./exprs";

export interface Matcher {
  check: CheckKind;
  negated?: boolean;
  /** What each argument is, in order; "-" for one that is neither. By default subject, expected. */
  roles?: readonly ("subject" | "expected" | "qualifier" | "-")[];
  /** The check is on this property of the subject, such as its size. */
  of?: string;
}

export type Matchers = ReadonlyMap<string, Matcher>;

/** From rows of space-separated names. A name that starts with "!" is the row's negation. */
export function matchers(...rows: [names: string, matcher: Matcher][]): Matchers {
  const entries = rows.flatMap(([names, matcher]) =>
    names.split(" ").map((name) => [name.replace("!", ""), { ...matcher, negated: name.startsWith("!") }] as const),
  );
  return new Map(entries);
}

export const UNARY = ["subject"] as const;
export const EXPECTED_FIRST = ["expected", "subject"] as const;

export function partsFor(matcher: Matcher, args: readonly Expr[]): CheckParts & { check: CheckKind } {
  const { check, negated, roles = ["subject", "expected"], of } = matcher;
  const pick = (role: (typeof roles)[number]): Expr | null => args[roles.indexOf(role)] ?? null;
  const subject = pick("subject");
  return {
    check,
    negated,
    subject: subject && of ? callExpr(memberExpr(subject, of), []) : subject,
    expected: pick("expected"),
    qualifier: pick("qualifier"),
  };
}

export interface Use {
  how: string;
  line: number;
  args: readonly Expr[];
  /** Turned round by a `not` around the matcher. */
  inverted?: boolean;
  predicates?: Predicates;
}

/** The checks of one use of a matcher. An unknown matcher is still a check. */
export function checksFor(matcher: Matcher | undefined, use: Use): CheckStep[] {
  const parts = partsFor(matcher ?? { check: "other" }, use.args);
  const negated = !!parts.negated !== !!use.inverted;
  if (parts.check === "truthy" && parts.subject) return checksOf(parts.subject, !negated, use);
  return [makeCheck(parts.check, use.how, use.line, { ...parts, negated })];
}

/** A fluent or bare condition that does nothing until it is completed: `assertThat(a);`. */
export const unfinishedCheck = (how: string, line: number, subject: Expr | null): CheckStep =>
  makeCheck("other", how, line, { subject, awaited: false });
