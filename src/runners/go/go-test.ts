import { posix } from "node:path";
import type { Snapshot } from "../../change/snapshot";
import { folderOf, inFolder } from "../../core/paths";
import { outputOf } from "../../core/process";
import { parseModuleFile } from "../../languages/go/go-mod";
import { isTestCode } from "../../languages/test-code";
import { keptOptions, narrowedTo, readArguments, type Syntax, withAdded } from "../parts/arguments";
import { consoleReport, matchesOf } from "../parts/console";
import { filesOf } from "../parts/job";
import { jsonLines } from "../parts/probes";
import type { ConsoleReport, Reported, Runner, TestName } from "../runner";
import { goPackage } from "./packages";

const SYNTAX: Syntax = {
  valued: `-run -skip -list -bench -benchtime -fuzz -fuzztime -count -cpu -parallel -p -timeout -tags -shuffle -vet -o -C
    -coverprofile -covermode -coverpkg -cpuprofile -memprofile -ldflags -gcflags -mod -modfile -exec -overlay
    --junitfile --format -f --jsonfile`,
  filters: "-run -skip -short -fuzz -bench -test.run -test.skip -test.short",
  settings: "-C -exec -overlay",
  idle: "-h -help -list -c -n",
  reports: "--junitfile",
  spoilers: "-json -v -count -failfast -shuffle -cover -coverprofile -covermode -coverpkg --format -f --jsonfile",
  longWithOneDash: true,
};

interface Event {
  Action: string;
  Package?: string;
  ImportPath?: string;
  Test?: string;
  Output?: string;
  FailedBuild?: string;
}

function nameOf(module: string | undefined, test: string | undefined): TestName {
  const [name, ...row] = test?.split("/") ?? [];
  return { module, names: name ? [name] : [], row: row.join("/") || undefined };
}

const OUTCOMES: Record<string, Reported["outcome"]> = {
  run: "unfinished",
  pass: "passed",
  fail: "failed",
  skip: "skipped",
};
const FRAMING = /^\s*(=== (RUN|PAUSE|CONT|NAME)|--- (PASS|FAIL|SKIP):)/;

function readEvents(output: string): Reported[] {
  const said = new Map<string, string>();
  const latest = new Map<string, Event>();
  for (const event of jsonLines<Event>(output)) {
    const key = event.ImportPath ?? `${event.Package}\0${event.Test ?? ""}`;
    if (event.Output && !FRAMING.test(event.Output)) said.set(key, (said.get(key) ?? "") + event.Output);
    if (event.Action in OUTCOMES) latest.set(key, event);
  }
  const blamed = new Set(
    [...latest.values()].filter(({ Test, Action }) => Test && Action === "fail").map((one) => one.Package),
  );
  return [...latest].flatMap(([key, { Action, Package, Test, FailedBuild }]): Reported[] => {
    if (!Test && (Action !== "fail" || blamed.has(Package))) return [];
    const outcome = Test ? (OUTCOMES[Action] as Reported["outcome"]) : "load_error";
    const name = nameOf(Package, Test);
    // A panic in a subtest is printed under its parent.
    const parents = outcome === "failed" && name.row ? said.get(`${Package}\0${name.names[0]}`) : undefined;
    const own = outcome === "passed" ? "" : (said.get(FailedBuild ?? key) ?? parents ?? "");
    // Before Go 1.24, compile errors are not events.
    const message = /\[(build|setup) failed\]/.test(own) ? output.replace(/^\{.*\n?/gm, "") + own : own;
    return [{ ...name, outcome: message.startsWith("panic: test timed out") ? "timed_out" : outcome, message }];
  });
}

/** A package is named after its tests. */
function failuresIn(output: string): TestName[] {
  const tests: string[] = [];
  return matchesOf(output, /^--- FAIL: (\S+)|^FAIL\t(\S+)( \[\w+ failed\])?/gm).flatMap(([test, module, unbuilt]) => {
    if (test) tests.push(test);
    if (unbuilt) return nameOf(module, undefined);
    return module ? tests.splice(0).map((name) => nameOf(module, name)) : [];
  });
}

function readPlain(output: string): ConsoleReport | null {
  const packages = matchesOf(output, /^(ok {2}|FAIL)\t(\S+)[\t ](.*)$/gm);
  if (packages.length === 0 && !/^\? {3}\t\S+\t\[no test files\]$/m.test(output)) return null;
  const failed = failuresIn(output);
  const ran = packages.filter(([, , rest]) => !rest?.includes("[no tests to run]"));
  // A bare FAIL is all that is left of a failure whose own line was cut off.
  const broken = ran.filter(([verdict]) => verdict === "FAIL").length || +/^FAIL$/m.test(output);
  if (!/^=== RUN /m.test(output))
    return consoleReport(
      { passed: ran.filter(([verdict]) => verdict !== "FAIL").length, failed: broken, skipped: 0 },
      { failed },
    );
  const count = (word: string): number => output.match(new RegExp(`^ *--- ${word}: `, "gm"))?.length ?? 0;
  return consoleReport(
    { passed: count("PASS"), failed: Math.max(broken, count("FAIL")), skipped: count("SKIP") },
    { failed },
  );
}

/** A target may be an import path, and is one package unless it ends in "...". */
function pathOf(target: string, snapshot: Snapshot, folder: string): string {
  const imported = goPackage(snapshot, target);
  const path = imported === undefined ? target : posix.relative(`/${folder}`, `/${imported}`);
  if (path.endsWith("...")) return path.replace(/(^|\/)\.\.\.$/, "");
  return path.endsWith(".go") ? path : posix.join(path, "*.go");
}

function foldersNamedIn(text: string): string[] {
  const { uses, replaces } = parseModuleFile(text);
  return [...uses, ...replaces.values().filter((folder) => folder !== null)];
}

export const goTest: Runner = {
  name: "go test",
  languages: ["go"],
  invocation(argv, env = {}) {
    const length = argv[0] === "gotestsum" ? 1 : argv[0] === "go" && argv[1] === "test" ? 2 : 0;
    if (!length) return null;
    const args = argv.slice(length).map((word) => (length === 2 ? word.replace(/^--(?=\w)/, "-") : word));
    const read = withAdded(readArguments(argv.slice(0, length), args, SYNTAX), env.GOFLAGS, SYNTAX);
    if (read.options.some(({ name, value }) => name === "-count" && value === "0")) return narrowedTo(read, "none");
    return read.targets.length > 0 ? read : { ...read, targets: [length === 1 ? "./..." : "."] };
  },
  readConsole(output) {
    const cases = readEvents(output);
    if (cases.length === 0) return readPlain(output);
    const failed = cases.filter(({ outcome }) => outcome !== "passed" && outcome !== "skipped");
    const passed = cases.filter(({ outcome }) => outcome === "passed").length;
    const counts = { passed, failed: failed.length, skipped: cases.length - passed - failed.length };
    return consoleReport(counts, { failed: failed.map(({ module, names, row }) => ({ module, names, row })) });
  },
  lastWords: /^FAIL$/m,
  pathOf,
  staysInPackage: (snapshot, folder) => !snapshot.has(inFolder(folder, "go.work")),
  reports: ["{junit,report,unit-tests,test-results}.xml"],
  junitName: ({ classname, name, suites }) => nameOf(suites.at(-1) ?? classname, name),
  configFiles: /(?!)/,
  manifests: ["go.mod"],
  namesDependencies: (path) => /(^|\/)go\.(mod|sum|work)$/.test(path),
  byFolder: { crash: /^panic: /m },
  companionsOf: (snapshot, path) =>
    [...(snapshot.children(folderOf(path)) ?? [])].map((name) => inFolder(folderOf(path), name)).filter(isTestCode),
  localDependencies: { files: /(^|\/)go\.(mod|work)$/, read: foldersNamedIn },
  testFiles: /_test\.go$/,
  detect: (snapshot, folder) => snapshot.children(folder)?.has("go.mod") ?? false,
  usualCommand: () => ["go", "test", "./..."],
  install: "Install Go, and put it on PATH.",
  launch(job) {
    const { program } = job.invocation;
    const packages = filesOf(job).map((target) => (job.tests ? folderOf(target) : target));
    // A suite's method may be run by a function that we cannot name.
    const named = job.tests?.every(({ dynamic }) => !dynamic) ? job.tests : [];
    const names = [...new Set(named.map((test) => test.names[0]))].join("|");
    return {
      argv: [
        ...(program.at(-1) === "test" ? program : ["go", "test"]),
        ...["-json", "-count=1", ...(names ? ["-vet=off", `-run=^(${names})$`] : [])],
        ...new Set(packages),
        ...keptOptions(job.invocation, SYNTAX, job.tests !== null),
      ],
      read: (result) => readEvents(outputOf(result)),
    };
  },
};
