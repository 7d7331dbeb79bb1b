import { foldersAbove, inFolder } from "../../core/paths";
import { keptOptions, readArguments, type Syntax, valuesOf, withAdded } from "../parts/arguments";
import { consoleReport, countsIn, matchesOf } from "../parts/console";
import { filesOf } from "../parts/job";
import { readProbe } from "../parts/probes";
import type { Runner, TestName } from "../runner";
import { assertsOff } from "./asserts";
import { addedWords, pytestSettings } from "./pytest-settings";
import { mentionsPytest, PYTEST_CONFIG, PYTHON, PYTHON_MANIFESTS, pythonProbe, pythonProgram } from "./shared";
import plugin from "./shipmoor_pytest.py" with { type: "text" };

const SYNTAX: Syntax = {
  valued: `-k -m -c -p -o -n -r -W --config-file --override-ini --rootdir --confcutdir --basetemp --deselect --ignore
    --ignore-glob --maxfail --tb --color --capture --durations --junitxml --junit-xml --junit-prefix --import-mode
    --log-level --log-cli-level --log-file --cov --cov-report --cov-config --cov-fail-under --numprocesses --dist
    --timeout --reruns --splits --group --shard-id --num-shards --ds --asyncio-mode --html --doctest-glob`,
  filters: `-k -m --deselect --ignore --ignore-glob --lf --last-failed --sw --stepwise --stepwise-skip --testmon
    --picked --splits --group --shard-id --num-shards`,
  settings: "-c --config-file --noconftest",
  idle: `-h --help -V --version --co --collect-only --collectonly --fixtures --fixtures-per-test --markers --setup-only
    --setup-plan --cache-show`,
  reports: "--junitxml --junit-xml",
  spoilers: "--pdb --trace -f --looponfail",
};

const SUMMARY = /^(?:=+ )?(?:(?:\d+ [a-z ]+,? )+|no tests ran )in [\d.]+ ?s(?:econds)?\b.*$/gm;

const CUT_SHORT = /^!+ (KeyboardInterrupt|(_pytest\.outcomes\.)?Exit)|^\S+: KeyboardInterrupt$/m;

/** `test_a[x]` is the row `x` of `test_a`. */
function named(text: string): Pick<TestName, "names" | "row"> {
  const [, names = "", row] = /^([^[]*)(?:\[(.*)\])?/s.exec(text) ?? [];
  return { names: names ? names.split("::") : [], row };
}

export const pytest: Runner = {
  ...PYTHON,
  name: "pytest",
  invocation(argv, env = {}) {
    if (argv[0] !== "pytest" && argv[0] !== "py.test") return null;
    return withAdded(readArguments(["pytest"], argv.slice(1), SYNTAX), env.PYTEST_ADDOPTS, SYNTAX);
  },
  readConsole: (output) =>
    consoleReport(
      CUT_SHORT.test(output)
        ? null
        : countsIn(output, SUMMARY, { passed: "passed", failed: "failed|errors?", skipped: "skipped|xfailed|xpassed" }),
      {
        failed: matchesOf(output, /^(?:FAILED|ERROR) (.+?\.py)(?:::(.+?))?(?: - .*)?$/gm).map(([file, rest = ""]) => ({
          file,
          ...named(rest),
        })),
        narrowed: /\d deselected|^!+ (Interrupted|stopping after)/m.test(output),
      },
    ),
  alwaysNarrows: (snapshot, folder) =>
    valuesOf(readArguments([], addedWords(snapshot, folder), SYNTAX).options, "-k -m --deselect").length > 0,
  // It rewrites the statements into code that stays, unless it is told not to.
  whyBlind: (step, snapshot, folder) =>
    assertsOff(step, () => {
      const added = [step.env.PYTEST_ADDOPTS ?? process.env.PYTEST_ADDOPTS, ...addedWords(snapshot, folder)];
      return /--assert\W+plain/.test([...step.argv, ...added].join(" "));
    }),
  reports: ["{junit,report,pytest,test-results,results}.xml", "{reports,test-results,test-reports,junit}/*.xml"],
  // A collection error has no class, and the module for its name.
  junitName: ({ classname, name }) => (classname ? { module: classname, ...named(name) } : { module: name, names: [] }),
  configFiles: PYTEST_CONFIG,
  manifests: [...PYTHON_MANIFESTS, "pytest.ini"],
  testFiles: /(^|\/)(test_[^/]*|[^/]*_test)\.py$/,
  isDefault: true,
  companionsOf: (_, path) => foldersAbove(path).map((above) => inFolder(above, "conftest.py")),
  sharedSettings: {
    files: /^(pyproject\.toml|setup\.cfg|tox\.ini)$/,
    carry: (own, other, name) => (Bun.deepEquals(pytestSettings(name, own), pytestSettings(name, other)) ? own : other),
  },
  detect: mentionsPytest,
  usualCommand: () => ["pytest"],
  install:
    "Install pytest in the project's environment (`python -m pip install pytest`), or set VIRTUAL_ENV to one that has it.",
  launch: (job) => ({
    argv: [
      ...pythonProgram(job, "pytest"),
      ...filesOf(job),
      ...keptOptions(job.invocation, SYNTAX, job.tests !== null),
      ...["-p", "shipmoor_pytest"],
    ],
    env: pythonProbe(job, { shipmoor_pytest: plugin }),
    read: () => readProbe(job),
  }),
};
