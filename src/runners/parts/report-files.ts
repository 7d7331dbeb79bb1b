import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { readJUnitFile } from "../junit";
import type { Reported, Runner } from "../runner";

/** The cases in JUnit files. One that is missing or cut off has none. */
export function readReports(paths: readonly string[], nameOf: Runner["junitName"]): Reported[] {
  return paths.filter(existsSync).flatMap((path) => {
    try {
      return readJUnitFile(path).map((testcase) => {
        const { outcome, message, flaky } = testcase;
        return { ...nameOf(testcase), outcome, message, flaky };
      });
    } catch {
      return [];
    }
  });
}

/** Clears away the reports that a copy already holds. Returns the function that reads those written since. */
export function freshReports(folder: string, globs: readonly string[], nameOf: Runner["junitName"]): () => Reported[] {
  // Only inside the copy: what lies outside is not ours to remove, nor known to come from this run.
  const inside = globs.filter((glob) => !glob.startsWith("/") && !glob.split("/").includes(".."));
  const find = (): string[] => [
    ...new Set(
      inside.flatMap((glob) =>
        [...new Bun.Glob(glob).scanSync({ cwd: folder, dot: true })].map((path) => join(folder, path)),
      ),
    ),
  ];
  for (const path of find()) rmSync(path);
  return () => readReports(find(), nameOf);
}
