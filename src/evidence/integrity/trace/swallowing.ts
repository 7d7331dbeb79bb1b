// The ways in which a failed check is caught and dropped.

import { memo } from "../../../core/memo";
import { nameOf } from "../../../core/paths";
import type { Call, Check, Handler, Step } from "../../../languages/code";
import { dottedName, isLiteral, receiverOf } from "../../../languages/exprs";
import type { Project } from "../../../languages/project";
import { allSteps, exprsIn, valuesOf } from "../../../languages/walk";
import { countWord, tokensOutside } from "../words";
import { outcomeOf } from "./constants";
import type { Definition, Helper } from "./definitions";
import { isPlainName } from "./values";

/** Java's assertion errors are not exceptions. */
const catchesFailures = (type: string, path: string): boolean =>
  (path.endsWith(".java") ? /\b(Throwable|Error|Assertion\w*Error)$/ : /\b((Base)?Exception|AssertionError)$/).test(
    type,
  );

const HARMLESS =
  /^(print\w*|log|warn\w*|info|debug|error|exception|str|repr|String|format\w*|getMessage|write|skip\w*|xfail|diagnostic|sleep)$/;

/** Whether nothing in a file looks at a variable, so that what is put in it is lost. */
export type IsUnread = (name: string) => boolean;

/** Such a variable is mentioned where it is declared, and where it is written. */
export const unreadIn =
  (project: Project, path: string): IsUnread =>
  (name) =>
    isPlainName(name) &&
    !!name &&
    countWord(tokensOutside(project, path, []).join(" "), name) <= 2 &&
    !isShared(project, path, name);

/** A name at the top of a file may be read by another file. */
const isShared = (project: Project, path: string, name: string): boolean =>
  project.facts(path)?.declarations.some((each) => each.name === name) ?? false;

/** A handler's check that it has an error in its hands. */
const onlyFindsError = ({ check, negated, subject }: Check): boolean =>
  check === (negated ? "nullish" : "truthy") && /^(e|err|error|exc?)$/.test(dottedName(subject));

/** Anything but reporting may pass the failure on, or keep it for later. */
function dropsIt(steps: readonly Step[], isUnread?: IsUnread): boolean {
  const acts = (step: Step): boolean =>
    step.kind === "throw" ||
    (step.kind === "check" && outcomeOf(step) !== true && !onlyFindsError(step)) ||
    (step.kind === "assign" && !step.targets.every((name) => isUnread?.(name)));
  const isHarmless = (call: Call) =>
    HARMLESS.test(call.name) || (/^(append|push|add)$/.test(call.name) && isUnread?.(dottedName(receiverOf(call))));
  return (
    ![...allSteps(steps)].some(acts) && [...exprsIn(steps)].every((expr) => expr.kind !== "call" || isHarmless(expr))
  );
}

export function swallowsFailures(
  { handlers, always }: { handlers: Handler[]; always: Step[] },
  path: string,
  isUnread?: IsUnread,
): boolean {
  if (always.some(({ kind }) => kind === "return")) return true;
  const handler = handlers.find(
    ({ catches }) => catches.length === 0 || catches.some((type) => catchesFailures(type, path)),
  );
  return handler !== undefined && dropsIt(handler.steps, isUnread);
}

/** A decorator or context manager that runs what it is given only where a failure is dropped, and makes no check itself. */
export function wrapsToSwallow(definition: Definition | undefined): boolean {
  if (definition?.kind !== "helper") return false;
  const all = [...allSteps(definition.steps())];
  const inner = [...exprsIn(definition.steps())].flatMap((expr) => (expr.kind === "function" ? expr.parameters : []));
  const given = new Set([...definition.fn.parameters, ...inner]);
  const runsGiven = (step: Step): boolean =>
    (step.kind === "other" && step.label === "yield") ||
    valuesOf(step).some((value) => value.kind === "call" && given.has(dottedName(value.callee)));
  const covered = all.flatMap((step) =>
    step.kind === "try" && swallowsFailures(step, definition.path) ? [...allSteps(step.steps)] : [],
  );
  const runs = all.filter(runsGiven);
  const objects = all.some(({ kind }) => kind === "check" || kind === "throw");
  return !objects && runs.length > 0 && runs.every((step) => covered.includes(step));
}

/** A decorator that never calls, returns or hands on the function that it is given. */
export function dropsFunction({ fn, steps }: Helper): boolean {
  const exprs = [...exprsIn(steps())];
  const given = new Set([
    ...fn.parameters,
    ...exprs.flatMap((expr) => (expr.kind === "function" ? expr.parameters : [])),
  ]);
  return fn.parameters.length === 1 && exprs.every((expr) => expr.kind !== "call" && !given.has(dottedName(expr)));
}

/** A context manager whose `__exit__` tells Python to drop whatever was raised. */
export function exitsToSwallow(exit: Definition | undefined): boolean {
  const steps = exit?.kind === "helper" ? exit.steps() : [];
  const last = steps.at(-1);
  return (
    last?.kind === "return" &&
    isLiteral(last.value, true) &&
    dropsIt(steps) &&
    steps.every(({ kind }) => kind !== "branch")
  );
}

/** pytest only warns of an exception in a thread, unless warnings are made errors. */
const heedsThreads = memo(({ snapshot }: Project) =>
  [...snapshot.entries().keys()].some(
    (path) =>
      /^(pyproject\.toml|\.?pytest\.(ini|toml)|setup\.cfg|tox\.ini|conftest\.py)$/.test(nameOf(path)) &&
      /filterwarnings|-W ?error|excepthook/.test(snapshot.text(path) ?? ""),
  ),
);

function startsDeafThread({ callee }: Call, project: Project, path: string): boolean {
  if (!/^(threading\.)?(Thread|Timer)$|^(multiprocessing\.)Process$/.test(dottedName(callee))) return false;
  if (/filterwarnings|excepthook|UncaughtException/.test(project.facts(path)?.source ?? "")) return false;
  return path.endsWith(".java") || (path.endsWith(".py") && !heedsThreads(project));
}

/**
 * Which side of a call has its failures dropped: the promise before `.catch(() => {})`, or what `allSettled` or a
 * thread is given.
 */
export function dropsFailuresOf(call: Call, project: Project, path: string): "receiver" | "arguments" | null {
  const {
    name,
    args: [handler],
  } = call;
  if (name === "catch") return handler?.kind === "function" && dropsIt(handler.steps) ? "receiver" : null;
  return name === "catch_unwind" || name === "allSettled" || startsDeafThread(call, project, path) ? "arguments" : null;
}

/** Where the result of this call is dropped, so is the failure of the thread or task that it starts. */
export const isLeftRunning = ({ callee }: Call): boolean =>
  /\b(thread|tokio|task)\.spawn$|(executor|pool)\.submit$|CompletableFuture\.runAsync$/i.test(dottedName(callee));
