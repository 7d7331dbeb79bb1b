// The test commands in CI files, package scripts, Makefiles, tox settings and shell scripts.

import type { Snapshot } from "../../../change/snapshot";
import { at, isRecord, listOf, parsed, stringsOf } from "../../../core/fields";
import { iniSections } from "../../../core/ini";
import { folderOf, nameOf } from "../../../core/paths";
import { shellQuote } from "../../../core/text";
import { invocationOf } from "../../../runners";
import { readShellLine, type ShellStep } from "../../../runners/shell-line";
import { type Origin, originOf } from "./filter";

export interface TestCommand {
  /** The job, script or target that runs it. */
  label: string;
  step: ShellStep;
  /** Null for a command that tests in some way that we cannot read, such as `tox`. */
  known: ReturnType<typeof invocationOf>;
  origin: Origin;
  line: number;
  /** `ignored`: its failure fails nothing. `sometimes`: that depends on an expression. `off`: it never runs. */
  standing: "counts" | "ignored" | "sometimes" | "off";
}

interface Script {
  label: string;
  source: string;
  folder: string;
  /** Text near which it stands in its file. */
  anchor: string;
  errexit?: boolean;
  pipefail?: boolean;
  standing?: TestCommand["standing"];
  variables?: Record<string, string>;
}

const CI_FILE =
  /^\.(github|gitea|forgejo)\/(workflows|actions)\/.*\.ya?ml$|(^|\/)(\.gitlab-ci|\.travis|\.circleci\/config|azure-pipelines[\w.-]*|bitbucket-pipelines|\.buildkite\/.*|\.woodpecker.*|\.drone)\.ya?ml$/;
const OTHER_FILE = /(^|\/)(package\.json|(GNUm|M|m)akefile|tox\.ini|[^/]*\.sh|\.ci\/[^/.]*)$/;

export const holdsCommands = (path: string): boolean => CI_FILE.test(path) || OTHER_FILE.test(path);

function standingOf(node: Record<string, unknown>): Script["standing"] {
  const bare = (value: unknown) => String(value).replace(/^\$\{\{\s*(\w+)\s*\}\}$/, "$1");
  if (bare(node.if) === "false" || node.when === "never" || node.enabled === false) return "off";
  const forgives = node["continue-on-error"] ?? node.allow_failure ?? node.continueOnError ?? node.soft_fail;
  if (forgives === undefined || bare(forgives) === "false") return undefined;
  return bare(forgives) === "true" ? "ignored" : "sometimes";
}

/** A step may go on after a failure so that reports are saved, and leave it to a later one to fail the job. */
function withoutDelayedFailure(step: unknown, index: number, steps: unknown[]): unknown {
  const failsForIt = (later: unknown) =>
    String(at(later, "if")).includes(`steps.${at(step, "id")}.outcome`) &&
    /\bexit [1-9]/.test(String(at(later, "run")));
  return isRecord(step) && steps.slice(index + 1).some(failsForIt) ? { ...step, "continue-on-error": false } : step;
}

function variablesOf(node: Record<string, unknown>): Record<string, string> {
  const given = [node.env, node.variables, node.environment].filter(isRecord).flatMap(Object.entries);
  return Object.fromEntries(given.filter(([, value]) => typeof value === "string" && !value.includes("$")));
}

function scriptsOfCi(node: unknown, outer: Omit<Script, "source" | "anchor">, depth = 0): Script[] {
  // YAML's aliases can make a small file into an endless tree.
  if (depth > 8) return [];
  if (Array.isArray(node))
    return node.map(withoutDelayedFailure).flatMap((item) => scriptsOfCi(item, outer, depth + 1));
  if (!isRecord(node)) return [];
  const [folder = outer.folder] = stringsOf(
    node["working-directory"] ?? at(node, "defaults", "run", "working-directory"),
  );
  const own = {
    ...outer,
    folder,
    variables: { ...outer.variables, ...variablesOf(node) },
    standing: standingOf(node) ?? outer.standing,
    pipefail: node.shell === "bash" || outer.pipefail,
  };
  return Object.entries(node).flatMap(([key, value]): Script[] => {
    const lines = /^(run|script|commands?|bash)$/.test(key) ? stringsOf(value) : [];
    if (lines.length === 0)
      return scriptsOfCi(value, depth < 2 && key !== "steps" ? { ...own, label: key } : own, depth + 1);
    const source = lines.join("\n").replace(/\$\{\{.*?\}\}/g, () => "$EXPRESSION");
    return [{ ...own, source, anchor: lines[0]?.split("\n")[0] ?? "" }];
  });
}

function scriptsIn(path: string, text: string): Script[] {
  const [name, folder] = [nameOf(path), folderOf(path)];
  if (CI_FILE.test(path))
    return scriptsOfCi(
      parsed(() => Bun.YAML.parse(text)),
      { label: name, folder: "", errexit: true, pipefail: path.includes("gitlab") },
    );
  if (name === "package.json") {
    const scripts = listOf(
      at(
        parsed(() => JSON.parse(text)),
        "scripts",
      ),
    )
      .filter(isRecord)
      .flatMap(Object.keys);
    const tests = scripts.filter(
      (script) => /test|^(ci|check|verify)/.test(script) && !/watch|debug|update/.test(script),
    );
    return tests.map((label) => ({ label, folder, source: `npm run ${shellQuote(label)}`, anchor: `"${label}":` }));
  }
  if (/akefile$/.test(name)) {
    const targets = [...text.matchAll(/^([\w-]*(?:test|check|ci)[\w-]*) *:(?!=)/gm)].map(
      ([, target]) => target as string,
    );
    return targets.map((label) => ({ label, folder, source: `make ${label}`, anchor: `\n${label}` }));
  }
  if (name !== "tox.ini") {
    const source = text.startsWith("#!") ? shellQuote(`./${path}`) : `sh ${shellQuote(path)}`;
    return [{ label: name, folder: "", source, anchor: "" }];
  }
  return [...iniSections(text)].flatMap(([label, { commands = "", ignore_outcome }]) =>
    commands.split("\n").map((line): Script => {
      const isIgnored = line.startsWith("-") || ignore_outcome?.toLowerCase() === "true";
      const source = line
        .replace(/^-\s*/, "")
        .replace(/\{posargs:?(.*?)\}/g, "$1")
        .replace(/\{.*?\}/g, () => "$EXPRESSION");
      return { label, folder, source, anchor: line, standing: isIgnored ? "ignored" : undefined };
    }),
  );
}

const TESTS_SOMEHOW =
  /^(tox|nox|ctest|ava|tap|jasmine|karma)( |$)|^(npm|pnpm|yarn|bun|deno|make|just|task|turbo|nx|hatch|playwright|dotnet)\b.* test([:_-]\S*)?( |$)/;

export const ignoresFailures = (word: string): boolean => /^-Dmaven\.test\.failure\.ignore(=true)?$/.test(word);

export const runsTests = ({ argv, env }: ShellStep): boolean =>
  invocationOf(argv, env) !== null || TESTS_SOMEHOW.test(argv.join(" "));

/** Every step of a file's scripts, and those of them that run tests. */
export function commandsIn(
  snapshot: Snapshot,
  path: string | null,
): { tests: TestCommand[]; steps: Map<string, ShellStep[]> } {
  const text = (path && snapshot.text(path)) ?? "";
  const [tests, steps] = [[] as TestCommand[], new Map<string, ShellStep[]>()];
  for (const script of path && text ? scriptsIn(path, text) : []) {
    const { label, source, anchor, folder, errexit, pipefail, variables } = script;
    const read = readShellLine(source, { folder, errexit, pipefail, text: snapshot.text });
    steps.set(label, [...(steps.get(label) ?? []), ...read.steps]);
    for (const own of read.steps) {
      const step = { ...own, env: { ...variables, ...own.env } };
      if (!runsTests(step)) continue;
      const known = invocationOf(step.argv, step.env);
      const origin = originOf(path as string, step.folder ?? folder, text);
      const isIgnored = step.masked || step.argv.some(ignoresFailures);
      const standing = script.standing ?? (isIgnored ? "ignored" : "counts");
      tests.push({ label, step, known, origin, line: origin.lineOf(anchor.trimStart() || step.program), standing });
    }
  }
  return { tests, steps };
}
