// What keeps a declared test from running, or from counting when it fails.

import type { Expr, Skip } from "../../code";
import { operatorExpr } from "../../exprs";
import { ancestorsOf, fieldOf, type Node } from "../ast";
import type { Block } from "./blocks";
import { lowerExpr } from "./expressions";
import type { Reader } from "./reader";

const SKIPS = ["skip", "todo", "fixme", "ignore"];
const EXPECTS_FAILURE = ["fails", "failing", "fail", "expectFailure"];

/** The skip that applies when `condition` is true, or false with `holds` off. A constant one is always or never. */
function skipWhen(reader: Reader, kind: Skip["kind"], condition: Node, holds = true): Skip[] {
  const line = reader.line(condition);
  const value = lowerExpr(reader, condition);
  const truth = truthOf(value);
  if (truth !== undefined) return truth === holds ? [{ kind, condition: null, line }] : [];
  return [{ kind, condition: holds ? value : operatorExpr("not", value), line }];
}

function truthOf(value: Expr): boolean | undefined {
  if (value.kind === "literal") return Boolean(value.value);
  const inner =
    value.kind === "operator" && value.operator === "not" && value.operands[0] ? truthOf(value.operands[0]) : undefined;
  return inner === undefined ? undefined : !inner;
}

function declaredSkips(reader: Reader, { call, modifiers, options, body }: Block): Skip[] {
  const always = (kind: Skip["kind"]): Skip[] => [{ kind, condition: null, line: reader.line(call) }];
  const byModifier = modifiers.flatMap(({ name, args }) => {
    if (SKIPS.includes(name)) return always("skip");
    if (EXPECTS_FAILURE.includes(name)) return always("expected_failure");
    if (!args?.[0]) return [];
    if (name === "failingIf") return skipWhen(reader, "expected_failure", args[0]);
    if (name === "skipIf" || name === "todoIf") return skipWhen(reader, "skip", args[0]);
    return name === "runIf" || name === "if" ? skipWhen(reader, "skip", args[0], false) : [];
  });
  const byOption = [...SKIPS, ...EXPECTS_FAILURE].flatMap((name) => {
    const condition = fieldOf(options, name);
    return condition ? skipWhen(reader, SKIPS.includes(name) ? "skip" : "expected_failure", condition) : [];
  });
  const skips = [...byModifier, ...byOption];
  return body || skips.length > 0 ? skips : always("skip");
}

const returns = (node: Node): boolean =>
  node.type === "ReturnStatement" || (node.type === "BlockStatement" && node.body.some(returns));

/** What the code around a test does to it: an `if` that holds it, or a `return` before it. */
function skipsByControlFlow(reader: Reader, node: Node): Skip[] {
  const { parent } = node;
  if (parent?.type === "IfStatement" || parent?.type === "ConditionalExpression") {
    return skipWhen(reader, "skip", parent.test, parent.alternate === node);
  }
  if (parent?.type === "LogicalExpression" && parent.right === node) {
    return skipWhen(reader, "skip", parent.left, parent.operator !== "&&");
  }
  if (parent?.type !== "BlockStatement" && parent?.type !== "Program") return [];
  return parent.body.flatMap((earlier): Skip[] => {
    if (earlier.start >= node.start) return [];
    if (returns(earlier)) return [{ kind: "skip", condition: null, line: reader.line(earlier) }];
    return earlier.type === "IfStatement" && returns(earlier.consequent) ? skipWhen(reader, "skip", earlier.test) : [];
  });
}

/** `blocks` are a test's groups, then the test. */
export function skipsOf(reader: Reader, blocks: readonly Block[]): Skip[] {
  const { call } = blocks.at(-1) as Block;
  return [
    ...blocks.flatMap((block) => declaredSkips(reader, block)),
    ...[call, ...ancestorsOf(call)].flatMap((node) => skipsByControlFlow(reader, node)),
  ];
}
