// Times the built binary beside yardsticks, and prints a Markdown table. `--only` is a regular expression that is
// tried on "repository: command". Clones are timed beside ty or fallow, if those are on PATH.

import { parseArgs } from "node:util";
import { messageOf } from "../src/core/errors";
import { type Benchmark, shipmoor } from "./speed/commands";
import { FIXED_WORK } from "./speed/fixed-work";
import { onGenerated, type Size } from "./speed/generated";
import { onClone } from "./speed/peers";
import { type Command, run, type Timing, timeTogether } from "./speed/timing";
import { clonesIn } from "./support";

const USAGE = "npm run bench -- [--only PATTERN] [CLONE_OR_FOLDER...]";

const SIZES: Size[] = [
  { files: 500, changed: 200, results: 1000 },
  { files: 3000, changed: 200, results: 10_000 },
  { files: 30_000, changed: 2000, results: 100_000 },
];

const COLUMNS = ["Repository", "Command", "Wall", "CPU", "Memory", "Beside", "Its wall", "Ratio", "CPU ratio"];

const printRow = (cells: string[]): void => console.log(`| ${cells.join(" | ")} |`);

const duration = (ms: number): string =>
  ms >= 1000 ? `${(ms / 1000).toFixed(2)} s` : `${ms.toFixed(ms < 100 ? 1 : 0)} ms`;

const ratio = (part: number, whole: number): string => (part / whole).toFixed(part < whole * 3 ? 2 : 1);

function cellsOf({ wall, cpu, megabytes }: Timing, yardstick: Command, beside: Timing): string[] {
  const own = [duration(wall), duration(cpu), megabytes === null ? "" : `${megabytes.toFixed(0)} MB`];
  return [...own, yardstick.title, duration(beside.wall), ratio(wall, beside.wall), ratio(cpu, beside.cpu)];
}

/** A hook that fails is silent, and quick. */
const HOOKS_WORKED: Command = {
  ...shipmoor("the hooks", "harness", "status", "--json"),
  succeeded: (_, stdout) => JSON.parse(stdout).trouble.length === 0,
};

function printTimings({ repository, cwd }: Benchmark, yardstick: Command, commands: Command[]): void {
  const [beside, ...timings] = timeTogether(cwd, [yardstick, ...commands]) as [Timing, ...Timing[]];
  run(cwd, HOOKS_WORKED);
  for (const [at, { title }] of commands.entries()) {
    printRow([repository, title, ...cellsOf(timings[at] as Timing, yardstick, beside)]);
  }
}

async function report(benchmark: Benchmark, only: RegExp): Promise<void> {
  const { repository, stages } = benchmark;
  const isWanted = ({ title }: Command): boolean => only.test(`${repository}: ${title}`);
  const needed = stages.slice(0, stages.findLastIndex(({ commands }) => commands.some(isWanted)) + 1);
  for (const { setUp, yardstick, commands } of needed) {
    await setUp?.();
    try {
      if (commands.some(isWanted)) printTimings(benchmark, yardstick, commands.filter(isWanted));
    } catch (error) {
      console.error(`${repository}: ${messageOf(error)}`);
      process.exitCode = 1;
    }
  }
}

const { values, positionals } = parseArgs({ allowPositionals: true, options: { only: { type: "string" } } });
const clones = positionals.length > 0 ? clonesIn(positionals, USAGE) : [];

printRow(COLUMNS);
printRow(COLUMNS.map(() => "---"));
for (const benchmark of [...clones.flatMap((clone) => onClone(clone) ?? []), FIXED_WORK, ...SIZES.map(onGenerated)]) {
  await report(benchmark, new RegExp(values.only ?? "", "i"));
}
