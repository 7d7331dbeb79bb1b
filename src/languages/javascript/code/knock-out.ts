import { KNOCK_OUT_MESSAGE, type KnockOut } from "../../code";
import { applyEdits, insertion, type TextEdit } from "../../edits";
import { dottedName, type FunctionNode, isDirective, type Node, type NodeOf } from "../ast";
import { definitionOf } from "../facts/functions";
import { isTypeScript } from "../file-kinds";
import type { Tree } from "../tree";

export interface Target {
  node: FunctionNode;
  mode: KnockOut["mode"];
}

const THROW = `throw new Error(${JSON.stringify(KNOCK_OUT_MESSAGE)})`;

function methodKindOf(fn: FunctionNode): string | undefined {
  const definition = definitionOf(fn);
  return "kind" in definition ? definition.kind : undefined;
}

function callsSuper(node: Node): boolean {
  if (node.type !== "ExpressionStatement" || node.expression.type !== "CallExpression") return false;
  return dottedName(node.expression.callee) === "super";
}

/** Directives must stay first, and a derived class has no object to return until `super()` has run. */
function entryOf(body: NodeOf<"BlockStatement">): number {
  return (body.body.find(callsSuper) ?? body.body.findLast(isDirective))?.end ?? body.start + 1;
}

function editsFor({ node, mode }: Target, typed: boolean): TextEdit[] {
  // The casts hide from the type checker that the rest is unreachable, and leave inferred types as they were.
  const [always, nothing] = typed ? ["true as boolean", "undefined as never"] : ["true", "undefined"];
  const { body } = node;
  if (!body) return [];
  if (body.type !== "BlockStatement") {
    const result = mode === "empty" ? nothing : `(() => { ${THROW}; })()`;
    return [insertion(body.start, `((${always}) ? ${result} : (`), insertion(body.end, "))")];
  }
  const returnsNoValue = /^(set|constructor)$/.test(methodKindOf(node) ?? "");
  const exit = mode === "throw" ? THROW : returnsNoValue ? "return" : `return ${nothing}`;
  return [insertion(entryOf(body), `; if (${always}) ${exit};`)];
}

export function knockOut({ path, source, program }: Tree, targets: readonly Target[]): string {
  const typed = isTypeScript(path);
  const edits = targets.flatMap((target) => editsFor(target, typed));
  // A constructor that returns early leaves fields unassigned, which no cast can hide.
  if (typed && targets.some(({ node, mode }) => mode === "empty" && methodKindOf(node) === "constructor")) {
    edits.unshift(insertion(program.hashbang ? program.hashbang.end + 1 : 0, "// @ts-nocheck\n"));
  }
  return applyEdits(source, edits);
}
