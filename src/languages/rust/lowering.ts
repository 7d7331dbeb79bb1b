import type { Call, Expr, Step } from "../code";
import {
  type Arm,
  branchesOf,
  callExpr,
  dottedName,
  functionExpr,
  memberExpr,
  nameExpr,
  operatorExpr,
  stepOf,
} from "../exprs";
import type { Facts } from "../facts";
import { guardsAsChecks } from "../guards";
import { isTestCode } from "../test-code";
import { parseTree } from "../tree-sitter/grammar";
import {
  block,
  branch,
  type ExprRule,
  each,
  identifier,
  indexing,
  type Lower,
  labelled,
  leaving,
  list,
  lowering,
  nothing,
  numeral,
  operation,
  type Rules,
  type StepRule,
  through,
} from "../tree-sitter/lowering";
import { childOfKind, childrenOf, field, fieldText, kindOf, lineOf, type Node } from "../tree-sitter/nodes";
import { stringAtom, textLiterals } from "../tree-sitter/strings";
import { valuesOf } from "../walk";
import { assertionOf, PANICS, predicates, unwrapsIn } from "./assertions";
import { argumentsIn, attributesOf, conditionsIn, evaluate } from "./attributes";
import { bindingsOf } from "./syntax";

/** Source that is written as a list of expressions, or null. Blank lines before it keep its line numbers. */
function parseList(text: string, line: number, rules: Rules): Expr[] | null {
  const root = parseTree("rust", `${"\n".repeat(line - 1)}const _: () = [${text}\n];`);
  if (root.find({ rule: { kind: "ERROR" } })) return null;
  return lowering(rules, stringAtom).exprs(field(childrenOf(root)[0], "value"));
}

/** The grammar leaves the arguments of macros and attributes as tokens, so they are parsed again as expressions. */
function macroArguments(tree: Node | null | undefined, rules: Rules, lower: Lower): Expr[] {
  if (!tree) return [];
  const one = (tokens: Node[]): Expr => {
    const text = tokens.map(lower.text).join(" ");
    return (
      parseList(tokens.map((token) => token.text()).join(" "), lineOf(tokens[0] ?? tree), rules)?.[0] ?? {
        kind: "other",
        text,
        parts: [],
      }
    );
  };
  return parseList(tree.text().slice(1, -1), lineOf(tree), rules) ?? argumentsIn(tree).map(one);
}

/** The inputs of `#[test_case(1, 2 => 3; "name")]`, then what it expects. */
export function rowArguments(tree: Node | null, rules: Rules, lower: Lower): Expr[] {
  const tokens = tree?.children().slice(1, -1) ?? [];
  const end = tokens.findIndex((token) => token.text() === ";");
  const cells = tokens
    .slice(0, end === -1 ? undefined : end)
    .map((token) => (token.text() === "=>" ? "," : token.text()));
  return (tree && parseList(cells.join(" "), lineOf(tree), rules)) ?? macroArguments(tree, rules, lower);
}

const ROLES: [Call["role"], RegExp][] = [
  ["exit", /(^|\.)process\.exit$|^exit$/],
  ["inspect", /(^|\.)(type_name(_of_val)?|TypeId\.of|stringify!)$/],
  ["read", /(^|\.)(fs\.(read\w*|metadata|exists)|File\.open|read_to_string|include_(str|bytes)!)$/],
];

function callOf(callee: Expr, args: Expr[], text: string): Call {
  const role = ROLES.find(([, name]) => name.test(dottedName(callee)))?.[0] ?? null;
  return callExpr(callee, args, { text, role });
}

/** Control flow used as a value keeps its steps, as the body of a function that runs on the spot. */
const embedded: ExprRule = (node, lower) => ({
  kind: "other",
  parts: [functionExpr(lower.steps(node), lower.text(node))],
});

const patternTest = (value: Expr, pattern: Node | null | undefined, lower: Lower): Expr =>
  kindOf(pattern).endsWith("_literal")
    ? operatorExpr("==", value, lower.expr(pattern))
    : operatorExpr("matches", value, lower.expr(pattern));

const EXPRESSIONS: Record<string, ExprRule> = {
  ...textLiterals("string_literal raw_string_literal", "char_literal"),
  ...each("self type_identifier primitive_type crate super field_identifier", identifier),
  ...each("integer_literal float_literal", numeral),
  ...each("parenthesized_expression await_expression type_cast_expression generic_function generic_type", through()),
  ...each("binary_expression unary_expression", operation),
  ...each("array_expression tuple_expression unit_expression", list),
  ...each("if_expression match_expression block unsafe_block async_block loop_expression", embedded),
  ...each<ExprRule>("scoped_identifier scoped_type_identifier", (node, lower) =>
    field(node, "path")
      ? { ...memberExpr(lower.expr(field(node, "path")), fieldText(node, "name")), text: lower.text(node) }
      : lower.expr(field(node, "name")),
  ),
  identifier: (node, lower) => (node.text() === "None" ? { kind: "literal", value: null } : identifier(node, lower)),
  boolean_literal: (node) => ({ kind: "literal", value: node.text() === "true" }),
  reference_expression(node, lower) {
    const value = lower.expr(field(node, "value"));
    return childOfKind(node, "mutable_specifier") ? operatorExpr("&mut", value) : value;
  },
  index_expression: indexing,
  try_expression: (node, lower) => ({ kind: "operator", operator: "?", operands: lower.exprs(node) }),
  let_chain: (node, lower) => ({ kind: "operator", operator: "and", operands: lower.exprs(node) }),
  let_condition: (node, lower) => patternTest(lower.expr(field(node, "value")), field(node, "pattern"), lower),
  field_expression: (node, lower) => memberExpr(lower.expr(field(node, "value")), fieldText(node, "field")),
  call_expression: (node, lower) =>
    callOf(lower.expr(field(node, "function")), lower.exprs(field(node, "arguments")), lower.text(node)),
  closure_expression: (node, lower) => ({
    kind: "function",
    parameters: bindingsOf(field(node, "parameters")),
    steps: lower.steps(field(node, "body")),
  }),
  struct_expression(node, lower) {
    const members = childrenOf(field(node, "body"));
    const keyOf = (member: Node) =>
      kindOf(member) === "base_field_initializer" ? null : lower.expr(childrenOf(member)[0]);
    return {
      kind: "collection",
      items: members.map((member) => lower.expr(childrenOf(member).at(-1))),
      keys: members.map(keyOf),
    };
  },
};

const binding: StepRule = (node, lower) => {
  const [line, pattern, value] = [
    lineOf(node),
    field(node, "pattern") ?? field(node, "name"),
    lower.expr(field(node, "value")),
  ];
  const targets = kindOf(pattern) === "identifier" ? [pattern?.text() ?? ""] : bindingsOf(pattern);
  const otherwise = lower.steps(field(node, "alternative"));
  const refuted: Step = { kind: "branch", line, condition: patternTest(value, pattern, lower), steps: [], otherwise };
  return [
    ...(otherwise.length > 0 ? guardsAsChecks(refuted, predicates) : []),
    { kind: "assign", line, targets, value },
  ];
};

const assignment: StepRule = (node, lower) => {
  const [left, right] = [lower.expr(field(node, "left")), lower.expr(field(node, "right"))];
  const compound = fieldText(node, "operator").slice(0, -1);
  return [
    {
      kind: "assign",
      line: lineOf(node),
      targets: [dottedName(left) || left.text],
      value: compound ? operatorExpr(compound, left, right) : right,
    },
  ];
};

const loop: StepRule = (node, lower) => {
  const over = field(node, "value") ?? field(node, "condition");
  return [
    {
      kind: "loop",
      line: lineOf(node),
      targets: bindingsOf(field(node, "pattern")),
      over: over && lower.expr(over),
      steps: lower.steps(field(node, "body")),
    },
  ];
};

const choice: StepRule = (node, lower) => {
  const subject = lower.expr(field(node, "value"));
  const arms = childrenOf(field(node, "body")).map((arm, at, all): Arm => {
    const pattern = field(arm, "pattern");
    const guard = field(pattern, "condition");
    const test = patternTest(subject, pattern?.child(0), lower);
    // A match is exhaustive, so its last arm takes whatever is left.
    const condition =
      at > 0 && at === all.length - 1 ? null : guard ? operatorExpr("and", test, lower.expr(guard)) : test;
    return { line: lineOf(arm), condition, steps: lower.steps(field(arm, "value")) };
  });
  return branchesOf(arms).flatMap((step) => guardsAsChecks(step, predicates));
};

/** The last expression of a function's body is what it returns. */
function withResult(steps: Step[], body: Node): Step[] {
  const last = steps.at(-1);
  const isResult =
    kindOf(body.parent()) === "function_item" &&
    !/_(statement|declaration|item)$/.test(kindOf(childrenOf(body).at(-1)));
  const value = last && (last.kind === "call" || last.kind === "other") ? valuesOf(last)[0] : undefined;
  return isResult && last && value ? [...steps.slice(0, -1), { kind: "return", line: last.line, value }] : steps;
}

/** A statement under a `cfg` that never holds is not in the program. */
const isBuilt = (statement: Node): boolean =>
  conditionsIn(attributesOf(statement)).every(({ condition }) =>
    [true, false].some((testing) => evaluate(condition, testing) !== false),
  );

const STATEMENTS: Record<string, StepRule> = {
  ...each("source_file declaration_list expression_statement else_clause unsafe_block", block),
  ...each(
    "use_declaration extern_crate_declaration attribute_item inner_attribute_item empty_statement label",
    nothing,
  ),
  ...each("function_item function_signature_item struct_item enum_item union_item type_item macro_definition", nothing),
  ...each<StepRule>("mod_item impl_item trait_item foreign_mod_item", (node, lower) =>
    lower.steps(field(node, "body")),
  ),
  ...each("let_declaration const_item static_item", binding),
  ...each("assignment_expression compound_assignment_expr", assignment),
  ...each("for_expression while_expression loop_expression", loop),
  async_block: block,
  if_expression: (node, lower) => guardsAsChecks(branch(node, lower), predicates),
  match_expression: choice,
  return_expression: leaving("return"),
  break_expression: labelled("break"),
  continue_expression: labelled("continue"),
};

export function rulesFor({ path, functions }: Facts): Rules {
  const tests = functions.filter(({ testOnly }) => testOnly);
  const wholeFile = isTestCode(path);
  // A panic is a failed check in a test, and a thrown error in the code beside it.
  const inTest = (line: number) => wholeFile || tests.some(({ span }) => span.line <= line && line <= span.endLine);
  const unwraps = (step: Step): Step[] =>
    inTest(step.line) ? valuesOf(step).flatMap((value) => unwrapsIn(value, step.line)) : [];
  const rules: Rules = {
    expressions: {
      ...EXPRESSIONS,
      macro_invocation(node, lower) {
        const name = `${fieldText(node, "macro").replaceAll("::", ".")}!`;
        const args = macroArguments(childOfKind(node, "token_tree"), rules, lower);
        return name === "vec!"
          ? { kind: "collection", items: args, keys: args.map(() => null) }
          : callOf(nameExpr(name), args, lower.text(node));
      },
    },
    statements: {
      ...STATEMENTS,
      block: (node, lower) =>
        withResult(childrenOf(node).filter(isBuilt).flatMap(lower.steps), node).flatMap((step) => [
          ...unwraps(step),
          step,
        ]),
    },
    effects(value, line) {
      if (value.kind !== "call") return null;
      if (inTest(line)) return assertionOf(value, line);
      return [PANICS.test(value.name) ? { kind: "throw", line, value } : stepOf(value, line)];
    },
  };
  return rules;
}
