// Why the output of a line that runs tests may still prove nothing about this content.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { environmentOf } from "../../change/environment";
import { gitSync } from "../../change/git";
import type { Snapshot } from "../../change/snapshot";
import { isWithin } from "../../core/paths";
import { clip } from "../../core/text";
import { languageIdOf } from "../../languages/registry";
import { RUNNERS } from "../../runners";
import type { ShellStep } from "../../runners/shell-line";
import { effectOf, passesOn, pathsChangedBy } from "../../runners/shell-line/effects";
import { folderAt, UNKNOWN } from "../../runners/shell-line/state";
import { repositoryPath } from "./coverage";

/** A line's steps, and what they printed. */
export interface Scene {
  steps: ShellStep[];
  /** Those that run tests. */
  tests: ShellStep[];
  output: string;
  /** The work tree once the line has run. */
  snapshot: Snapshot;
  untracked: ReadonlySet<string>;
}

const UPDATES_SNAPSHOTS =
  /^(-u|--?update(-?snapshots?|-golden)?|--snapshot-update|--force-regen|--regen-all)(=true)?$/i;
const quoted = ({ argv }: ShellStep): string => `\`${clip(argv.join(" "), 60)}\``;

/** Null when the line's output can only be its test runners' own, about the content as it is now. */
export function objectionTo(scene: Scene): string | null {
  const { steps, tests } = scene;
  if (tests.some(({ background }) => background)) return "it runs the tests in the background";
  const editor = steps.find((step) => edits(step, scene));
  if (editor) return `${editor.argv.length > 0 ? quoted(editor) : "a redirection"} also edits the project's files`;
  const impostor = tests.find((step) => isImpostor(step, scene));
  if (impostor) return `${quoted(impostor)} may not be the installed test runner`;
  if (tests.some((step) => loadsOtherCode(step, scene)))
    return "its PYTHONPATH may load code from outside this repository";
  const writer = steps.find((step) => !tests.includes(step) && couldForge(step, scene));
  if (writer) return `${quoted(writer)} could have written the results`;
  const echoes = steps.filter((step) => effectOf(step) === "echo" && step.stdout !== "elsewhere");
  const echoed = echoes.map(({ argv }) => argv.slice(1).join(" ")).join("\n");
  return RUNNERS.some((runner) => runner.readConsole(echoed)) ? "`echo` could have written the results" : null;
}

function edits(step: ShellStep, scene: Scene): boolean {
  const named = pathsChangedBy(step);
  const paths = [...step.writes, ...(named ?? []).map((path) => folderAt(step.folder, path))];
  if (paths.some((path) => !isScratch(path, scene))) return true;
  if (scene.tests.includes(step)) return step.argv.some((word) => UPDATES_SNAPSHOTS.test(word));
  if (step.argv[0] === "git" && step.argv[1] === "commit") return hasCommitHook(scene);
  return named === null && effectOf(step) === "edits";
}

/** Such hooks often format the files on their way into the commit. */
function hasCommitHook({ snapshot: { repo } }: Scene): boolean {
  const hook = gitSync(repo.root, ["rev-parse", "--git-path", "hooks/pre-commit"]).toString().trim();
  return existsSync(resolve(repo.root, hook));
}

/** A place that holds none of the project: outside it, git-ignored, a tool's cache, or an untracked log. */
function isScratch(absolute: string | null, { snapshot, untracked }: Scene): boolean {
  if (absolute === null) return false;
  const { root } = snapshot.repo;
  const path = repositoryPath(root, absolute);
  if (path === null) return !isWithin(absolute, root);
  if (untracked.has(path)) return /\.(log|out|txt|xml|tap)$/.test(path);
  if (snapshot.has(path) || languageIdOf(path)) return false;
  return (
    /(^|\/)(\.\w+_cache|__pycache__|\.coverage)$/.test(path) || environmentOf(snapshot.repo).ignores(path, `${path}/`)
  );
}

/** A file that merely bears a runner's name: one of the project's own, or one outside any folder of programs. */
function isImpostor({ program, folder, env }: ShellStep, { snapshot }: Scene): boolean {
  const isPrograms = (place: string): boolean => {
    const inside = repositoryPath(snapshot.repo.root, folderAt(folder, place));
    return /(^|\/)(\.?s?bin|shims|Scripts)\/?$/.test(place) && (inside === null || !snapshot.children(inside));
  };
  if (/(^|\/)(mvnw|gradlew)$/.test(program)) return false;
  if (program.includes("/")) return !isPrograms(program.slice(0, program.lastIndexOf("/")));
  const inherited = process.env.PATH?.split(":") ?? [];
  return env.PATH?.split(":").some((place) => !inherited.includes(place) && !isPrograms(place)) ?? false;
}

function loadsOtherCode({ env, folder }: ShellStep, { snapshot }: Scene): boolean {
  const inherited = [UNKNOWN, ...(process.env.PYTHONPATH?.split(":") ?? [])];
  const added = env.PYTHONPATH?.split(":").filter((place) => !inherited.includes(place)) ?? [];
  return added.some((place) => repositoryPath(snapshot.repo.root, folderAt(folder, place)) === null);
}

function couldForge(step: ShellStep, scene: Scene): boolean {
  if (step.piped && passesOn(step, 0)) return false;
  if (pathsChangedBy(step) && step.argv[0] !== "tee") return false;
  switch (effectOf(step)) {
    case "inert":
    case "tool":
      return false;
    case "echo":
      // Options and escapes let it join or split lines, after which its words no longer show what it prints.
      return step.stdout !== "elsewhere" && (!step.exact || /^-[neE]+$|\\/.test(step.argv[1] ?? ""));
    case "prints":
      return step.stdout !== "elsewhere" || step.writes.some((path) => /^\/(dev|proc)\/(?!null)/.test(path));
    default:
      return !preparesTests(step, scene);
  }
}

/** A project's own test script may build first, provided that the runner is sure to follow and be heard. */
function preparesTests(step: ShellStep, { steps, tests }: Scene): boolean {
  const isHeard = ({ via, conditional, masked, stdout }: ShellStep): boolean =>
    via.length > 0 && !conditional && masked === step.masked && stdout !== "elsewhere";
  return step.via.length > 0 && tests.every((test) => steps.indexOf(test) > steps.indexOf(step) && isHeard(test));
}

/** How much of a step's output reached us. */
export function outputKept(step: ShellStep, { steps, tests, output }: Scene): "all" | "end" | "some" | "none" {
  if (step.stdout === "elsewhere" && step.stderr === "elsewhere") return "none";
  if (step.stdout !== "piped" && step.stderr !== "piped") return "all";
  const later = steps.slice(steps.indexOf(step) + 1);
  const first = later.findIndex(({ piped }) => piped);
  const last = later.findIndex(({ stdout }, at) => at >= first && stdout !== "piped");
  const lines = output.trim().split("\n").length;
  const kept = later.slice(first, last + 1).map((filter) => passesOn(filter, last === first ? lines : Infinity));
  if (kept.includes("some") || kept.includes(null)) return "some";
  // The end of a shared pipe shows only the last of the runners that wrote to it.
  const followed = later.slice(0, first).some((other) => tests.includes(other));
  // A stream of JSON events has no closing verdict.
  const isEvents = /^\{"/m.test(output);
  return kept.includes("end") ? (followed || isEvents ? "some" : "end") : "all";
}
