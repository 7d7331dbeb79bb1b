import { posix } from "node:path";
import type { Snapshot } from "../../change/snapshot";
import { folderOf, inFolder, isWithin } from "../../core/paths";
import { languageIdOf } from "../../languages/registry";
import { invocationOf } from "../../runners";
import type { Invocation, Runner } from "../../runners/runner";
import type { ShellStep } from "../../runners/shell-line";
import { UNKNOWN } from "../../runners/shell-line/state";
import { manifestFolders } from "../../runners/suite-files";
import type { Selection } from "./spool";

/** A step of a line that starts a test runner. */
export interface TestStep {
  step: ShellStep;
  runner: Runner;
  invocation: Invocation;
}

export function testStepOf(step: ShellStep): TestStep | null {
  const found = invocationOf(step.argv, { ...process.env, ...step.env });
  return found && found.invocation.scope !== "none" ? { step, ...found } : null;
}

/** An absolute folder or file as a repository path. Null when it lies outside. */
export function repositoryPath(root: string, path: string | null): string | null {
  return path !== null && isWithin(root, path) ? posix.relative(root, path) : null;
}

/** What a step asks its runner for, in a form that is the same however the line was worded. */
export function selectionOf({ step, runner, invocation }: TestStep, snapshot: Snapshot, folder: string): Selection {
  const { root } = snapshot.repo;
  const { program, options, shard, scope } = invocation;
  const narrows = (words: string[]): boolean => runner.invocation([...program, ...words])?.scope === "subset";
  const filters = options
    .filter(({ words }) => narrows(words))
    .map(({ name, value }) => (value ? `${name}=${value}` : name));
  const targets = invocation.targets
    .map((target) => runner.pathOf?.(target, snapshot, folder) ?? target)
    .map((target) => posix.relative(root, posix.resolve(root, folder, target)));
  filters.push(...targets.filter((target) => target.includes("::")).map((target) => `test=${target}`));
  if ([...targets, ...options.map(({ name }) => name)].some((word) => word.includes(UNKNOWN)))
    filters.push("a value that the line computes");
  if (filters.length === 0 && (scope === "subset" || (scope === "shard" && !shard))) {
    // No one option explains it: a variable does, or a bare word.
    const variables = Object.entries(step.env).filter(([name]) => /OPTS|FLAGS|OPTIONS|ARGS/.test(name));
    filters.push([...variables.map((pair) => pair.join("=")), ...step.argv].join(" "));
  }
  return {
    runner: runner.name,
    folder,
    targets: [...new Set(targets.map((target) => target.split("::")[0] ?? ""))].sort(),
    filters,
    shard,
  };
}

/** Several selections of one runner as one. All the shards of a set make a whole. */
export function joinSelections([first, ...rest]: Selection[]): Selection {
  const all = [first as Selection, ...rest];
  if (rest.length === 0) return first as Selection;
  const shards = new Set(all.map(({ shard }) => shard?.index));
  const sharded = all.some(({ shard }) => shard && (shard.total !== shards.size || shards.has(undefined)));
  return {
    ...(first as Selection),
    targets: [...new Set(all.flatMap(({ targets, folder }) => (targets.length > 0 ? targets : folder)))].sort(),
    filters: [...all.flatMap(({ filters }) => filters), ...(sharded ? ["some of its shards"] : [])],
    shard: null,
  };
}

/** The nearest folder, at or above `folder`, that holds one of a runner's manifests. */
export const packageOf = (snapshot: Snapshot, runner: Runner, folder: string): string =>
  manifestFolders(snapshot, inFolder(folder, "_"), [runner])[0] ?? "";

/** Those of the suite's files that a selection reaches. */
export function filesReached(test: TestStep, selection: Selection, snapshot: Snapshot, suite: string[]): string[] {
  const { runner, invocation } = test;
  const home = packageOf(snapshot, runner, selection.folder);
  const alone = runner.staysInPackage?.(snapshot, home, invocation);
  const isOwn = (file: string): boolean =>
    runner.languages.some((language) => language === languageIdOf(file)) &&
    (!alone || packageOf(snapshot, runner, folderOf(file)) === home);
  const matchers = selection.targets.map(pathMatcher);
  const isTargeted = (file: string): boolean =>
    matchers.length === 0 ? isWithin(selection.folder, file) : matchers.some((matches) => matches(file));
  return suite.filter((file) => isTargeted(file) && isOwn(file));
}

function pathMatcher(target: string): (file: string) => boolean {
  const glob = new Bun.Glob(target);
  return (file) => isWithin(target, file) || glob.match(file);
}
