// Notes what a test puts in the place of real code.

import type { Call, Expr } from "../../../languages/code";
import { operatorExpr } from "../../../languages/exprs";
import { type Frame, lookUp } from "./frame";
import { callsIn, isPlainName, labelOf, named, plain } from "./values";

const add = ({ walk, scope, line }: Frame, target: string): number =>
  walk.trace.standIns.push({ target, path: scope.path, line });

/** `patch("a.b.f")`, `spyOn(b, "f")`, `Patch(b.F, …)`, `when(b.f())` and `mock("./b")` all name their target early. */
export function noteMock(call: Call, frame: Frame): void {
  const [first, second] = call.args;
  const chosen = first?.kind !== "literal" && second?.kind === "literal" ? second : first;
  if (!chosen || chosen.kind === "function") return;
  const label = chosen.kind === "call" ? chosen.name : labelOf(chosen).replace(/\.class$/, "");
  const isSpecifier = label.includes("/") || /^(do|unstable_)?mock(Module)?$|^module$/i.test(call.name);
  add(frame, isSpecifier && chosen.kind === "literal" ? label : (label.split(".").at(-1) as string));
}

const isFake = (value: Expr): boolean =>
  value.kind === "function" || callsIn(value).some(({ name }) => /^(\w*Mock|fn|stub|fake)$/.test(name));

export function noteStore(target: string, value: Expr, frame: Frame): void {
  if (isFake(value) && !(isPlainName(target) && lookUp(frame.scope, target)))
    add(frame, target.split(".").at(-1) as string);
  if (!isPlainName(target) && !frame.inSetup)
    frame.walk.trace.stores.push(plain(operatorExpr("=", named(target), value)));
}
