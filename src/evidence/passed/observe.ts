// Turns a finished command line and its output into runs.
import type { WorkTree } from "../../change/worktree";
import { folderOf, isWithin } from "../../core/paths";
import { clip, oneLine } from "../../core/text";
import { pathOfTest } from "../../languages/code";
import { projectOf } from "../../languages/project";
import { RUNNERS } from "../../runners";
import { identify } from "../../runners/identify";
import { addCounts } from "../../runners/results";
import type { ConsoleReport, Runner, TestName } from "../../runners/runner";
import type { ShellLine, ShellStep } from "../../runners/shell-line";
import { effectOf, passesOn } from "../../runners/shell-line/effects";
import { suiteFiles } from "../../runners/suite-files";
import { replayedIn, untangled } from "../../runners/task-output";
import {
  filesReached,
  joinSelections,
  packageOf,
  repositoryPath,
  selectionOf,
  type TestStep,
  testStepOf,
} from "./coverage";
import { hasFailed } from "./merge";
import { objectionTo, outputKept, type Scene } from "./objections";
import { NO_COUNTS, totalOf } from "./result";
import { EVERYTHING, type Run, type Selection, type SpoolEntry } from "./spool";
import { shortfallOf } from "./suite";

/** A command line that has run. */
export interface Finished {
  command: string;
  line: ShellLine;
  output: string;
  exitCode: number | null;
  /** False when it may have started in another folder than the one that `line` was read from. */
  placeIsCertain: boolean;
}

export type Observation = Pick<SpoolEntry, "runs" | "refusal">;

/** The runner never got as far as the tests, through a slip in the command and not a fault in the code. */
const MISUSE =
  /command not found|: not found|^\S*python[\d.]*: No module named|usage:|unrecogni[sz]ed|unknown (option|flag|argument)|unexpected argument|bad option|not defined: -|not found:|no such (file|command)|could not find|no test(s| files) found|could not determine executable/im;

/** An option that the runner's own table does not know may still choose among the tests. */
const MAY_NARROW = /^-o$|override|config|root|match|pattern|regex|ignore|exclude|include|only|skip|filter|select/i;
const REPLAYED = "some results are an earlier run's, from a task cache";
const OUTSIDE = "it may run tests outside this repository";
/** From here up, the shell or `timeout` is speaking, not the runner. */
const FIRST_SHELL_CODE = 124;

export const refused = (command: string, cause: string): Observation => ({
  runs: [],
  refusal: `\`${clip(oneLine(command), 120)}\` is not evidence: ${cause}.`,
});

/** What a line shows about the work tree. `opaque` are steps that are known to run tests, though not through a runner of ours. */
export async function observe(finished: Finished, tree: WorkTree, opaque: ShellStep[] = []): Promise<Observation> {
  const { command, line } = finished;
  const known = line.steps.flatMap((step) => testStepOf(step) ?? []);
  const tests = [...known.map(({ step }) => step), ...opaque];
  const output = untangled(Bun.stripANSI(finished.output).replace(/\r\n?/g, "\n"));
  const scene: Scene = { steps: line.steps, tests, output, snapshot: tree.snapshot, untracked: tree.untracked };
  const objection = line.complete ? objectionTo(scene) : "part of it could not be read";
  if (objection) return refused(command, objection);
  if (known.some(({ step }) => repositoryPath(tree.snapshot.repo.root, step.folder) === null)) {
    return refused(command, OUTSIDE);
  }

  const suite = await suiteFiles(tree.snapshot);
  const results = await Promise.all(
    opaque.length > 0
      ? [opaqueRun(finished, scene)]
      : [...Map.groupBy(known, ({ runner }) => runner).values()].map((group) => runOf(group, finished, scene, suite)),
  );
  const runs = results.filter((result) => typeof result !== "string");
  const cause = results.find((result) => typeof result === "string");
  return { runs, refusal: cause ? refused(command, cause).refusal : null };
}

function opaqueRun(finished: Finished, scene: Scene): Run | string {
  const selection = { ...EVERYTHING, targets: [oneLine(finished.command)] };
  const seen = RUNNERS.flatMap((runner) => {
    const report = runner.readConsole(scene.output);
    return report ? { runner, report } : [];
  });
  const run = seen.reduce(
    (sum, { runner, report }) => add(sum, runner, report, scene),
    blankRun(finished, selection, []),
  );
  return judged(run, seen.length > 0, scene.tests, finished, scene);
}

const blankRun = ({ command }: Finished, selection: Selection, files: string[]): Run => ({
  files,
  command: oneLine(command),
  selection,
  counts: NO_COUNTS,
  failing: [],
  flaky: [],
  fault: null,
  gap: null,
});

/** None when the line ran tests in several folders, and the name fits a file in more than one. */
function idOf(name: TestName, { snapshot, tests }: Scene): string[] {
  const folders = new Set(tests.map(({ folder }) => repositoryPath(snapshot.repo.root, folder) ?? ""));
  const ids = [...new Set([...folders].map((folder) => identify(projectOf(snapshot), folder, name).id))];
  const real = ids.filter((id) => snapshot.has(pathOfTest(id)));
  return real.length > 1 ? [] : [...real, ...ids].slice(0, 1);
}

/** Adds the totals that a runner printed. */
function add(run: Run, runner: Runner, { counts, failed, narrowed }: ConsoleReport, scene: Scene): Run {
  const { snapshot, output } = scene;
  const { filters, folder } = run.selection;
  // Leaving tests out is no surprise when the command or the project's own options ask for it. Stopping early is.
  const isAsked = (): boolean =>
    filters.length > 0 ||
    run.selection.runner === null ||
    (runner.alwaysNarrows?.(snapshot, packageOf(snapshot, runner, folder)) ?? false);
  const unasked = narrowed && (/^!{3,} /m.test(output) || !isAsked());
  const replayed = runner.readConsole(replayedIn(output)) ? REPLAYED : run.gap;
  return {
    ...run,
    counts: addCounts([run.counts, counts]) ?? NO_COUNTS,
    failing: [...run.failing, ...failed.flatMap((name) => idOf(name, scene))],
    gap: unasked ? "the runner says that it left tests out or stopped early" : replayed,
  };
}

/** One run for all the steps that start one runner, since their totals cannot be told apart. A string says why there is none. */
async function runOf(group: TestStep[], finished: Finished, scene: Scene, suite: string[]): Promise<Run | string> {
  const { snapshot } = scene;
  const parts = group.map((test) => {
    const selection = selectionOf(test, snapshot, repositoryPath(snapshot.repo.root, test.step.folder) ?? "");
    return { selection, files: filesReached(test, selection, snapshot, suite) };
  });
  const isOutside = ({ targets }: Selection): boolean => targets.some((target) => isWithin("..", target));
  if (parts.some(({ selection }) => isOutside(selection))) return OUTSIDE;
  const steps = group.map(({ step }) => step);
  const { runner } = group[0] as TestStep;
  const report = runner.readConsole(scene.output);
  const files = [...new Set(parts.flatMap((part) => part.files))];
  const blank = blankRun(finished, joinSelections(parts.map(({ selection }) => selection)), files);
  const run = judged(report ? add(blank, runner, report, scene) : blank, report !== null, steps, finished, scene);
  if (typeof run === "string" || hasFailed(run) || run.gap) return run;
  const home = packageOf(snapshot, runner, run.selection.folder);
  const blind = steps.map((step) => runner.whyBlind?.(step, snapshot, home, files)).find(Boolean);
  if (blind) return blind;

  const confirmed = finished.exitCode === 0 && steps.every(({ masked, conditional }) => !masked && !conditional);
  const hasRunningTotals = runner.lastWords !== undefined;
  const lastWords = !confirmed && runner.lastWords?.exec(scene.output)?.[0];
  if (lastWords) return { ...run, fault: `its output says "${lastWords}"` };
  const isUnheard = ({ conditional, stdout }: ShellStep): boolean => conditional || stdout === "elsewhere";
  if (!confirmed && steps.length > 1 && steps.some(isUnheard)) {
    return { ...run, gap: "one of the line's test commands may not have run or passed" };
  }
  const doubtful =
    (!confirmed && (steps.length > 1 || hasRunningTotals)) ||
    !finished.placeIsCertain ||
    (!hasRunningTotals && totalOf(run.counts) < files.length) ||
    group.some(({ invocation }) => invocation.options.some(({ name }) => MAY_NARROW.test(name))) ||
    !ownsItsFiles(runner, run, scene);
  return doubtful ? { ...run, gap: await shortfallOf(snapshot, run) } : run;
}

/** It is the package's own runner, and the files belong to no other package that may be set up differently. */
function ownsItsFiles(runner: Runner, { selection, files }: Run, { snapshot }: Scene): boolean {
  const home = packageOf(snapshot, runner, selection.folder);
  const folders = [...new Set(files.map(folderOf))];
  return runner.detect(snapshot, home) && folders.every((folder) => packageOf(snapshot, runner, folder) === home);
}

/** Weighs a runner's totals against the line's exit code and the way its output reached us. */
function judged(run: Run, hasTotals: boolean, steps: ShellStep[], { exitCode }: Finished, scene: Scene): Run | string {
  const kept = steps.map((step) => outputKept(step, scene));
  if (kept.includes("none")) return "the runner's output was not shown";
  if (run.counts.failed > 0) return run;

  const decides = steps.some(({ masked }) => !masked);
  if (exitCode && decides && !(hasTotals && totalOf(run.counts) === 0)) {
    const cannotFail = (step: ShellStep): boolean =>
      step.masked ||
      ["inert", "echo"].includes(effectOf(step)) ||
      (step.piped && /all|end/.test(passesOn(step, 0) ?? ""));
    if (!scene.steps.every((step) => steps.includes(step) || cannotFail(step))) {
      return `it exited with code ${exitCode}, and more than one of its commands may be the cause`;
    }
    if (exitCode >= FIRST_SHELL_CODE) return `it was stopped or could not start (exit code ${exitCode})`;
    if (hasTotals) return { ...run, fault: `it exited with code ${exitCode}, though it counted no failed test` };
    const crashed = !MISUSE.test(scene.output) && (run.files.length > 0 || !run.selection.runner);
    if (crashed) return { ...run, fault: `it exited with code ${exitCode} before it gave any totals` };
  }
  if (!hasTotals) return "its output holds no totals from the runner";
  return kept.includes("some") ? "a filter may have dropped failures from its output" : run;
}
