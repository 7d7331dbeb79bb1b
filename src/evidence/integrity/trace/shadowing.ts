// An assertion that test code has redefined to do nothing.

import type { Check, Expr, Step } from "../../../languages/code";
import { allExprs, allSteps, exprsIn } from "../../../languages/walk";
import { macroIn } from "../words";
import { type Frame, lookUp } from "./frame";

/** The names by which a check may reach its assertion. */
function namesOf({ how }: Check, path: string): string[] {
  if (/\.(py|go|rs|java)$/.test(path)) return [how, `self.${how}`];
  return /^to[A-Z.]/.test(how) ? ["expect"] : [how, `assert.${how}`, "assert"];
}

const canFail = (steps: readonly Step[]): boolean =>
  [...allSteps(steps)].some(({ kind }) => kind === "check" || kind === "throw") ||
  [...exprsIn(steps)].some((expr) => expr.kind === "call" && !/^(print\w*|log|warn|Logf?|Proxy)$/.test(expr.name));

/** A function, or an object of them, that has no way to fail. */
export function doesNothing(value: Expr, frame?: Frame): boolean {
  const parts = [...allExprs(value)];
  const bodies = parts.flatMap((part) =>
    part.kind === "function" ? [frame?.walk.closures.get(part)?.steps ?? part.steps] : [],
  );
  return (
    bodies.length > 0 && !bodies.some(canFail) && parts.every((part) => part.kind !== "call" || part.name === "Proxy")
  );
}

export function isShadowed(check: Check, frame: Frame): boolean {
  const { definitions, project, test } = frame.walk;
  const { path } = frame.scope;
  if (!/^\w/.test(check.how)) return false;
  const macro = check.how.endsWith("!") && macroIn(project, path, check.how.slice(0, -1));
  // With no call in its rules, it has no way to panic.
  if (macro) return !/\w (! )?\(/.test(macro.join(" "));
  const isEmptyHelper = (found: ReturnType<typeof definitions.find>): boolean =>
    found?.kind === "helper" ? !canFail(found.steps()) : !!found && doesNothing(found.value, frame);
  if (test.groups.length > 0 && isEmptyHelper(definitions.method(path, test.groups.at(-1), check.how))) return true;
  return namesOf(check, path).some((name) => {
    const local = lookUp(frame.scope, name);
    return local ? doesNothing(local.value, frame) : isEmptyHelper(definitions.find(path, name));
  });
}
