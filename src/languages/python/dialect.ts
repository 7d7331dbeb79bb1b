import { lazy } from "../../core/memo";
import type { Dialect } from "../tree-sitter/language";
import { knockOut } from "./code/knock-out";
import { namesIn } from "./code/names";
import { references, removables, without } from "./code/pruning";
import { rulesFor, topLevelOf } from "./code/statements";
import { testsOf } from "./code/tests";
import { atom } from "./code/tokens";
import { gather, KINDS } from "./facts/gather";
import { MARK_CONDITIONS } from "./facts/marks";
import { memberCondition } from "./facts/members";
import { isBeyondGrammarGaps } from "./facts/syntax-error";

export const dialect: Dialect = {
  id: "python",
  kinds: KINDS,
  conditions: (source) => ({ ...MARK_CONDITIONS, attribute: memberCondition(source) }),
  // A missing bracket or colon is a fault of layout, so the only token left for the parser to invent is a name.
  faults: [{ kind: "ERROR" }, { kind: "identifier", regex: "^$" }],
  gather,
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
