import type { Expr, Step } from "../../code";
import { branchesOf, literalExpr, operatorExpr, otherStep, stepOf } from "../../exprs";
import {
  boundNames,
  calledName,
  callTaking,
  childrenOf,
  type FunctionNode,
  functionAround,
  isClass,
  isFunction,
  keyOf,
  type Node,
  type NodeOf,
  statementsOf,
  stringOf,
  unwrap,
  withoutExport,
} from "../ast";
import { lowerAssertion, lowerTypeAssertion } from "./assertions";
import { continuationsOf } from "./awaiting";
import { isAssertion } from "./claims";
import { lowerExpr } from "./expressions";
import type { Reader } from "./reader";

export function lowerBody(reader: Reader, { body }: FunctionNode): Step[] {
  if (!body) return [];
  return body.type === "BlockStatement" ? lowerStatement(reader, body) : lowerReturn(reader, body, body, true);
}

/** The checks that evaluating an expression makes, those in its functions aside. */
function checksIn(reader: Reader, node: Node): Step[] {
  if (isFunction(node)) return [];
  return [...childrenOf(node).flatMap((child) => checksIn(reader, child)), ...lowerAssertion(reader, node)];
}

/** An assertion, with or without `.catch(…)` after it. */
function isOnlyAssertion(reader: Reader, expression: Node): boolean {
  const node = unwrap(expression);
  if (isAssertion(reader, node)) return true;
  if (node.type === "UnaryExpression") return node.operator === "void" && isOnlyAssertion(reader, node.argument);
  if (node.type !== "CallExpression" || node.callee.type !== "MemberExpression" || calledName(node) !== "catch")
    return false;
  return continuationsOf(node.callee.object).length > 0 && isOnlyAssertion(reader, node.callee.object);
}

/** The list and callback of `list.forEach(callback)`. */
export function iterationOf(
  node: Node | undefined,
  methods = /^forEach$/,
): { over: Node; body: FunctionNode } | undefined {
  if (node?.type !== "CallExpression" || node.callee.type !== "MemberExpression") return undefined;
  const [body] = node.arguments;
  return isFunction(body) && methods.test(calledName(node)) ? { over: node.callee.object, body } : undefined;
}

function lowerReturn(reader: Reader, node: Node, value: Node | null, implied = false): Step[] {
  const line = reader.line(node);
  const fn = functionAround(node);
  const endsOneRound = fn && iterationOf(callTaking(fn)) !== undefined;
  const exit: Step = endsOneRound ? otherStep("continue", line) : { kind: "return", line, value: null };
  if (!value) return [exit];
  const isTestBody = fn && reader.blockOf(callTaking(fn)) !== undefined;
  const isEffect = endsOneRound || isOnlyAssertion(reader, value) || (implied && isTestBody);
  if (isEffect) return [...lowerEffect(reader, value), ...(implied ? [] : [exit])];
  const lowered = lowerExpr(reader, value);
  if (lowered.kind === "call" && lowered.role === "skip") return [...lowerEffect(reader, value), exit];
  return [...checksIn(reader, value), { kind: "return", line, value: lowered }];
}

function lowerAssignment(reader: Reader, node: Node, targets: string[], value: Node): Step[] {
  return [
    ...checksIn(reader, value),
    { kind: "assign", line: reader.line(node), targets, value: lowerExpr(reader, value) },
  ];
}

function branch(reader: Reader, test: Node, steps: Step[], otherwise: Step[]): Step[] {
  const condition = lowerExpr(reader, test);
  return [...checksIn(reader, test), { kind: "branch", line: reader.line(test), condition, steps, otherwise }];
}

/** An expression that is evaluated for what it does. */
function lowerEffect(reader: Reader, expression: Node): Step[] {
  const node = unwrap(expression);
  const line = reader.line(node);
  const effect = (part: Node) => lowerEffect(reader, part);
  if (isOnlyAssertion(reader, node)) return checksIn(reader, node);
  if (node.type === "SequenceExpression") return node.expressions.flatMap(effect);
  if (node.type === "ConditionalExpression")
    return branch(reader, node.test, effect(node.consequent), effect(node.alternate));
  if (node.type === "LogicalExpression") {
    const rest = effect(node.right);
    return node.operator === "&&" ? branch(reader, node.left, rest, []) : branch(reader, node.left, [], rest);
  }
  if (node.type === "AssignmentExpression") {
    const names = boundNames(node.left);
    const targets = names.length > 0 ? names : [reader.text(node.left)];
    if (node.operator === "=") return lowerAssignment(reader, node, targets, node.right);
    const value = operatorExpr(node.operator.slice(0, -1), lowerExpr(reader, node.left), lowerExpr(reader, node.right));
    return [{ kind: "assign", line, targets, value }];
  }
  if (node.type === "UpdateExpression") {
    const value = operatorExpr(node.operator.slice(1), lowerExpr(reader, node.argument), literalExpr(1));
    return [{ kind: "assign", line, targets: boundNames(node.argument), value }];
  }
  const iteration = iterationOf(node);
  if (iteration) {
    const { over, body } = iteration;
    const targets = boundNames(body.params[0] ?? null);
    return [{ kind: "loop", line, targets, over: lowerExpr(reader, over), steps: lowerBody(reader, body) }];
  }
  const value = lowerExpr(reader, node);
  const steps = [...checksIn(reader, node), stepOf(value, line)];
  // Vitest's and Playwright's `skip(condition, reason)`.
  const [first] =
    node.type === "CallExpression" && value.kind === "call" && value.role === "skip" ? node.arguments : [];
  return first && stringOf(first) === undefined && first.type !== "TemplateLiteral"
    ? branch(reader, first, steps, [])
    : steps;
}

function lowerClass(reader: Reader, node: NodeOf<"ClassDeclaration">): Step[] {
  return node.body.body.flatMap((member) => {
    if (member.type === "StaticBlock") return lowerStatement(reader, member);
    if (!("key" in member) || !member.value) return [];
    const target = `${node.id?.name ?? "default"}.${keyOf(member.key, member.computed) ?? reader.text(member.key)}`;
    return lowerAssignment(reader, member, [target], member.value);
  });
}

function lowerSwitch(reader: Reader, { discriminant, cases }: NodeOf<"SwitchStatement">): Step[] {
  const subject = lowerExpr(reader, discriminant);
  const arms = cases.map((arm, index) => {
    // A case with no statements shares those of the next.
    const statements = cases.slice(index).find(({ consequent }) => consequent.length > 0)?.consequent ?? [];
    const steps = statements.flatMap((inner) => lowerStatement(reader, inner));
    return {
      line: reader.line(arm),
      condition: arm.test && operatorExpr("==", subject, lowerExpr(reader, arm.test)),
      steps: steps.filter((step) => step.kind !== "other" || step.label !== "break"),
    };
  });
  return branchesOf(arms);
}

function lowerLoop(reader: Reader, node: NodeOf<"ForStatement" | "WhileStatement" | "DoWhileStatement">): Step[] {
  const steps = lowerStatement(reader, node.body);
  const targets =
    node.type === "ForStatement" && node.init?.type === "VariableDeclaration" ? boundNames(node.init) : [];
  const loop: Step = { kind: "loop", line: reader.line(node), targets, over: null, steps };
  return node.test && node.type !== "DoWhileStatement" ? branch(reader, node.test, [loop], []) : [loop];
}

function lowerEnum(reader: Reader, { id, body }: NodeOf<"TSEnumDeclaration">): Step[] {
  return body.members.map((member, index) => {
    const value: Expr = member.initializer ? lowerExpr(reader, member.initializer) : literalExpr(index);
    return { kind: "assign", line: reader.line(member), targets: [`${id.name}.${keyOf(member.id)}`], value };
  });
}

/** Function declarations are hoisted, so they come first. */
function lowerBlock(reader: Reader, block: { body: readonly Node[] }): Step[] {
  const isLater = (node: Node) => +!isFunction(withoutExport(node));
  const ordered = statementsOf(block).sort((a, b) => isLater(a) - isLater(b));
  return ordered.flatMap((inner) => lowerStatement(reader, inner));
}

export function lowerStatement(reader: Reader, statement: Node | null | undefined): Step[] {
  if (!statement) return [];
  const node = withoutExport(statement);
  const line = reader.line(node);
  const block = (inner: Node | null | undefined) => lowerStatement(reader, inner);
  if (isClass(node)) return lowerClass(reader, node);
  if (isFunction(node)) return node.body ? lowerAssignment(reader, node, [node.id?.name ?? "default"], node) : [];
  switch (node.type) {
    case "Program":
    case "BlockStatement":
    case "StaticBlock":
    case "TSModuleBlock":
      return lowerBlock(reader, node);
    case "ExpressionStatement":
      return lowerEffect(reader, node.expression);
    case "VariableDeclaration":
      return node.declarations.flatMap((one) =>
        one.init ? lowerAssignment(reader, one, boundNames(one.id), one.init) : [],
      );
    case "IfStatement":
      return branch(reader, node.test, block(node.consequent), block(node.alternate));
    case "SwitchStatement":
      return lowerSwitch(reader, node);
    case "ForOfStatement":
    case "ForInStatement":
      return [
        {
          kind: "loop",
          line,
          targets: boundNames(node.left),
          over: lowerExpr(reader, node.right),
          steps: block(node.body),
        },
      ];
    case "ForStatement":
    case "WhileStatement":
    case "DoWhileStatement":
      return lowerLoop(reader, node);
    case "TryStatement": {
      const handlers = node.handler ? [{ catches: [], steps: block(node.handler.body) }] : [];
      return [{ kind: "try", line, steps: block(node.block), handlers, always: block(node.finalizer) }];
    }
    case "ReturnStatement":
      return lowerReturn(reader, node, node.argument);
    case "ThrowStatement":
      return [{ kind: "throw", line, value: lowerExpr(reader, node.argument) }];
    case "BreakStatement":
      return [otherStep("break", line)];
    case "ContinueStatement":
      return [otherStep("continue", line)];
    case "LabeledStatement":
    case "WithStatement":
    case "TSModuleDeclaration":
      return block(node.body);
    case "TSTypeAliasDeclaration":
      return lowerTypeAssertion(reader, node.typeAnnotation);
    case "TSEnumDeclaration":
      return lowerEnum(reader, node);
    default:
      return statement.type === "ExportDefaultDeclaration" ? lowerAssignment(reader, node, ["default"], node) : [];
  }
}
