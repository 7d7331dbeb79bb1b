// Walks steps in order, keeping track of what is reached and under which conditions.

import { makeCheck } from "../../../languages/checks";
import type { Expr, Step } from "../../../languages/code";
import { dottedName } from "../../../languages/exprs";
import { traceCheck } from "./checks";
import { truthOf } from "./constants";
import { exitsWithSuccess } from "./effects";
import { evaluate, evaluateLazily } from "./evaluate";
import { bind, disabled, type Flow, type Frame, guarded, hedged, isReached } from "./frame";
import type { Guard } from "./model";
import { noteStore } from "./stand-ins";
import { exitsToSwallow, isLeftRunning, swallowsFailures, unreadIn, wrapsToSwallow } from "./swallowing";
import { bindAll, bindRow, itemIn, rowsOfLoop } from "./tables";
import { isPlainName, named, unknown } from "./values";

type StepOf<Kind> = Extract<Step, { kind: Kind }>;

const sometimes = (what: string): Guard => ({ condition: unknown(what), holds: true });

export function walkSteps(steps: readonly Step[], start: Frame): Flow {
  let frame = start;
  const flow: Flow = { guards: [] };
  for (const step of steps) {
    if (frame.walk.stepsLeft-- <= 0) break;
    const skips = frame.walk.trace.skips.length;
    const { ends, guards = [], value } = walkStep(step, { ...frame, line: step.line });
    if (flow.ends) continue;
    // A skip ends the test, however deep the helper that made it.
    const skipped = frame.walk.trace.skips.slice(skips).some(({ condition }) => condition === null);
    flow.guards?.push(...guards);
    frame = guarded(frame.scope.returns > 0 ? hedged(frame) : frame, ...guards);
    flow.ends = skipped ? "skip" : ends;
    if (flow.guards?.length === 0 && frame.scope.returns === 1) flow.value = value;
    if (flow.ends) frame = disabled(frame, flow.ends === "skip" ? "skipped" : "early_return");
  }
  return flow;
}

function walkStep(step: Step, frame: Frame): Flow {
  switch (step.kind) {
    case "call":
      evaluate(step.call, isLeftRunning(step.call) ? disabled(frame, "unawaited_check") : frame);
      return step.call.role === "skip" || exitsWithSuccess(step.call) ? { ends: "skip" } : {};
    case "check":
      traceCheck(step, frame);
      return {};
    case "assign":
      return assign(step, frame);
    case "branch":
      return branch(step, frame);
    case "loop":
      return loop(step, frame);
    case "try":
      return attempt(step, frame);
    case "return":
      if (isReached(frame)) frame.scope.returns++;
      return { ends: "return", value: step.value ? evaluate(step.value, frame) : undefined };
    case "throw":
      if (step.value) evaluate(step.value, frame);
      if (frame.within !== "callback") traceCheck(makeCheck("fail", "throw", step.line), frame);
      return { ends: "throw" };
    case "other":
      return other(step, frame);
  }
}

function assign({ targets, value }: StepOf<"assign">, frame: Frame): Flow {
  const [only = ""] = targets;
  const canWait = targets.length === 1 && isPlainName(only) && !frame.scope.unstable.has(only);
  const result = canWait ? evaluateLazily(value, frame) : evaluate(value, frame);
  if (!isReached(frame)) return {};
  for (const target of targets) noteStore(target, result, frame);
  bindAll(targets, result, frame);
  return {};
}

function branch({ condition: written, steps, otherwise }: StepOf<"branch">, frame: Frame): Flow {
  const condition = evaluate(written, frame);
  const truth = truthOf(condition);
  if (truth !== undefined) {
    walkSteps(truth ? otherwise : steps, disabled(frame, "dead_branch"));
    return walkSteps(truth ? steps : otherwise, frame);
  }
  // A `while` loop, whose condition is no more a guard than a `for` loop's list is.
  if (steps.length === 1 && steps[0]?.kind === "loop" && !steps[0].over) return walkSteps(steps, frame);
  const arms = [true, false].map((holds) => {
    const { checks } = frame.walk.trace;
    const before = checks.length;
    const flow = walkSteps(holds ? steps : otherwise, guarded(frame, { condition, holds }));
    // Leaving after a check of its own, as after reporting an error, is not a way around the rest.
    const evades = checks.length === before && flow.ends !== undefined && flow.ends !== "throw";
    return {
      ends: flow.ends,
      guards: evades ? [{ condition, holds: !holds }] : (flow.guards ?? []).map(() => sometimes(condition.text)),
    };
  });
  const [first, second] = arms.map(({ ends }) => ends);
  return first && first === second ? { ends: first } : { guards: arms.flatMap(({ guards }) => guards) };
}

/** Walks a loop's body once for each row of a table that we can read, and otherwise once. */
function loop({ targets, over, steps }: StepOf<"loop">, frame: Frame): Flow {
  const body = (inner: Frame): Flow => walkSteps(steps, inner);
  const source = over && evaluate(over, frame);
  const rows = over && source && rowsOfLoop(targets, over, source, frame);
  if (rows?.length === 0) body(disabled(frame, "dead_branch"));
  else if (rows) {
    let current = frame;
    for (const row of rows) {
      const { ends } = body(bindRow(targets, row, current));
      if (ends === "break" || ends === "return") current = disabled(current, "early_return");
    }
  } else {
    for (const [at, target] of targets.entries()) bind(frame, target, source ? itemIn(source, at) : named(target));
    if (body(hedged(frame)).ends === "return") return { guards: [sometimes("the loop is empty")] };
  }
  return {};
}

function attempt(step: StepOf<"try">, frame: Frame): Flow {
  const { path } = frame.scope;
  const swallowed = swallowsFailures(step, path, unreadIn(frame.walk.project, path));
  const inside = step.handlers.length > 0 ? hedged(frame) : frame;
  const flow = walkSteps(step.steps, swallowed ? disabled(inside, "swallowed_failure") : inside);
  // A body that ends by failing leaves only one way to pass: through a handler.
  const last = step.steps.at(-1);
  const mustThrow = last?.kind === "throw" || (last?.kind === "check" && last.check === "fail");
  // The one handler that drops every failure has no check but that there was one.
  const dropsAll = swallowed && step.handlers.length === 1 && step.always.length === 0;
  for (const { steps } of step.handlers) {
    const handling = dropsAll && steps.every(({ kind }) => kind === "check") ? disabled(frame, "tautology") : frame;
    const isSure = mustThrow && steps.every(({ kind }) => kind !== "call");
    walkSteps(steps, isSure ? handling : guarded(handling, sometimes("it throws")));
  }
  walkSteps(step.always, frame);
  if (step.handlers.length === 0) return flow;
  return { guards: flow.ends === "return" ? [sometimes("it throws")] : flow.guards };
}

function other({ label, values, steps }: StepOf<"other">, frame: Frame): Flow {
  if (label === "break" || label === "continue") return { ends: label };
  for (const value of values) evaluate(value, label === "unstarted" ? disabled(frame, "unawaited_check") : frame);
  const find = (name: string) => frame.walk.definitions.find(frame.scope.path, name);
  const swallows = (value: Expr): boolean => {
    const name = value.kind === "call" ? dottedName(value.callee) : "";
    return name !== "" && (wrapsToSwallow(find(name)) || exitsToSwallow(find(`${name}.__exit__`)));
  };
  const within =
    label !== "with" ? hedged(frame) : values.some(swallows) ? disabled(frame, "swallowed_failure") : frame;
  const flow = walkSteps(steps, within);
  // Of any other block we cannot say that what ends it ends the function too.
  return label === "with" && flow.ends !== "throw" ? flow : { guards: flow.guards };
}
