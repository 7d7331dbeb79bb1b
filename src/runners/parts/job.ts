import { relative } from "node:path";
import { isWithin } from "../../core/paths";
import type { Job } from "../runner";

/** The files of the job's tests, from its folder; for a whole run, the invocation's own targets. */
export function filesOf({ tests, folder, invocation, project }: Job): string[] {
  const fromFolder = (path: string): string => `./${relative(`/${folder}`, `/${path}`)}`;
  if (tests) return [...new Set(tests.flatMap(({ files }) => files.map(fromFolder)))];
  // No shell stands between us and the runner to expand these.
  return invocation.targets.flatMap((target) => {
    if (!/[*?{]/.test(target)) return target;
    const glob = new Bun.Glob(target.replace(/^\.\//, ""));
    const paths = [...project.snapshot.entries().keys()].filter((path) => isWithin(folder, path)).map(fromFolder);
    const matches = paths.filter((path) => glob.match(path.slice(2)));
    return matches.length > 0 ? matches.sort() : target;
  });
}
