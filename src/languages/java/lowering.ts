import { checksOf, makeCheck } from "../checks";
import type { Call, Expr, Handler, Step } from "../code";
import {
  type Arm,
  branchesOf,
  callExpr,
  dottedName,
  functionExpr,
  isLiteral,
  memberExpr,
  nameExpr,
  operatorExpr,
  otherStep,
  stepOf,
} from "../exprs";
import type { Facts } from "../facts";
import { guardsAsChecks } from "../guards";
import {
  block,
  branch,
  constant,
  type ExprRule,
  each,
  identifier,
  indexing,
  type Lower,
  labelled,
  leaving,
  list,
  nothing,
  numeral,
  opaque,
  operation,
  type Rules,
  type StepRule,
  through,
} from "../tree-sitter/lowering";
import { childOfKind, childrenOf, field, fields, fieldText, kindOf, lineOf, type Node } from "../tree-sitter/nodes";
import { textLiterals } from "../tree-sitter/strings";
import { assertionOf, predicates } from "./assertions";
import { isNeverReported } from "./soft-assertions";
import { CLASS_KINDS, parametersOf, pathTo, typeName } from "./syntax";

const ROLES: [Call["role"], RegExp][] = [
  ["skip", /^(Assumptions\.)?abort$|^(SkipException|AssumptionViolatedException|TestAbortedException)$/],
  ["exit", /^System\.exit$/],
  ["mock", /^(Mockito\.)?(mock|spy|mockStatic|mockConstruction|when|do(Return|Throw|Answer|Nothing))$/],
  ["subtest", /(^|\.)dynamicTest$/],
  ["inspect", /^Class\.forName$|\.get(Declared)?(Method|Field|Constructor)s?$/],
  ["read", /^Files\.(read\w*|exists|lines|is\w+|size)$|^(FileReader|FileInputStream)$/],
];

function callOf(callee: Expr, node: Node, lower: Lower): Call {
  const role = ROLES.find(([, name]) => name.test(dottedName(callee)))?.[0] ?? null;
  return callExpr(callee, lower.exprs(field(node, "arguments")), { text: lower.text(node), role });
}

const invocation: ExprRule = (node, lower) => {
  const [object, name] = [field(node, "object"), fieldText(node, "name")];
  const call = callOf(object ? memberExpr(lower.expr(object), name) : nameExpr(name), node, lower);
  const isList = /^((List|Set|Stream|Arguments|Immutable(List|Set))\.of|(Arrays\.)?asList)$/.test(
    dottedName(call.callee),
  );
  return isList ? list(field(node, "arguments") ?? node, lower) : call;
};

/** `(byte) 10` and `10L` pick another constructor than `10` does, so they are not the same argument. */
function isTypedNumber(node: Node): boolean {
  const isNumber = (value: Node | null) => /^decimal_\w+_literal$/.test(kindOf(value));
  if (kindOf(node) === "cast_expression") return isNumber(field(node, "value"));
  return isNumber(node) && /[lfd]$/i.test(node.text());
}

const EXPRESSIONS: Record<string, ExprRule> = {
  ...textLiterals("string_literal", "character_literal"),
  ...each("identifier type_identifier scoped_type_identifier this super", identifier),
  ...each("decimal_integer_literal hex_integer_literal binary_integer_literal decimal_floating_point_literal", numeral),
  ...each("parenthesized_expression class_literal generic_type", through()),
  ...each("binary_expression unary_expression", operation),
  ...each("array_initializer element_value_array_initializer", list),
  true: constant(true),
  false: constant(false),
  null_literal: constant(null),
  cast_expression: through("value"),
  array_access: indexing,
  array_creation_expression: (node, lower) => (field(node, "value") ? through("value") : opaque)(node, lower),
  instanceof_expression: (node, lower) => ({
    kind: "operator",
    operator: "instanceof",
    operands: lower.exprs(node).slice(0, 2),
  }),
  field_access: (node, lower) => memberExpr(lower.expr(field(node, "object")), fieldText(node, "field")),
  method_invocation: invocation,
  object_creation_expression(node, lower) {
    const call = callOf(nameExpr(typeName(field(node, "type"))), node, lower);
    const methods = childrenOf(childOfKind(node, "class_body")).filter(
      (member) => kindOf(member) === "method_declaration",
    );
    return {
      ...call,
      args: childrenOf(field(node, "arguments")).map((each, at) =>
        isTypedNumber(each) ? { kind: "other", text: lower.text(each), parts: [] } : (call.args[at] as Expr),
      ),
      keywords: Object.fromEntries(methods.map((method) => [fieldText(method, "name"), lower.expr(method)])),
    };
  },
  ...each<ExprRule>("lambda_expression method_declaration", (node, lower) => ({
    kind: "function",
    parameters: parametersOf(node),
    steps: lower.steps(field(node, "body")),
  })),
};

const declaration: StepRule = (node, lower) => {
  const around = kindOf(node) === "local_variable_declaration" ? [] : pathTo(node);
  return fields(node, "declarator").flatMap((each) =>
    assigned([...around, fieldText(each, "name")].join("."), field(each, "value"), lineOf(each), lower),
  );
};

/** `E e = assertThrows(…)` is a check as well as an assignment. */
function assigned(target: string, from: Node | null, line: number, lower: Lower): Step[] {
  const value = lower.expr(from);
  const checks = lower.effects(value, line).filter(({ kind }) => kind === "check");
  return [...checks, { kind: "assign", line, targets: [target], value }];
}

const loop: StepRule = (node, lower) => {
  const over = field(node, "value") ?? field(node, "condition");
  const targets = kindOf(node) === "enhanced_for_statement" ? [fieldText(node, "name")] : [];
  const steps = lower.steps(field(node, "body"));
  return [
    ...fields(node, "init").flatMap(lower.steps),
    { kind: "loop", line: lineOf(node), targets, over: over && lower.expr(over), steps },
  ];
};

const choice: StepRule = (node, lower) => {
  const subject = lower.expr(field(node, "condition"));
  const arms = childrenOf(field(node, "body")).map((arm): Arm => {
    const tests = lower.exprs(childOfKind(arm, "switch_label")).map((label) => operatorExpr("==", subject, label));
    return {
      line: lineOf(arm),
      condition: tests.length > 1 ? operatorExpr("or", ...tests) : (tests[0] ?? null),
      steps: block(arm, lower),
    };
  });
  return branchesOf(arms);
};

const attempt: StepRule = (node, lower) => {
  const line = lineOf(node);
  const opened = childrenOf(field(node, "resources")).flatMap((each) =>
    assigned(fieldText(each, "name"), field(each, "value"), line, lower),
  );
  const steps = [...opened, ...lower.steps(field(node, "body"))];
  const handlers = childrenOf(node)
    .filter((child) => kindOf(child) === "catch_clause")
    .map(
      (clause): Handler => ({
        catches: childrenOf(childOfKind(childrenOf(clause)[0], "catch_type")).map(typeName),
        steps: lower.steps(field(clause, "body")),
      }),
    );
  const always = lower.steps(childOfKind(node, "finally_clause"));
  const [last, [only, second]] = [steps.at(-1), handlers];
  const caught = only?.catches[0];
  // `try { f(); fail(); } catch (E e) { … }` expects E, unless the handler would catch the failure too.
  if (
    last?.kind !== "check" ||
    last.check !== "fail" ||
    !caught ||
    second ||
    only.catches.some((type) => /^(Throwable|Error|Assertion\w+)$/.test(type))
  ) {
    return [{ kind: "try", line, steps, handlers, always }];
  }
  const subject = functionExpr(
    steps.slice(0, -1),
    childrenOf(field(node, "body")).slice(0, -1).map(lower.text).join(" "),
  );
  return [makeCheck("throws", "catch", line, { subject, expected: nameExpr(caught) }), ...only.steps, ...always];
};

const throwing: StepRule = (node, lower) => {
  const [value, line] = [lower.expr(childrenOf(node)[0]), lineOf(node)];
  if (value.kind === "call" && value.role === "skip") return [stepOf(value, line)];
  return [
    value.kind === "call" && /^Assertion(Failed)?Error$/.test(value.name)
      ? makeCheck("fail", value.name, line)
      : { kind: "throw", line, value },
  ];
};

const STATEMENTS: Record<string, StepRule> = {
  ...each("program block constructor_body expression_statement finally_clause static_initializer", block),
  ...each("class_body interface_body enum_body enum_body_declarations", block),
  ...each<StepRule>(CLASS_KINDS.join(" "), (node, lower) => lower.steps(field(node, "body"))),
  ...each("package_declaration import_declaration switch_label annotation_type_declaration", nothing),
  ...each("method_declaration constructor_declaration compact_constructor_declaration", nothing),
  ...each("local_variable_declaration field_declaration constant_declaration", declaration),
  ...each("enhanced_for_statement for_statement while_statement do_statement", loop),
  ...each("try_statement try_with_resources_statement", attempt),
  assignment_expression(node, lower) {
    const left = lower.expr(field(node, "left"));
    return assigned(dottedName(left) || left.text, field(node, "right"), lineOf(node), lower);
  },
  method_invocation: (node, lower) =>
    lower
      .effects(lower.expr(node), lineOf(node))
      .map((step) => (step.kind === "check" && isNeverReported(node) ? { ...step, awaited: false } : step)),
  if_statement: (node, lower) => guardsAsChecks(branch(node, lower), predicates),
  assert_statement: (node, lower) =>
    checksOf(lower.expr(childrenOf(node)[0]), true, { line: lineOf(node), how: "assert", predicates }),
  synchronized_statement: (node, lower) => [otherStep("with", lineOf(node), [], lower.steps(field(node, "body")))],
  labeled_statement: (node, lower) => lower.steps(childrenOf(node)[1]),
  switch_expression: choice,
  return_statement: leaving("return"),
  throw_statement: throwing,
  break_statement: labelled("break"),
  continue_statement: labelled("continue"),
};

/** An assumption skips the test unless it holds. */
function assumption(call: Call, line: number): Step[] | null {
  if (!/^assume[A-Z]/.test(call.name)) return null;
  const skip = stepOf({ ...call, role: "skip" }, line);
  const tested =
    /^assume(True|False)$/.test(call.name) &&
    call.args.find((arg) => arg.kind !== "literal" || typeof arg.value === "boolean");
  const skipsWhen = !!tested && call.name === "assumeFalse";
  if (tested && isLiteral(tested, skipsWhen)) return [skip];
  const condition = skipsWhen ? tested : operatorExpr("not", tested || call);
  return [{ kind: "branch", line, condition, steps: [skip], otherwise: [] }];
}

export const rulesFor = ({ imports }: Facts): Rules => ({
  expressions: EXPRESSIONS,
  statements: STATEMENTS,
  effects: (value, line) =>
    value.kind === "call" ? (assumption(value, line) ?? assertionOf(value, line, imports)) : null,
});
