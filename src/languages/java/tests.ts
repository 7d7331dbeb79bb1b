// The tests of JUnit 3, 4 and 5, and of TestNG.

import { lazy } from "../../core/memo";
import { makeCheck } from "../checks";
import { type Skip, type Step, type Table, type Test, testId } from "../code";
import { functionExpr, nameExpr } from "../exprs";
import type { FunctionFact } from "../facts";
import type { ParsedFile } from "../tree-sitter/language";
import type { Lower } from "../tree-sitter/lowering";
import { childrenOf, field, fieldText, kindOf, lineOf, type Node } from "../tree-sitter/nodes";
import { allExprs } from "../walk";
import { standForTest, TEST_MARK } from "./composed-marks";
import { annotationName, annotationOf, annotationsOf, classesAround, elementOf, hasModifier, typeName } from "./syntax";

const HOOK = /^(Before|After)(Each|All|Class|Method|Test|Suite)?$/;

const isMarked = (node: Node, mark: RegExp): boolean =>
  annotationsOf(node).some((each) => mark.test(annotationName(each)));

function isTest(method: Node, owner: Node): boolean {
  if (isMarked(method, TEST_MARK)) return true;
  if (!hasModifier(method, "public") || fieldText(method, "type") !== "void") return false;
  // TestNG's mark on a class covers its public methods, and JUnit 3 goes by name.
  if (annotationOf(owner, "Test")) return !isMarked(method, HOOK);
  return (
    fieldText(method, "name").startsWith("test") &&
    typeName(childrenOf(field(owner, "superclass"))[0]).endsWith("TestCase")
  );
}

function skipOf(annotation: Node, lower: Lower): Skip[] {
  const [name, line] = [annotationName(annotation), lineOf(annotation)];
  const isOff =
    name === "Disabled" ||
    name === "Ignore" ||
    (name === "Test" && elementOf(annotation, "enabled")?.text() === "false");
  if (isOff) return [{ kind: "skip", condition: null, line }];
  return /^(Dis|En)abled(On|If|For|In)/.test(name) ? [{ kind: "skip", condition: lower.expr(annotation), line }] : [];
}

function labelsOf(annotation: Node, lower: Lower): string[] {
  const name = annotationName(annotation);
  const given =
    name === "Tag" || name === "Category" ? elementOf(annotation, "value") : elementOf(annotation, "groups");
  if (!given) return [];
  return [...allExprs(lower.expr(given))].flatMap((expr) =>
    expr.kind === "literal" ? `${expr.value}` : expr.kind === "name" ? expr.name : [],
  );
}

function tableOf(annotation: Node, fn: FunctionFact, lower: Lower): Table[] {
  const name = annotationName(annotation);
  const provider = elementOf(annotation, name === "MethodSource" ? "value" : "dataProvider");
  const names = fn.parameters;
  if (provider || name === "MethodSource") {
    const given = lower.expr(provider);
    return [{ names, rows: nameExpr(given.kind === "literal" ? `${given.value}` : fn.name) }];
  }
  if (!/^(Csv|Value|Enum)Source$/.test(name)) return [];
  const elements = childrenOf(field(annotation, "arguments")).map((each) => lower.expr(field(each, "value") ?? each));
  const rows = elements.find(({ kind }) => kind === "collection") ?? elements[0];
  return rows ? [{ names, rows }] : [];
}

function whyUncollected(method: Node, classes: readonly Node[], fn: FunctionFact): Test["uncollected"] {
  const isLost = (inner: Node) =>
    kindOf(inner) === "class_declaration" &&
    !hasModifier(inner, "static") &&
    !hasModifier(inner, "abstract") &&
    !annotationOf(inner, "Nested");
  if (fn.parent !== null || classes.slice(1).some(isLost)) return "nested";
  return hasModifier(method, "private") || hasModifier(method, "static") ? "name" : null;
}

function testOf({ facts, lower }: ParsedFile, fn: FunctionFact, method: Node, classes: Node[]): Test {
  const annotations = [...classes, method].flatMap(annotationsOf);
  const groups = classes.map((each) => fieldText(each, "name"));
  const owner = classes.at(-1) as Node;

  function steps(): Step[] {
    const body = field(method, "body") as Node;
    const mark = annotationOf(method, "Test");
    const expected = elementOf(mark, "expected") ?? elementOf(mark, "expectedExceptions");
    if (!expected) return lower.steps(body);
    const subject = functionExpr(lower.steps(body), lower.text(body));
    return [makeCheck("throws", "expected", lineOf(expected), { subject, expected: lower.expr(expected) })];
  }

  const isHook = (member: Node) => isMarked(member, HOOK) || /^(setUp|tearDown)$/.test(fieldText(member, "name"));
  return {
    id: testId(facts.path, [...groups, fn.name]),
    path: facts.path,
    groups,
    name: fn.name,
    // An inherited test is reported under the class that inherits it.
    dynamic: hasModifier(owner, "abstract") || kindOf(owner) === "interface_declaration",
    span: fn.span,
    uncollected: whyUncollected(method, classes, fn),
    skips: annotations.flatMap((annotation) => skipOf(annotation, lower)),
    only: false,
    labels: annotations.flatMap((annotation) => labelsOf(annotation, lower)),
    parameters: fn.parameters,
    tables: () => annotationsOf(method).flatMap((annotation) => tableOf(annotation, fn, lower)),
    steps: lazy(steps),
    setup: () =>
      classes
        .flatMap((each) => childrenOf(field(each, "body")))
        .filter(isHook)
        .flatMap((hook) => lower.steps(field(hook, "body"))),
  };
}

export function testsOf(file: ParsedFile): Test[] {
  return file.facts.functions.flatMap((fn): Test[] => {
    const method = file.bodyOf(fn)?.parent();
    const classes = method ? classesAround(method) : [];
    const owner = classes.at(-1);
    if (!method || !owner) return [];
    if (isTest(method, owner)) return [testOf(file, fn, method, classes)];
    const marks = annotationsOf(method)
      .map(annotationName)
      .filter((name) => !HOOK.test(name) && name !== "Override");
    if (marks.length === 0) return [];
    return [
      { ...testOf(file, fn, method, classes), isTestIn: (project) => standForTest(project, file.facts.path, marks) },
    ];
  });
}
