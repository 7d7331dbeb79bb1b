import { lazy } from "../../core/memo";
import type { Call, Expr, Step } from "../code";
import {
  type Arm,
  branchesOf,
  callExpr,
  dottedName,
  isLiteral,
  lastName,
  literalExpr,
  memberExpr,
  nameExpr,
  operatorExpr,
  otherStep,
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
  operation,
  type Rules,
  type StepRule,
  through,
} from "../tree-sitter/lowering";
import { childOfKind, childrenOf, field, fields, fieldText, kindOf, lineOf, type Node } from "../tree-sitter/nodes";
import { textLiterals } from "../tree-sitter/strings";
import { assertionOf, predicates, settled, type Vocabulary } from "./assertions";
import { heardSteps } from "./fake-testers";
import { fieldNamesOf } from "./structs";
import { namesOf, parametersOf } from "./syntax";
import { roleOf, vocabularyOf } from "./vocabulary";

const BASIC_TYPE = /^(u?int(8|16|32|64)?|float(32|64)|string|byte|rune|bool|any)$/;

const composite: ExprRule = (node, lower) => {
  const elements = childrenOf(node);
  const isKeyed = (element: Node) => kindOf(element) === "keyed_element";
  const implied = elements.every(isKeyed) ? [] : fieldNamesOf(node).map(nameExpr);
  return {
    kind: "collection",
    items: elements.map((element) => lower.expr(isKeyed(element) ? field(element, "value") : element)),
    keys: elements.map((element, at) => (isKeyed(element) ? lower.expr(field(element, "key")) : (implied[at] ?? null))),
  };
};

/** `a[:]` and `a[0:]` are `a`. */
const slice: ExprRule = (node, lower) => {
  const whole = lower.expr(field(node, "operand"));
  const [start, end] = [field(node, "start"), field(node, "end")];
  const bounds = [start ? lower.expr(start) : literalExpr(0), ...(end ? [lower.expr(end)] : [])];
  if (!end && isLiteral(bounds[0], 0)) return whole;
  return { kind: "operator", operator: "slice", operands: [whole, ...bounds] };
};

const EXPRESSIONS: Record<string, ExprRule> = {
  ...textLiterals("interpreted_string_literal raw_string_literal", "rune_literal"),
  ...each("identifier type_identifier package_identifier iota", identifier),
  ...each("int_literal float_literal", numeral),
  ...each("parenthesized_expression literal_element variadic_argument type_assertion_expression", through()),
  true: constant(true),
  false: constant(false),
  nil: constant(null),
  binary_expression: operation,
  index_expression: indexing,
  slice_expression: slice,
  literal_value: composite,
  composite_literal: (node, lower) => ({ ...lower.expr(field(node, "body")), text: lower.text(node) }),
  expression_list: (node, lower) => (childrenOf(node).length === 1 ? through() : list)(node, lower),
  selector_expression: (node, lower) => memberExpr(lower.expr(field(node, "operand")), fieldText(node, "field")),
  qualified_type: (node, lower) => memberExpr(lower.expr(field(node, "package")), fieldText(node, "name")),
  unary_expression: (node, lower) =>
    (kindOf(field(node, "operand")) === "composite_literal" ? through("operand") : operation)(node, lower),
  func_literal: (node, lower) => ({
    kind: "function",
    parameters: parametersOf(node),
    steps: lower.steps(field(node, "body")),
  }),
  type_conversion_expression(node, lower) {
    const type = field(node, "type");
    const operand = lower.expr(field(node, "operand"));
    // The grammar reads `Max[int](x)` as a conversion.
    return kindOf(type) === "generic_type"
      ? callExpr(lower.expr(field(type, "type")), [operand], { text: lower.text(node) })
      : operand;
  },
};

function callOf(node: Node, lower: Lower, words: Vocabulary): Expr {
  const callee = lower.expr(field(node, "function"));
  const args = lower.exprs(field(node, "arguments"));
  if (args[0] && BASIC_TYPE.test(dottedName(callee))) return args[0];
  const generic = callee.kind === "operator" && callee.operator === "index" ? callee.operands[0] : undefined;
  const call = callExpr(callee, args, { text: lower.text(node), name: lastName(generic ?? callee) });
  return { ...call, role: roleOf(call, words) };
}

const targetsOf = (node: Node, lower: Lower): string[] =>
  lower.exprs(field(node, "left")).map((target) => dottedName(target) || target.text);

const assignment: StepRule = (node, lower) => {
  const right = lower.expr(field(node, "right"));
  const compound = fieldText(node, "operator").replace(/=$/, "");
  const value = compound ? operatorExpr(compound, lower.expr(field(node, "left")), right) : right;
  return assignments(targetsOf(node, lower), value, field(node, "right"), lineOf(node), lower);
};

/** `a, b = 1, 2` is two assignments; `a, b = f()` is one. An assertion whose result is kept is still a check. */
function assignments(targets: string[], value: Expr, values: Node | null, line: number, lower: Lower): Step[] {
  if (value.kind === "collection" && childrenOf(values).length > 1) {
    return value.items.map((item, at) => ({ kind: "assign", line, targets: targets.slice(at, at + 1), value: item }));
  }
  return [...checksIn(value, line, lower), { kind: "assign", line, targets, value }];
}

/** The assertions whose results an expression uses, as in `if assert.NoError(t, err) { … }`. */
function checksIn(value: Expr, line: number, lower: Lower): Step[] {
  if (value.kind === "operator") return value.operands.flatMap((operand) => checksIn(operand, line, lower));
  return value.kind === "call" ? lower.effects(value, line).filter(({ kind }) => kind === "check") : [];
}

const specification: StepRule = (node, lower) => {
  const values = field(node, "value");
  return assignments(namesOf(node), lower.expr(values), values, lineOf(node), lower);
};

const conditional: StepRule = (node, lower) => {
  const step = branch(node, lower);
  const before = [...lower.steps(field(node, "initializer")), ...checksIn(step.condition, step.line, lower)];
  return [...before, ...guardsAsChecks(step, predicates)];
};

const loop: StepRule = (node, lower) => {
  const header = childrenOf(node).at(-2);
  const base = { kind: "loop", line: lineOf(node), steps: lower.steps(field(node, "body")) } as const;
  if (header && kindOf(header) === "range_clause") {
    return [{ ...base, targets: targetsOf(header, lower), over: lower.expr(field(header, "right")) }];
  }
  const condition = kindOf(header) === "for_clause" ? field(header, "condition") : header;
  return [
    ...lower.steps(field(header, "initializer")),
    { ...base, targets: [], over: condition ? lower.expr(condition) : null },
  ];
};

function conditionOf(arm: Node, subject: Expr | null, lower: Lower): Expr | null {
  const kind = kindOf(arm);
  if (kind === "default_case") return null;
  if (kind === "communication_case") return lower.expr(field(arm, "communication"));
  const labels = kind === "type_case" ? fields(arm, "type").map(lower.expr) : lower.exprs(field(arm, "value"));
  const tests = labels.map((label) =>
    subject ? operatorExpr(kind === "type_case" ? "instanceof" : "==", subject, label) : label,
  );
  return tests.length === 1 ? (tests[0] as Expr) : operatorExpr("or", ...tests);
}

const choice: StepRule = (node, lower) => {
  const subject = field(node, "value") && lower.expr(field(node, "value"));
  const arms = childrenOf(node)
    .filter((child) => kindOf(child).endsWith("_case"))
    .map(
      (arm): Arm => ({
        line: lineOf(arm),
        condition: conditionOf(arm, subject, lower),
        steps: lower.steps(childOfKind(arm, "statement_list")),
      }),
    );
  return [
    ...lower.steps(field(node, "initializer")),
    ...branchesOf(arms).flatMap((step) => guardsAsChecks(step, predicates)),
  ];
};

const later =
  (label: string): StepRule =>
  (node, lower) => [otherStep(label, lineOf(node), [], block(node, lower))];

const STATEMENTS: Record<string, StepRule> = {
  ...each(
    "source_file block expression_statement labeled_statement var_declaration var_spec_list const_declaration",
    block,
  ),
  ...each("package_clause import_declaration function_declaration method_declaration type_declaration", nothing),
  ...each("label_name empty_statement", nothing),
  ...each("short_var_declaration assignment_statement", assignment),
  ...each("var_spec const_spec", specification),
  ...each("expression_switch_statement type_switch_statement select_statement", choice),
  if_statement: conditional,
  for_statement: loop,
  return_statement: (node, lower) => {
    const [step] = leaving("return")(node, lower);
    return step?.kind === "return" ? [...(step.value ? checksIn(step.value, step.line, lower) : []), step] : [];
  },
  defer_statement: later("defer"),
  go_statement: later("go"),
  break_statement: labelled("break"),
  continue_statement: labelled("continue"),
  goto_statement: labelled("goto"),
};

function effectsOf(call: Call, line: number, words: Vocabulary): Step[] | null {
  if (dottedName(call.callee) === "panic") return [{ kind: "throw", line, value: call.args[0] ?? null }];
  return assertionOf(call, line, words);
}

export function rulesFor(facts: Facts, root: Node): Rules {
  const words = lazy(() => vocabularyOf(facts, root));
  return {
    expressions: { ...EXPRESSIONS, call_expression: (node, lower) => callOf(node, lower, words()) },
    statements: { ...STATEMENTS, statement_list: (node, lower) => settled(heardSteps(node, lower, words())) },
    effects: (value, line) => (value.kind === "call" ? effectsOf(value, line, words()) : null),
  };
}
