// Functions, classes and the values that a module or class declares.

import type { Declaration, Facts, FunctionFact, Span } from "../../facts";
import { addFunction } from "../../functions";
import { childrenOf, field, fieldText, kindOf, type Node, spanOf } from "../../tree-sitter/nodes";
import { admitsUnfinished } from "../../unfinished";
import {
  type Binding,
  basesOf,
  bindingsIn,
  decoratorsOf,
  headOf,
  isDocstring,
  parametersOf,
  undecorated,
} from "../syntax";

interface Scope {
  end: number;
  /** The class's name, with the classes directly around it. Null for a function. */
  owner: string | null;
  isInterface: boolean;
}

const ABSTRACT = /(^|\.)(abstract\w+|overload)$/;
const INTERFACE = /(^|\.)(Protocol|Interface)$/;

/** Takes a file's definitions in source order, and adds its functions to `facts`. */
export function definitionReader(facts: Facts): (node: Node, kind: string) => void {
  const scopes: Scope[] = [];
  const isStub = facts.path.endsWith(".pyi");
  let decorated: { span: Span; decorators: string[] } | null = null;

  return (node, kind) => {
    const own = spanOf(node);
    while ((scopes.at(-1)?.end ?? Infinity) <= own.start) scopes.pop();
    if (kind === "decorated_definition") {
      decorated = { span: own, decorators: decoratorsOf(node).map(headOf) };
      return;
    }
    const around = scopes.at(-1);
    const { span, decorators } =
      kind !== "lambda" && decorated?.span.end === own.end ? decorated : { span: own, decorators: [] };
    if (kind !== "lambda") decorated = null;
    if (kind === "class_definition") {
      const owner = [around?.owner, fieldText(node, "name")].filter(Boolean).join(".");
      scopes.push({ end: own.end, owner, isInterface: basesOf(node).some((base) => INTERFACE.test(headOf(base))) });
      return;
    }
    const body = field(node, "body");
    addFunction(facts, {
      ...(kind === "lambda" ? describeLambda(node, body) : describeDef(node, body)),
      span,
      body: body && spanOf(body),
      owner: around?.owner ?? null,
      parameters: parametersOf(node),
      decorators,
      abstract: isStub || !!around?.isInterface || decorators.some((name) => ABSTRACT.test(name)),
    });
    scopes.push({ end: own.end, owner: null, isInterface: false });
  };
}

type Description = Pick<FunctionFact, "name" | "shape" | "documented">;

function describeLambda(node: Node, body: Node | null): Description {
  const target = field(node.parent(), "left");
  const name = kindOf(target) === "identifier" && kindOf(node.parent()) === "assignment" ? target?.text() : "";
  return { name: name ?? "", shape: isConstant(body) ? "constant" : "code", documented: false };
}

function describeDef(node: Node, body: Node | null): Description {
  const first = body?.child(0);
  const documented = isDocstring(first);
  // Most bodies show at once that they are code, which saves fetching their statements.
  const opening = (documented ? body?.child(1) : first)?.text() ?? "";
  const isCode = !/^(pass|raise|return|[.#;"']|\w+ = [f("']|$)/.test(opening);
  return {
    name: fieldText(node, "name"),
    documented,
    shape: isCode ? "code" : shapeOf(childrenOf(body).slice(+documented)),
  };
}

export function doesNothing(statement: Node): boolean {
  const kind = kindOf(statement);
  if (kind === "expression_statement") return /^ellipsis$|string$/.test(kindOf(statement.child(0)));
  return kind === "pass_statement";
}

function shapeOf(body: Node[]): FunctionFact["shape"] {
  if (body.length > 3) return "code";
  const statements = body.filter((statement) => !doesNothing(statement));
  const last = statements.pop();
  if (!last) return "empty";
  const kind = kindOf(last);
  if (kind === "raise_statement") {
    // The message is often given a name first.
    const onlyRaises = statements.every((statement) => /string$/.test(kindOf(field(statement.child(0), "right"))));
    return onlyRaises && (last.text().includes("NotImplemented") || admitsUnfinished(last.text()))
      ? "not_implemented"
      : "code";
  }
  if (kind !== "return_statement" || statements.length > 0) return "code";
  const value = last.child(1);
  if (!value) return "empty";
  return isConstant(value) ? "constant" : "code";
}

function isConstant(node: Node | null): boolean {
  const kind = kindOf(node);
  if (/^(list|tuple|set|dictionary|pair|expression_list|unary_operator)$/.test(kind))
    return childrenOf(node).every(isConstant);
  if (kind === "string") return !childrenOf(node).some((part) => kindOf(part) === "interpolation");
  return /^(integer|float|true|false|none)$/.test(kind);
}

export function declarationsOf(bindings: Binding[], prefix = ""): Declaration[] {
  return bindings.flatMap(({ name, kind, statement }): Declaration[] => {
    if (kind !== "class" && kind !== "value") return [];
    const named = { name, qualifiedName: prefix + name, span: spanOf(statement) };
    if (kind === "value") {
      if (kindOf(field(statement.child(0), "right")) === "lambda") return [];
      return [{ ...named, kind: kindOf(statement) === "type_alias_statement" ? "type" : "value", bases: [] }];
    }
    const definition = undecorated(statement);
    const members = declarationsOf(bindingsIn(field(definition, "body")), `${named.qualifiedName}.`);
    return [{ ...named, kind, bases: basesOf(definition).map((base) => base.text()) }, ...members];
  });
}
