import { lazy } from "../../core/memo";
import type { Dialect } from "../tree-sitter/language";
import { knockOut } from "./code/knock-out";
import { namesIn } from "./code/names";
import { references, removables, without } from "./code/pruning";
import { rulesFor, topLevelOf } from "./code/statements";
import { testsOf } from "./code/tests";
import { atom } from "./code/tokens";
import { read } from "./facts/gather";
import { isBeyondGrammarGaps } from "./facts/syntax-error";

export const dialect: Dialect = {
  id: "python",
  read,
  isCertain: isBeyondGrammarGaps,
  atom,
  rules: (facts) => rulesFor(namesIn(facts)),
  code(file) {
    const topLevel = lazy(() => topLevelOf(file.root, file.lower));
    const tests = lazy(() => testsOf(file, topLevel));
    const used = lazy(() => references(file));
    return {
      tests,
      topLevel,
      references: used,
      removables: () => removables(file, tests(), used()),
      without: (parts) => without(file, parts),
      knockOut: (targets) => knockOut(file, targets),
    };
  },
};
