import { relative } from "node:path";
import type { Job } from "./runner";

/** The files of the job's tests, from its folder; for a whole run, the invocation's own targets. */
export function filesOf({ tests, folder, invocation }: Job): string[] {
  if (!tests) return invocation.targets;
  return [...new Set(tests.map(({ path }) => `./${relative(`/${folder}`, `/${path}`)}`))];
}
