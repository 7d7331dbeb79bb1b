import type { Rule } from "../rule";
import { asAny } from "./as-any";
import { consoleOutput } from "./console";
import { credential } from "./credential";
import { danglingReference } from "./dangling-reference";
import { debuggerStatement } from "./debugger";
import { elided } from "./elided";
import { emptyBody } from "./empty-body";
import { lintDisable } from "./lint-disable";
import { mutableDefault } from "./mutable-default";
import { notImplemented } from "./not-implemented";
import { phantomImport } from "./phantom-import";
import { phantomSymbol } from "./phantom-symbol";
import { stubReturn } from "./stub-return";
import { swallowedError } from "./swallowed-error";
import { syntaxError } from "./syntax-error";
import { tsIgnore } from "./ts-ignore";
import { undeclaredDependency } from "./undeclared-dependency";
import { unreachableCode } from "./unreachable-code";

export const RULES: readonly Rule[] = [
  phantomImport,
  phantomSymbol,
  danglingReference,
  undeclaredDependency,
  syntaxError,
  elided,
  notImplemented,
  emptyBody,
  stubReturn,
  swallowedError,
  asAny,
  tsIgnore,
  lintDisable,
  debuggerStatement,
  consoleOutput,
  mutableDefault,
  unreachableCode,
  credential,
];
