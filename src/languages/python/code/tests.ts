import { lazy, memo } from "../../../core/memo";
import { type Skip, type Step, type Test, testId } from "../../code";
import { isLiteral, stepOf } from "../../exprs";
import type { ParsedFile } from "../../tree-sitter/language";
import type { Lower } from "../../tree-sitter/lowering";
import { field, fieldText, kindOf, lineOf, type Node, spanOf } from "../../tree-sitter/nodes";
import { type Binding, bindingsIn, decoratorsOf, parametersOf, undecorated } from "../syntax";
import { type Candidate, candidatesIn, isFixture, membersOf } from "./collection";
import { namesIn } from "./names";
import {
  expand,
  fixturesOf,
  labelOf,
  skipOf,
  skipsOfModule,
  skipWhen,
  type TestMark,
  tableOf,
  valuesIn,
} from "./test-marks";

const SET_UP = /^(async)?(set_?up|tear_?down)(_?(module|function|class|method)|TestData)?$/i;

/** Runs around tests without being asked for. */
export const runsUnasked = ({ name, kind, statement }: Binding): boolean =>
  kind === "function" &&
  (SET_UP.test(name) ||
    (isFixture(statement) && decoratorsOf(statement).some((node) => /autouse\s*=\s*True/.test(node.text()))));

/** A test defined in a branch exists only when that branch runs. */
function skipsOfBranches(statement: Node, lower: Lower): Skip[] {
  if (statement.range().start.column === 0) return [];
  const path = [statement, ...statement.ancestors()];
  return path.flatMap((node, at) => {
    if (kindOf(node) !== "if_statement") return [];
    const isOtherwise = kindOf(path[at - 1]) !== "block";
    return skipWhen("skip", lower.expr(field(node, "condition")), lineOf(node), isOtherwise) ?? [];
  });
}

export function testsOf({ facts, root, lower }: ParsedFile, topLevel: () => Step[]): Test[] {
  const names = namesIn(facts);
  const values = valuesIn(topLevel);
  const bodyOf = (statement: Node) => lower.steps(field(undecorated(statement), "body"));
  const skipsOf = (marks: TestMark[]) => marks.flatMap(({ value, line }) => skipOf(value, line, names) ?? []);
  const assigned = (name: string) => [values(name) ?? []].flat().flatMap((mark) => expand(mark, values));
  const decorating = (statement: Node) =>
    decoratorsOf(statement).flatMap((node) => expand({ value: lower.expr(node), line: lineOf(node) }, values));
  const moduleSkips = lazy(() => skipsOfModule(topLevel(), (mark) => skipsOf(expand(mark, values))));
  const setupIn = memo((scope: Node) =>
    (scope === root ? bindingsIn(root) : membersOf(scope))
      .filter(runsUnasked)
      .flatMap(({ statement }) => bodyOf(statement)),
  );

  /** `__test__ = False` on the first of these prefixes that sets it. */
  function switchedOff(prefixes: string[]): Skip[] {
    const set = prefixes.map((prefix) => values(`${prefix}__test__`)).find(Boolean);
    return set && isLiteral(set.value, false) ? [{ kind: "skip", condition: null, line: set.line }] : [];
  }

  function describe({ name, statement, groups, uncollected }: Candidate): Test {
    const path = groups.map((group) => group.name);
    const classes = groups.flatMap(({ lineage }) => lineage);
    const prefixes = groups.map(({ lineage }, depth) => [
      `${path.slice(0, depth + 1).join(".")}.`,
      ...lineage.slice(1).map((base) => `${fieldText(undecorated(base), "name")}.`),
    ]);
    // Lowering a decorator can mean lowering a whole table, and most tests are only asked for their name.
    const marks = lazy(() => [
      ...[statement, ...classes].flatMap(decorating),
      ...["", ...prefixes.flat()].flatMap((prefix) => assigned(`${prefix}pytestmark`)),
    ]);
    const tables = lazy(() => marks().flatMap(({ value }) => tableOf(value, names)));
    const hasNoRows = () => tables().some(({ rows }) => rows.kind === "collection" && rows.items.length === 0);
    const skips = lazy(() => [
      ...skipsOf(marks()),
      ...moduleSkips(),
      ...skipsOfBranches(statement, lower),
      ...[[""], ...prefixes, [`${[...path, name].join(".")}.`]].flatMap(switchedOff),
      ...(hasNoRows() ? [{ kind: "skip" as const, condition: null, line: lineOf(statement) }] : []),
    ]);
    return {
      id: testId(facts.path, [...path, name]),
      path: facts.path,
      groups: path,
      name,
      span: spanOf(statement),
      uncollected,
      only: false,
      get dynamic() {
        return tables().some((table) => table.names.length === 0);
      },
      get skips() {
        return skips();
      },
      get labels() {
        return marks().flatMap(({ value }) => labelOf(value, names));
      },
      get parameters() {
        const own = parametersOf(undecorated(statement)).filter((each) => each !== "self" && each !== "cls");
        return [...own, ...marks().flatMap(({ value }) => fixturesOf(value, names))];
      },
      tables,
      steps: lazy(() => bodyOf(statement)),
      setup: lazy(() => [
        ...[root, ...classes].flatMap(setupIn),
        ...marks().flatMap(({ value, line }) =>
          value.kind === "call" && value.role === "mock" ? stepOf(value, line) : [],
        ),
      ]),
    };
  }

  return candidatesIn(facts.path, root).map(describe);
}
