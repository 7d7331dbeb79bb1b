// What became of each check of a kept test.

import type { Expr } from "../../languages/code";
import { pairUp } from "../../languages/pairing";
import { unfollowedChecks } from "./implicit-checks";
import { isLooser } from "./strictness";
import { liveChecks, type Trace, type TracedCheck } from "./trace/model";
import { claimOf, holdsPart, shapeOf } from "./trace/values";

export type Fate =
  | "kept"
  /** It looks at the same thing, as strictly, and expects something else. */
  | "updated"
  /** It has the same form, but other literals go in. */
  | "other_input"
  | "rewritten"
  | "loosened"
  /** It is now made only under a condition. */
  | "guarded"
  /** It is still there, and cannot fail. */
  | "disabled"
  | "dropped";

export interface CheckFate {
  fate: Fate;
  base: TracedCheck;
  head: TracedCheck | null;
}

export const isLost = ({ fate }: CheckFate): boolean => /^(loosened|guarded|disabled|dropped)$/.test(fate);

/** Any call makes this check, written or not. */
const onlyMustNotThrow = ({ check, negated }: TracedCheck): boolean => check === "throws" && negated;

/** The checks that the test itself makes and that can fail. */
export const ownChecks = (trace: Trace): TracedCheck[] =>
  liveChecks(trace).filter((check) => !check.inSetup && !onlyMustNotThrow(check));

function fateOfPair(base: TracedCheck, head: TracedCheck): Fate {
  if (head.inert) return "disabled";
  if (head.guards.length > 0 && base.guards.length === 0) return "guarded";
  if (claimOf(base) === claimOf(head)) return "kept";
  if (isLooser(base, head)) return "loosened";
  if (base.subject?.text === head.subject?.text) return "updated";
  return shapeOf(base.subject) === shapeOf(head.subject) ? "other_input" : "rewritten";
}

const isPartOf = (part: Expr | null, whole: Expr | null): boolean =>
  !!part && !!whole && (holdsPart(part, whole) || part.text.startsWith(`${whole.text}.`));

const looksAtTheSame = ({ subject: a }: TracedCheck, { subject: b }: TracedCheck): boolean =>
  isPartOf(a, b) || isPartOf(b, a);

export function fatesOf(before: Trace, after: Trace, gained: () => ReadonlySet<string>): CheckFate[] {
  const live = liveChecks(after);
  const same = pairUp(ownChecks(before), live, (check) => `${claimOf(check)}${check.guards.length}`, claimOf);
  const stillMade = new Set(live.map(claimOf));
  const isElsewhere = (check: TracedCheck): boolean => stillMade.has(claimOf(check)) || gained().has(claimOf(check));
  const moved = same.removed.filter(isElsewhere);

  // A check that was already out of action takes no other's place.
  const wasInert = new Set(before.checks.filter(({ inert }) => inert).map(({ written, row }) => written + row));
  const inert = after.checks.filter((check) => check.inert && !wasInert.has(check.written + check.row));
  const silenced = pairUp(
    same.removed.filter((check) => !isElsewhere(check)),
    inert,
    claimOf,
  );
  const alike = pairUp(
    silenced.removed,
    same.added.filter((check) => !onlyMustNotThrow(check)),
    ({ subject, check, negated }) => `${subject?.text} ${check} ${negated}`,
    ({ subject }) => subject?.text ?? null,
    ({ written, expected }) => `${written}${expected?.text}`,
    ({ written }) => written,
    ({ subject, check }) => `${shapeOf(subject)} ${check}`,
  );

  const spare = [...alike.added, ...silenced.added];
  const take = (matches: (head: TracedCheck) => boolean): TracedCheck | undefined => {
    const at = spare.findIndex(matches);
    return at === -1 ? undefined : spare.splice(at, 1)[0];
  };
  const related = alike.removed.map((base) => ({ base, head: take((head) => looksAtTheSame(base, head)) }));
  const rest = related.map(({ base, head }) => ({ base, head: head ?? take(() => true) }));

  // A comparison of a whole value may be split into one for each of its parts.
  const isSplit = ({ subject, expected }: TracedCheck): boolean =>
    expected?.kind === "collection" &&
    same.added.filter((head) => /^(equal|truthy|nullish)$/.test(head.check) && isPartOf(head.subject, subject))
      .length >= expected.items.length;
  const judged = (base: TracedCheck, head: TracedCheck): Fate => {
    const fate = fateOfPair(base, head);
    if (fate !== "loosened" && fate !== "rewritten") return fate;
    if (isSplit(base)) return "rewritten";
    return base.check === "equal" &&
      base.expected?.kind === "collection" &&
      isPartOf(head.subject, base.subject) &&
      head.expected?.kind !== "collection"
      ? "loosened"
      : fate;
  };
  const unmatched = ({ base }: { base: TracedCheck }): CheckFate => {
    const isFolded =
      alike.added.some((head) => foldsIn(head, base)) || unfollowedChecks(before, after, base).length > 0;
    return { fate: isFolded ? "rewritten" : "dropped", base, head: null };
  };
  return [
    ...moved.map((base): CheckFate => ({ fate: "kept", base, head: null })),
    ...[...same.pairs, ...silenced.pairs, ...alike.pairs, ...rest].map(({ base, head }) =>
      head ? { fate: judged(base, head), base, head } : unmatched({ base }),
    ),
  ];
}

/** One comparison of a whole value stands for several of its parts. */
const foldsIn = (head: TracedCheck, { subject }: TracedCheck): boolean =>
  (head.check === "equal" || head.check === "snapshot") &&
  !head.negated &&
  (isPartOf(subject, head.subject) || (head.subject?.kind === "collection" && isPartOf(head.subject, subject)));
