import { readdirSync, readFileSync } from "node:fs";
import { onExit } from "../core/cleanup";
import type { Env } from "../core/process";

const TAG = "SHIPMOOR_JUDGE_RUN";
/** A stray may fork while it is being looked for. */
const MOST_SWEEPS = 5;

/** In clock ticks since boot: the 22nd field, counting from after the name, which may hold spaces. */
function startOf(pid: string): number {
  const stat = readFileSync(`/proc/${pid}/stat`, "latin1");
  return Number(stat.slice(stat.lastIndexOf(")") + 2).split(" ")[19]);
}

/** Kills the processes, newer than this one, that inherited `tag`. Returns whether there were any. */
function sweep(tag: string): boolean {
  const since = startOf("self");
  const killIfTagged = (pid: string): boolean => {
    try {
      return (
        startOf(pid) >= since && readFileSync(`/proc/${pid}/environ`).includes(tag) && process.kill(+pid, "SIGKILL")
      );
    } catch {
      // It has ended, or is not ours to see.
      return false;
    }
  };
  return readdirSync("/proc").filter((name) => /^\d+$/.test(name) && killIfTagged(name)).length > 0;
}

/**
 * Each call's process group ends with it, but a daemon leaves the group. This returns a variable for the judge's
 * environment, by which such strays are found and ended when we exit. Only Linux lets us look.
 */
export function tagForStrays(): Env {
  if (process.platform !== "linux") return {};
  const value = crypto.randomUUID();
  onExit(() => {
    for (let sweeps = 1; sweep(`${TAG}=${value}`) && sweeps < MOST_SWEEPS; ) sweeps++;
  });
  return { [TAG]: value };
}
