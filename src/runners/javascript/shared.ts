// What the JavaScript runners share.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Snapshot } from "../../change/snapshot";
import { fieldsOf, parseFields, stringsOf } from "../../core/fields";
import { foldersAbove, inFolder, nameOf } from "../../core/paths";
import { LOCK_READERS } from "../../languages/javascript/resolve/locks";
import { titlePattern } from "../parts/titles";
import type { Job, Reported, Runner, Wanted } from "../runner";

/** Takes the test scripts, and a runner's own key, from the other `package.json`. The entry points stay the code's. */
export const settingsInManifest = (...keys: string[]): Runner["sharedSettings"] => ({
  files: /^package\.json$/,
  carry(ownText, otherText) {
    const [own, other] = [ownText, otherText].map((text) => parseFields(text, JSON.parse));
    if (!own || !other) return ownText;
    const testScripts = Object.entries(fieldsOf(other.scripts)).filter(([script]) => script.includes("test"));
    const scripts = { ...fieldsOf(own.scripts), ...Object.fromEntries(testScripts) };
    return JSON.stringify({ ...own, scripts, ...Object.fromEntries(keys.map((key) => [key, other[key]])) }, null, 2);
  },
});

export const JAVASCRIPT = {
  languages: ["typescript", "javascript"],
  manifests: ["package.json"],
  namesDependencies: (path) =>
    LOCK_READERS.has(nameOf(path)) || ["package.json", "pnpm-workspace.yaml", "bun.lockb"].includes(nameOf(path)),
  sharedSettings: settingsInManifest(),
  testFiles: /[._-](test|spec)\.[cm]?[jt]sx?$|(^|\/)(__tests__\/.*|test\/[^/]*|test)\.[cm]?[jt]sx?$/,
  sureTestFiles:
    /\.(test|spec)\.\w+$|__tests__\/[^/]*$|(^|\/)test\/(?![^/]*(helper|util|setup|common|fixture|\.d\.))[^/]*$/,
} satisfies Partial<Runner>;

export const USUAL_REPORTS = ["{junit,test-results,test-report}.xml", "{reports,test-results,coverage}/junit*.xml"];

/** For a runner that is one of the project's own packages. */
export const fromNpm = (name: string): Pick<Runner, "launcher" | "install"> => ({
  launcher: () => ["npx", "--no-install"],
  install: `Install the project's dependencies (\`npm install\`), with ${name} among them.`,
});

interface Manifest {
  name?: string;
  version?: string;
  scripts?: Record<string, unknown>;
  dependencies?: object;
  devDependencies?: object;
}

export const manifestIn = (snapshot: Snapshot, folder: string): Manifest =>
  parseFields(snapshot.text(inFolder(folder, "package.json"))) ?? {};

/** The command that runs the root package's `build` script, if it has one. */
export function buildScriptIn(snapshot: Snapshot): string | null {
  const manager = snapshot.has("pnpm-lock.yaml") ? "pnpm" : snapshot.has("yarn.lock") ? "yarn" : "npm";
  return manifestIn(snapshot, "").scripts?.build ? `${manager} run build` : null;
}

/** Detects a runner by its config file, or by its name among the package's dependencies. */
export const usesPackage =
  (name: string, configFiles: RegExp): Runner["detect"] =>
  (snapshot, folder) => {
    const manifest = manifestIn(snapshot, folder);
    const declared = { ...manifest, ...manifest.dependencies, ...manifest.devDependencies };
    return name in declared || [...(snapshot.children(folder) ?? [])].some((file) => configFiles.test(file));
  };

/** Whether the installed release of a package is `version` or later. */
export function installedSince({ root, folder }: Job, name: string, version: string): boolean {
  const manifest = foldersAbove(inFolder(folder, "_"))
    .map((above) => join(root, above, "node_modules", name, "package.json"))
    .find(existsSync);
  const [installed] = stringsOf(manifest && parseFields(readFileSync(manifest, "utf8"))?.version);
  return !!installed && Bun.semver.order(installed, version) >= 0;
}

/** The invocation's program. Under Yarn's Plug'n'Play only Yarn can find it. */
export function nodeProgram({ root, invocation: { program } }: Job): string[] {
  return existsSync(join(root, ".pnp.cjs")) && program[0] !== "yarn" ? ["yarn", "run", "-B", ...program] : program;
}

/** Runners differ in how they join a title to its groups, so only the title is matched. A namesake does no harm. */
function namePattern(tests: readonly Wanted[]): string {
  const titles = new Set(tests.map(({ names, dynamic }) => titlePattern(names.at(-1) ?? "", dynamic)));
  return `(?:^|\\s)(?:${[...titles].join("|")})\\s*$`;
}

/** Past this, a pattern would not fit on a command line, and the files are run whole. */
const MAX_PATTERN = 20_000;

export function nameFilter(option: string, { tests }: Job): string[] {
  const pattern = tests && namePattern(tests);
  return pattern && pattern.length < MAX_PATTERN ? [`${option}=${pattern}`] : [];
}

interface JestReport {
  testResults?: { name: string; status: string; message?: string; assertionResults: JestCase[] }[];
}

interface JestCase {
  /** Older releases of Jest pass on whatever a title was given as. */
  ancestorTitles: unknown[];
  title: unknown;
  status: string;
  failureMessages?: string[] | null;
  location?: { line: number } | null;
  invocations?: number;
}

const RAN_OUT_OF_TIME = /^(Error: )?(thrown: "Exceeded timeout of|(Test|Hook) timed out in)/;
/** The frames by which Jest and Vitest call a hook, which may be in any file. */
const IN_HOOK = /^\s+at (async )?(_callCircusHook|callSuiteHook) /m;

/** Reads the JSON report of Jest, whose shape Vitest shares. */
export function readJestReport(path: string): Reported[] {
  const report: JestReport = (existsSync(path) && parseFields(readFileSync(path, "utf8"), JSON.parse)) || {};
  return (report.testResults ?? []).flatMap(({ name: file, status, message, assertionResults }) => {
    // Vitest lists the file among the groups of a type test.
    const isGroup = (title: string): boolean => title !== "" && !(title.includes(".") && file.endsWith(`/${title}`));
    const cases = assertionResults.map((one) => ({
      file,
      names: [...one.ancestorTitles.map(String).filter(isGroup), String(one.title)],
      ...readJestCase(one),
    }));
    const unexplained =
      status === "failed" && !cases.some(({ outcome }) => outcome !== "passed" && outcome !== "skipped");
    return unexplained ? [...cases, { file, names: [], outcome: "load_error", message }] : cases;
  });
}

function readJestCase({ status, failureMessages, location, invocations = 1 }: JestCase): Omit<Reported, "names"> {
  const message = failureMessages?.join("\n") ?? "";
  const failure = RAN_OUT_OF_TIME.test(message)
    ? "timed_out"
    : IN_HOOK.test(failureMessages?.[0] ?? "")
      ? "load_error"
      : "failed";
  return {
    line: location?.line,
    outcome: status === "passed" ? "passed" : status === "failed" ? failure : "skipped",
    message,
    flaky: status === "passed" && (message !== "" || invocations > 1),
  };
}
