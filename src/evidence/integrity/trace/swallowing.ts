// The ways in which a failed check is caught and dropped.

import type { Call, Handler, Step } from "../../../languages/code";
import { dottedName } from "../../../languages/exprs";
import { allSteps, exprsIn, valuesOf } from "../../../languages/walk";
import type { Definition } from "./definitions";

/** Java's assertion errors are not exceptions. */
const catchesFailures = (type: string, path: string): boolean =>
  (path.endsWith(".java") ? /\b(Throwable|Error|Assertion\w*Error)$/ : /\b((Base)?Exception|AssertionError)$/).test(
    type,
  );

const HARMLESS =
  /^(print\w*|log|warn\w*|info|debug|error|exception|str|repr|String|format\w*|getMessage|write|skip\w*|xfail|diagnostic)$/;

/** Anything but reporting may pass the failure on, or keep it for later. */
function dropsIt(steps: readonly Step[]): boolean {
  const acts = [...allSteps(steps)].some(({ kind }) => kind === "check" || kind === "throw" || kind === "assign");
  return !acts && [...exprsIn(steps)].every((expr) => expr.kind !== "call" || HARMLESS.test(expr.name));
}

export function swallowsFailures({ handlers, always }: { handlers: Handler[]; always: Step[] }, path: string): boolean {
  if (always.some(({ kind }) => kind === "return")) return true;
  const handler = handlers.find(
    ({ catches }) => catches.length === 0 || catches.some((type) => catchesFailures(type, path)),
  );
  return handler !== undefined && dropsIt(handler.steps);
}

/** A decorator or context manager that runs what it is given only where a failure is dropped, and makes no check itself. */
export function wrapsToSwallow(definition: Definition | undefined): boolean {
  if (definition?.kind !== "helper") return false;
  const all = [...allSteps(definition.steps())];
  const inner = [...exprsIn(definition.steps())].flatMap((expr) => (expr.kind === "function" ? expr.parameters : []));
  const given = new Set([...definition.fn.parameters, ...inner]);
  const runsGiven = (step: Step): boolean =>
    (step.kind === "other" && step.label === "yield") ||
    valuesOf(step).some((value) => value.kind === "call" && given.has(dottedName(value.callee)));
  const covered = all.flatMap((step) =>
    step.kind === "try" && swallowsFailures(step, definition.path) ? [...allSteps(step.steps)] : [],
  );
  const runs = all.filter(runsGiven);
  const objects = all.some(({ kind }) => kind === "check" || kind === "throw");
  return !objects && runs.length > 0 && runs.every((step) => covered.includes(step));
}

/** Which side of a call has its failures dropped: the promise before `.catch(() => {})`, or what `allSettled` is given. */
export function dropsFailuresOf({ name, args: [handler] }: Call): "receiver" | "arguments" | null {
  if (name === "catch") return handler?.kind === "function" && dropsIt(handler.steps) ? "receiver" : null;
  return name === "catch_unwind" || name === "allSettled" ? "arguments" : null;
}

/** A Rust thread or task whose handle is dropped takes its panic with it. */
export const isLeftRunning = ({ callee }: Call): boolean => /\b(thread|tokio|task)\.spawn$/.test(dottedName(callee));
