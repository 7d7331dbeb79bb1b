// What `go test` runs: Test, Fuzz and Example functions, the methods of testify and gocheck suites, and Ginkgo's specs.

import { lazy } from "../../core/memo";
import { makeCheck } from "../checks";
import { type Code, type Step, type Test, testId } from "../code";
import { literalExpr, nameExpr, operatorExpr } from "../exprs";
import type { Facts, FunctionFact } from "../facts";
import { contains, type Range } from "../spans";
import type { ParsedFile } from "../tree-sitter/language";
import { childrenOf, field, type Node } from "../tree-sitter/nodes";
import { constraintOf, isBuiltByDefault, tagsIn } from "./build-tags";
import { specsIn, usesGinkgo } from "./ginkgo";
import { typeName } from "./syntax";

/** `Testify` is not a test: the prefix must end a word. */
const hasPrefix = (name: string, prefix: string): boolean =>
  name.startsWith(prefix) && !/^\p{Ll}/u.test(name.slice(prefix.length));

const isCollectedPath = (path: string): boolean => path.endsWith("_test.go") && !/(^|\/)([_.]|testdata\/)/.test(path);

/** What an example says that it prints, in its last run of comments. Without that it is compiled and never run. */
function outputOf({ comments, source }: Facts, fn: FunctionFact): { text: string; line: number } | null {
  if (fn.owner || fn.parent !== null || !hasPrefix(fn.name, "Example")) return null;
  const inside = comments.filter(({ span }) => contains(fn.span, span));
  const startsRun = inside.findLastIndex(
    ({ span }, at) => !/^[ \t]*\n?[ \t]*$/.test(source.slice(inside[at - 1]?.span.end, span.start)),
  );
  const run = inside.slice(startsRun);
  const text = /^\s*(?:unordered )?output:(.*)/is.exec(run.map(({ text }) => text).join("\n"))?.[1];
  return run[0] && text !== undefined ? { text: text.trim(), line: run[0].span.line } : null;
}

export function outputsIn(facts: Facts, span: Range, except: readonly Range[]): string[] {
  const isInside = ({ body }: FunctionFact) =>
    body && contains(span, body) && !except.some((hole) => contains(hole, body));
  return facts.functions.filter(isInside).flatMap((fn) => outputOf(facts, fn)?.text ?? []);
}

/** "T" for `(t *testing.T)`, empty for `()`; null for a function with a result, which no runner calls. */
function signatureOf(node: Node | null | undefined): string | null {
  if (!node || field(node, "result")) return null;
  const types = childrenOf(field(node, "parameters")).map((parameter) => typeName(field(parameter, "type")));
  return types.map((type) => type.split(".").at(-1)).join();
}

export function testsOf(file: ParsedFile, references: Code["references"]): Test[] {
  const { facts } = file;
  const { path } = facts;
  const declared = facts.functions.filter((fn) => fn.parent === null && fn.body);
  const signatures = new Map(declared.map((fn) => [fn, signatureOf(file.bodyOf(fn)?.parent())]));
  const stepsOf = (fn: FunctionFact): Step[] => file.lower.steps(file.bodyOf(fn));
  const constraint = constraintOf(facts);
  const hidden = !isCollectedPath(path) ? "name" : constraint && !isBuiltByDefault(constraint) ? "build_tag" : null;
  const uses = lazy(() => Map.groupBy(references(), ({ name }) => name));

  function standing(fn: FunctionFact): "test" | "misnamed" | null {
    const signature = signatures.get(fn);
    const suitsSuite = signature === "" || signature === "C" || signature === "T";
    if (fn.owner) return fn.name.startsWith("Test") && suitsSuite ? "test" : null;
    if (signature === "") return outputOf(facts, fn) && "test";
    if (signature !== "T" && signature !== "F") return null;
    if (hasPrefix(fn.name, signature === "T" ? "Test" : "Fuzz")) return "test";
    // With the shape of a test and no caller, it is one that lost its name. With a caller it is a helper.
    return fn.name && uses().get(fn.name)?.length === 1 ? "misnamed" : null;
  }

  /** The test function that runs a suite, under whose name the runner reports the suite's methods. */
  function runnerOf(suite: string): FunctionFact | undefined {
    const mentions = (fn: FunctionFact) =>
      uses()
        .get(suite)
        ?.some(({ at }) => contains(fn.span, { start: at, end: at }));
    return declared.find((fn) => !fn.owner && hasPrefix(fn.name, "Test") && mentions(fn));
  }

  function setupOf({ owner }: FunctionFact): Step[] {
    const isHook = (fn: FunctionFact) =>
      fn.owner
        ? fn.owner === owner && /^(Set[uU]p|TearDown|Before|After)(Sub)?(Test|Suite)$/.test(fn.name)
        : /^(TestMain|init)$/.test(fn.name);
    return declared.filter(isHook).flatMap(stepsOf);
  }

  function testOf(fn: FunctionFact, misnamed: boolean): Test {
    const runner = fn.owner ? runnerOf(fn.owner) : undefined;
    const groups = fn.owner ? [runner?.name ?? fn.owner] : [];
    const output = outputOf(facts, fn);
    const printed =
      output &&
      makeCheck("snapshot", "Output", output.line, {
        subject: nameExpr("os.Stdout"),
        expected: literalExpr(output.text),
      });
    return {
      id: testId(path, [...groups, fn.name]),
      path,
      groups,
      name: fn.name,
      // A home-made runner, which hands each method a `*testing.T`, names its subtests as it likes.
      dynamic: !!fn.owner && (!runner || signatures.get(fn) === "T"),
      span: fn.span,
      uncollected: misnamed ? "name" : hidden,
      skips: constraint && !hidden ? [{ kind: "skip", condition: operatorExpr("not", constraint), line: 1 }] : [],
      only: false,
      labels: constraint ? tagsIn(constraint) : [],
      parameters: fn.parameters,
      tables: () => [],
      steps: lazy(() => [...stepsOf(fn), ...(printed ? [printed] : [])]),
      setup: lazy(() => setupOf(fn)),
    };
  }

  const functions = declared.flatMap((fn) => {
    const found = standing(fn);
    return found ? [testOf(fn, found === "misnamed")] : [];
  });
  const specs = usesGinkgo(facts) ? specsIn(file, hidden) : [];
  return [...functions, ...specs].sort((a, b) => a.span.start - b.span.start);
}
