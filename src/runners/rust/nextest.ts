import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { inFolder } from "../../core/paths";
import { keptOptions, narrowedTo, readArguments, type Syntax } from "../parts/arguments";
import { consoleReport, countsIn, matchesOf } from "../parts/console";
import { readReports } from "../parts/report-files";
import type { Runner } from "../runner";
import { cargoTest } from "./cargo-test";
import { CARGO_FILTERS, CARGO_TARGETS, CARGO_VALUED, cargoChoice, RUST } from "./shared";

const SYNTAX: Syntax = {
  valued: `${CARGO_VALUED} -E -P --filterset --filter-expr --profile --cargo-profile --partition --retries --run-ignored
    --config-file --status-level --final-status-level --failure-output --success-output --max-fail --no-tests`,
  filters: `${CARGO_FILTERS} -E --filterset --filter-expr`,
  idle: "-h --help --no-run",
  shard: "--partition",
  spoilers: "-P --profile --target-dir --fail-fast --no-fail-fast --max-fail --no-capture --nocapture",
};

export const nextest: Runner = {
  ...RUST,
  name: "nextest",
  invocation(argv) {
    const verb = argv.indexOf("nextest") + 1;
    if (argv[0] !== "cargo" || verb < 2 || verb > 3 || !["run", "r"].includes(argv[verb] ?? "")) return null;
    const read = readArguments(argv.slice(0, verb + 1), argv.slice(verb + 1), SYNTAX);
    return read.targets.length > 0 ? narrowedTo(read, "subset") : read;
  },
  readConsole: (output) =>
    consoleReport(
      countsIn(output, /^ +Summary \[.*$/gm, {
        passed: "passed",
        failed: "failed|timed out|exec failed",
        skipped: "skipped",
      }),
      {
        failed: matchesOf(output, /^ +(?:FAIL|TIMEOUT|SIG[A-Z]+) \[.*?\] (?:\(.*?\) )?(\S+) (\S+)$/gm).map(
          ([module, name = ""]) => ({ module, names: name.split("::") }),
        ),
        narrowed: /^ +Summary \[.*\] \d+\/\d+ tests? run/m.test(output),
      },
    ),
  reports: ["target/nextest/*/*.xml"],
  junitName: cargoTest.junitName,
  configFiles: /^nextest\.toml$/,
  detect: (snapshot, folder) =>
    snapshot.has(inFolder(folder, ".config/nextest.toml")) && Bun.which("cargo-nextest") !== null,
  usualCommand: () => ["cargo", "nextest", "run", "--workspace"],
  install: "Install nextest: `cargo install --locked cargo-nextest`.",
  launch(job) {
    const [config, report] = [join(job.scratch, "nextest.toml"), join(job.scratch, "report.xml")];
    writeFileSync(config, `[profile.shipmoor.junit]\npath = ${JSON.stringify(report)}\n`);
    const syntax = job.tests ? { ...SYNTAX, spoilers: `${SYNTAX.spoilers} ${CARGO_TARGETS}` } : SYNTAX;
    const { build, filters } = cargoChoice(job);
    return {
      argv: [
        ...job.invocation.program,
        ...(job.tests ? filters : job.invocation.targets),
        ...[`--tool-config-file=shipmoor:${config}`, "--profile=shipmoor", "--no-fail-fast", ...build],
        ...keptOptions(job.invocation, syntax, job.tests !== null),
      ],

      read: () => readReports([report], nextest.junitName),
    };
  },
};
