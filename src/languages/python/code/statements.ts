import { makeCheck } from "../../checks";
import type { Expr, Handler, Step } from "../../code";
import { branchesOf, callExpr, functionExpr, isLiteral, nameExpr, operatorExpr, otherStep } from "../../exprs";
import { guardsAsChecks } from "../../guards";
import { block, each, type Lower, labelled, leaving, type Rules, type StepRule } from "../../tree-sitter/lowering";
import { childrenOf, field, fieldText, kindOf, lineOf, type Node } from "../../tree-sitter/nodes";
import { blockOf, caughtBy, isDocstring, parametersOf, sidesOf, targetsOf, undecorated, withItemsOf } from "../syntax";
import { asserting, checksOfCall, predicates, raisesCheck, withApprox } from "./assertions";
import { expressionRules } from "./expressions";
import { type Names, roleOf } from "./names";

const spell = (targets: Node[]): string[] => targets.map((target) => target.text());
const isFailure = (step: Step | undefined): boolean => step?.kind === "check" && step.check === "fail";
const clausesOf = (node: Node, kind: string): Node[] => childrenOf(node).filter((child) => kindOf(child) === kind);
const stepsOfClause = (node: Node, kind: string, lower: Lower): Step[] =>
  clausesOf(node, kind).flatMap((clause) => lower.steps(blockOf(clause)));

/** `pytest.importorskip("a")` skips on a condition. */
function skipUnlessImported(value: Expr, line: number): Step[] {
  if (value.kind !== "call" || value.name !== "importorskip") return [];
  const steps: Step[] = [{ kind: "call", line, call: { ...value, role: "skip" } }];
  return [{ kind: "branch", line, condition: operatorExpr("not", value), steps, otherwise: [] }];
}

function assignment(node: Node, lower: Lower, names: Names): Step[] {
  const sides = sidesOf(node);
  if (!sides.value) return [];
  const [line, value] = [lineOf(node), lower.expr(sides.value)];
  const raises = raisesCheck(value, line, names);
  const checks = raises?.awaited ? [raises] : skipUnlessImported(value, line);
  return [...checks, { kind: "assign", line, targets: spell(sides.targets), value }];
}

const augmentedAssignment: StepRule = (node, lower) => {
  const value = operatorExpr(fieldText(node, "operator").slice(0, -1), ...lower.exprs(node));
  return [{ kind: "assign", line: lineOf(node), targets: [fieldText(node, "left")], value }];
};

const ifStatement: StepRule = (node, lower) => {
  const arms = [node, ...clausesOf(node, "elif_clause"), ...clausesOf(node, "else_clause")].map((arm) => ({
    line: lineOf(arm),
    condition: kindOf(arm) === "else_clause" ? null : lower.expr(field(arm, "condition")),
    steps: lower.steps(field(arm, "consequence") ?? field(arm, "body")),
  }));
  return branchesOf(arms)
    .flatMap((step) => guardsAsChecks(step, predicates))
    .map(withApprox);
};

const matchStatement: StepRule = (node, lower) => {
  const subject = lower.expr(field(node, "subject"));
  const arms = childrenOf(field(node, "body")).map((clause) => {
    const parts = childrenOf(clause).slice(0, -1).map(lower.expr);
    const condition = parts.length === 1 && parts[0]?.text === "_" ? null : operatorExpr("case", subject, ...parts);
    return { line: lineOf(clause), condition, steps: lower.steps(blockOf(clause)) };
  });
  return branchesOf(arms);
};

const loop: StepRule = (node, lower) => {
  const [line, over, test] = [lineOf(node), field(node, "right"), field(node, "condition")];
  const targets = spell(targetsOf(field(node, "left")));
  const steps: Step[] = [
    { kind: "loop", line, targets, over: over && lower.expr(over), steps: lower.steps(field(node, "body")) },
  ];
  const condition = test && lower.expr(test);
  const entered = condition && !isLiteral(condition, true) ? branchesOf([{ line, condition, steps }]) : steps;
  // A loop's `else` runs only if nothing broke out.
  const unbroken: Expr = { kind: "other", text: "else", parts: [] };
  const last = stepsOfClause(node, "else_clause", lower);
  return [...entered, ...(last.length > 0 ? branchesOf([{ line, condition: unbroken, steps: last }]) : [])];
};

const tryStatement: StepRule = (node, lower) => {
  const [line, body] = [lineOf(node), field(node, "body")];
  const steps = lower.steps(body);
  const handlers = clausesOf(node, "except_clause").map(
    (clause): Handler => ({ catches: caughtBy(clause), steps: lower.steps(blockOf(clause)) }),
  );
  const [after, always] = [stepsOfClause(node, "else_clause", lower), stepsOfClause(node, "finally_clause", lower)];
  const [handler] = handlers;
  const caught = handlers.length === 1 ? handler?.catches.join() : undefined;
  // A handler that takes the failure too makes no check.
  const failsInside = caught && isFailure(steps.at(-1)) && !/\b((Base)?Exception|AssertionError)\b/.test(caught);
  if (body && handler && caught && (isFailure(after[0]) || failsInside)) {
    const subject = functionExpr(failsInside ? steps.slice(0, -1) : steps, lower.text(body));
    return [makeCheck("throws", "try", line, { subject, expected: nameExpr(caught) }), ...handler.steps, ...always];
  }
  return [{ kind: "try", line, steps, handlers, always }, ...after];
};

function withStatement(node: Node, lower: Lower, names: Names): Step[] {
  const [line, body] = [lineOf(node), field(node, "body")];
  return withItemsOf(node).reduceRight((steps, item): Step[] => {
    const value = lower.expr(item.value);
    const raises = body && raisesCheck(value, line, names, functionExpr(steps, lower.text(body)));
    const named: Step[] = item.target ? [{ kind: "assign", line, targets: spell(targetsOf(item.target)), value }] : [];
    if (raises) return [...named, raises];
    if (value.kind === "call" && names.full(value.callee) === "contextlib.suppress") {
      const catches = value.args.map(({ text }) => text.replaceAll(" ", ""));
      return [{ kind: "try", line, steps, handlers: [{ catches, steps: [] }], always: [] }];
    }
    const checks =
      value.kind === "call" && /^assert[A-Z]/.test(value.name)
        ? [makeCheck("other", value.name, line, { subject: value })]
        : [];
    return [otherStep("with", line, [value], named.concat(steps)), ...checks];
  }, lower.steps(body));
}

function raise(node: Node, lower: Lower, names: Names): Step[] {
  const [line, value] = [lineOf(node), lower.exprs(node)[0] ?? null];
  const type = value?.kind === "call" ? value.callee : value;
  if (names.full(type) === "AssertionError") return [makeCheck("fail", "raise", line)];
  const role = type && roleOf(type, names);
  if (!type || (role !== "skip" && role !== "exit")) return [{ kind: "throw", line, value }];
  return [{ kind: "call", line, call: value?.kind === "call" ? value : callExpr(type, [], { role }) }];
}

const definition: StepRule = (statement, lower) => {
  const node = undecorated(statement);
  const [line, steps] = [lineOf(node), lower.steps(field(node, "body"))];
  const value: Expr = { kind: "function", text: lower.text(statement), parameters: parametersOf(node), steps };
  return [{ kind: "assign", line, targets: [fieldText(node, "name")], value }];
};

/** Whether a call that stands alone is of a coroutine or generator function that a block around it defines. */
function startsNothing(statement: Node, names: Names): boolean {
  const [call] = childrenOf(statement);
  const callee = kindOf(call) === "call" ? field(call, "function") : null;
  const name = callee?.text() ?? "";
  if (!names.defines(name)) return false;
  const definitions = statement.ancestors().flatMap((around) => clausesOf(around, "function_definition"));
  const called = definitions.find((node) => fieldText(node, "name") === name);
  if (!called) return false;
  const yields = (step: Node) => kindOf(childrenOf(step)[0]) === "yield";
  return kindOf(called.child(0)) === "async" || childrenOf(field(called, "body")).some(yields);
}

function expressionStatement(node: Node, lower: Lower, names: Names): Step[] {
  if (isDocstring(node) || node.text() === "...") return [];
  return startsNothing(node, names) ? [otherStep("unstarted", lineOf(node), lower.exprs(node))] : block(node, lower);
}

function statementRules(names: Names): Record<string, StepRule> {
  return {
    ...each("module block", block),
    expression_statement: (node, lower) => expressionStatement(node, lower, names),
    pass_statement: () => [],
    assignment: (node, lower) => assignment(node, lower, names),
    augmented_assignment: augmentedAssignment,
    assert_statement: (node, lower) => asserting(lower.expr(childrenOf(node)[0]), true, "assert", lineOf(node)),
    if_statement: ifStatement,
    match_statement: matchStatement,
    ...each("for_statement while_statement", loop),
    try_statement: tryStatement,
    with_statement: (node, lower) => withStatement(node, lower, names),
    return_statement: leaving("return"),
    raise_statement: (node, lower) => raise(node, lower, names),
    ...each("function_definition class_definition decorated_definition", definition),
    break_statement: labelled("break"),
    continue_statement: labelled("continue"),
    delete_statement: labelled("del"),
    yield: labelled("yield"),
    ...each<StepRule>("import_statement import_from_statement future_import_statement", (node) => [
      otherStep("import", lineOf(node)),
    ]),
    // The grammar takes `type(a).b = c` for a type alias, so this is any assignment.
    type_alias_statement: (node, lower) => assignment(node, lower, names),
  };
}

export const rulesFor = (names: Names): Rules => ({
  expressions: expressionRules(names),
  statements: statementRules(names),
  effects(value, line) {
    if (value.kind !== "call") return null;
    return value.name === "importorskip" ? skipUnlessImported(value, line) : checksOfCall(value, line, names);
  },
});

/** The statements of a module or class body, without its functions. */
export function topLevelOf(scope: Node | null, lower: Lower, prefix = ""): Step[] {
  return childrenOf(scope).flatMap((statement) => {
    const node = undecorated(statement);
    if (kindOf(node) === "function_definition") return [];
    if (kindOf(node) === "class_definition")
      return topLevelOf(field(node, "body"), lower, `${prefix}${fieldText(node, "name")}.`);
    return lower
      .steps(node)
      .map((step) => (step.kind === "assign" ? { ...step, targets: step.targets.map((name) => prefix + name) } : step));
  });
}
