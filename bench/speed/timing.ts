// Times whole processes side by side.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { median, scratchFolder } from "../support";

export interface Command {
  title: string;
  argv: string[];
  stdin?: string;
  /** Runs before each timed run, off the clock. */
  before?(): void;
  /** Whether the run did its job, since one that fails is often quick. By default, whether it exited 0. */
  succeeded?(exitCode: number, stdout: string): boolean;
}

export interface Timing {
  wall: number;
  /** With that of its child processes. */
  cpu: number;
  /** The peak of its largest process. Null without GNU time. */
  megabytes: number | null;
}

const MOST_ROUNDS = 21;
const BUDGET_PER_COMMAND_MS = 600;
/** Past this, the run that would warm the caches has to serve as the measurement. */
const SLOW_MS = 4000;

export const SCRATCH = scratchFolder();
export const HOME = join(SCRATCH, "home");

const env = {
  ...process.env,
  CI: undefined,
  SHIPMOOR_HOME: HOME,
  DO_NOT_TRACK: "1",
  FALLOW_TELEMETRY_DISABLED: "1",
  FALLOW_UPDATE_CHECK: "off",
};

// The peak memory that Bun reports for a child is never less than Bun's own.
const GNU_TIME = process.platform === "linux" ? Bun.which("time") : Bun.which("gtime");

export function run(cwd: string, command: Command, wrapper: string[] = []): Omit<Timing, "megabytes"> {
  const { argv, stdin = "", before, succeeded = (exitCode) => exitCode === 0 } = command;
  before?.();
  const started = performance.now();
  const result = Bun.spawnSync([...wrapper, ...argv], { cwd, env, stdin: Buffer.from(stdin) });
  const wall = performance.now() - started;
  if (!succeeded(result.exitCode, result.stdout.toString())) {
    const output = `${result.stdout}${result.stderr}`.slice(0, 2000);
    throw new Error(`"${command.title}" did not do its job (exit ${result.exitCode}):\n${output}`);
  }
  return { wall, cpu: Number(result.resourceUsage.cpuTime.total) / 1000 };
}

function firstRun(cwd: string, command: Command): Timing {
  if (!GNU_TIME) return { ...run(cwd, command), megabytes: null };
  const file = join(SCRATCH, "memory");
  const timing = run(cwd, command, [GNU_TIME, "--quiet", "--format=%M", `--output=${file}`]);
  return { ...timing, megabytes: Number(readFileSync(file, "utf8")) / 1024 };
}

/** Median times. The commands take turns, so that a busy machine slows them alike. */
export function timeTogether(cwd: string, commands: Command[]): Timing[] {
  const series = commands.map((command) => ({ command, first: firstRun(cwd, command), runs: [] as Timing[] }));
  const quick = series.filter(({ first }) => first.wall < SLOW_MS);
  const deadline = performance.now() + BUDGET_PER_COMMAND_MS * quick.length;
  for (let round = 0; round < MOST_ROUNDS && (round === 0 || performance.now() < deadline); round++) {
    for (const { command, first, runs } of quick) runs.push({ ...first, ...run(cwd, command) });
  }
  return series.map(({ first, runs }) =>
    runs.length === 0
      ? first
      : { ...first, wall: median(runs.map(({ wall }) => wall)), cpu: median(runs.map(({ cpu }) => cpu)) },
  );
}
