import { lazy } from "../../core/memo";
import { makeCheck } from "../checks";
import { type Expr, type Skip, type Step, type Table, type Test, testId } from "../code";
import { collectionOf, functionExpr, literalExpr, nameExpr, operatorExpr } from "../exprs";
import type { FunctionFact } from "../facts";
import { guardsAsChecks } from "../guards";
import type { ParsedFile } from "../tree-sitter/language";
import { childOfKind, childrenOf, field, fieldText, kindOf, type Node, spanOf } from "../tree-sitter/nodes";
import { stringValue } from "../tree-sitter/strings";
import { predicates } from "./assertions";
import { type Attribute, attributesOf, conditionsIn, evaluate, isTestMark } from "./attributes";
import { rowArguments, rulesFor } from "./lowering";
import { type Expansion, testMacrosIn } from "./macros";

function skipsIn(attributes: readonly Attribute[]): Skip[] {
  const ignores = attributes.filter(({ name, when }) => name === "ignore" && (!when || evaluate(when, true) !== false));
  const open = conditionsIn(attributes).filter(({ condition }) => evaluate(condition, true) === undefined);
  return [
    ...ignores.map(({ when, line }) => ({ condition: when && !evaluate(when, true) ? when : null, line })),
    ...open.map(({ condition, line }) => ({ condition: operatorExpr("not", condition), line })),
  ].map((skip) => ({ kind: "skip", ...skip }));
}

const isRow = ({ name }: Attribute): boolean => /^case(\.|$)|(^|\.)test_case$/.test(name);

/** Under `#[should_panic]` a failed assertion passes the test, so the only check left is that something panics. */
function mustPanic(steps: Step[], { args, line }: Attribute, text: string): Step {
  const message = args?.children().find((token) => kindOf(token).endsWith("string_literal"));
  const caught: Step = { kind: "try", line, steps, handlers: [{ catches: [], steps: [] }], always: [] };
  const qualifier = message && literalExpr(stringValue(message));
  return makeCheck("throws", "should_panic", line, { subject: functionExpr([caught], text), qualifier });
}

/** A test that gives back a `Result` fails by returning `Err`. */
function withErrorsAsFailures(step: Step): Step[] {
  if (step.kind === "branch") {
    const [steps, otherwise] = [step.steps.flatMap(withErrorsAsFailures), step.otherwise.flatMap(withErrorsAsFailures)];
    return guardsAsChecks({ ...step, steps, otherwise }, predicates);
  }
  const value = step.kind === "return" ? step.value : step.kind === "call" ? step.call : null;
  return [value?.kind === "call" && /^(Err|bail!)$/.test(value.name) ? makeCheck("fail", "Err", step.line) : step];
}

/** What an item has from its own attributes and those of the modules around it. */
function standingOf(item: Node): { groups: string[]; skips: Skip[]; isOff: boolean } {
  const around = item
    .ancestors()
    .filter((node) => /^(mod_item|source_file)$/.test(kindOf(node)))
    .reverse();
  const attributes = [...around, item].flatMap(attributesOf);
  return {
    groups: around.slice(1).map((node) => fieldText(node, "name")),
    skips: skipsIn(attributes),
    isOff: conditionsIn(attributes).some(({ condition }) => evaluate(condition, true) === false),
  };
}

function testOf(file: ParsedFile, fn: FunctionFact, body: Node, item: Node): Test {
  const { facts, lower } = file;
  const own = attributesOf(item);
  const { groups, skips, isOff } = standingOf(item);
  const rows = own.filter(isRow);
  // `#[test_case(2 => 4)]` compares what the function returns.
  const compares = rows.some(({ args }) => args?.children().some((token) => token.text() === "=>"));

  function steps(): Step[] {
    const panics = own.find(({ name }) => name === "should_panic");
    if (panics) return [mustPanic(lower.steps(body), panics, lower.text(body))];
    return lower
      .steps(body)
      .flatMap((step) => (field(item, "return_type") && !compares ? withErrorsAsFailures(step) : step))
      .map((step) =>
        compares && step.kind === "return"
          ? makeCheck("equal", "test_case", step.line, { subject: step.value, expected: nameExpr("expected") })
          : step,
      );
  }

  function tables(): Table[] {
    const rowOf = ({ args }: Attribute): Expr => collectionOf(rowArguments(args, rulesFor(facts), lower));
    const names = compares ? [...fn.parameters, "expected"] : fn.parameters;
    return rows.length > 0 ? [{ names, rows: collectionOf(rows.map(rowOf)) }] : [];
  }

  return {
    id: testId(facts.path, [...groups, fn.name]),
    path: facts.path,
    groups,
    name: fn.name,
    dynamic: false,
    span: fn.span,
    uncollected: fn.parent !== null ? "nested" : isOff ? "build_tag" : null,
    skips,
    only: false,
    labels: [],
    parameters: fn.parameters,
    tables,
    steps: lazy(steps),
    setup: () => [],
  };
}

function writtenTests(file: ParsedFile): Test[] {
  return file.facts.functions.flatMap((fn) => {
    const body = fn.testOnly && fn.decorators.length > 0 ? file.bodyOf(fn) : null;
    const item = body?.parent();
    return body && item && attributesOf(item).some(isTestMark) ? [testOf(file, fn, body, item)] : [];
  });
}

type ReadTests = (source: string) => Test[];

/** Each is placed at its own part of the macro call: from its name to the next test's. */
function expandedTests({ invocation, source }: Expansion, read: ReadTests): Test[] {
  const whole = spanOf(invocation);
  const parent = invocation.parent();
  const outside = standingOf(parent && kindOf(parent) === "expression_statement" ? parent : invocation);
  const tests = read("\n".repeat(whole.line - 1) + source);
  const words = childrenOf(childOfKind(invocation, "token_tree"));
  const starts = tests.map(({ name }) => words.filter((word) => word.text() === name).map(spanOf)[0]);
  return tests.map((test, at) => {
    const [from, to] = [(at > 0 && starts[at]) || whole, starts[at + 1]];
    const groups = [...outside.groups, ...test.groups];
    return {
      ...test,
      id: testId(test.path, [...groups, test.name]),
      groups,
      span: { ...from, end: to?.start ?? whole.end, endLine: to?.line ?? whole.endLine },
      uncollected: outside.isOff ? "build_tag" : test.uncollected,
      skips: [...outside.skips, ...test.skips],
    };
  });
}

/** `read` gives the tests of some other source under the file's path. */
export function testsOf(file: ParsedFile, read: ReadTests): Test[] {
  const hasMacros = (source: string) => source.includes("macro_rules");
  // A macro that defines macros might never end.
  const expansions = hasMacros(file.facts.source)
    ? testMacrosIn(file.root).filter(({ source }) => !hasMacros(source))
    : [];
  const tests = [...writtenTests(file), ...expansions.flatMap((each) => expandedTests(each, read))];
  return tests.sort((a, b) => a.span.start - b.span.start);
}
