import type { Expr, Step, Table, Test } from "../../../languages/code";
import type { Project } from "../../../languages/project";
import { contains } from "../../../languages/spans";
import { allSteps } from "../../../languages/walk";
import { truthOf } from "./constants";
import { definitionsOf, type Helper } from "./definitions";
import { closureOf, evaluate, invoke } from "./evaluate";
import { bind, disabled, type Frame, scopeFor, type Walk } from "./frame";
import type { Trace } from "./model";
import { walkSteps } from "./steps";
import { dropsFunction, wrapsToSwallow } from "./swallowing";
import { bindRow, itemIn, rowsOfTable } from "./tables";
import { named, unknown, unsettled } from "./values";

const MAX_STEPS = 30_000;

/** An unedited file gives both snapshots the same Test, though its helpers may differ. */
const traces = new WeakMap<Project, WeakMap<Test, Trace>>();

/** Follows a test through its set-up, table rows and helpers. */
export function traceOf(project: Project, test: Test): Trace {
  const known = traces.get(project) ?? new WeakMap<Test, Trace>();
  traces.set(project, known);
  if (!known.has(test)) known.set(test, walkTest(project, test));
  return known.get(test) as Trace;
}

function walkTest(project: Project, test: Test): Trace {
  const trace: Trace = { checks: [], calls: [], stores: [], skips: [], standIns: [], exits: [], complete: true };
  const walk: Walk = {
    project,
    definitions: definitionsOf(project),
    test,
    trace,
    closures: new Map(),
    unused: new Set(),
    rows: new Set(),
    known: new Map(),
    epoch: 0,
    stepsLeft: MAX_STEPS,
  };
  const [setup, body] = [test.setup().filter(({ kind }) => kind !== "return"), test.steps()];
  const scope = scopeFor(test.path, [...setup, ...body], [], null);
  const { line } = test.span;
  const frame: Frame = {
    walk,
    scope,
    line,
    guards: [],
    hedged: false,
    inert: null,
    row: null,
    inSetup: false,
    within: "test",
    stack: [],
  };

  noteMarks(frame);
  setUp(setup, { ...frame, inSetup: true });
  const ofSetup = new Set(walk.unused);
  walkTables(test.tables(), body, decorated(frame));
  walkUnused(walk.unused.difference(ofSetup), frame);
  trace.complete &&= walk.stepsLeft > 0;
  return trace;
}

/** The frame in which a Python test's body runs, under the decorators that test code defines. */
function decorated(frame: Frame): Frame {
  const { project, definitions, test, trace } = frame.walk;
  const functions = test.path.endsWith(".py") ? project.facts(test.path)?.functions : [];
  const names = functions?.find(({ span }) => span.start === test.span.start)?.decorators ?? [];
  const own = names.map((name) => definitions.find(test.path, name)).filter((found) => found?.kind === "helper");
  // What a decorator does with the test's result is not followed.
  if (own.some(({ steps }) => [...allSteps(steps())].some(({ kind }) => kind === "check"))) trace.complete = false;
  if (own.some(wrapsToSwallow)) return disabled(frame, "swallowed_failure");
  return own.some(dropsFunction) ? disabled(frame, "never_called") : frame;
}

function noteMarks(frame: Frame): void {
  const { project, test, trace } = frame.walk;
  for (const place of test.skippedIn?.(project) ?? []) trace.skips.push({ kind: "skip", condition: null, ...place });
  for (const skip of test.skips) {
    const condition = skip.condition && evaluate(skip.condition, disabled(frame, "dead_branch"));
    // pytest runs a condition that is given as a string.
    const isCode = test.path.endsWith(".py") && condition?.kind === "literal" && typeof condition.value === "string";
    const truth = condition === null ? true : isCode ? undefined : truthOf(condition);
    if (truth !== false) trace.skips.push({ ...skip, condition: truth ? null : condition, path: test.path });
  }
}

function setUp(steps: readonly Step[], frame: Frame): void {
  const { test, definitions } = frame.walk;
  for (const fixture of definitions.automaticFixtures(test.path)) valueOfFixture(fixture, frame);
  walkSteps([...definitions.patches(test.path), ...steps], frame);
  const inTables = new Set(test.tables().flatMap(({ names }) => names));
  for (const name of test.parameters) {
    const fixture = !inTables.has(name) && definitions.fixture(test.path, name);
    if (fixture) bind(frame, name, valueOfFixture(fixture, frame));
    else if (!/^(self|cls)$/.test(name)) bind(frame, name, named(name));
  }
}

function valueOfFixture(fixture: Helper, frame: Frame): Expr {
  const { known, definitions, test } = frame.walk;
  if (!known.has(fixture)) {
    known.set(fixture, named(fixture.fn.name));
    const closure = closureOf(fixture, frame);
    const args = closure.parameters.map((name) => {
      const needed = definitions.fixture(test.path, name);
      return needed ? valueOfFixture(needed, frame) : named(name);
    });
    const { value } = invoke(closure, args, {}, frame);
    if (value) known.set(fixture, value.kind === "function" ? value : unsettled(value));
  }
  return known.get(fixture) as Expr;
}

function walkTables([table, ...others]: readonly Table[], body: readonly Step[], frame: Frame): void {
  if (!table) {
    walkSteps(body, frame);
    return;
  }
  const source = evaluate(table.rows, frame);
  const rows = rowsOfTable(source);
  if (rows) {
    for (const row of rows) walkTables(others, body, bindRow(table.names, row, frame));
    if (rows.length === 0) walkTables(others, body, disabled(frame, "skipped"));
    return;
  }
  for (const [at, name] of table.names.entries()) bind(frame, name, unknown(itemIn(source, at).text));
  walkTables(others, body, frame);
}

/** A function that nothing in the test mentions again never runs, unless a decorator has handed it to someone. */
function walkUnused(closures: Walk["unused"], frame: Frame): void {
  const { project, test } = frame.walk;
  const inside = project.facts(test.path)?.functions.filter(({ span }) => contains(test.span, span)) ?? [];
  const reachable = inside.filter(
    ({ decorators, owner, parent }) => parent !== null && (decorators.length > 0 || owner),
  );
  for (const closure of closures) {
    const [first] = allSteps(closure.steps);
    const isHandedOver = reachable.some(({ span }) => first && span.line <= first.line && first.line <= span.endLine);
    const inner = isHandedOver ? frame : disabled(frame, "never_called");
    invoke(closure, [], {}, { ...inner, within: "callback" });
  }
}
