import { lazy } from "../../core/memo";
import type { Language } from "../language";
import { readingWhole, treeSitterLanguage } from "../tree-sitter/language";
import { referencesIn } from "../tree-sitter/parts";
import { stringAtom } from "../tree-sitter/strings";
import { FACT_KINDS, gather } from "./facts";
import { knockOut } from "./knock-out";
import { rulesFor } from "./lowering";
import { removablesOf, without } from "./removables";
import { testsOf } from "./tests";

export const rust: Language = treeSitterLanguage({
  id: "rust",
  read: readingWhole(FACT_KINDS, gather),
  atom: stringAtom,
  rules: rulesFor,
  code(file) {
    const references = lazy(() => referencesIn(file.root, ["identifier", "type_identifier"], ["use_declaration"]));
    const tests = lazy(() => testsOf(file, (source) => rust.code(rust.facts(file.facts.path, source)).tests()));
    return {
      tests,
      references,
      topLevel: () => file.lower.steps(file.root),
      removables: () => removablesOf(file, tests(), references),
      without: (parts) => without(file, parts),
      knockOut: (targets) => knockOut(file, targets),
    };
  },
});
