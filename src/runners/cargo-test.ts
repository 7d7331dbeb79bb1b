import { outputOf } from "../core/process";
import { keptOptions, narrowedTo, readArguments, type Syntax } from "./arguments";
import { consoleReport, countsIn, matchesOf, sectionsOf } from "./console";
import type { Reported, Runner } from "./runner";
import { CARGO_FILTERS, CARGO_TARGETS, CARGO_VALUED, cargoChoice, RUST } from "./rust";

const SYNTAX: Syntax = {
  valued: `${CARGO_VALUED} --profile --format`,
  filters: CARGO_FILTERS,
  idle: "-h --help --no-run --list",
  spoilers: "-q --quiet --message-format --format --target-dir --no-fail-fast --nocapture --no-capture --color",
};

const OUTCOMES: Record<string, Reported["outcome"]> = { ok: "passed", FAILED: "failed", ignored: "skipped" };

/** Reads the output of each test binary in turn. Names a binary as nextest does: "crate", or "crate::test". */
function readOutput(output: string): Reported[] {
  return sectionsOf(output, /^ +(Running .*|Doc-tests .*)$/m).flatMap(([heading, text]) => {
    const [, unit, binary = "doc-tests"] = /^Running (unittests )?.*\/([\w-]+)-[\da-f]+\)$/.exec(heading) ?? [];
    const said = new Map(
      matchesOf(text, /^---- (.+) stdout ----\n(.*?)(?=^---- .* ----$|^failures:$)/gms).map(([name, message]) => [
        name,
        message,
      ]),
    );
    return matchesOf(text, /^test (.+?)(?: - should panic)? \.\.\. (ok|FAILED|ignored)?(?:, (.*))?/gm).map(
      ([name = "", verdict = "", reason]) => ({
        module: unit ? binary : `::${binary}`,
        names: name.split("::"),
        outcome: OUTCOMES[verdict] ?? "unfinished",
        message: said.get(name)?.trim() ?? reason,
      }),
    );
  });
}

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
    const failedUnseen =
      counts?.failed === 0 && /^error: (test failed|doctest failed|\d+ targets? failed)/m.test(output);
    return consoleReport(counts ?? (unloaded ? { passed: 0, failed: 0, skipped: 0 } : null), {
      failed: readOutput(output).flatMap(({ module, names, outcome }) =>
        outcome === "failed" ? { module, names } : [],
      ),
      narrowed: /; [1-9]\d* filtered out/.test(output),
      unloaded: unloaded || +failedUnseen,
    });
  },
  reports: [],
  junitName: ({ classname, name }) => ({ module: classname, names: name.split("::") }),
  configFiles: /(?!)/,
  detect: (snapshot, folder) => snapshot.children(folder)?.has("Cargo.toml") ?? false,
  usualCommand: ["cargo", "test", "--workspace"],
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
        RUST_BACKTRACE: job.tests ? "1" : job.env.RUST_BACKTRACE,
        CARGO_TERM_QUIET: "false",
        CARGO_TERM_VERBOSE: "false",
        RUST_TEST_NOCAPTURE: undefined,
      },
      read: (result) => readOutput(outputOf(result)),
    };
  },
};
