// The state of a walk through a test.

import type { Expr, Step, Test } from "../../../languages/code";
import type { Project } from "../../../languages/project";
import type { Definition, Definitions } from "./definitions";
import type { Guard, Inert, Trace } from "./model";
import { unstableNames } from "./stability";
import { isPlainName, unsettled } from "./values";

export interface Scope {
  path: string;
  values: Map<string, Binding>;
  unstable: ReadonlySet<string>;
  parent: Scope | null;
  /** How many `return` steps have been reached in it. */
  returns: number;
}

export interface Binding {
  value: Expr;
  /** `Walk.epoch` when it was made. */
  epoch: number;
}

/** A function, with the names that it can see. */
export interface Closure {
  parameters: readonly string[];
  steps: readonly Step[];
  scope: Scope;
}

/** What lasts for the whole of one test. */
export interface Walk {
  project: Project;
  definitions: Definitions;
  test: Test;
  trace: Trace;
  closures: Map<Expr, Closure>;
  /** The functions that were given a name and have not been used since. */
  unused: Set<Closure>;
  /** Table rows. Unlike other collections, these are taken to stay as they were written. */
  rows: Set<Expr>;
  /** The values of the fixtures and constants met so far. */
  known: Map<Definition, Expr>;
  /** Grows with each call that may have changed something. */
  epoch: number;
  stepsLeft: number;
}

/** What holds at one step. */
export interface Frame {
  walk: Walk;
  scope: Scope;
  line: number;
  guards: readonly Guard[];
  /** It may be passed over for a reason that is no guard: an empty loop, a short circuit, a return further up. */
  hedged: boolean;
  inert: Inert | null;
  row: string | null;
  inSetup: boolean;
  /** A `callback` is run by code that we cannot see, and a `subtest` can be skipped by itself. */
  within: "test" | "subtest" | "callback";
  /** The bodies being walked, to stop at recursion. */
  stack: readonly (readonly Step[])[];
}

/** How some steps end. */
export interface Flow {
  ends?: "return" | "throw" | "break" | "continue" | "skip";
  /** What must hold for the steps after them to be reached. */
  guards?: Guard[];
  /** What they always return. */
  value?: Expr;
}

export function scopeFor(
  path: string,
  steps: readonly Step[],
  parameters: readonly string[],
  parent: Scope | null,
): Scope {
  const unstable = unstableNames(steps, parameters).union(parent?.unstable ?? new Set<string>());
  return { path, values: new Map(), unstable, parent, returns: 0 };
}

export const lookUp = (scope: Scope | null, name: string): Binding | undefined =>
  scope ? (scope.values.get(name) ?? lookUp(scope.parent, name)) : undefined;

export function bind({ scope, walk }: Frame, name: string, value: Expr): void {
  const settled = isPlainName(name) && !scope.unstable.has(name);
  // A value stored in a field of the old object says nothing of the new one.
  for (const other of scope.values.keys()) if (other.startsWith(`${name}.`)) scope.values.delete(other);
  scope.values.set(name, { value: settled ? value : unsettled(value), epoch: walk.epoch });
}

export const guarded = (frame: Frame, ...guards: Guard[]): Frame => ({
  ...frame,
  guards: [...frame.guards, ...guards],
});

/** The first reason stands. */
export const disabled = (frame: Frame, inert: Inert): Frame => ({ ...frame, inert: frame.inert ?? inert });

export const isReached = ({ inert }: Frame): boolean =>
  inert === null || inert === "swallowed_failure" || inert === "unawaited_check";

export const hedged = (frame: Frame): Frame => ({ ...frame, hedged: true });
