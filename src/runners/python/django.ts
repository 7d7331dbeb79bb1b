import type { Snapshot } from "../../change/snapshot";
import { foldersAbove, inFolder, nameOf } from "../../core/paths";
import { keptOptions, readArguments, type Syntax } from "../parts/arguments";
import { readProbe } from "../parts/probes";
import type { Job, Runner } from "../runner";
import { declaresPytest, mentionsPytest, PYTHON_MANIFESTS, pythonProbe, pythonProgram } from "./shared";
import probe from "./shipmoor_django.py" with { type: "text" };
import shared from "./shipmoor_unittest.py" with { type: "text" };
import { unittest } from "./unittest";

const SYNTAX: Syntax = {
  valued: `-k -p -t -v --pattern --top-level-directory --verbosity --settings --pythonpath --testrunner --tag
    --exclude-tag --parallel --shuffle --durations`,
  filters: "-k -p --pattern --tag --exclude-tag",
  idle: "-h --help --version",
  spoilers: "--failfast --pdb --debug-sql --parallel --shuffle --keepdb --testrunner",
};

const PROGRAMS = ["manage.py", "manage", "django-admin", "django"];

/** A reusable app has no `manage.py`, and keeps settings for its tests in one of these. */
const TEST_SETTINGS = ["tests.settings", "tests.test_settings", "test_settings"];

const hasManageScript = (snapshot: Snapshot, folder: string): boolean =>
  snapshot.text(inFolder(folder, "manage.py"))?.includes("django") ?? false;

const testSettingsIn = (snapshot: Snapshot, folder: string): string | undefined =>
  TEST_SETTINGS.find((module) =>
    snapshot.text(inFolder(folder, `${module.replace(".", "/")}.py`))?.includes("INSTALLED_APPS"),
  );

/** The words before `test`, with the project's Python where they name none. */
function programOf(job: Job): string[] {
  const program = job.invocation.program.slice(0, -1);
  const last = program.at(-1) ?? "";
  const withPython = (module: string): string[] =>
    pythonProgram({ ...job, invocation: { ...job.invocation, program } }, module);
  if (last.endsWith(".py")) return program.length > 1 ? program : ["python3", last];
  return nameOf(last) === "django-admin" ? program : withPython(last);
}

export const django: Runner = {
  ...unittest,
  name: "django",
  invocation(argv) {
    const at = /^python[\d.]*$/.test(argv[0] ?? "") ? 1 : 0;
    if (!PROGRAMS.includes(nameOf(argv[at] ?? "")) || argv[at + 1] !== "test") return null;
    return readArguments(argv.slice(0, at + 2), argv.slice(at + 2), SYNTAX);
  },
  manifests: [...PYTHON_MANIFESTS, "manage.py"],
  detect: (snapshot, folder) =>
    (hasManageScript(snapshot, folder) || testSettingsIn(snapshot, folder) !== undefined) &&
    !mentionsPytest(snapshot, folder) &&
    !foldersAbove(folder).some((above) => declaresPytest(snapshot, above)),
  usualCommand: (snapshot, folder) =>
    hasManageScript(snapshot, folder)
      ? ["manage", "test"]
      : ["django", "test", `--settings=${testSettingsIn(snapshot, folder)}`],
  install: "Install Django in the project's environment, or set VIRTUAL_ENV to one that has it.",
  launch: (job) => ({
    argv: [
      ...programOf(job),
      "test",
      ...(job.tests ? [] : job.invocation.targets),
      ...keptOptions(job.invocation, SYNTAX, job.tests !== null),
      ...["--noinput", "--testrunner=shipmoor_django.Runner"],
    ],
    env: pythonProbe(job, { shipmoor_django: probe, shipmoor_unittest: shared }),
    read: () => readProbe(job),
  }),
};
