import { join, relative } from "node:path";
import { foldersAbove, inFolder } from "../../core/paths";
import { keptOptions, narrowedTo, readArguments, type Syntax } from "../parts/arguments";
import { consoleReport, matchesOf, sumOf } from "../parts/console";
import { freshReports } from "../parts/report-files";
import type { Job, Runner, Wanted } from "../runner";
import { classOf, JAVA, javaName, javaProgram } from "./shared";

const SYNTAX: Syntax = {
  valued: "-f --file -s --settings -P --activate-profiles -pl --projects -rf --resume-from -T --threads -l",
  filters: "-Dtest -Dit.test -Dgroups -DexcludedGroups -Dsurefire.includes -Dsurefire.excludes -pl --projects -rf -N",
  settings: "-f --file",
  idle: "-h --help -v --version -DskipTests -Dmaven.test.skip",
  spoilers: "-l -ff --fail-fast -Dsurefire.skipAfterFailureCount",
  listsAllValued: true,
  longWithOneDash: true,
};

const REPORTS = ["**/target/{surefire,failsafe}-reports/TEST-*.xml"];
const RUNS_TESTS = /^(test|package|integration-test|verify|install|deploy|surefire:test)$/;

/** Builds the modules that the tests' own depend on too, or they would come from the local repository. */
function choice({ project: { snapshot }, folder }: Job, tests: readonly Wanted[]): string[] {
  const moduleOf = ({ path }: Wanted): string =>
    foldersAbove(path).find((above) => snapshot.has(inFolder(above, "pom.xml"))) ?? folder;
  const modules = new Set(tests.map((test) => relative(`/${folder}`, `/${moduleOf(test)}`) || "."));
  const names = tests.map((test) => `${classOf(test)}#${test.names.at(-1)}+${test.names.at(-1)}[*]`);
  const lenient = [
    "-Dsurefire.failIfNoSpecifiedTests=false",
    "-DfailIfNoTests=false",
    "-Dmaven.test.failure.ignore=true",
  ];
  return ["test", "-pl", [...modules].join(), "-am", `-Dtest=${names.join()}`, "-DtrimStackTrace=false", ...lenient];
}

export const maven: Runner = {
  ...JAVA,
  name: "maven",
  invocation(argv) {
    if (!["mvn", "mvnw", "mvnd"].includes(argv[0] ?? "")) return null;
    const read = { ...readArguments(argv.slice(0, 1), argv.slice(1), SYNTAX), targets: [] };
    return read.args.some((word) => RUNS_TESTS.test(word)) ? read : narrowedTo(read, "none");
  },
  readConsole(output) {
    // The line for each class goes on to give its time; the totals do not.
    const totals =
      output.match(/Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+(, Flakes: \d+)?$/gm)?.join("\n") ?? "";
    const unloaded = +/^\[ERROR\] COMPILATION ERROR/m.test(output);
    if (!totals && !unloaded) return null;
    const failed = sumOf(totals, /(?:Failures|Errors): (\d+)/g);
    const skipped = sumOf(totals, /Skipped: (\d+)/g);
    const names = matchesOf(output, /^\[ERROR\] ([\w.$]+)\.(\w+\S*?) +(?:-- )?Time elapsed.*<<< /gm);
    return consoleReport(
      { passed: sumOf(totals, /run: (\d+)/g) - failed - skipped, failed, skipped },
      {
        failed: names.map(([classname = "", name = ""]) => javaName(classname, name)),
        unloaded,
      },
    );
  },
  reports: REPORTS,
  configFiles: /^(junit-platform\.properties|testng\.xml|maven\.config)$/,
  manifests: ["pom.xml"],
  isWorkspace: (snapshot, folder) => snapshot.text(inFolder(folder, "pom.xml"))?.includes("<modules>") ?? false,
  detect: (snapshot, folder) => snapshot.has(inFolder(folder, "pom.xml")),
  usualCommand: () => ["mvn", "test"],
  install: "Install Maven and a JDK, and put mvn on PATH.",
  launch(job) {
    // `install` and `deploy` would publish the copy's code.
    const asked = job.invocation.args.map((word) => word.replace(/^(install|deploy)$/, "verify"));
    const own = job.tests
      ? [...keptOptions(job.invocation, SYNTAX, true), ...choice(job, job.tests)]
      : [...asked, "--fail-at-end"];
    return {
      argv: [...javaProgram(job, "mvnw"), "--batch-mode", ...own],
      read: freshReports(join(job.root, job.folder), REPORTS, JAVA.junitName),
    };
  },
};
