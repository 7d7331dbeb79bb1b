import type { Snapshot } from "../change/snapshot";
import type { CaseResult, Counts, Outcome } from "../runners/results";

/** What a throwaway copy holds. */
export interface Contents {
  code: Snapshot;
  /** Its tests, helpers, fixtures and test data replace those of `code`. Rust's inline test modules are spliced. */
  testsFrom?: Snapshot;
  /** Take the runner's configuration from `testsFrom` too. */
  withRunnerConfig?: boolean;
  /** Laid over the rest: a file's new text, or null to remove it. */
  edits?: ReadonlyMap<string, string | null>;
}

export interface TrialRequest extends Contents {
  /** Test ids. */
  select: readonly string[];
  /** When a selected test cannot load, try it again without the tests, imports and helpers that it does not use. */
  isolate?: boolean;
  /** Equal trials run once. Ask with another number to run one again. */
  attempt?: number;
  /** A shorter limit for each of its processes. */
  timeoutMs?: number;
}

export interface TestResult {
  id: string;
  /** The worst of its cases; `passed` needs one that passed and none that failed. */
  outcome: Outcome;
  /** What the runner reported for it: one case, or one per table row or subtest. */
  cases: CaseResult[];
  /** For anything but a pass, the cause: the runner's own output, or why there is none. */
  message: string;
  /** What to do, when it missed something that copies lack. */
  advice?: string;
  /** It ran only once `isolate` had cut its neighbours away. */
  isolated: boolean;
}

/** One process that a trial ran. */
export interface Execution {
  command: string;
  /** From the repository root. */
  folder: string;
  runner: string | null;
  exitCode: number | null;
  /** Why there is no exit code: it timed out, flooded its output, was killed or could not start. */
  trouble: string | null;
  durationMs: number;
  /** The end of its output, with the copy's path taken out. */
  output: string;
}

export interface TrialResult {
  /** One for every selected id. */
  tests: ReadonlyMap<string, TestResult>;
  executions: Execution[];
}

export interface SuiteResult {
  /** Whether the project has tests or a test command at all. */
  hasTests: boolean;
  /** Empty when the runner names no tests. */
  cases: CaseResult[];
  /** Null when they cannot be read. */
  counts: Counts | null;
  /** Why some or all of the suite did not run, each with its fix. */
  notRun: string[];
  /** The commands that went wrong in a way that no case names. */
  unexplained: Unexplained[];
  executions: Execution[];
}

export interface Unexplained {
  execution: Execution;
  /** How many failures it counts and does not name. With none, it only exited non-zero. */
  unnamed: number;
}

export interface TrialSettings {
  testCommand?: string;
  /** Globs of the JUnit files that `testCommand` writes. */
  reports?: readonly string[];
  buildCommand?: string;
  /** For each process. */
  timeoutMs: number;
  onProgress?(doing: string): void;
}

/** The only way that repository code gets run. Calls may overlap; they share a bounded pool. */
export interface Trials {
  tests(request: TrialRequest): Promise<TrialResult>;
  suite(contents: Contents, attempt?: number): Promise<SuiteResult>;
  /** `buildCommand`'s run in that copy, which precedes any other. Null without one. */
  build(contents: Contents): Promise<Execution | null>;
  /** Runs a shell line at the root of the copy. */
  command(contents: Contents, line: string): Promise<Execution>;
  /** Gives the copies back. */
  close(): void;
}
