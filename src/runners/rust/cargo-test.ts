import { outputOf } from "../../core/process";
import { keptOptions, narrowedTo, readArguments, type Syntax } from "../parts/arguments";
import { consoleReport, countsIn, matchesOf, sectionsOf } from "../parts/console";
import type { Reported, Runner } from "../runner";
import { CARGO_FILTERS, CARGO_TARGETS, CARGO_VALUED, cargoChoice, RUST } from "./shared";

const SYNTAX: Syntax = {
  valued: `${CARGO_VALUED} --profile --format`,
  filters: CARGO_FILTERS,
  idle: "-h --help --no-run --list",
  spoilers: "-q --quiet --message-format --format --target-dir --no-fail-fast --nocapture --no-capture --color",
};

/** What a test prints past the capture can come between its name and its verdict, so the list of failures decides. */
function readBinary(module: string, text: string): Reported[] {
  const said = new Map(
    matchesOf(text, /^---- ([^\n]+) stdout ----\n(.*?)(?=^---- [^\n]* ----$|^failures:$)/gms).map(([name, message]) => [
      name,
      message,
    ]),
  );
  const failures = /^failures:\n((?: {4}.*\n)+)\ntest result: FAILED/m.exec(text)?.[1]?.match(/\S.*/g) ?? undefined;
  const ended = /^test result: ok/m.test(text) || failures !== undefined;
  const lines = matchesOf(text, /^test (.+?)(?: - should panic)? \.\.\. ?(.*)/gm);
  // With several threads, it can tear a test's line apart.
  const torn = new Set(failures).difference(new Set(lines.map(([name]) => name)));
  return [...lines, ...[...torn].map((name) => [name])].map(([name = "", verdict = ""]): Reported => {
    const [, file, item, row] = /^(.+\.rs) - (?:(.+) )?\((line \d+)\)/.exec(name) ?? [];
    const test = file
      ? { file, names: [`doc test of ${item ?? "the file"}`], row }
      : { module, names: name.split("::") };
    if (verdict === "FAILED" || failures?.includes(name))
      return { ...test, outcome: "failed", message: said.get(name) };
    if (verdict.startsWith("ignored")) return { ...test, outcome: "skipped", message: verdict };
    return { ...test, outcome: ended || verdict === "ok" ? "passed" : "unfinished" };
  });
}

/** Names each test binary as nextest does: "crate", or "crate::test". */
const readOutput = (output: string): Reported[] =>
  sectionsOf(output, /^ +(Running .*|Doc-tests .*)$/m).flatMap(([heading, text]) => {
    const [, unit, binary = "doc-tests"] = /^Running (unittests )?.*\/([\w-]+)-[\da-f]+\)$/.exec(heading) ?? [];
    return readBinary(unit ? binary : `::${binary}`, text);
  });

export const cargoTest: Runner = {
  ...RUST,
  name: "cargo test",
  invocation(argv) {
    const verb = argv[1]?.startsWith("+") ? 2 : 1;
    if (argv[0] !== "cargo" || !["test", "t"].includes(argv[verb] ?? "")) return null;
    const read = readArguments(argv.slice(0, verb + 1), argv.slice(verb + 1), SYNTAX);
    // Its bare words filter by name; they are not paths.
    return read.targets.length > 0 ? narrowedTo({ ...read, targets: [] }, "subset") : read;
  },
  readConsole(output) {
    // nextest repeats the summary of each test that fails.
    if (/^ +Summary \[/m.test(output)) return null;
    const unloaded = +/^error: could not compile|^ +process didn't exit successfully.*signal/m.test(output);
    const counts = countsIn(output, /^test result: .*$/gm, { passed: "passed", failed: "failed", skipped: "ignored" });
    const failedUnseen = counts?.failed === 0 && RUST.lastWords.test(output);
    return consoleReport(counts ?? (unloaded ? { passed: 0, failed: 0, skipped: 0 } : null), {
      failed: readOutput(output).flatMap(({ outcome, message: _, ...name }) => (outcome === "failed" ? name : [])),
      narrowed: /; [1-9]\d* filtered out/.test(output),
      unloaded: unloaded || +failedUnseen,
    });
  },
  reports: [],
  junitName: ({ classname, name }) => ({ module: classname, names: name.split("::") }),
  configFiles: /(?!)/,
  detect: (snapshot, folder) => snapshot.children(folder)?.has("Cargo.toml") ?? false,
  usualCommand: () => ["cargo", "test", "--workspace"],
  install: "Install Rust, and put cargo on PATH.",
  launch(job) {
    const { program, args } = job.invocation;
    const split = args.includes("--") ? args.indexOf("--") : args.length;
    const syntax = job.tests ? { ...SYNTAX, spoilers: `${SYNTAX.spoilers} ${CARGO_TARGETS}` } : SYNTAX;
    const [forCargo = [], forTests = []] = [args.slice(0, split), args.slice(split)].map((words) => {
      const read = readArguments([], words, SYNTAX);
      return [...keptOptions(read, syntax, job.tests !== null), ...(job.tests ? [] : read.targets)];
    });
    const { build, filters } = cargoChoice(job);
    return {
      // Cargo names each binary on stderr and its tests print to stdout, so the order across the two matters.
      argv: [
        "/bin/sh",
        "-c",
        'exec "$@" 2>&1',
        "sh",
        ...program,
        "--no-fail-fast",
        ...forCargo,
        ...build,
        "--",
        ...forTests,
        ...filters,
      ],
      env: {
        // Only on one thread is a test named before it runs, which tells us whose a crash is.
        ...(job.tests && { RUST_TEST_THREADS: "1" }),
        CARGO_TERM_QUIET: "false",
        CARGO_TERM_VERBOSE: "false",
        RUST_TEST_NOCAPTURE: undefined,
      },
      read: (result) => readOutput(outputOf(result)),
    };
  },
};
