// Whether one check lets more through than another.

import type { Check, CheckKind, Expr } from "../../languages/code";
import { dottedName, isLiteral, lastName } from "../../languages/exprs";
import { allExprs } from "../../languages/walk";
import { constantOf, orderOf } from "./trace/constants";
import { callsIn, holdsPart } from "./trace/values";

const STRICTNESS: Partial<Record<CheckKind, number>> = {
  equal: 3,
  snapshot: 3,
  nullish: 3,
  throws: 3,
  approximate: 2,
  compare: 2,
  contains: 2,
  matches: 2,
  type: 1,
  truthy: 1,
};

const WILDCARD = /^(ANY|any|anything|Anything|\w+Containing|stringMatching|closeTo)$/;
const BROAD_ERROR = /^((Base|Runtime)?Exception|Error|Throwable)(\.class)?$/;
/** Each keeps less than it is given. */
const LOSSY =
  /^(len|length|size|count|round|Round|floor|ceil|trunc|int|abs|Abs|bool|Boolean|type|typeof|set|Set|sorted|sort|toSorted|sum|keys|slice|substring|toFixed|(to_?)?(lower|upper)(_?case)?|is_(ok|err|some)|isEmpty|is_empty|(starts|ends)_?with|any|some)$/i;

export const isLossy = (name: string): boolean => LOSSY.test(name);

function strictnessOf({ check, negated, expected, subject }: Check): number | undefined {
  // A predicate says all that there is to say of itself.
  if (check === "truthy" && negated) return 3;
  if (check === "equal" && typeof (expected && constantOf(expected)) === "boolean") return subject ? 1 : undefined;
  return negated && check !== "contains" && check !== "matches" ? 1 : STRICTNESS[check];
}

const namesIn = (expr: Expr | null): string[] =>
  expr ? [...allExprs(expr)].flatMap((part) => (part.kind === "call" ? [] : lastName(part) || [])) : [];

const countOf = (pattern: RegExp, expr: Expr | null): number =>
  namesIn(expr).filter((name) => pattern.test(name)).length;

const numberOf = (expr: Expr | null): number => {
  const value = expr && constantOf(expr);
  return typeof value === "number" ? value : Number.NaN;
};

/** A pattern or fragment that is gone, or only a part of what it was. */
function isShortened(before: Expr | null, after: Expr | null): boolean {
  if (!before || !after) return before !== null;
  const [old, next] = [before, after].map((expr) => String(constantOf(expr) ?? "").replace(/^\/|\/\w*$/g, "")) as [
    string,
    string,
  ];
  return typeof constantOf(after) === "string" && old !== next && (old.includes(next) || /^\.[*+]?$/.test(next));
}

function allowsMore(base: Check, head: Check): boolean {
  switch (base.check) {
    case "approximate":
      return numberOf(head.qualifier) > numberOf(base.qualifier);
    case "compare": {
      const order = orderOf(base) ?? "";
      const isUpperBound = order.startsWith("<") !== base.negated;
      const moved = numberOf(head.expected) - numberOf(base.expected);
      if (moved === 0) return !base.negated && orderOf(head) === `${order}=`;
      return order !== "" && (isUpperBound ? moved > 0 : moved < 0);
    }
    case "throws": {
      const isBroad = ({ expected }: Check) => !expected || BROAD_ERROR.test(dottedName(expected));
      const alternatives = ({ expected }: Check) => (expected?.kind === "collection" ? expected.items.length : 1);
      return (
        (isBroad(head) && !isBroad(base)) ||
        alternatives(head) > alternatives(base) ||
        isShortened(base.qualifier, head.qualifier)
      );
    }
    case "contains":
    case "matches":
    case "called":
      return !base.negated && isShortened(base.expected, head.expected);
    default:
      return false;
  }
}

/** `len(x) == 3` or `x == 1 or x == 2` where x itself was compared. */
function looksAtLess({ subject: before, expected }: Check, head: Check): boolean {
  const after = head.subject;
  if (!before || !after || before.text === after.text) return false;
  if (head.expected && head.check === "contains" && holdsPart(head.expected, before)) return true;
  if (!holdsPart(after, before) && !after.text.startsWith(`${before.text}.`)) return false;
  // A part that must equal all that was expected before: the value has only been wrapped.
  if (
    after.kind === "operator" &&
    /^(index|slice)$/.test(after.operator) &&
    expected &&
    head.check === "equal" &&
    expected.text === head.expected?.text
  )
    return false;
  const isEither = after.kind === "operator" && /^(or|and|index|slice|%|\/\/)$/.test(after.operator);
  return isEither || countOf(LOSSY, after) > countOf(LOSSY, before);
}

export function isLooser(base: Check, head: Check): boolean {
  if (looksAtLess(base, head)) return !isEmptiness(base) && !isInequality(base);
  if (countOf(WILDCARD, head.expected) > countOf(WILDCARD, base.expected)) return true;
  if (base.check === head.check && base.negated === head.negated) return allowsMore(base, head);
  const [was, is] = [strictnessOf(base) ?? 0, strictnessOf(head) ?? 3];
  const isSameSubject = base.subject?.text === head.subject?.text;
  const isFlipped = isSameSubject && base.check === head.check && base.check !== "equal";
  const sharesCall = callsIn(base.subject).some(({ text }) => head.subject?.text.includes(text));
  // A new predicate may say as much as the comparison that it replaces.
  const isPredicate = !isSameSubject && head.check === "truthy";
  return !isFlipped && !isPredicate && (isSameSubject || sharesCall) && is < was;
}

/** `x == []` says no more than that x has no items. */
const isEmptiness = ({ expected }: Check): boolean =>
  isLiteral(expected, "") || (expected?.kind === "collection" && expected.items.length === 0);

/** `x != y` says so little that anything said of a part of x may be more. */
const isInequality = ({ check, negated }: Check): boolean => check === "equal" && negated;
