// Statements that the grammar accepts anywhere, and the compiler of every Python 3 only in their place.

import type { Facts } from "../../facts";
import { closest, functionAround, isAsync, isDefinition, type Line, scopeOf } from "../text/lines";
import { isString, namesOf, parametersIn } from "../text/statements";
import type { File } from "./file";
import { isImport } from "./imports";
import { faultOfBounds } from "./statement-bounds";

type Check = (line: Line, file: File) => string | false;

export function repeatedIn(names: string[]): string | undefined {
  const seen = new Set<string>();
  for (const name of names) {
    if (seen.has(name)) return name;
    seen.add(name);
  }
  return undefined;
}

const isLoop = ({ word }: Line): boolean => word === "for" || word === "while";
const isFuture = ({ text }: Line): boolean => /^from\s+__future__\s/.test(text);

const outsideLoop: Check = (line) => {
  const around = closest(line.parent, (header) => isLoop(header) || isDefinition(header));
  return !(around && isLoop(around)) && `"${line.word}" outside a loop`;
};

/** Notebooks allow it outside of any function. */
const asyncInPlainFunction: Check = (line) => {
  const around = isAsync(line) ? functionAround(line) : null;
  return !!around && !isAsync(around) && `"async ${line.word}" in a function that is not async`;
};

const badImport: Check = (line, { top }) => {
  if (/(,|\bimport)$/.test(line.text) || !line.text.includes("import")) return "an import is incomplete";
  if (line.text.endsWith("*") && scopeOf(line)) return '"import *" in a function or class';
  const before = isFuture(line) && !line.parent ? top.slice(0, top.indexOf(line)) : [];
  const isLate = before.some(
    (other) => !isFuture(other) && !isString(other.text) && (isImport(other) || isDefinition(other)),
  );
  return isLate && "an import from __future__ must come first";
};

const badParameters: Check = ({ text }) => {
  const parameters = parametersIn(text);
  const repeated = repeatedIn(namesOf(parameters));
  if (repeated) return `the parameter "${repeated}" is repeated`;
  if (parameters.slice(0, -1).some(({ stars }) => stars === 2)) return 'a parameter follows the one with "**"';
  if (parameters.filter(({ stars }) => stars === 1).length > 1) return 'only one parameter may have "*"';
  const isBare = parameters.some(({ name, stars }, at) => stars === 1 && !name && parameters[at + 1]?.stars !== 0);
  if (isBare) return 'a bare "*" needs a named parameter after it';
  const starred = parameters.findIndex(({ stars }) => stars > 0);
  const positional = parameters.slice(0, starred === -1 ? undefined : starred).filter(({ name }) => name);
  const isOutOfOrder = positional.some(({ hasDefault }, at) => !hasDefault && positional[at - 1]?.hasDefault);
  return isOutOfOrder && "a parameter with a default comes before one without";
};

const CHECKS = new Map<string, Check>([
  ["return", (line) => scopeOf(line)?.word !== "def" && '"return" outside a function'],
  ["nonlocal", (line) => !functionAround(line) && '"nonlocal" outside a function'],
  ["break", outsideLoop],
  ["continue", outsideLoop],
  ["for", asyncInPlainFunction],
  ["with", asyncInPlainFunction],
  ["import", badImport],
  ["from", badImport],
  ["def", badParameters],
  [
    "except",
    (line) =>
      line.text === "except:" &&
      line.clauses.findLast(({ word }) => word === "except") !== line &&
      'a bare "except" must come last',
  ],
]);

/** The first such fault in a file that has no other. `plain` lines are known to hold one statement. */
export function misplacedIn(file: File, plain: ReadonlySet<Line>): Facts["syntaxError"] {
  for (const line of file.lines) {
    const message = CHECKS.get(line.word)?.(line, file) || (!plain.has(line) && faultOfBounds(line));
    if (message) return { line: file.spanOf(line).line, message, certain: true };
  }
  return null;
}
