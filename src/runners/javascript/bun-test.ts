import { join } from "node:path";
import { outputOf } from "../../core/process";
import { keptOptions, readArguments, type Syntax } from "../parts/arguments";
import { consoleReport, countsIn, sectionsOf } from "../parts/console";
import { filesOf } from "../parts/job";
import { readReports } from "../parts/report-files";
import type { Reported, Runner, TestName } from "../runner";
import { JAVASCRIPT, nameFilter, USUAL_REPORTS } from "./shared";

const SYNTAX: Syntax = {
  valued: `-t -r -c --test-name-pattern --grep --timeout --preload --require --reporter --reporter-outfile --rerun-each
    --coverage-reporter --coverage-dir --seed --shard --config --cwd --env-file --conditions --jsx-import-source
    --tsconfig-override --max-concurrency --retry --path-ignore-patterns`,
  filters: "-t --test-name-pattern --grep --only --changed --path-ignore-patterns",
  settings: "-c --config --cwd",
  idle: "-h --help",
  shard: "--shard",
  reports: "--reporter-outfile",
  spoilers: "--reporter --watch --hot -u --update-snapshots --bail --coverage --only-failures",
};

/** Bun prints each file's name, and then for each failure the error followed by the test's name. */
function failuresIn(output: string): (TestName & { message: string })[] {
  return sectionsOf(output, /^(?:::group::)?(\S.*\.[cm]?[jt]sx?):$/m).flatMap(([file, text]) => {
    const [, unhandled] = /^# Unhandled error between tests\n-+\n(.*?)\n-{10,}$/ms.exec(text) ?? [];
    const parts = text.split(/^(\((?:pass|fail|skip|todo)\) .*)$/m);
    const failed = parts.flatMap((line, at) => {
      const [, names] = /^\(fail\) (.*?)(?: \[[\d.]+m?s\])?$/.exec(line) ?? [];
      return names ? { file, names: names.split(" > "), message: parts[at - 1]?.trim() ?? "" } : [];
    });
    return unhandled ? [{ file, names: [], message: unhandled }, ...failed] : failed;
  });
}

/** The report has neither tracebacks nor the files that did not load. */
function withConsole(cases: Reported[], output: string): Reported[] {
  const failures = failuresIn(output);
  const explained = cases.map((one): Reported => {
    const said = failures.find(({ file, names }) => file === one.file && names.join() === one.names.join());
    if (one.outcome !== "failed") return one;
    if (one.names.at(-1) === "(unnamed)")
      return { ...one, names: one.names.slice(0, -1), outcome: "load_error", message: said?.message };
    return {
      ...one,
      outcome: /^TimeoutError/.test(one.message ?? "") ? "timed_out" : "failed",
      message: said?.message || one.message,
    };
  });
  const unloaded = failures.filter(({ names }) => names.length === 0);
  return [...explained, ...unloaded.map((name): Reported => ({ ...name, outcome: "load_error" }))];
}

export const bunTest: Runner = {
  ...JAVASCRIPT,
  name: "bun test",
  invocation: (argv) =>
    argv[0] === "bun" && argv[1] === "test" ? readArguments(["bun", "test"], argv.slice(2), SYNTAX) : null,
  readConsole(output) {
    const summary = /^ *\d+ pass\n(?:.*\n){1,8}?Ran \d+ tests? across/gm;
    const counts = countsIn(output, summary, { passed: "pass", failed: "fail", skipped: "skip|todo" });
    return consoleReport(counts, {
      failed: failuresIn(output).map(({ file, names }) => ({ file, names })),
      narrowed: /^ *\d+ filtered out$|^Bailed out/m.test(output),
      unloaded: counts?.failed === 0 && /^ *\d+ errors?$/m.test(output) ? 1 : 0,
    });
  },
  reports: USUAL_REPORTS,
  junitName: ({ name, file, suites }) => ({ file: file ?? suites[0], names: [...suites.slice(1), name] }),
  configFiles: /^bunfig\.toml$/,
  runsOthers: true,
  modules: ["bun:test"],
  detect: (snapshot, folder) => ["bun.lock", "bun.lockb"].some((name) => snapshot.children(folder)?.has(name)),
  usualCommand: () => ["bun", "test"],
  install: "Install Bun, and put it on PATH.",
  launch(job) {
    const report = join(job.scratch, "report.xml");
    return {
      argv: [
        ...job.invocation.program,
        ...filesOf(job),
        ...keptOptions(job.invocation, SYNTAX, job.tests !== null),
        ...nameFilter("--test-name-pattern", job),
        ...["--reporter=junit", `--reporter-outfile=${report}`],
      ],
      read: (result) => withConsole(readReports([report], bunTest.junitName), outputOf(result)),
    };
  },
};
