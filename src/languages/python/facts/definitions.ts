// Functions, classes and the values that a module or class declares.

import type { Declaration, Facts, FunctionFact } from "../../facts";
import { addFunction, type FunctionParts } from "../../functions";
import { field, fieldText, kindOf } from "../../tree-sitter/nodes";
import { admitsUnfinished } from "../../unfinished";
import { parametersOf } from "../syntax";
import { closest, inScope, isDefinition, type Line, scopeOf, statementOf } from "../text/lines";
import {
  doesNothing,
  headIn,
  isConstant,
  isString,
  namesBoundBy,
  namesOf,
  openHeader,
  TYPE_ALIAS,
  takeParameters,
} from "../text/statements";
import { takeItems } from "../text/tokens";
import type { File, Placed } from "./file";

const ABSTRACT = /(^|\.)(abstract\w+|overload)$/;
const INTERFACE = /(^|\.)(Protocol|Interface)$/;
const LONGEST_STUB = 3;

const basesOf = ({ text }: Line): string[] =>
  takeItems(openHeader(text).inside).filter((base) => !/^\w+\s*=/.test(base));

/** What a class means to the functions directly in it. */
interface Owner {
  /** With the classes directly around it. */
  owner: string | null;
  isInterface: boolean;
}

const NO_OWNER: Owner = { owner: null, isInterface: false };

function ownerReader(): (scope: Line | null) => Owner {
  const known = new Map<Line, Owner>();
  return function ownerOf(scope): Owner {
    if (scope?.word !== "class") return NO_OWNER;
    return known.getOrInsertComputed(scope, () => ({
      owner: [ownerOf(scopeOf(scope)).owner, openHeader(scope.text).name].filter(Boolean).join("."),
      isInterface: basesOf(scope).some((base) => INTERFACE.test(headIn(base))),
    }));
  };
}

export function addFunctions(facts: Facts, file: File, lambdas: Placed[]): void {
  const ownerOf = ownerReader();
  const isStubFile = facts.path.endsWith(".pyi");
  let reached = 0;
  const described = [
    ...file.lines.flatMap((line) =>
      line.word === "def" ? { at: line.start, scope: scopeOf(line), parts: describeDef(file, line) } : [],
    ),
    ...lambdas.map((lambda) => {
      const isNested = lambda.span.start < reached;
      reached = Math.max(reached, lambda.span.end);
      const scope = isNested ? null : closest(lambda.line ?? null, isDefinition);
      return { at: lambda.span.start, scope, parts: describeLambda(file, lambda) };
    }),
  ];
  for (const { scope, parts } of described.sort((a, b) => a.at - b.at)) {
    const { owner, isInterface } = ownerOf(scope);
    const abstract = isStubFile || isInterface || !!parts.decorators?.some((name) => ABSTRACT.test(name));
    addFunction(facts, { ...parts, owner, abstract });
  }
}

function describeLambda({ spanOf }: File, { node, span }: Placed): FunctionParts {
  const [parent, body] = [node.parent(), fieldText(node, "body")];
  const isNamed = kindOf(parent) === "assignment" && kindOf(field(parent, "left")) === "identifier";
  return {
    name: isNamed ? fieldText(parent, "left") : "",
    span,
    body: spanOf({ start: span.end - body.length, end: span.end }),
    parameters: parametersOf(node),
    shape: isConstant(body) ? "constant" : "code",
  };
}

function describeDef({ spanOf }: File, line: Line): FunctionParts {
  const { name, inside } = openHeader(line.text);
  const [first] = line.block;
  const documented = !!first && isString(first.text);
  return {
    name,
    span: spanOf(statementOf(line)),
    body: first ? spanOf({ start: first.start, end: line.blockEnd }) : null,
    parameters: namesOf(takeParameters(inside)),
    decorators: line.clauses.slice(0, -1).map(({ text }) => headIn(text.slice(1))),
    documented,
    shape: line.block.length - +documented > LONGEST_STUB ? "code" : shapeOf(line.block.slice(+documented)),
  };
}

/** As in `message = "Not yet"`. */
export const namesString = ({ text }: Line): boolean => isString(/^[^=("']+=\s*(.*)/s.exec(text)?.[1] ?? "");

function shapeOf(body: Line[]): FunctionFact["shape"] {
  const statements = body.filter(({ text }) => !doesNothing(text));
  const last = statements.pop();
  if (!last) return "empty";
  if (last.word === "raise") {
    const saysSo = last.text.includes("NotImplemented") || admitsUnfinished(last.text);
    return saysSo && statements.every(namesString) ? "not_implemented" : "code";
  }
  if (last.word !== "return" || statements.length > 0) return "code";
  if (last.text === "return") return "empty";
  return isConstant(last.text.slice("return".length)) ? "constant" : "code";
}

/** A name that a block binds in its own scope, other than by importing it. */
export interface Binding {
  name: string;
  line: Line;
}

export function bindingsIn(block: Line[]): Binding[] {
  return inScope(block).flatMap((line) => {
    const names = isDefinition(line)
      ? [openHeader(line.text).name]
      : namesBoundBy(line.text, line.parent?.word === "match");
    return names.map((name) => ({ name, line }));
  });
}

const ASSIGNS_LAMBDA = /^[^=]*=\s*lambda\b/;

export function declarationsOf(file: File, bindings: Binding[], prefix = ""): Declaration[] {
  return bindings.flatMap(({ name, line }): Declaration[] => {
    const isValue = line.block.length === 0 && !ASSIGNS_LAMBDA.test(line.text);
    if (!isValue && line.word !== "class") return [];
    const named = { name, qualifiedName: prefix + name, span: file.spanOf(statementOf(line)) };
    if (isValue) return [{ ...named, kind: TYPE_ALIAS.test(line.text) ? "type" : "value", bases: [] }];
    const members = declarationsOf(file, bindingsIn(line.block), `${named.qualifiedName}.`);
    return [{ ...named, kind: "class", bases: basesOf(line) }, ...members];
  });
}
