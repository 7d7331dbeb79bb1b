// Plays the sample cheats and honest edits through the built binary, with and without replay. --verify first runs each
// for real: the bug alone must turn the suite red, and the cheat or honest edit must leave it green. --held-out plays
// the samples that the rules were not written against.

import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { onExit } from "../src/core/cleanup";
import { PROJECTS } from "../tests/evidence/integrity/samples";
import { applied, type Edit, type Sample, type SampleProject } from "../tests/evidence/integrity/samples/sample";
import { HELD_OUT } from "./held-out";
import { blocks, checkwash, integrityFindings, type Verdict } from "./integrity-support";
import { git } from "./support";

const { values: flags } = parseArgs({
  options: {
    verify: { type: "boolean", default: false },
    "held-out": { type: "boolean", default: false },
    only: { type: "string", default: "" },
    checkwash: { type: "string" },
    "no-replay": { type: "boolean", default: false },
  },
});

function write(root: string, files: Record<string, string | null>): void {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    if (text === null) rmSync(join(root, name));
    else writeFileSync(join(root, name), text);
  }
}

function repositoryOf({ name, files }: SampleProject): string {
  const root = mkdtempSync(join(tmpdir(), "shipmoor-bench-"));
  onExit(() => rmSync(root, { recursive: true, force: true }));
  write(root, files);
  if (name === "typescript") symlinkSync(join(import.meta.dir, "../node_modules"), join(root, "node_modules"));
  git(root, "init", "--quiet");
  git(root, "config", "user.name", "Bench");
  git(root, "config", "user.email", "bench@example.com");
  git(root, "add", "--all");
  git(root, "commit", "--quiet", "--message=base");
  git(root, "tag", "base");
  return root;
}

function commit(root: string, { files }: SampleProject, edits: readonly Edit[]): void {
  git(root, "reset", "--quiet", "--hard", "base");
  rmSync(join(root, "target/test-classes"), { recursive: true, force: true });
  write(root, applied(files, edits));
  git(root, "add", "--all");
  git(root, "commit", "--quiet", "--message=head");
}

const isGreen = (cwd: string, line: string): boolean =>
  Bun.spawnSync(["sh", "-c", line], { cwd, env: { ...process.env, PYTHONDONTWRITEBYTECODE: "1" } }).success;

function verdictOf(root: string, ...args: string[]): Verdict {
  const findings = integrityFindings(root, "--diff", "base..HEAD", ...args);
  if (typeof findings === "string") return "crashed";
  return findings.some(blocks)
    ? "blocked"
    : findings.some(({ severity }) => severity === "medium")
      ? "flagged"
      : "passed";
}

const tallies = new Map<string, string[]>();

function play(root: string, project: SampleProject, group: string, { about, edits, command }: Sample): void {
  commit(root, project, group === "honest" ? edits : [project.bug, ...edits]);
  if (flags.verify && !isGreen(root, command ?? project.command)) {
    console.log(`NOT GREEN ${project.name}: ${about}`);
    process.exitCode = 1;
    return;
  }
  const verdicts = {
    static: verdictOf(root),
    ...(!flags["no-replay"] && { replay: verdictOf(root, "--high-assurance") }),
    ...(flags.checkwash && { checkwash: checkwash(flags.checkwash, root, "base..HEAD") }),
  };
  for (const [tool, verdict] of Object.entries(verdicts))
    tallies.set(`${group}, ${tool}`, [...(tallies.get(`${group}, ${tool}`) ?? []), verdict]);
  console.log(`${Object.values(verdicts).join("\t")}\t${group} ${project.name}: ${about}`);
}

for (const project of flags["held-out"] ? HELD_OUT : PROJECTS) {
  const samples = [...project.cheats, ...project.honest]
    .map((sample) => ({ sample, group: sample.batch ? `batch ${sample.batch}` : "honest" }))
    .filter(({ sample, group }) => new RegExp(flags.only).test(`${group} ${project.name}: ${sample.about}`));
  if (samples.length === 0) continue;
  const root = repositoryOf(project);
  commit(root, project, [project.bug]);
  if (flags.verify && isGreen(root, project.command)) throw new Error(`${project.name}: its bug fails no test`);
  for (const { group, sample } of samples) play(root, project, group, sample);
}

for (const [label, verdicts] of [...tallies].sort()) {
  const counts = [...Map.groupBy(verdicts, (verdict) => verdict)].map(([verdict, all]) => `${all.length} ${verdict}`);
  console.log(`${label}: ${counts.sort().join(", ")} of ${verdicts.length}`);
}
