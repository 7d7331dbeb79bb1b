import { lazy, memo } from "../../../core/memo";
import type { Code } from "../../code";
import type { Facts, FunctionFact } from "../../facts";
import { FUNCTION_TYPES, type FunctionNode } from "../ast";
import { treeOf } from "../tree";
import { knockOut } from "./knock-out";
import { referencesIn, removablesIn, without } from "./pruning";
import { readerOf } from "./reader";
import { lowerBody, lowerStatement } from "./statements";
import { testBlocksIn, testsIn } from "./tests";

export function codeOf({ path, source }: Facts): Code {
  const reader = lazy(() => readerOf(treeOf(path, source)));
  const blocks = lazy(() => testBlocksIn(reader()));
  const tests = lazy(() => testsIn(reader(), blocks()));
  const byBody = lazy(
    () =>
      new Map(
        reader()
          .all(...FUNCTION_TYPES)
          .map((node) => [node.body?.start, node]),
      ),
  );
  const nodeOf = ({ body }: FunctionFact): FunctionNode | undefined => (body ? byBody().get(body.start) : undefined);
  const stepsOf = memo((node: FunctionNode | undefined) => (node ? lowerBody(reader(), node) : []));
  return {
    tests,
    steps: (fn) => stepsOf(nodeOf(fn)),
    topLevel: lazy(() => lowerStatement(reader(), reader().program)),
    tokens: (span, except) => reader().tokens(span, except),
    references: lazy(() => referencesIn(reader())),
    removables: () => removablesIn(reader(), tests()),
    without: (parts) => without(reader(), blocks(), parts),
    knockOut(targets) {
      const found = targets.flatMap(({ fn, mode }) => {
        const node = nodeOf(fn);
        return node ? [{ node, mode }] : [];
      });
      return knockOut(reader(), found);
    },
  };
}
