import { join } from "node:path";
import { keptOptions, narrowedTo, readArguments, type Syntax } from "../parts/arguments";
import { consoleReport, countsIn, matchesOf, sumOf } from "../parts/console";
import { filesOf } from "../parts/job";
import type { Runner } from "../runner";
import {
  fromNpm,
  installedSince,
  JAVASCRIPT,
  nameFilter,
  nodeProgram,
  readJestReport,
  USUAL_REPORTS,
  usesPackage,
} from "./shared";

const SYNTAX: Syntax = {
  valued: `-t -c -r --testNamePattern --config --root --dir --project --reporter --outputFile --shard --exclude --pool
    --environment --mode --bail --retry --maxWorkers --minWorkers --testTimeout --hookTimeout --workspace`,
  filters: "-t --testNamePattern --changed --exclude --project --tagsFilter --typecheck.only",
  settings: "-c --config -r --root --dir --workspace",
  idle: "-h --help -v --version --standalone --clearCache",
  shard: "--shard",
  reports: "--outputFile",
  spoilers: "--reporter -w --watch --run --ui --open -u --update --bail --coverage --sequence.seed",
};

const CONFIG = /^vitest\.(.+\.)?(config|workspace|projects)\.\w+$/;
const RUNS = ["run", "watch", "dev", "related"];
const RUNS_NOTHING = ["list", "init", "bench", "typecheck"];

export const vitest: Runner = {
  ...JAVASCRIPT,
  name: "vitest",
  invocation(argv) {
    if (argv[0] !== "vitest") return null;
    const [, verb = ""] = argv;
    const read = readArguments(["vitest"], argv.slice([...RUNS, ...RUNS_NOTHING].includes(verb) ? 2 : 1), SYNTAX);
    if (RUNS_NOTHING.includes(verb)) return narrowedTo(read, "none");
    return verb === "related" ? narrowedTo(read, "subset") : read;
  },
  readConsole(output) {
    const words = { passed: "passed", failed: "failed", skipped: "skipped|todo|expected fail" };
    const failed = matchesOf(output, /^ *FAIL +(?:\|[^|\n]+\| +|\S+ {2})?(\S+)(?: > (.+)| \[ .*)$/gm);
    const unloaded = sumOf(output, /⎯ Failed Suites (\d+) ⎯/g) + sumOf(output, /^ +Errors {2}(\d+) error/gm);
    // `| tail` may leave only the count of files to show that one did not load.
    const hidden = /^ +Tests {2}\d+ failed/m.test(output) ? 0 : sumOf(output, /^ +Test Files {2}(\d+) failed/gm);
    return consoleReport(countsIn(output, /(?<=^ +Test Files {2}.*\n) +Tests {2}(\d+ .*\(\d+\)|no tests)$/gm, words), {
      failed: failed.map(([file, names]) => ({ file, names: names ? names.split(" > ") : [] })),
      unloaded: unloaded || hidden,
    });
  },
  reports: [...USUAL_REPORTS, ".vitest/**/*.xml"],
  junitName: ({ classname, name, file }) => ({
    file: file ?? classname,
    names: name === classname ? [] : name.split(" > "),
  }),
  configFiles: CONFIG,
  // Vite's config is code, so it cannot be taken apart: it goes whole with the tests if it mentions them.
  sharedSettings: {
    files: /^vite\.config\.\w+$/,
    carry: (own, other) => (other && [own, other].some((text) => /\btest\b/.test(text)) ? other : own),
  },
  modules: ["vitest"],
  detect: usesPackage("vitest", CONFIG),
  usualCommand: () => ["vitest", "run"],
  ...fromNpm("vitest"),
  launch(job) {
    const report = join(job.scratch, "report.json");
    return {
      argv: [
        ...nodeProgram(job),
        "run",
        ...filesOf(job).map((file) => file.replace(/^\.\/(?!-)/, "")),
        ...keptOptions(job.invocation, SYNTAX, job.tests !== null),
        ...nameFilter("--testNamePattern", job),
        ...["--reporter=default", "--reporter=json", `--outputFile.json=${report}`],
        ...["--bail=0", "--sequence.seed=1"],
        installedSince(job, "vitest", "1.0.0") ? "--coverage.enabled=false" : "--no-coverage",
        ...(installedSince(job, "vitest", "3.0.0") ? ["--includeTaskLocation"] : []),
      ],
      read: () => readJestReport(report),
    };
  },
};
