import { EXIT } from "../core/errors";
import type { CheckName } from "./acceptance/criteria";
import type { Confidence } from "./intent/intent";

/** Worst first. */
export const VERDICTS = ["BLOCKED", "INCONCLUSIVE", "READY_WITH_GAPS", "READY"] as const;
export type Verdict = (typeof VERDICTS)[number];

export const EXIT_FOR = {
  BLOCKED: EXIT.gate,
  INCONCLUSIVE: EXIT.inconclusive,
  READY_WITH_GAPS: EXIT.pass,
  READY: EXIT.pass,
} as const;

export type CellStatus = "passed" | "failed" | "not_checked" | "not_applicable";
export type Result = "satisfied" | "unsatisfied" | "cannot_check";

export interface CriterionStanding {
  check: CheckName;
  required: boolean;
  result: Result;
  /** What the judge made of it, if it was asked. */
  judged?: "upheld" | "abstained" | "none" | "failed";
}

/** All that the verdict depends on. */
export interface Standing {
  emptyChange: boolean;
  set: "approved" | "unapproved" | "draft" | "missing";
  confidence: Confidence;
  criteria: readonly CriterionStanding[];
  /** Without the advisory ones. `essential`: there is no pass while it is not checked. */
  cells: readonly { name: string; status: CellStatus; essential?: boolean }[];
  /** How many things are open, besides criteria and cells. */
  otherGaps: number;
}

/** A reason for a verdict. Criteria are given by their place in the list. */
export type Ground =
  | { kind: "cell_failed" | "cell_not_checked"; cell: string }
  | { kind: "unsatisfied" | "upheld" | "unproven" | "abstained"; criteria: number[] }
  | { kind: "empty_change" | "set_missing" | "set_unapproved" | "nothing_satisfied" };

export function decide(standing: Standing): { verdict: Verdict; grounds: Ground[] } {
  const { set, criteria, cells } = standing;
  const required = (
    kind: "unsatisfied" | "upheld" | "unproven" | "abstained",
    holds: (each: CriterionStanding) => boolean,
  ): Ground[] => {
    const places = criteria.flatMap((each, at) => (each.required && holds(each) ? at : []));
    return places.length > 0 ? [{ kind, criteria: places }] : [];
  };
  const when = (holds: boolean, ground: Ground): Ground[] => (holds ? [ground] : []);

  // Criteria guessed from one unconfirmed source are too weak a reason to stop anyone.
  const criteriaMayBlock = set !== "draft" || standing.confidence !== "low";
  const blocking: Ground[] = [
    ...(criteriaMayBlock ? required("unsatisfied", ({ result }) => result === "unsatisfied") : []),
    ...(criteriaMayBlock ? required("upheld", ({ judged }) => judged === "upheld") : []),
    ...cells.flatMap(({ name, status }) => when(status === "failed", { kind: "cell_failed", cell: name })),
  ];
  if (blocking.length > 0) return { verdict: "BLOCKED", grounds: blocking };

  const unsettled: Ground[] = [
    ...when(standing.emptyChange, { kind: "empty_change" }),
    ...when(set !== "approved", { kind: set === "missing" ? "set_missing" : "set_unapproved" }),
    ...required("unproven", ({ result, check }) => result === "cannot_check" && check !== "judgment"),
    ...required("abstained", ({ judged }) => judged === "abstained"),
    ...cells.flatMap(({ name, status, essential = false }) =>
      when(essential && status === "not_checked", { kind: "cell_not_checked", cell: name }),
    ),
    ...when(!criteria.some(({ result }) => result === "satisfied"), { kind: "nothing_satisfied" }),
  ];
  if (unsettled.length > 0) return { verdict: "INCONCLUSIVE", grounds: unsettled };

  const open =
    standing.otherGaps > 0 ||
    criteria.some(({ result }) => result !== "satisfied") ||
    cells.some(({ status }) => status === "not_checked");
  return { verdict: open ? "READY_WITH_GAPS" : "READY", grounds: [] };
}
