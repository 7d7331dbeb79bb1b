// What a test would do if it ran, worked out without running it.

import type { Call, Check, Expr, Skip } from "../../../languages/code";

export interface Place {
  path: string;
  line: number;
}

/** Why a check cannot fail. */
export type Inert =
  | "tautology"
  /** It compares a call with the same call, or reads back what it has just stored. A few tests mean just that. */
  | "self_comparison"
  | "early_return"
  | "dead_branch"
  | "never_called"
  | "skipped"
  | "swallowed_failure"
  | "unawaited_check"
  | "shadowed_assert";

/** A condition under which a step runs. */
export interface Guard {
  condition: Expr;
  holds: boolean;
}

/** A check whose names have been replaced by their values. */
export interface TracedCheck extends Check, Place {
  /** What it claims before any name was replaced. */
  written: string;
  inert: Inert | null;
  guards: readonly Guard[];
  /** The table row that it is made for. */
  row: string | null;
  /** It belongs to a hook or fixture. */
  inSetup: boolean;
}

export interface TracedSkip extends Skip, Place {}

/** Something that the test puts in the place of real code. */
export interface StandIn extends Place {
  /** The replaced function's own name, or a module's specifier. */
  target: string;
}

export interface Trace {
  /** With those that cannot fail. A table gives each of its checks once for each row. */
  checks: TracedCheck[];
  /** The calls that it makes and that we did not follow, in order. */
  calls: Call[];
  /** The values that it stores in fields, as `target = value`. */
  stores: Expr[];
  skips: TracedSkip[];
  standIns: StandIn[];
  /** Where it ends the process with success, whatever has failed. */
  exits: Place[];
  /** False when it was too long or too deep to follow to its end, so that nothing about it is proven. */
  complete: boolean;
}

export const liveChecks = ({ checks }: Trace): TracedCheck[] => checks.filter(({ inert }) => inert === null);
