// Proves real commits: binds one criterion to each commit's new tests, and compares our answer with the runner's own.

import { parseArgs } from "node:util";
import { stringify } from "yaml";
import { type Change, openChange } from "../src/change/change";
import { locate } from "../src/change/git";
import { onExit } from "../src/core/cleanup";
import { pairTests } from "../src/evidence/integrity/test-pairing";
import type { Test } from "../src/languages/code";
import { projectOf } from "../src/languages/project";
import { languageIdOf } from "../src/languages/registry";
import { isTestCode } from "../src/languages/test-code";
import { bareRun } from "./claim-bare-run";
import { BINARY, clonesIn, git, median, percent } from "./support";

const USAGE =
  "bun bench/claim-commits.ts [--commits N] [--skip N] CLONE...  (clean clones, with dependencies installed)";
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { commits: { type: "string", default: "30" }, skip: { type: "string", default: "0" } },
});

interface Measured {
  /** By the runner alone: the tests pass with the commit's source, and fail without it. */
  flips: boolean;
  satisfied: boolean;
  /** Satisfied although the source change was taken out, or the tests were emptied. */
  falsePasses: number;
  timeRatio: number;
}

function commitsOf(clone: string): string[] {
  const log = git(clone, "log", "--no-merges", "-n", "3000", "--name-only", "--format=%x00%h");
  const mixed = log.split("\0").flatMap((entry) => {
    const [commit = "", ...paths] = entry.split("\n");
    const code = paths.filter((path) => languageIdOf(path));
    return code.some(isTestCode) && !code.every(isTestCode) ? commit : [];
  });
  return mixed.slice(Number(values.skip), Number(values.skip) + Number(values.commits));
}

/** The tests that a commit adds; failing that, those that it edits; failing that, all in the files that it edits. */
async function newTests(change: Change): Promise<Test[]> {
  const { added, pairs } = await pairTests(change);
  const textOf = (side: "base" | "head", { path, span }: Test): string | undefined =>
    change[side].text(path)?.slice(span.start, span.end);
  const edited = pairs
    .filter(({ base, head }) => textOf("base", base) !== textOf("head", head))
    .map(({ head }) => head);
  const choices = [added, edited, pairs.map(({ head }) => head)].map((tests) =>
    tests.filter(({ uncollected }) => !uncollected),
  );
  return choices.find(({ length }) => length > 0) ?? [];
}

function claim(clone: string): { satisfied: boolean; reason: string; ms: number } {
  const started = performance.now();
  // Naming a report, though there is none, keeps the whole suite from being run.
  const argv = [BINARY, "claim-check", "--changed", "--json", "--report", "no-such-report.xml"];
  const { stdout, stderr } = Bun.spawnSync(argv, { cwd: clone });
  const [criterion] = stdout.length > 0 ? JSON.parse(stdout.toString()).criteria : [];
  return {
    satisfied: criterion?.result === "satisfied",
    reason: criterion?.reason ?? `CRASH ${stderr}`,
    ms: performance.now() - started,
  };
}

/** Has each test return before its first statement. */
async function emptyTests({ head, repo }: Change, tests: Test[]): Promise<void> {
  const project = projectOf(head);
  for (const [path, inFile] of Map.groupBy(tests, (test) => test.path)) {
    const targets = (project.facts(path)?.functions ?? [])
      .filter((fn) => fn.body && inFile.some(({ span }) => span.start <= fn.span.start && fn.span.end <= span.end))
      .map((fn) => ({ fn, mode: "empty" as const }));
    await Bun.write(`${repo.root}/${path}`, project.code(path)?.knockOut(targets) ?? "");
  }
}

async function measure(clone: string, commit: string): Promise<Measured> {
  git(clone, "checkout", "--quiet", "--force", "--detach", commit);
  git(clone, "reset", "--quiet", "--soft", "HEAD^");
  const change = await openChange(await locate(clone), { kind: "staged" });
  const tests = await newTests(change);
  const criterion = { text: "The commit does what its tests say", tests: [...new Set(tests.map(({ id }) => id))] };
  await Bun.write(`${clone}/.shipmoor/acceptance.yaml`, stringify({ goal: commit, acceptance_criteria: [criterion] }));
  git(clone, "add", "--force", ".shipmoor/acceptance.yaml");

  const withSource = bareRun(clone, tests);
  const honest = claim(clone);
  await emptyTests(change, tests);
  const emptied = claim(clone);
  git(clone, "checkout", "--quiet", "--", ".");
  const source = change.files
    .flatMap(({ path, basePath }) => [path, basePath ?? path])
    .filter((path) => !isTestCode(path));
  git(clone, "restore", "--source=HEAD", "--staged", "--worktree", "--", ...new Set(source));
  const flips = withSource.passed && !bareRun(clone, tests).passed;
  const reverted = claim(clone);

  const falsePasses = [emptied, reverted].filter(({ satisfied }) => satisfied).length;
  const mark = falsePasses > 0 ? "FALSE PASS" : flips === honest.satisfied ? "ok" : flips ? "MISSED" : "EXTRA";
  const truth = flips ? "flips" : withSource.passed ? "passes at base" : "fails at head";
  const times = `${Math.round(honest.ms)} ms, bare ${Math.round(withSource.ms)} ms`;
  console.log(`${mark} ${commit} ${tests.length} tests, ${truth}; ${times}; ${honest.reason}`);
  return { flips, satisfied: honest.satisfied, falsePasses, timeRatio: honest.ms / withSource.ms };
}

for (const clone of clonesIn(positionals, USAGE)) {
  if (git(clone, "status", "--porcelain")) throw new Error(`${clone} has uncommitted changes, which would be lost`);
  const start = git(clone, "branch", "--show-current") || git(clone, "rev-parse", "HEAD");
  onExit(() => git(clone, "checkout", "--quiet", "--force", start));
  const results: Measured[] = [];
  for (const commit of commitsOf(clone)) results.push(await measure(clone, commit));
  const flipping = results.filter(({ flips }) => flips);
  const proven = flipping.filter(({ satisfied }) => satisfied).length;
  const falsePasses = results.reduce((sum, each) => sum + each.falsePasses, 0);
  console.log(
    `${clone}: ${results.length} commits, ${flipping.length} flip, ${proven} satisfied (${percent(proven, flipping.length)}), ` +
      `${falsePasses} false passes, median ${median(flipping.map(({ timeRatio }) => timeRatio)).toFixed(2)}x a bare run`,
  );
}
