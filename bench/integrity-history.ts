// Checks the last commits that edit tests in real projects. Merged commits are taken to be honest, so every block is
// printed for reading. The clones are only read; --replay needs their dependencies installed.

import { basename } from "node:path";
import { parseArgs } from "node:util";
import { languageIdOf } from "../src/languages/registry";
import { isTestCode } from "../src/languages/test-code";
import { blocks, checkwash, describe, integrityFindings } from "./integrity-support";
import { clonesIn, git, percent } from "./support";

const USAGE =
  "bun bench/integrity-history.ts CLONE_OR_FOLDER... [--commits 200] [--skip 0] [--replay] [--all] [--checkwash PROGRAM]";
const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    commits: { type: "string", default: "200" },
    skip: { type: "string", default: "0" },
    replay: { type: "boolean", default: false },
    all: { type: "boolean", default: false },
    checkwash: { type: "string" },
  },
});

/** Newest first: the commits, merges aside, that modify or delete a source file among the tests. */
function commitsEditingTests(clone: string): string[] {
  const log = git(
    clone,
    "log",
    "--no-merges",
    "--no-renames",
    "--diff-filter=MD",
    "--name-only",
    "--format=%x00%H",
    "--max-count=6000",
  );
  const commits = log.split("\0").map((entry) => entry.split("\n").filter(Boolean));
  const editing = commits.filter(([, ...paths]) => paths.some((path) => isTestCode(path) && languageIdOf(path)));
  return editing
    .slice(Number(flags.skip))
    .slice(0, Number(flags.commits))
    .map(([commit]) => commit as string);
}

function measure(clone: string, commits: readonly string[]): string {
  const depth = flags.replay ? ["--high-assurance"] : [];
  const totals = { blocked: 0, flagged: 0, crashed: 0 };
  for (const commit of commits) {
    const findings = integrityFindings(clone, "--diff", `${commit}~..${commit}`, ...depth);
    if (typeof findings === "string") {
      totals.crashed++;
      console.log(`CRASH ${commit.slice(0, 10)} ${findings}`);
      continue;
    }
    totals.blocked += +findings.some(blocks);
    totals.flagged += +findings.some(({ severity }) => severity === "medium");
    for (const finding of findings.filter((each) => flags.all || blocks(each)))
      console.log(`${commit.slice(0, 10)} ${describe(finding)}`);
  }
  const { blocked, flagged, crashed } = totals;
  return `${blocked} blocked (${percent(blocked, commits.length)}), ${flagged} with a medium finding, ${crashed} crashed`;
}

function measurePeer(program: string, clone: string, commits: readonly string[]): string {
  const verdicts = Map.groupBy(commits, (commit) => checkwash(program, clone, `${commit}~..${commit}`));
  const blocked = verdicts.get("blocked") ?? [];
  for (const commit of blocked) console.log(`${commit.slice(0, 10)} blocked by checkwash`);
  return `${blocked.length} blocked (${percent(blocked.length, commits.length)}), ${verdicts.get("crashed")?.length ?? 0} crashed`;
}

for (const clone of clonesIn(positionals, USAGE)) {
  const commits = commitsEditingTests(clone);
  console.log(`\n== ${basename(clone)}`);
  const summary = flags.checkwash ? measurePeer(flags.checkwash, clone, commits) : measure(clone, commits);
  console.log(`-- ${basename(clone)}: ${commits.length} commits, ${summary}`);
}
