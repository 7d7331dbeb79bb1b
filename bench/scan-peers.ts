// Times the built binary against ty and fallow, side by side, in throwaway clones. Both peers must be on PATH.

import { appendFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { BINARY, clonesIn, git, sample, throwawayClone } from "./support";

const USAGE = "bun bench/scan-peers.ts CLONE_OR_FOLDER... [--runs 15] [--file PATH] [--skip-all]";
const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: "string", default: "15" }, file: { type: "string" }, "skip-all": { type: "boolean" } },
});

const OTHER_FILES = 200;
const env = { ...process.env, DO_NOT_TRACK: "1", FALLOW_TELEMETRY_DISABLED: "1", FALLOW_UPDATE_CHECK: "off" };

const PEERS = [
  {
    extension: ".py",
    usualFile: "src/flask/app.py",
    addition: "\n\ndef added_by_benchmark(values):\n    return sorted(values)\n",
    withImport: "\n\nimport shlex\n\nADDED = shlex.quote('a b')\n",
    onEdit: (file: string) => ["ty", "check", file],
    onAll: ["ty", "check"],
  },
  {
    extension: ".ts",
    usualFile: "src/hono-base.ts",
    addition: "\nexport const addedByBenchmark = (values: number[]) => [...values].sort()\n",
    withImport: "\nimport { join } from 'node:path'\nexport const added = join('a', 'b')\n",
    onEdit: () => ["fallow", "audit", "--base", "HEAD"],
    onAll: ["fallow", "dead-code", "--no-cache"],
  },
];

function measure(argv: string[], cwd: string): { wall: number; cpu: number; memory: number } {
  const started = performance.now();
  const { exitCode, resourceUsage } = Bun.spawnSync(argv, { cwd, env, stdout: "ignore", stderr: "ignore" });
  if (exitCode !== 0 && exitCode !== 1) throw new Error(`${argv.join(" ")} exited ${exitCode}`);
  const [wall, cpu] = [performance.now() - started, Number(resourceUsage.cpuTime.total) / 1000];
  return { wall, cpu, memory: resourceUsage.maxRSS / (1 << 20) };
}

/** The two take turns, so that a busy machine slows both alike. The first round only warms the caches. */
function compare(title: string, cwd: string, ours: string[], peer: string[], runs: number): void {
  const round = () => ({ ours: measure([BINARY, "scan", ...ours], cwd), peer: measure(peer, cwd) });
  const rounds = Array.from({ length: runs + 1 }, round).slice(1);
  const median = (side: "ours" | "peer", key: "wall" | "cpu" | "memory"): number =>
    rounds.map((each) => each[side][key]).sort((a, b) => a - b)[runs >> 1] as number;
  const figures = (side: "ours" | "peer"): string =>
    `${median(side, "wall").toFixed(0)} ms (CPU ${median(side, "cpu").toFixed(0)} ms, ${median(side, "memory").toFixed(0)} MB)`;
  const ratio = (key: "wall" | "cpu"): string => (median("ours", key) / median("peer", key)).toFixed(2);
  console.log(
    `${title}: ${figures("ours")}; ${peer[0]} ${figures("peer")}; ratio ${ratio("wall")} (CPU ${ratio("cpu")})`,
  );
}

for (const clone of clonesIn(positionals, USAGE)) {
  const root = throwawayClone(clone);
  const paths = git(root, "ls-files", "-z").split("\0");
  const sourcesFor = ({ extension }: { extension: string }): string[] =>
    paths.filter((path) => path.endsWith(extension));
  const [peer] = PEERS.filter((each) => sourcesFor(each).length > 0).sort(
    (a, b) => sourcesFor(b).length - sourcesFor(a).length,
  );
  if (!peer) continue;
  const sources = sourcesFor(peer);
  const file =
    flags.file ?? (sources.includes(peer.usualFile) ? peer.usualFile : (sample(sources, 1, "file")[0] as string));
  const edit = (path: string, text = peer.addition): void => appendFileSync(join(root, path), text);
  const runs = Number(flags.runs);

  console.log(`\n== ${basename(clone)}, ${file}`);
  // Git reads in full any file that is as new as its index, which only a fresh clone has many of.
  Bun.sleepSync(1100);
  git(root, "update-index", "--refresh");
  if (!flags["skip-all"]) compare("every file", root, ["--all"], peer.onAll, Math.min(runs, 3));
  edit(file);
  compare("one edited file", root, ["--changed"], peer.onEdit(file), runs);
  edit(file, peer.withImport);
  compare("that file, with a new import", root, ["--changed"], peer.onEdit(file), runs);
  const others = sample(
    sources.filter((path) => path !== file),
    OTHER_FILES,
    "others",
  );
  for (const path of others) edit(path);
  compare(`that file, with ${others.length} others changed`, root, ["--changed", file], peer.onEdit(file), runs);
}
