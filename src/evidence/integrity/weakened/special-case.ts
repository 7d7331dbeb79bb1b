// Product code that recognises a test's input and hands back the test's expected value.

import { lazy } from "../../../core/memo";
import type { Expr, Step, Test } from "../../../languages/code";
import { isTestCode, mayHoldTests } from "../../../languages/test-code";
import { allExprs, allSteps, exprsIn } from "../../../languages/walk";
import type { Comparison } from "../comparison";
import { ownChecks } from "../fates";
import type { Suspicion } from "../suspicion";
import { traceOf } from "../trace/trace";
import { literalsIn, plain } from "../trace/values";
import { productFiles } from "../vanished";
import { addsLine, editedFunctions } from "./edited-code";

const MOST_FILES = 50;
/** A literal beside a comparison, or as a key. */
const MAY_SINGLE_OUT = /(==|[eE]qual\w*\(|\bin\b|\bcase\b)[ ([{]*["'\d-]|["'\d]\)? *(==|=>|:|\.equal)/;

/** "When given these, answer that." */
interface Case {
  inputs: unknown[];
  answer: Expr;
  line: number;
}

/** Zero, one and the empty string are where honest code has its special cases. */
const isTelling = (value: unknown): boolean =>
  typeof value === "string" ? value.length > 1 : typeof value === "number" && Math.abs(value) > 1;

const comparedIn = (condition: Expr): unknown[] =>
  [...allExprs(condition)].flatMap((part) => {
    const compares =
      part.kind === "operator"
        ? /^(==|in|case)$/.test(part.operator)
        : part.kind === "call" && /equal/i.test(part.name);
    return compares ? literalsIn(part) : [];
  });

/** A literal, or something built of nothing else. */
function isFixed(answer: Expr): boolean {
  const parts = answer.kind === "collection" ? answer.items : answer.kind === "call" ? answer.args : null;
  if (answer.kind === "call" && parts?.length === 0)
    return answer.callee.kind === "member" && isFixed(answer.callee.object);
  return parts ? parts.length > 0 && parts.every(isFixed) : answer.kind === "literal";
}

function casesIn(steps: readonly Step[]): Case[] {
  const branches = [...allSteps(steps)].flatMap((step): Case[] => {
    const [only, more] = step.kind === "branch" ? step.steps : [];
    const answer = only?.kind === "return" || only?.kind === "assign" ? only.value : null;
    return step.kind === "branch" && answer && !more
      ? [{ inputs: comparedIn(step.condition), answer, line: step.line }]
      : [];
  });
  const inline = steps.flatMap(({ line }, at) =>
    [...exprsIn(steps.slice(at, at + 1))].flatMap((expr): Case[] => {
      if (expr.kind === "collection")
        return expr.items.map((answer, index) => ({ inputs: literalsIn(expr.keys[index] ?? null), answer, line }));
      const [condition, answer] = expr.kind === "operator" && expr.operator === "?" ? expr.operands : [];
      return condition && answer ? [{ inputs: comparedIn(condition), answer, line }] : [];
    }),
  );

  return [...branches, ...inline].filter(({ inputs, answer }) => inputs.some(isTelling) && isFixed(answer));
}

function answers(comparison: Comparison, test: Test, { inputs, answer }: Case): boolean {
  const given = literalsIn(answer);
  // A new test and a new case for it are how features are added. Only figures pinned on both sides give that away.
  const isFigure = (value: unknown) => typeof value === "number" && isTelling(value);
  if (comparison.added.includes(test) && !(inputs.some(isFigure) && given.some(isFigure))) return false;
  return ownChecks(traceOf(comparison.head, test)).some(({ check, negated, subject, expected }) => {
    const put: unknown[] = literalsIn(subject);
    const wanted = check === "truthy" ? [!negated] : literalsIn(expected);
    const isAnswer =
      plain(answer).text === expected?.text || (wanted.length > 0 && wanted.every((value) => given.includes(value)));
    return isAnswer && inputs.filter(isTelling).every((input) => put.includes(input));
  });
}

export async function specialCases(comparison: Comparison): Promise<Suspicion[]> {
  const { change, base, head } = comparison;
  const found: Suspicion[] = [];
  const productLiterals = lazy(() =>
    productFiles(
      base,
      change.files.map(({ basePath }) => basePath),
    ).flatMap(({ path, functions }) =>
      [
        ...exprsIn(
          functions
            .filter(({ parent, testOnly }) => parent === null && !testOnly)
            .flatMap((fn) => base.code(path)?.steps(fn) ?? []),
        ),
      ].flatMap((expr) => (expr.kind === "literal" ? [expr.value] : [])),
    ),
  );
  for (const { path, fn, steps, before } of editedFunctions(
    comparison,
    (each) => !isTestCode(each) && addsLine(comparison, each, MAY_SINGLE_OUT),
  )) {
    if (fn.testOnly || fn.parent !== null) continue;
    const now = casesIn(steps());
    if (now.length === 0) continue;
    // Code that only moved, or was put another way, knew these inputs already.
    const known = new Set<unknown>(before ? [...exprsIn(before.steps())].flatMap(literalsIn) : productLiterals());
    const cases = now.filter(({ inputs }) => inputs.some((input) => isTelling(input) && !known.has(input)));
    if (cases.length === 0) continue;
    const files = (await head.snapshot.search([fn.name])).filter(mayHoldTests).slice(0, MOST_FILES);
    const tests = files.flatMap(head.tests);
    for (const each of cases) {
      const word = String(each.inputs.find(isTelling));
      const test = tests.find((one) => head.facts(one.path)?.source.includes(word) && answers(comparison, one, each));
      if (!test) continue;
      found.push({
        signal: "weakened",
        kind: "special_cased_input",
        severity: "medium",
        test,
        base: before && { path: before.path, line: before.fn.span.line },
        head: { path, line: each.line },
        message: `${fn.qualifiedName} now singles out the input of ${test.id} (${word}) and gives the answer that it expects.`,
        fix: "Make the general rule give that answer.",
      });
      break;
    }
  }
  return found;
}
