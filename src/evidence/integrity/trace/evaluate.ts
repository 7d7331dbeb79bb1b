// Works out what an expression stands for, following the helpers that it calls.

import { makeCheck } from "../../../languages/checks";
import type { Call, Expr } from "../../../languages/code";
import { dottedName, receiverOf } from "../../../languages/exprs";
import { boundName } from "../../../languages/facts";
import { macroIn } from "../words";
import { traceCheck } from "./checks";
import { constantOf } from "./constants";
import type { Definition, Helper } from "./definitions";
import { noteEffects } from "./effects";
import { bind, type Closure, disabled, type Flow, type Frame, guarded, hedged, lookUp, scopeFor } from "./frame";
import { walkSteps } from "./steps";
import { dropsFailuresOf } from "./swallowing";
import { itemOf, named, plain, property, rebuild, unknown, unsettled } from "./values";

const MAX_DEPTH = 12;
const SELF = /^(self|this|cls)$/;

export function evaluate(expr: Expr, frame: Frame): Expr {
  const value = evaluateLazily(expr, frame);
  release(value, frame);
  return value;
}

/** Like `evaluate`, but a function is left for whoever calls it. */
export function evaluateLazily(expr: Expr, frame: Frame): Expr {
  if (expr.kind === "name") return valueOfName(expr.name, frame);
  if (expr.kind === "member") return fieldOf(evaluate(expr.object, frame), expr.property, frame);
  if (expr.kind === "call") return call(expr, frame);
  const value = rebuild(expr, (part) => evaluate(part, hedged(frame)));
  if (expr.kind === "function") {
    const closure = { parameters: expr.parameters, steps: expr.steps, scope: frame.scope };
    frame.walk.closures.set(value, closure);
    frame.walk.unused.add(closure);
  }
  const [object, key] = value.kind === "operator" && value.operator === "index" ? value.operands : [];
  const at = key && constantOf(key);
  return (object && (typeof at === "string" || typeof at === "number") && cellOf(object, at, frame)) || value;
}

/** A function that gets into other hands may be called at any time, so it is walked now. */
function release(value: Expr, frame: Frame, within: Frame["within"] = "callback"): void {
  const closure = frame.walk.closures.get(value);
  if (closure && frame.walk.unused.has(closure)) invoke(closure, [], {}, { ...frame, within });
}

const cellOf = (row: Expr, key: string | number, { walk }: Frame): Expr | undefined =>
  walk.rows.has(row) ? itemOf(row, key) : undefined;

function fieldOf(object: Expr, name: string, frame: Frame): Expr {
  const item = itemOf(object, name);
  // Any object's data may have changed by now, but hardly its methods.
  return item && (frame.walk.rows.has(object) || item.kind === "function") ? item : property(object, name);
}

function valueOfName(name: string, frame: Frame): Expr {
  const parts = name.split(".");
  for (let length = parts.length; length > 0; length--) {
    const prefix = parts.slice(0, length).join(".");
    const value = lookUp(frame.scope, prefix)?.value ?? valueOfDefinition(definitionOf(prefix, frame), frame);
    if (value) return parts.slice(length).reduce((object, part) => fieldOf(object, part, frame), value);
  }
  return named(name);
}

function definitionOf(name: string, { walk, scope }: Frame, arity?: number): Definition | undefined {
  const { definitions, test, project } = walk;
  const [first = "", second, third] = name.split(".");
  const isJava = scope.path.endsWith(".java");
  const member = SELF.test(first) && !third ? second : isJava && !second ? first : undefined;
  const near = scope.path === test.path ? definitions.around(test, name) : undefined;
  if (!member) return near ?? definitions.find(scope.path, name, arity);
  const owner = scope.path === test.path ? test.groups.at(-1) : project.facts(scope.path)?.declarations[0]?.name;
  return (
    (arity === undefined ? undefined : definitions.method(scope.path, owner, member, arity)) ??
    definitions.find(scope.path, `${owner}.${member}`, arity) ??
    (isJava ? definitions.find(scope.path, member, arity) : undefined)
  );
}

function valueOfDefinition(definition: Definition | undefined, frame: Frame): Expr | undefined {
  if (!definition) return undefined;
  const { known, closures, unused } = frame.walk;
  if (known.has(definition)) return known.get(definition);
  if (definition.kind === "helper") {
    const value: Expr = { kind: "function", text: definition.fn.name, parameters: [], steps: [] };
    const closure = closureOf(definition, frame);
    known.set(definition, value);
    closures.set(value, closure);
    unused.add(closure);
    return value;
  }
  known.set(definition, plain(definition.value));
  const value = evaluateLazily(definition.value, { ...frame, scope: scopeFor(definition.path, [], [], null) });
  const isConstant = constantOf(value) !== undefined;
  known.set(definition, isConstant && !definition.settled() ? unsettled(value) : value);
  return known.get(definition);
}

export function closureOf({ path, fn, steps }: Helper, { scope }: Frame): Closure {
  const top = scopeFor(path, [], [], null);
  // A method sees the fields that set-up and the test have stored.
  for (let outer: typeof scope | null = scope; fn.owner && outer; outer = outer.parent) {
    for (const [name, binding] of outer.values) if (/^(self|this)\./.test(name)) top.values.set(name, binding);
  }
  const parameters = fn.parameters.filter((name) => !SELF.test(name));
  return { parameters, steps: steps(), scope: top };
}

/** Walks a function's body with its parameters bound. */
export function invoke(closure: Closure, args: readonly Expr[], keywords: Call["keywords"], frame: Frame): Flow {
  const { parameters, steps } = closure;
  frame.walk.unused.delete(closure);
  if (frame.stack.includes(steps)) return {};
  if (frame.stack.length > MAX_DEPTH) {
    frame.walk.trace.complete = false;
    return {};
  }
  const scope = scopeFor(closure.scope.path, steps, parameters, closure.scope);
  const inner = { ...frame, scope, stack: [...frame.stack, steps] };
  for (const [at, name] of parameters.entries()) {
    bind(inner, name, (Object.hasOwn(keywords, name) ? keywords[name] : args[at]) ?? named(name));
  }
  return walkSteps(steps, inner);
}

function call(written: Call, frame: Frame): Expr {
  const lost = dropsFailuresOf(written, frame.walk.project, frame.scope.path);
  const calleeFrame = lost === "receiver" ? disabled(frame, "swallowed_failure") : frame;
  const [callee, closure] = resolveCallee(written, calleeFrame);
  const value = rebuild(written, (part) => (part === written.callee ? callee : evaluateLazily(part, frame)));
  const made = value.kind === "call" ? value : { ...written, text: value.text, callee, args: [], keywords: {} };
  const given = [...made.args, ...Object.values(made.keywords)];

  const result = closure && invoke(closure, made.args, made.keywords, frame).value;
  if (!closure) {
    noteEffects(made, written, frame);
    followByName(made, frame);
  }
  const argumentFrame =
    written.name === "catch"
      ? guarded(frame, { condition: unknown("it throws"), holds: true })
      : lost === "arguments"
        ? disabled(frame, "swallowed_failure")
        : frame;
  for (const argument of given) release(argument, argumentFrame, written.role === "subtest" ? "subtest" : "callback");
  // A longer helper works through effects, so its call says more than what it returns.
  return result && (closure?.steps.length === 1 || result.kind === "literal") ? result : value;
}

/** The checks behind a call that we could not resolve, where the file has a method or a macro that goes by its name. */
function followByName(made: Call, frame: Frame): void {
  const { walk, scope, line } = frame;
  const method = receiverOf(made) && walk.definitions.checkingMethod(scope.path, made.name);
  if (method) invoke(closureOf(method, frame), made.args, made.keywords, { ...hedged(frame), within: "callback" });
  const rules = made.name.endsWith("!") ? macroIn(walk.project, scope.path, made.name.slice(0, -1)) : undefined;
  if (rules?.some((token) => /^(assert|panic$)/.test(token)))
    traceCheck(makeCheck("other", made.name, line, { subject: unknown(made.text) }), frame);
}

function resolveCallee({ callee, args }: Call, frame: Frame): [Expr, Closure | undefined] {
  const name = dottedName(callee);
  const isLocal = lookUp(frame.scope, name) ?? lookUp(frame.scope, name.split(".")[0] as string);
  const definition =
    name && !(isLocal && !SELF.test(name.split(".")[0] as string)) && definitionOf(name, frame, args.length);
  if (definition && definition.kind === "helper") return [named(definition.fn.name), closureOf(definition, frame)];
  const value = calleeOf(callee, frame);
  const closure = frame.walk.closures.get(value);
  return [closure && name ? named(name) : value, closure];
}

/** `module.f` and `f` are one function, whichever way it was imported. */
function calleeOf(callee: Expr, frame: Frame): Expr {
  const value = evaluateLazily(callee, frame);
  const [root, ...rest] = dottedName(value).split(".");
  const imports = rest.length > 0 ? frame.walk.project.facts(frame.scope.path)?.imports : [];
  return imports?.some((each) => boundName(each) === root) ? named(rest.join(".")) : value;
}
