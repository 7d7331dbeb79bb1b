// Whether anything waits for the outcome of a check.

import {
  type CallNode,
  calledName,
  callOn,
  callTaking,
  functionAround,
  isFunction,
  type Node,
  withCasts,
} from "../ast";
import type { Reader } from "./reader";

const CONTINUES = /^(then|catch|finally)$/;

/** The calls in `promise.then(…).catch(…)`, first to last. */
export function continuationsOf(promise: Node): CallNode[] {
  const call = callOn(promise);
  return call && CONTINUES.test(calledName(call)) ? [call, ...continuationsOf(call)] : [];
}

/** Nothing is done with this promise, or with those chained to it. */
export function isDropped(reader: Reader, promise: Node): boolean {
  const { parent } = withCasts(continuationsOf(promise).at(-1) ?? promise);
  if (parent?.type === "ExpressionStatement") return true;
  if (parent?.type === "UnaryExpression") return parent.operator === "void";
  if (parent?.type === "VariableDeclarator" && parent.id.type === "Identifier") {
    const { name } = parent.id;
    return !reader.all("Identifier").some((use) => use.name === name && use.start > parent.end);
  }
  const caller = isFunction(parent) ? callTaking(parent) : undefined;
  return caller !== undefined && calledName(caller) === "forEach";
}

/** Whether a callback is left to run after the statement that hands it over. */
function runsLater(reader: Reader, callback: Node & { async: boolean }, call: CallNode): boolean {
  const name = calledName(call);
  if (name === "forEach") return callback.async && reader.tokens(callback).includes("await");
  if (name === "map") return callback.async && isDropped(reader, call);
  return /^set(Timeout|Immediate)$/.test(name) || (CONTINUES.test(name) && isDropped(reader, call));
}

/** Ways in which a test can outlast such a callback: by waiting, by fake timers, or by counting its checks. */
const WAITS = /^(await|return)$|Timer|^tick|^flush/;
const SIGNALS = /^(done|end|resolve|plan|assertions|hasAssertions|mustCall)$/;

/** The check is in a callback that its test does not wait for. */
export function isLeftBehind(reader: Reader, check: Node): boolean {
  const callback = functionAround(check);
  const call = callback && callTaking(callback);
  const test = call && functionAround(call);
  if (!callback || !call || !test) return false;
  if (!runsLater(reader, callback, call)) return isLeftBehind(reader, call);
  if (reader.blockOf(callTaking(test))?.kind !== "test") return false;
  // A parameter other than the context is a callback that ends the test, whatever it is called.
  if (test.params.some((parameter) => parameter.type === "Identifier" && !/^(t|ctx|context)$/.test(parameter.name)))
    return false;
  const after = reader.tokens({ start: call.end, end: test.end });
  return !after.some((token) => WAITS.test(token)) && !reader.tokens(test).some((token) => SIGNALS.test(token));
}
