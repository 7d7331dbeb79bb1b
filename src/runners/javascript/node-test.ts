import { keptOptions, readArguments, type Syntax, withAdded } from "../parts/arguments";
import { consoleReport, sumOf } from "../parts/console";
import { filesOf } from "../parts/job";
import { placeProbe, probeEvents } from "../parts/probes";
import type { Reported, Runner } from "../runner";
import reporter from "./node-test-reporter.cjs" with { type: "text" };
import { JAVASCRIPT, nameFilter, USUAL_REPORTS } from "./shared";

const SYNTAX: Syntax = {
  valued: `-r -C --require --import --loader --experimental-loader --conditions --env-file --tsconfig --test-reporter
    --test-reporter-destination --test-name-pattern --test-skip-pattern --test-shard --test-concurrency --test-timeout
    --test-isolation --test-global-setup --test-coverage-include --test-coverage-exclude --disable-warning`,
  filters: "--test-name-pattern --test-skip-pattern --test-only --test-rerun-failures",
  idle: "-h --help -v --version",
  shard: "--test-shard",
  reports: "--test-reporter-destination",
  spoilers: `--test-reporter --watch --test-update-snapshots --experimental-test-coverage --test-coverage-lines
    --test-coverage-branches --test-coverage-functions`,
};

interface Event {
  type: "test:start" | "test:pass" | "test:fail" | "test:stderr";
  name: string;
  nesting: number;
  file?: string;
  line?: number;
  skip?: string | boolean;
  isSuite: boolean;
  failure?: string;
  message: string;
}

interface Node {
  end: Event;
  children: Node[];
}

/** Events come in the order of the source, each test's end after those of its children. */
function treeOf(events: readonly Event[]): Node[] {
  const levels: Node[][] = [];
  for (const end of events.filter(({ type }) => type === "test:pass" || type === "test:fail")) {
    const children = levels.splice(end.nesting + 1)[0] ?? [];
    levels[end.nesting] ??= [];
    levels[end.nesting]?.push({ end, children });
  }
  return levels[0] ?? [];
}

const FAILURES: Record<string, Reported["outcome"]> = {
  hookFailed: "load_error",
  cancelledByParent: "load_error",
  testTimeoutFailure: "timed_out",
};

function resultOf({ type, skip, failure = "", message }: Event): Pick<Reported, "outcome" | "message"> {
  if (skip !== undefined && skip !== false) return { outcome: "skipped", message: skip === true ? "" : skip };
  return { outcome: type === "test:pass" ? "passed" : (FAILURES[failure] ?? "failed"), message };
}

const rowsOf = ({ children }: Node, above: string[]): Pick<Reported, "row" | "outcome" | "message">[] =>
  children.flatMap((child) => {
    const names = [...above, child.end.name];
    return [...rowsOf(child, names), { row: names.join(" > "), ...resultOf(child.end) }];
  });

function casesOf(node: Node, file: string | undefined, groups: string[]): Reported[] {
  const { name, line, isSuite, failure } = node.end;
  const names = [...groups, name];
  if (!isSuite) return [...rowsOf(node, []), resultOf(node.end)].map((result) => ({ file, names, line, ...result }));
  const inside = node.children.flatMap((child) => casesOf(child, file, names));
  const own = resultOf(node.end);
  if (own.outcome === "passed" || failure === "subtestsFailed") return inside;
  return [{ file, names, ...own, outcome: own.outcome === "skipped" ? "skipped" : "load_error" }, ...inside];
}

const pathOf = (file?: string): string | undefined => (file?.startsWith("file:") ? Bun.fileURLToPath(file) : file);

const NEVER_SETTLED = /^Promise resolution is still pending/;

/** A test that waits for something that never comes has failed. Node cancels the file's later tests in the same words. */
function withStalledFailed(events: readonly Event[]): Event[] {
  const stalled = events.filter(({ type, message = "" }) => type === "test:fail" && NEVER_SETTLED.test(message));
  const first = new Set([...Map.groupBy(stalled, ({ file }) => file).values()].map(([event]) => event));
  return events.map((event) => (first.has(event) ? { ...event, failure: "testCodeFailure" } : event));
}

function readEvents(events: Event[]): Reported[] {
  return treeOf(withStalledFailed(events)).flatMap((node) => {
    const file = pathOf(node.end.file);
    // A file is listed as if it were a test when it has none, or when its process fails.
    if (
      !file?.endsWith(node.end.name.replace(/^\.\//, "")) ||
      node.end.line !== 1 ||
      !/\.[cm]?[jt]sx?$/.test(node.end.name)
    ) {
      return casesOf(node, file, []);
    }
    const said = events.filter((event) => event.type === "test:stderr" && file.endsWith(pathOf(event.file) ?? "\0"));
    const message = said.map((event) => event.message).join("");
    return node.end.type === "test:fail" ? [{ file, names: [], outcome: "load_error", message }] : [];
  });
}

export const nodeTest: Runner = {
  ...JAVASCRIPT,
  name: "node:test",
  invocation(argv, env = {}) {
    if (!["node", "tsx"].includes(argv[0] ?? "") || !argv.includes("--test")) return null;
    const args = argv.slice(1).filter((word) => word !== "--test");
    return withAdded(readArguments(argv.slice(0, 1), args, SYNTAX), env.NODE_OPTIONS, SYNTAX);
  },
  readConsole(output) {
    const summaries = output.match(/^[#ℹ] tests \d+(\n[#ℹ] \w+ [\d.]+)+/gm)?.join("\n");
    if (!summaries) return null;
    const count = (words: string): number => sumOf(summaries, new RegExp(` (?:${words}) (\\d+)`, "g"));
    // A file that ran no test is counted as one that passed.
    const emptyFiles = output.match(/^(ok \d+ - |✔ )\S+\.[cm]?[jt]s( \([\d.]+ms\))?$/gm)?.length ?? 0;
    const counts = {
      passed: Math.max(0, count("pass") - emptyFiles),
      failed: count("fail|cancelled"),
      skipped: count("skipped|todo"),
    };
    return consoleReport(counts, { narrowed: output.includes("test name does not match pattern") });
  },
  reports: USUAL_REPORTS,
  junitName: ({ name, file, suites }) => ({ file: file ?? undefined, names: [...suites, name] }),
  configFiles: /^node\.config\.json$/,
  modules: ["node:test"],
  detect: () => false,
  usualCommand: () => ["node", "--test"],
  install: "Install Node.js 20 or later.",
  launch: (job) => ({
    argv: [
      ...job.invocation.program,
      "--test",
      ...keptOptions(job.invocation, SYNTAX, job.tests !== null),
      ...nameFilter("--test-name-pattern", job),
      ...[placeProbe(job, "reporter.cjs", reporter), "spec"].flatMap((one) => [
        `--test-reporter=${one}`,
        "--test-reporter-destination=stdout",
      ]),
      ...filesOf(job),
    ],
    read: () => readEvents(probeEvents<Event>(job)),
  }),
};
