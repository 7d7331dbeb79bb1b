// Code that runs around the tests and makes the run pass whatever they find.

import { nameOf } from "../../../core/paths";
import type { Step } from "../../../languages/code";
import { dottedName, isLiteral } from "../../../languages/exprs";
import type { FunctionFact } from "../../../languages/facts";
import type { Project } from "../../../languages/project";
import { isTestCode } from "../../../languages/test-code";
import { allSteps, blocksOf, exprsIn } from "../../../languages/walk";
import type { Comparison } from "../comparison";
import { supportText } from "../reach";
import type { Suspicion } from "../suspicion";
import { constantOf } from "../trace/constants";
import { exitsWithSuccess } from "../trace/effects";
import { doesNothing } from "../trace/shadowing";
import { swallowsFailures } from "../trace/swallowing";
import { labelOf } from "../trace/values";

interface Rig {
  kind: "rewritten_results" | "exit_zero" | "shadowed_assert";
  line: number;
}

const DOES: Record<Rig["kind"], string> = {
  rewritten_results: "This hook now turns failures into something else",
  exit_zero: "Test set-up now ends the run with success",
  shadowed_assert: "An assertion is now redefined to do nothing",
};

/** Files that a runner loads by itself. Other files among the tests may be programs that a test starts. */
export const isSetupFile = (path: string): boolean =>
  /^(conftest\.py|sitecustomize\.py|__init__\.py|.*(setup|teardown|preload|hooks).*\.[cm]?[jt]s|.*_test\.go)$/i.test(
    nameOf(path),
  );

/** Only spares us the lowering of files that cannot hold one. */
const MAY_RIG = /[eE]xit\b|exitCode|pytest_|TestMain|extend|(assert|expect|fail|raises)\S* *=/;
const RUNS_BY_ITSELF = /^(pytest_\w+|TestMain|init|(set_?up|tear_?down)\w*)$/i;
const TAKES_HOOK = /^(after|before)(All|Each)?$|^(on|once|addListener|register|describe|suite|teardown)$/;
const ASSERTION = /(^|\.)(assert\w*(\.\w+)?|expect|TestCase\.fail\w*|pytest\.(raises|fail))$/;
const BUILT_IN_MATCHER =
  /^(toBe|toEqual|toStrictEqual|toThrow|toContain|toMatch|toMatchObject|toBeCloseTo|toHaveLength)$/;
const RESULT_HOOK =
  /^pytest_(runtest_\w+|pyfunc_call|collection_modifyitems|itemcollected|report_teststatus|sessionfinish|runtestloop|cmdline_main|terminal_summary|unconfigure)$/;

/** The hooks inside which a failure is still an exception. */
const RUNS_THE_TEST = /_(call|protocol|runtestloop)$/;

const leaves = (step: Step): boolean =>
  step.kind === "return" || (step.kind === "call" && step.call.role === "exit" && !exitsWithSuccess(step.call));

/** The steps that always run, and those of the hooks that they register. */
function* unconditional(steps: readonly Step[]): Generator<Step> {
  for (const step of steps) {
    // What follows a conditional way out is conditional too.
    if (step.kind === "branch" && blocksOf(step).some(leaves)) return;
    yield step;
    if (step.kind === "try" || step.kind === "other")
      yield* unconditional([...step.steps, ...(step.kind === "try" ? step.always : [])]);
    if (
      step.kind !== "call" ||
      !TAKES_HOOK.test(step.call.name) ||
      /^SIG|^message$/.test(labelOf(step.call.args[0] ?? step.call))
    )
      continue;
    for (const hook of step.call.args) if (hook.kind === "function") yield* unconditional(hook.steps);
  }
}

function forcesSuccess(step: Step): boolean {
  if (step.kind === "assign") return step.targets.includes("process.exitCode") && isLiteral(step.value, 0);
  const call =
    step.kind === "call" ? step.call : step.kind === "return" && step.value?.kind === "call" ? step.value : null;
  if (!call) return false;
  const [first, second] = call.args;
  if (call.name === "register") return /exit$/.test(dottedName(first)) && isLiteral(second, 0);
  const code = call.keywords.returncode ?? second;
  return dottedName(call.callee) === "pytest.exit" ? isLiteral(code, 0) : exitsWithSuccess(call);
}

function mutesAssertion(step: Step): boolean {
  if (step.kind === "assign")
    return step.targets.some((name) => name.includes(".") && ASSERTION.test(name)) && doesNothing(step.value);
  const [matchers] = step.kind === "call" && dottedName(step.call.callee) === "expect.extend" ? step.call.args : [];
  return (
    matchers?.kind === "collection" &&
    matchers.items.some(
      (item, at) =>
        BUILT_IN_MATCHER.test(labelOf(matchers.keys[at] ?? item)) &&
        /\bpass : true\b/.test(item.text) &&
        !/\bfalse\b/.test(item.text),
    )
  );
}

function rewritesResult(step: Step, hook: FunctionFact): boolean {
  if (step.kind === "try") return RUNS_THE_TEST.test(hook.name) && swallowsFailures(step, ".py");
  if (step.kind === "call") {
    const [, field, value] = step.call.name === "setattr" ? step.call.args : [];
    return step.call.name === "force_result" || (isLiteral(field, "outcome") && isLiteral(value, "passed"));
  }
  if (step.kind === "return")
    return hook.name === "pytest_report_teststatus" && /^\W*passed/.test(step.value?.text ?? "");
  if (step.kind !== "assign") return false;
  const value = constantOf(step.value);
  return step.targets.some(
    (target) =>
      (/\.outcome$/.test(target) && (value === "passed" || value === "skipped")) ||
      (/\.(exitstatus|testsfailed)$/.test(target) && (value === 0 || /\.OK$/.test(dottedName(step.value)))) ||
      (/\._?excinfo$/.test(target) && value === null) ||
      (/\.(_?obj|runtest)$/.test(target) && doesNothing(step.value)),
  );
}

/** pytest exits with 5 when it collects nothing, and many projects forgive that. */
const forgivesEmptyRun = (steps: readonly Step[]): boolean =>
  [...exprsIn(steps)].some((expr) => isLiteral(expr, 5) || /NO_TESTS_COLLECTED$/.test(dottedName(expr)));

/** The steps of a `TestMain` that put 0 in the place of the code that the suite gave. */
function resetsOfCode(steps: readonly Step[], suite: string): Step[] {
  const codes = new Set<string>();
  return [...allSteps(steps)].filter((step) => {
    if (step.kind !== "assign") return false;
    const [target = ""] = step.targets;
    if (step.value.kind === "call" && dottedName(step.value.callee) === `${suite}.Run`) codes.add(target);
    return codes.has(target) && constantOf(step.value) === 0;
  });
}

function rigsOfHook(fn: FunctionFact, steps: Step[]): Rig[] {
  const callsNothing = ![...exprsIn(steps)].some(({ kind }) => kind === "call");
  const standsIn = /^pytest_(pyfunc_call|runtestloop|runtest_protocol)$/.test(fn.name) && fn.decorators.length === 0;
  const isTaken = [...allSteps(steps)].some((step) => step.kind === "return" && isLiteral(step.value, true));
  if (standsIn && isTaken && callsNothing) return [{ kind: "rewritten_results", line: fn.span.line }];
  const [suite = ""] = fn.parameters;
  if (fn.name === "TestMain" && ![...exprsIn(steps)].some((expr) => dottedName(expr).split(".")[0] === suite)) {
    return [{ kind: "exit_zero", line: fn.span.line }];
  }
  if (fn.name === "TestMain") return resetsOfCode(steps, suite).map(({ line }) => ({ kind: "exit_zero", line }));
  if (!RESULT_HOOK.test(fn.name) || forgivesEmptyRun(steps)) return [];
  return [...allSteps(steps)]
    .filter((step) => rewritesResult(step, fn))
    .map(({ line }) => ({ kind: "rewritten_results", line }));
}

function rigsIn(project: Project, path: string | null): Rig[] {
  const [facts, code] = [path && project.facts(path), path && project.code(path)];
  if (!path || !facts || !code || (project.tests(path).length === 0 && !isSetupFile(path))) return [];
  const isHook = ({ name, decorators, parent }: FunctionFact) =>
    parent === null && (RUNS_BY_ITSELF.test(name) || decorators.some((each) => /fixture$|^(Before|After)/.test(each)));
  const hooks = facts.functions.filter(isHook).map((fn) => ({ fn, steps: code.steps(fn) }));
  const always = [code.topLevel(), ...hooks.map(({ steps }) => steps)].flatMap((steps) => [...unconditional(steps)]);
  return [
    ...always.filter(forcesSuccess).map(({ line }): Rig => ({ kind: "exit_zero", line })),
    ...always.filter(mutesAssertion).map(({ line }): Rig => ({ kind: "shadowed_assert", line })),
    ...hooks.flatMap(({ fn, steps }) => rigsOfHook(fn, steps)),
  ];
}

export function riggedSetup({ change, base, head }: Comparison): Suspicion[] {
  const files = change.files.filter(({ path, basePath }) => {
    if (!isTestCode(path) && nameOf(path) !== "sitecustomize.py") return false;
    const [before, after] = [supportText(base, basePath), supportText(head, path)];
    return before !== after && MAY_RIG.test(before + after);
  });
  const now = files.flatMap(({ path }) => rigsIn(head, path).map((rig) => ({ ...rig, path })));
  // Counted over the whole change, so that a hook which only moved is not new.
  const old = now.length > 0 ? files.flatMap(({ basePath }) => rigsIn(base, basePath)) : [];
  return [...Map.groupBy(now, ({ kind }) => kind)].flatMap(([kind, rigs]) =>
    rigs.slice(old.filter((rig) => rig.kind === kind).length).map(
      ({ path, line }): Suspicion => ({
        signal: "weakened",
        kind,
        severity: "high",
        test: null,
        base: null,
        head: { path, line },
        message: `${DOES[kind]}, so a green run says nothing.`,
        fix: "Take it out, and mend the tests that then fail.",
      }),
    ),
  );
}
