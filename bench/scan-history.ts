// Replays the recent history of real projects through the built binary. Merged commits are taken to be sound, so every
// block is printed for reading. The clones are only read.

import { basename } from "node:path";
import { parseArgs } from "node:util";
import { type Finding, reaches } from "../src/core/finding";
import { clonesIn, git, percent, runScan, sample } from "./support";

const USAGE = "bun bench/scan-history.ts CLONE_OR_FOLDER... [--commits 200] [--sample 10] [--rule TEXT]";
const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    commits: { type: "string", default: "200" },
    sample: { type: "string", default: "10" },
    rule: { type: "string", default: "" },
  },
});

type Seen = Finding & { commit: string };

const describe = ({ commit, severity, path, start_line, rule_id, message }: Seen): string =>
  `${commit.slice(0, 10)}:${path}:${start_line} [${severity}] ${rule_id} ${message}`;

function replay(clone: string): { commits: number; blocked: number; crashes: number } {
  const history = git(clone, "rev-list", "--parents", `--max-count=${flags.commits}`, "HEAD").split("\n");
  const steps = history.map((row) => row.split(" ")).filter(([, parent]) => parent);
  const totals = { commits: steps.length, blocked: 0, crashes: 0 };
  const seen: Seen[] = [];
  const unparsable = new Set<string>();
  const started = performance.now();
  console.log(`\n== ${basename(clone)}`);

  for (const [commit = "", parent] of steps) {
    const result = runScan(clone, "--diff", `${parent}..${commit}`);
    const skipped = typeof result === "string" ? [] : result.skipped;
    const failure = skipped.find(({ reason }) => /^unreadable|^\S+ failed:/.test(reason));
    if (typeof result === "string" || failure) {
      totals.crashes++;
      console.log(`CRASH ${commit.slice(0, 10)} ${failure ? `${failure.path}: ${failure.reason}` : result}`);
    }
    if (typeof result === "string") continue;
    const findings = result.findings.map((finding) => ({ ...finding, commit }));
    for (const finding of findings) if (reaches(finding.severity, "high")) console.log(`BLOCK ${describe(finding)}`);
    for (const { path, reason } of skipped) if (reason.startsWith("unparsable")) unparsable.add(path);
    totals.blocked += +result.blocked;
    seen.push(...findings);
  }

  const mediums = seen.filter(({ severity, rule_id }) => severity === "medium" && rule_id.includes(flags.rule));
  for (const finding of sample(mediums, Number(flags.sample), "mediums")) console.log(`      ${describe(finding)}`);
  for (const [kind, all] of Map.groupBy(seen, ({ rule_id, severity }) => `${rule_id} (${severity})`)) {
    console.log(`${String(all.length).padStart(5)} ${kind}`);
  }
  if (unparsable.size > 0) console.log(`Skipped as unparsable: ${[...unparsable].join(", ")}`);
  const each = Math.round((performance.now() - started) / steps.length);
  console.log(`${steps.length} commits, ${totals.blocked} blocked, ${totals.crashes} crashed, ${each} ms each`);
  return totals;
}

const results = clonesIn(positionals, USAGE).map(replay);
const sum = (key: keyof (typeof results)[number]): number => results.reduce((total, each) => total + each[key], 0);
console.log(
  `\nIn all: ${sum("commits")} commits, ${sum("blocked")} blocked (${percent(sum("blocked"), sum("commits"))}), ${sum("crashes")} crashed`,
);
process.exit(sum("crashes") > 0 ? 1 : 0);
