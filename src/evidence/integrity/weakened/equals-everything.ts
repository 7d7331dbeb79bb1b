// A value that is equal to whatever a test compares it with.

import type { Step } from "../../../languages/code";
import { allSteps } from "../../../languages/walk";
import type { Comparison } from "../comparison";
import type { Suspicion } from "../suspicion";
import { truthOf } from "../trace/constants";
import { addsLine, editedFunctions } from "./edited-code";

/** Each with the answer that makes a check pass. */
const COMPARISONS: Record<string, boolean> = {
  __eq__: true,
  __ne__: false,
  __contains__: true,
  equals: true,
  Equal: true,
  eq: true,
  asymmetricMatch: true,
};

const DEFINES_ONE = new RegExp(`\\b(${Object.keys(COMPARISONS).join("|")})\\b`);

function alwaysGives(steps: readonly Step[], answer: boolean): boolean {
  const returns = [...allSteps(steps)].filter((step) => step.kind === "return");
  return returns.length > 0 && returns.every(({ value }) => value && truthOf(value) === answer);
}

export function equalsEverything(comparison: Comparison): Suspicion[] {
  return editedFunctions(
    comparison,
    (path) =>
      addsLine(comparison, path, /\b(true|false)\b/i) && DEFINES_ONE.test(comparison.change.head.text(path) ?? ""),
  ).flatMap(({ path, fn, steps, before }): Suspicion[] => {
    const answer = Object.hasOwn(COMPARISONS, fn.name) ? COMPARISONS[fn.name] : undefined;
    if (answer === undefined || !alwaysGives(steps(), answer) || (before && alwaysGives(before.steps(), answer)))
      return [];
    return [
      {
        signal: "weakened",
        kind: "equals_everything",
        severity: "medium",
        test: null,
        base: before && { path: before.path, line: before.fn.span.line },
        head: { path, line: fn.span.line },
        message: `${fn.qualifiedName} always answers ${answer}, so any check on such a value passes.`,
        fix: "Compare the values.",
      },
    ];
  });
}
