// Notes what a call that we do not follow does to the test.

import type { Call, Expr } from "../../../languages/code";
import { operatorExpr } from "../../../languages/exprs";
import { constantOf } from "./constants";
import { type Frame, isReached } from "./frame";
import { noteMock } from "./stand-ins";
import { plain, unknown } from "./values";

export const exitsWithSuccess = ({ role, args: [code] }: Call): boolean =>
  role === "exit" && (code === undefined || constantOf(code) === 0 || constantOf(code) === null);

export function noteEffects(call: Call, written: Call, frame: Frame): void {
  if (!isReached(frame)) return;
  const { walk, scope, line, within, guards } = frame;
  const { trace } = walk;
  // Making the same call again is taken to change nothing more.
  if (trace.calls.at(-1)?.text !== call.text) walk.epoch++;
  trace.calls.push(call);
  if (call.role === "mock") noteMock(written, frame);
  if (exitsWithSuccess(call) && within !== "callback" && guards.length === 0 && !frame.hedged)
    trace.exits.push({ path: scope.path, line });
  if (call.role === "skip") {
    const kind = /xfail/i.test(call.name) ? "expected_failure" : "skip";
    trace.skips.push({ kind, condition: conditionOf(frame), path: scope.path, line });
  }
}

/** Under what condition a step skips the whole test. Null when it always does. */
function conditionOf({ guards, hedged, within, row }: Frame): Expr | null {
  const parts = guards.map(({ condition, holds }) => (holds ? condition : plain(operatorExpr("not", condition))));
  if (parts.length > 0) return unknown(parts.map(({ text }) => text).join(" and "));
  if (row !== null) return unknown(`the row is ${row}`);
  if (within !== "test") return unknown(`a ${within} runs`);
  return hedged ? unknown("it gets that far") : null;
}
