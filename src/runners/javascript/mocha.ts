import { keptOptions, readArguments, type Syntax } from "../parts/arguments";
import { consoleReport, countsIn } from "../parts/console";
import { filesOf } from "../parts/job";
import { placeProbe, readProbe } from "../parts/probes";
import type { Runner } from "../runner";
import reporter from "./mocha-reporter.cjs" with { type: "text" };
import { fromNpm, JAVASCRIPT, nameFilter, nodeProgram, settingsInManifest, USUAL_REPORTS, usesPackage } from "./shared";

const SYNTAX: Syntax = {
  valued: `-g -f -r -R -O -t -s -u -j -n --grep --fgrep --require --reporter --reporter-option --reporter-options --ui
    --timeout --slow --jobs --config --package --extension --file --ignore --exclude --spec --retries --loader
    --import --node-option --global --globals`,
  filters: "-g --grep -f --fgrep -i --invert --ignore --exclude --spec",
  settings: "--config --no-config --package",
  idle: "-h --help -V --version --dry-run --list-reporters --list-interfaces",
  spoilers: "-R --reporter -O --reporter-option --reporter-options -w --watch -b --bail -p --parallel",
};

const CONFIG = /^\.mocharc\.\w+$/;

export const mocha: Runner = {
  ...JAVASCRIPT,
  name: "mocha",
  invocation: (argv) =>
    /^(_|ts-)?mocha$/.test(argv[0] ?? "") ? readArguments(argv.slice(0, 1), argv.slice(1), SYNTAX) : null,
  readConsole: (output) =>
    consoleReport(
      countsIn(output, /^ {2}\d+ passing \(.+\)(\n {2}\d+ (pending|failing))*$/gm, {
        passed: "passing",
        failed: "failing",
        skipped: "pending",
      }),
      {},
    ),
  reports: [...USUAL_REPORTS, "xunit.xml"],
  junitName: ({ classname, name, file }) => ({ file: file ?? undefined, names: [classname, name].filter(Boolean) }),
  configFiles: CONFIG,
  sharedSettings: settingsInManifest("mocha"),
  loadsEveryFile: true,
  modules: ["mocha"],
  detect: usesPackage("mocha", CONFIG),
  usualCommand: () => ["mocha"],
  ...fromNpm("mocha"),
  launch: (job) => ({
    argv: [
      ...nodeProgram(job),
      ...filesOf(job),
      ...keptOptions(job.invocation, SYNTAX, job.tests !== null),
      ...nameFilter("--grep", job),
      ...[
        "--reporter",
        placeProbe(job, "reporter.cjs", reporter),
        "--no-bail",
        "--no-watch",
        "--no-parallel",
        "--exit",
      ],
    ],
    read: () => readProbe(job),
  }),
};
