// A `testing.T` that the test makes for itself takes failures that the runner never hears of.

import type { Step } from "../code";
import { nameExpr } from "../exprs";
import type { Lower } from "../tree-sitter/lowering";
import { childrenOf, fieldText, findKinds, lineOf, type Node } from "../tree-sitter/nodes";
import type { Vocabulary } from "./assertions";

export const isFakeTester = (text: string): boolean =>
  /^(&?testing\.T\{\}|new\(testing\.T\))$/.test(text.replaceAll(" ", ""));

const MAY_MAKE_ONE = /testing\.T[{)]/;

/** A block's steps. Those that report only to a fake drop their failures, unless the block asks whether it `Failed`. */
export function heardSteps(block: Node, lower: Lower, words: Vocabulary): Step[] {
  const statements = childrenOf(block);
  if (!MAY_MAKE_ONE.test(block.text())) return statements.flatMap(lower.steps);
  const textsIn = (node: Node, ...kinds: string[]): string[] => findKinds(node, kinds).map((each) => each.text());
  const isAsked = textsIn(block, "field_identifier").includes("Failed");
  const fakes = new Set<string>();
  const isFake = (text: string): boolean => fakes.has(text) || isFakeTester(text);

  return statements.flatMap((statement): Step[] => {
    const steps = lower.steps(statement);
    if (isFakeTester(fieldText(statement, "right"))) fakes.add(fieldText(statement, "left"));
    const testers = textsIn(statement, "identifier", "unary_expression", "call_expression").filter(
      (text) => isFake(text) || words.isTester(nameExpr(text)),
    );
    if (isAsked || testers.length === 0 || !testers.every(isFake)) return steps;
    return [{ kind: "try", line: lineOf(statement), steps, handlers: [{ catches: [], steps: [] }], always: [] }];
  });
}
