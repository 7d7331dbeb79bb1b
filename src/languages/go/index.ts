import { lazy } from "../../core/memo";
import type { Language } from "../language";
import { type Dialect, treeSitterLanguage } from "../tree-sitter/language";
import { kindOf } from "../tree-sitter/nodes";
import { referencesIn } from "../tree-sitter/parts";
import { stringAtom } from "../tree-sitter/strings";
import type { Atom } from "../tree-sitter/tokens";
import { tokensOf } from "../tree-sitter/tokens";
import { read, readOutline } from "./facts";
import { isCertain, respell } from "./grammar-gaps";
import { knockOut } from "./knock-out";
import { rulesFor } from "./lowering";
import { declarationsIn } from "./outline";
import { removablesOf, without } from "./removables";
import { goResolver } from "./resolver";
import { outputsIn, testsOf } from "./tests";

// A line feed stands for a semicolon, so both are layout.
const atom: Atom = (node) => (kindOf(node) === ";" ? "" : stringAtom(node));

const dialect: Dialect = {
  id: "go",
  read,
  respell,
  isCertain,
  atom,
  rules: rulesFor,
  code(file) {
    const { facts, root, lower } = file;
    const names = ["identifier", "type_identifier", "package_identifier"];
    const references = lazy(() => referencesIn(root, names, ["import_declaration", "package_clause"]));
    const tests = lazy(() => testsOf(file, references));
    return {
      tests,
      references,
      topLevel: () => lower.steps(root),
      // An example's expected output is written as a comment, but it is code.
      tokens: (span, except = []) => [...tokensOf(root, atom, span, except), ...outputsIn(facts, span, except)],
      removables: () => removablesOf(file, tests()),
      without: (parts) => without(file, parts, (source) => reader.facts(facts.path, source)),
      knockOut: (targets) => knockOut(file, targets),
    };
  },
};

const reader: Language = treeSitterLanguage(dialect);
const outliner = treeSitterLanguage({ ...dialect, read: readOutline });
const outline: Language["facts"] = (path, source) => outliner.facts(path, declarationsIn(source));

export const go: Language = { ...reader, outline, resolver: (context) => goResolver(context, { ...reader, outline }) };
