import { relative } from "node:path";
import { foldersAbove, inFolder } from "../../core/paths";
import { keptOptions, narrowedTo, readArguments, type Syntax, valuesOf } from "../parts/arguments";
import { consoleReport, countsIn, matchesOf } from "../parts/console";
import { placeProbe, probeEvents } from "../parts/probes";
import type { Job, Reported, Runner, Wanted } from "../runner";
import initScript from "./report.gradle" with { type: "text" };
import { classOf, JAVA, javaName, javaProgram } from "./shared";

const SYNTAX: Syntax = {
  valued: "--tests -x --exclude-task -p --project-dir -I --init-script --console --max-workers --warning-mode -P -D",
  filters: "--tests -x --exclude-task",
  settings: "-p --project-dir",
  idle: "-h --help -v --version -m --dry-run --status --stop",
  spoilers: "-t --continuous --fail-fast --scan --daemon --build-cache --console --rerun --configuration-cache",
  listsAllValued: true,
};

const BUILD_FILES = ["build.gradle", "build.gradle.kts"];
const SETTINGS_FILES = ["settings.gradle", "settings.gradle.kts"];
const TEST_TASK = /(^|:)(test\w*|\w+Test|check|build)$/;

function choice({ project: { snapshot }, folder }: Job, tests: readonly Wanted[]): string[] {
  const taskOf = ({ path }: Wanted): string => {
    const home = foldersAbove(path).find((above) => BUILD_FILES.some((name) => snapshot.has(inFolder(above, name))));
    return [
      "",
      ...relative(`/${folder}`, `/${home ?? folder}`)
        .split("/")
        .filter(Boolean),
      "test",
    ].join(":");
  };
  return [...Map.groupBy(tests, taskOf)].flatMap(([task, own]) => [
    task,
    ...own.flatMap((test) => ["--tests", `*${classOf(test)}.${test.names.at(-1)}`]),
  ]);
}

interface Event {
  classname: string | null;
  name: string;
  result: "SUCCESS" | "FAILURE" | "SKIPPED";
  message: string;
}

const OUTCOMES = { SUCCESS: "passed", FAILURE: "failed", SKIPPED: "skipped" } as const;

function readEvent({ classname, name, result, message }: Event): Reported {
  const isSetUp = /^(initializationError|executionError|classMethod)$/.test(name);
  return {
    ...javaName(classname ?? "", isSetUp ? "" : name),
    outcome: isSetUp ? "load_error" : OUTCOMES[result],
    message,
  };
}

const holds =
  (names: string[]): Runner["detect"] =>
  (snapshot, folder) =>
    names.some((name) => snapshot.has(inFolder(folder, name)));

export const gradle: Runner = {
  ...JAVA,
  name: "gradle",
  invocation(argv) {
    if (argv[0] !== "gradle" && argv[0] !== "gradlew") return null;
    const read = readArguments(argv.slice(0, 1), argv.slice(1), SYNTAX);
    const excluded = valuesOf(read.options, "-x --exclude-task");
    const tasks = read.targets.filter((task) => TEST_TASK.test(task));
    if (tasks.length === 0 || excluded.some((task) => /^:?test$/.test(task)))
      return narrowedTo({ ...read, targets: [] }, "none");
    const isWhole = tasks.some((task) => /^(test|check|build)$/.test(task));
    return isWhole ? { ...read, targets: [] } : narrowedTo({ ...read, targets: [] }, "subset");
  },
  // It prints totals only when a test fails.
  readConsole(output) {
    const found = countsIn(output, /^\d+ tests? completed, \d+ failed.*$/gm, {
      passed: "tests? completed",
      failed: "failed",
      skipped: "skipped",
    });
    const failed = matchesOf(output, /^([\w.$]+) > (?:.* > )?(.+) FAILED$/gm);
    return consoleReport(found && { ...found, passed: found.passed - found.failed - found.skipped }, {
      failed: failed.map(([classname = "", name = ""]) => javaName(classname, name)),
    });
  },
  reports: ["**/build/test-results/*/*.xml"],
  configFiles: /^junit-platform\.properties$/,
  manifests: [...BUILD_FILES, ...SETTINGS_FILES],
  isWorkspace: holds(SETTINGS_FILES),
  detect: holds([...BUILD_FILES, ...SETTINGS_FILES]),
  usualCommand: () => ["gradle", "test"],
  install: "Install Gradle and a JDK, or commit the Gradle wrapper.",
  launch(job) {
    const options = keptOptions(job.invocation, SYNTAX, true);
    return {
      argv: [
        ...javaProgram(job, "gradlew"),
        // A daemon would outlive us, and a cached task would report an earlier run.
        ...["--no-daemon", "--no-build-cache", "--no-configuration-cache", "--continue", "--console=plain"],
        ...["--init-script", placeProbe(job, "report.gradle", initScript)],
        ...(job.tests ? [...options, ...choice(job, job.tests)] : job.invocation.args),
      ],
      read: () => probeEvents<Event>(job).map(readEvent),
    };
  },
};
