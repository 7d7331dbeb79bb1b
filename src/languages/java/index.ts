import { lazy } from "../../core/memo";
import { readingWhole, treeSitterLanguage } from "../tree-sitter/language";
import { cut, referencesIn } from "../tree-sitter/parts";
import { stringAtom } from "../tree-sitter/strings";
import { FACT_KINDS, gather } from "./facts";
import { knockOut } from "./knock-out";
import { rulesFor } from "./lowering";
import { removablesOf } from "./removables";
import { testsOf } from "./tests";

export const java = treeSitterLanguage({
  id: "java",
  read: readingWhole(FACT_KINDS, gather),
  atom: stringAtom,
  rules: rulesFor,
  code(file) {
    const { facts, root, lower } = file;
    const tests = lazy(() => testsOf(file));
    return {
      tests,
      references: lazy(() =>
        referencesIn(root, ["identifier", "type_identifier"], ["import_declaration", "package_declaration"]),
      ),
      topLevel: () => lower.steps(root),
      removables: () =>
        removablesOf(
          file,
          tests().filter(({ isTestIn }) => !isTestIn),
        ),
      without: (parts) =>
        cut(
          facts.source,
          parts.map(({ span }) => span),
        ),
      knockOut: (targets) => knockOut(file, targets),
    };
  },
});
