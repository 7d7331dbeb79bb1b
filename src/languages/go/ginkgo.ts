// Ginkgo's specs. `go test` reports only the function that runs them all, so these are known to static checks alone.

import { lazy } from "../../core/memo";
import { makeCheck } from "../checks";
import { type Expr, type Step, type Table, type Test, testId } from "../code";
import { collectionOf } from "../exprs";
import type { Facts } from "../facts";
import type { ParsedFile } from "../tree-sitter/language";
import type { Lower } from "../tree-sitter/lowering";
import { childOfKind, childrenOf, field, fieldText, findKinds, kindOf, type Node, spanOf } from "../tree-sitter/nodes";
import { parametersOf } from "./syntax";

const WORD = /^(?:\w+\.)?([FPX]?)(Describe|Context|When|It|Specify|DescribeTable|Entry|(?:Just)?BeforeEach)$/;

interface Block {
  call: Node;
  word: string;
  args: Node[];
  body: Node | undefined;
  isPending: boolean;
  isFocused: boolean;
}

export const usesGinkgo = ({ imports }: Facts): boolean =>
  imports.some(({ specifier }) => /onsi\/ginkgo/.test(specifier));

function blockOf(call: Node | undefined): Block[] {
  const [, prefix, word] = (kindOf(call) === "call_expression" && WORD.exec(fieldText(call, "function"))) || [];
  if (!call || !word) return [];
  const args = childrenOf(field(call, "arguments"));
  const has = (decorator: string) => args.some((arg) => arg.text().replace(/^ginkgo\./, "") === decorator);
  const isPending = prefix === "P" || prefix === "X" || has("Pending");
  const body = args.find((arg) => kindOf(arg) === "func_literal");
  return [{ call, word, args, body, isPending, isFocused: prefix === "F" || has("Focus") }];
}

function titleOf({ args: [first] }: Block, lower: Lower): string {
  const title = lower.expr(first);
  return title.kind === "literal" ? String(title.value) : `\${${title.text.replaceAll(" ", "")}}`;
}

const stepsOf = ({ body }: Block, lower: Lower): Step[] => lower.steps(field(body, "body"));

function hooksOf({ body }: Block): Block[] {
  const statements = childrenOf(childOfKind(field(body, "body"), "statement_list"));
  return statements.flatMap((each) => blockOf(childrenOf(each)[0])).filter(({ word }) => word.endsWith("BeforeEach"));
}

function tablesOf({ args, body }: Block, lower: Lower): Table[] {
  const entries = args.flatMap(blockOf);
  const rowOf = (entry: Block): Expr => {
    const cells = entry.args.slice(1).map(lower.expr);
    return cells.length === 1 ? (cells[0] as Expr) : collectionOf(cells);
  };
  const rows = collectionOf(entries.filter(({ isPending }) => !isPending).map(rowOf));
  return body && entries.length > 0 ? [{ names: parametersOf(body), rows }] : [];
}

export function specsIn({ facts: { path }, root, lower }: ParsedFile, uncollected: Test["uncollected"]): Test[] {
  const specs = findKinds(root, ["call_expression"])
    .flatMap(blockOf)
    .filter(({ word }) => /^(It|Specify|DescribeTable)$/.test(word));
  return specs.map((spec): Test => {
    const around = spec.call.ancestors().flatMap(blockOf).reverse();
    const [groups, name] = [around.map((group) => titleOf(group, lower)), titleOf(spec, lower)];
    const span = spanOf(spec.call);
    const isPending = spec.args.length === 1 || [...around, spec].some((each) => each.isPending);
    return {
      id: testId(path, [...groups, name]),
      path,
      groups,
      name,
      dynamic: true,
      span,
      uncollected,
      skips: isPending ? [{ kind: "skip", condition: null, line: span.line }] : [],
      only: [...around, spec].some(({ isFocused }) => isFocused),
      labels: [],
      parameters: [],
      tables: () => tablesOf(spec, lower),
      // A body that is given by name or made by a call is not followed, so it stands as one check.
      steps: lazy(() =>
        spec.body
          ? stepsOf(spec, lower)
          : spec.args.slice(1).map((arg) => makeCheck("other", spec.word, span.line, { subject: lower.expr(arg) })),
      ),
      setup: () => around.flatMap(hooksOf).flatMap((hook) => stepsOf(hook, lower)),
    };
  });
}
