// Times whole processes side by side.

import { median } from "./support";

export interface Timing {
  wall: number;
  /** With that of its child processes. */
  cpu: number;
  stdout: string;
}

export function timeProcess(argv: string[], cwd: string, env: Record<string, string | undefined>, stdin = ""): Timing {
  const started = performance.now();
  const { exitCode, stdout, stderr, resourceUsage } = Bun.spawnSync(argv, { cwd, env, stdin: Buffer.from(stdin) });
  const wall = performance.now() - started;
  if (exitCode !== 0) throw new Error(`${argv.join(" ")} exited ${exitCode}: ${stderr}`);
  return { wall, cpu: Number(resourceUsage.cpuTime.total) / 1000, stdout: stdout.toString() };
}

/** Prints median times, and their ratio to the first command's. They take turns, so that a busy machine slows them alike. */
export function compare(commands: Record<string, () => Timing>, rounds = 60): void {
  const timings = Array.from({ length: rounds }, () => Object.values(commands).map((command) => command()));
  const medianOf = (at: number, kind: "wall" | "cpu"): number => median(timings.map((round) => round[at]?.[kind] ?? 0));
  for (const [at, name] of Object.keys(commands).entries()) {
    const figure = (kind: "wall" | "cpu"): string =>
      `${kind} ${medianOf(at, kind).toFixed(1).padStart(6)} ms ${(medianOf(at, kind) / medianOf(0, kind)).toFixed(1)}x`;
    console.log(`${name.padEnd(30)} ${figure("wall")}   ${figure("cpu")}`);
  }
}
