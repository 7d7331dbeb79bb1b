import { join } from "node:path";
import { keptOptions, readArguments, type Syntax } from "../parts/arguments";
import { consoleReport, countsIn, matchesOf, sectionsOf } from "../parts/console";
import { filesOf } from "../parts/job";
import type { Runner, TestName } from "../runner";
import {
  fromNpm,
  installedSince,
  JAVASCRIPT,
  nameFilter,
  nodeProgram,
  readJestReport,
  settingsInManifest,
  USUAL_REPORTS,
  usesPackage,
} from "./shared";

const SYNTAX: Syntax = {
  valued: `-t -c -w --testNamePattern --config --rootDir --roots --projects --selectProjects --ignoreProjects --shard
    --testPathPattern --testPathPatterns --testPathIgnorePatterns --testMatch --testRegex --changedSince --maxWorkers
    --reporters --outputFile --env --testEnvironment --testTimeout --coverageDirectory --coverageReporters --seed
    --collectCoverageFrom --setupFiles --setupFilesAfterEnv --preset --filter`,
  filters: `-t --testNamePattern --testPathPattern --testPathPatterns --testPathIgnorePatterns -o --onlyChanged -f
    --onlyFailures --changedSince --lastCommit --findRelatedTests --selectProjects --ignoreProjects --filter`,
  settings: "-c --config --rootDir --roots --projects --testMatch --testRegex",
  idle: "-h --help -v --version --listTests --showConfig --clearCache --init",
  shard: "--shard",
  spoilers: "--json --outputFile --watch --watchAll -u --updateSnapshot -b --bail --coverage --collectCoverage --seed",
};

const CONFIG = /^jest\.(.+\.)?config\.\w+$/;
/** Their `test` command hands its arguments to Jest. */
const WRAPPERS = ["react-scripts", "craco", "react-app-rewired"];
const UNLOADED = "Test suite failed to run";

const failuresIn = (output: string): TestName[] =>
  sectionsOf(output, /^ ?(?:FAIL|PASS) +(?:.* )?(\S+\.[cm]?[jt]sx?)\b/m).flatMap(([file, text]) =>
    matchesOf(text, /^ {2}● (?!Console$)(.+)$/gm).map(([title = ""]) => ({
      file,
      names: title === UNLOADED ? [] : title.split(" › "),
    })),
  );

export const jest: Runner = {
  ...JAVASCRIPT,
  name: "jest",
  invocation(argv) {
    const length = argv[0] === "jest" ? 1 : WRAPPERS.includes(argv[0] ?? "") && argv[1] === "test" ? 2 : 0;
    return length ? readArguments(argv.slice(0, length), argv.slice(length), SYNTAX) : null;
  },
  readConsole(output) {
    const counts = countsIn(output, /(?<=^Test Suites: .*\n)Tests: +.*\d+ total$/gm, {
      passed: "passed",
      failed: "failed",
      skipped: "skipped|todo",
    });
    const failed = failuresIn(output);
    const unloaded = new Set(failed.filter(({ names }) => names.length === 0).map(({ file }) => file)).size;
    const hidden = counts?.failed === 0 && /^Test Suites: \d+ failed/m.test(output) ? 1 : 0;
    const narrowed = /^Test Suites: .*\d+ of \d+ total|^Ran all test suites (with tests matching|related to)/m.test(
      output,
    );
    return consoleReport(counts, { failed, narrowed, unloaded: unloaded || hidden });
  },
  reports: USUAL_REPORTS,
  // jest-junit joins the groups and the title with spaces.
  junitName: ({ name, file }) => ({ file: file ?? undefined, names: [name.trim()] }),
  configFiles: CONFIG,
  sharedSettings: settingsInManifest("jest"),
  modules: ["@jest/globals"],
  detect: usesPackage("jest", CONFIG),
  usualCommand: () => ["jest"],
  ...fromNpm("jest"),
  launch(job) {
    const report = join(job.scratch, "report.json");
    return {
      argv: [
        ...nodeProgram(job),
        ...filesOf(job),
        ...keptOptions(job.invocation, SYNTAX, job.tests !== null),
        ...nameFilter("--testNamePattern", job),
        ...(job.tests ? ["--runTestsByPath"] : []),
        ...["--json", `--outputFile=${report}`, "--testLocationInResults"],
        ...["--bail=0", "--coverage=false", "--watchAll=false", "--watchman=false"],
        ...(installedSince(job, "jest", "29.2.0") ? ["--seed=1"] : []),
      ],
      read: () => readJestReport(report),
    };
  },
};
