import type { Snapshot } from "../../change/snapshot";
import { inFolder, isWithin } from "../../core/paths";
import { narrowedTo, readArguments, type Syntax, valuesOf } from "../parts/arguments";
import { consoleReport, matchesOf, sumOf } from "../parts/console";
import { readProbe } from "../parts/probes";
import type { Job, Runner } from "../runner";
import { assertsOff } from "./asserts";
import { mentionsPytest, PYTHON, PYTHON_MANIFESTS, pythonProbe, pythonProgram } from "./shared";
import probe from "./shipmoor_unittest.py" with { type: "text" };

const SYNTAX: Syntax = {
  valued: "-k -s -p -t --start-directory --pattern --top-level-directory --durations",
  filters: "-k",
  idle: "-h --help",
  spoilers: "",
};

const TEST_FILES = /(^|\/)test[^/]*\.py$/;
const FILES_SAMPLED = 20;

/** Bare discovery passes over a tests folder that is not a package. */
function suiteArguments({ invocation, project, folder }: Job): string[] {
  const isPlainFolder = (name: string): boolean =>
    project.snapshot.children(inFolder(folder, name))?.has("__init__.py") === false;
  const start = invocation.args.length === 0 && ["tests", "test"].find(isPlainFolder);
  return start ? ["discover", "-s", start] : invocation.args.filter((word) => !["-f", "--failfast"].includes(word));
}

/** `tests.test_a.Case.test_b` is `tests/test_a.py::Case::test_b`. */
function pathOf(target: string, snapshot: Snapshot, folder: string): string {
  const parts = target.split(".");
  const fileOf = (length: number): string => `${parts.slice(0, length).join("/")}.py`;
  const length = parts.findIndex((_, at) => snapshot.has(inFolder(folder, fileOf(at + 1)))) + 1;
  return length === 0 || /\/|\.py\b/.test(target) ? target : [fileOf(length), ...parts.slice(length)].join("::");
}

export const unittest: Runner = {
  ...PYTHON,
  name: "unittest",
  invocation(argv) {
    if (argv[0] !== "unittest") return null;
    const read = readArguments(["unittest"], argv.slice(1), SYNTAX);
    if (read.targets[0] !== "discover") return read;
    const [
      start = valuesOf(read.options, "-s --start-directory")[0],
      pattern = valuesOf(read.options, "-p --pattern")[0],
    ] = read.targets.slice(1);
    const found = { ...read, targets: start ? [start] : [] };
    return pattern && !/^(test_?\*|\*_?test|\*)\.py$/.test(pattern) ? narrowedTo(found, "subset") : found;
  },
  readConsole(output) {
    const summaries = output.match(/^Ran \d+ tests? in .*\n\s*(OK|FAILED|NO TESTS RAN).*$/gm)?.join("\n");
    if (!summaries) return null;
    const failed = sumOf(summaries, /(?:\(|, )(?:failures|errors|unexpected successes)=(\d+)/g);
    const skipped = sumOf(summaries, /(?:skipped|expected failures)=(\d+)/g);
    const passed = Math.max(0, sumOf(summaries, /^Ran (\d+)/gm) - failed - skipped);
    const names = matchesOf(output, /^(?:FAIL|ERROR): ([\w.]+) \(([\w.]+?)(?:\.\1)?\)/gm).map(
      ([name = "", module = ""]) =>
        module.startsWith("unittest.loader") ? { module: name, names: [] } : { module, names: [name] },
    );
    return consoleReport({ passed, failed, skipped }, { failed: names });
  },
  pathOf,
  whyBlind: (step, snapshot, _, files) =>
    assertsOff(step, () => files.some((path) => /(^|[:;])\s*assert\b/m.test(snapshot.text(path) ?? ""))),
  reports: [],
  junitName: ({ classname, name }) => ({ module: classname, names: [name] }),
  configFiles: /(?!)/,
  manifests: PYTHON_MANIFESTS,
  testFiles: TEST_FILES,
  sureTestFiles: /(^|\/)(test_[^/]*|tests)\.py$/,
  detect(snapshot, folder) {
    // A Django project's tests need its settings.
    if (mentionsPytest(snapshot, folder) || snapshot.has(inFolder(folder, "manage.py"))) return false;
    const paths = [...snapshot.entries().keys()].filter((path) => TEST_FILES.test(path) && isWithin(folder, path));
    const texts = paths.slice(0, FILES_SAMPLED).map((path) => snapshot.text(path) ?? "");
    return (
      texts.some((text) => text.includes("TestCase")) &&
      !texts.some((text) => /pytest|^(async )?def test|^class Test\w*:/m.test(text))
    );
  },
  usualCommand: () => ["unittest"],
  install: "Install Python 3.",
  launch: (job) => ({
    argv: [...pythonProgram(job, "shipmoor_unittest"), ...(job.tests ? [] : suiteArguments(job))],
    env: pythonProbe(job, { shipmoor_unittest: probe }),
    read: () => readProbe(job),
  }),
};
