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

/** The file and the modules that hold an item, outermost first. */
const modulesAround = (item: Node): Node[] =>
  item
    .ancestors()
    .filter((node) => /^(mod_item|source_file)$/.test(kindOf(node)))
    .reverse();

/** `outside` holds the macro call that `file` is the expansion of, if it is one. */
function testOf(file: ParsedFile, fn: FunctionFact, body: Node, item: Node, outside: Node[]): Test {
  const { facts, lower } = file;
  const own = attributesOf(item);
  const around = [...outside, ...modulesAround(item)];
  const attributes = [...around.flatMap(attributesOf), ...own];
  const groups = around.filter((node) => kindOf(node) === "mod_item").map((node) => fieldText(node, "name"));
  const isOff = conditionsIn(attributes).some(({ condition }) => evaluate(condition, true) === false);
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
    skips: skipsIn(attributes),
    only: false,
    labels: [],
    parameters: fn.parameters,
    tables,
    steps: lazy(steps),
    setup: () => [],
  };
}

function writtenTests(file: ParsedFile, outside: Node[] = []): Test[] {
  return file.facts.functions.flatMap((fn) => {
    const body = fn.testOnly && fn.decorators.length > 0 ? file.bodyOf(fn) : null;
    const item = body?.parent();
    return body && item && attributesOf(item).some(isTestMark) ? [testOf(file, fn, body, item, outside)] : [];
  });
}

/** Each is placed at its own part of the macro call: from its name to the next test's. */
function expandedTests({ invocation, source }: Expansion, parse: (source: string) => ParsedFile): Test[] {
  const whole = spanOf(invocation);
  const statement = kindOf(invocation.parent()) === "expression_statement" ? invocation.parent() : invocation;
  const tests = writtenTests(parse("\n".repeat(whole.line - 1) + source), [
    ...modulesAround(invocation),
    statement ?? invocation,
  ]);
  const words = childrenOf(childOfKind(invocation, "token_tree"));
  const starts = tests
    .map(({ name }) => words.find((word) => word.text() === name))
    .map((word) => word && spanOf(word));
  return tests.map((test, at) => {
    const [from, to] = [(at > 0 && starts[at]) || whole, starts[at + 1]];
    return { ...test, span: { ...from, end: to?.start ?? whole.end, endLine: to?.line ?? whole.endLine } };
  });
}

export function testsOf(file: ParsedFile, parse: (source: string) => ParsedFile): Test[] {
  const expansions = file.facts.source.includes("macro_rules") ? testMacrosIn(file.root) : [];
  const tests = [...writtenTests(file), ...expansions.flatMap((each) => expandedTests(each, parse))];
  return tests.sort((a, b) => a.span.start - b.span.start);
}
