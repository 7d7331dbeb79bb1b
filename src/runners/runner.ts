import type { Snapshot } from "../change/snapshot";
import type { Env, RunResult } from "../core/process";
import type { LanguageId } from "../languages/facts";
import type { Project } from "../languages/project";
import type { Counts, Outcome } from "./results";
import type { ShellStep } from "./shell-line";

/** All that is particular to one test runner. */
export interface Runner {
  name: string;
  languages: readonly LanguageId[];
  /** Reads a command whose launchers (`npx`, `uv run`) are already taken off. Null when it is not this runner's. */
  invocation(argv: readonly string[], env?: Env): Invocation | null;
  /** Reads its console output, without colours. Null when that holds no totals. */
  readConsole(output: string): ConsoleReport | null;
  /** For one that prints totals as it goes, so that cut output may hold only good ones: how it sums up a failure. */
  lastWords?: RegExp;
  /** The path or glob that a target stands for, where it may be a module's name. Both are from `folder`. */
  pathOf?(target: string, snapshot: Snapshot, folder: string): string;
  /** Whether it leaves the packages below the one in `folder` alone. */
  staysInPackage?(snapshot: Snapshot, folder: string, invocation: Invocation): boolean;
  /** Whether the project's settings have it say, on every run, that it left tests out. */
  alwaysNarrows?(snapshot: Snapshot, folder: string): boolean;
  /** Why, started in this way from the package in `folder`, it would pass tests that should fail. */
  whyBlind?(step: ShellStep, snapshot: Snapshot, folder: string, files: string[]): string | null;
  /** Where its JUnit XML is usually written: globs from the package's folder. */
  reports: readonly string[];
  /** Pass the answer to `identify` for the test's id. */
  junitName(testcase: JUnitName): TestName;
  /** Matches the names of the files that hold nothing but its configuration. */
  configFiles: RegExp;
  /** The names of the files that mark a package, and may hold its configuration among other things. */
  manifests: readonly string[];
  /** Whether a file says which packages are installed, as a manifest or a lock file does. */
  namesDependencies(path: string): boolean;
  /** Matches the paths of the files that it looks in for tests. */
  testFiles: RegExp;
  /** Where helpers and scripts may have such paths too: matches those that surely hold tests. */
  sureTestFiles?: RegExp;
  /** Importing one of these makes a test file its own. */
  modules?: readonly string[];
  /** It also runs test files that import another runner. */
  runsOthers?: boolean;
  /** It is assumed where nothing points at a runner of its language. */
  isDefault?: boolean;
  /** One test file that cannot load stops them all, chosen or not. */
  loadsEveryFile?: boolean;
  /** The files that it loads or compiles with a test file, though that does not import them. */
  companionsOf?(snapshot: Snapshot, path: string): string[];
  /** Set when each folder's tests are one process, reported under the folder. `crash` is how a failure says that it ended it. */
  byFolder?: { crash: RegExp };
  /** The files that hold its settings beside the code's. `carry` gives `own` with the settings of `other`. */
  sharedSettings?: { files: RegExp; carry(own: string, other: string, name: string): string };
  /** The files that may name a folder as a dependency, and the folders that one names, as written. */
  localDependencies?: { files: RegExp; read(text: string): string[] };
  /** Whether the package in `folder` builds and runs the packages below it. */
  isWorkspace?(snapshot: Snapshot, folder: string): boolean;
  /** Whether the package in `folder` shows signs of using it. */
  detect(snapshot: Snapshot, folder: string): boolean;
  /** The command that runs a package's whole suite when the project names none. */
  usualCommand(snapshot: Snapshot, folder: string): string[];
  /** The words that a person would type before `usualCommand`, where it is not on PATH by itself. */
  launcher?(root: string, folder: string): string[];
  /** How to get it, as a sentence. */
  install: string;
  /** How to run it in a throwaway copy so that it reports each test. */
  launch(job: Job): Launch;
}

/** A runner's command line, taken apart. */
export interface Invocation {
  /** The words that start it: `python -m pytest`, `go test`. */
  program: string[];
  options: Option[];
  /** The files, folders and globs that it is pointed at, from its working folder. None means all of them. */
  targets: string[];
  /** What it runs of its targets, going by its options. `none`: it only lists, compiles or prints help. */
  scope: "whole" | "subset" | "shard" | "none";
  /** Counted from 1. Null unless the scope is a shard whose numbers can be read. */
  shard: { index: number; total: number } | null;
  /** The JUnit files that its options ask for. */
  reports: string[];
  /** The words that follow `program`, as written. */
  args: string[];
}

export interface Option {
  /** With its dashes. */
  name: string;
  value: string | null;
  /** As written. */
  words: string[];
}

export interface ConsoleReport {
  counts: Counts;
  /** The failures that it names. */
  failed: TestName[];
  /** It says that it left tests out, or stopped early. */
  narrowed: boolean;
}

/** How JUnit XML names a test. */
export interface JUnitName {
  classname: string;
  name: string;
  file: string | null;
  /** The names of the `testsuite` elements around it, outermost first. */
  suites: readonly string[];
}

/** A test, in a runner's words. */
export interface TestName {
  /** The test's file: absolute, from the working folder, or only the end of its path. */
  file?: string;
  /** Where no file is given: the dotted module or class, Go import path or Rust test binary that holds it. */
  module?: string;
  /** Its groups, then its own name. Empty for a file or package as a whole. */
  names: string[];
  /** The table row or subtest. */
  row?: string;
  line?: number;
}

/** One line of a runner's report. */
export interface Reported extends TestName {
  /** `unfinished`: it began, and the process ended first. */
  outcome: Outcome | "unfinished";
  message?: string;
  flaky?: boolean;
}

/** A test to run. */
export interface Wanted {
  id: string;
  path: string;
  /** The files to point the runner at: `path`, or for a shared suite those that call it. */
  files: string[];
  /** Its groups, then its own name. */
  names: string[];
  /** Some of the names hold placeholders. */
  dynamic: boolean;
}

/** A throwaway copy, as a runner sees it. */
export interface Site {
  /** The copy's root on disk. */
  root: string;
  /** What it holds. */
  project: Project;
  /** The package to run in, from the root. */
  folder: string;
  /** An empty folder outside the copy, for reports. */
  scratch: string;
  /** A folder that stays with this copy and no other, for build caches. */
  cache: string;
}

/** One process of one runner. */
export interface Job extends Site {
  invocation: Invocation;
  /** The environment that it will have. */
  env: Env;
  /** Null for all that the invocation runs. */
  tests: readonly Wanted[] | null;
}

export interface Launch {
  argv: string[];
  env?: Env;
  read(result: RunResult): Reported[];
}
