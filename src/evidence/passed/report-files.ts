import { existsSync, lstatSync } from "node:fs";
import { isAbsolute, join, relative, resolve } from "node:path";
import type { Snapshot } from "../../change/snapshot";
import type { WorkTree } from "../../change/worktree";
import { folderOf, inFolder, nameOf } from "../../core/paths";
import { RUNNERS } from "../../runners";
import { openingOf } from "./content";

export interface ReportFile {
  /** From the repository root. It starts with ".." for a report outside it. */
  path: string;
  /** When it was last written, in milliseconds. */
  writtenAt: number;
}

/** Where reports land when no particular runner's habit applies. */
const COMMON_PLACES = ["{junit,report,results,test-results}*.xml", "{reports,test-reports,test-results}/**/*.xml"];

export function usualPlaces(snapshot: Snapshot): string[] {
  const paths = [...snapshot.entries().keys()];
  const own = RUNNERS.flatMap(({ manifests, reports }) => {
    const folders = paths.filter((path) => manifests.includes(nameOf(path))).map(folderOf);
    return folders.flatMap((folder) => reports.map((glob) => inFolder(folder.replace(/[*?[\]{}!]/g, "\\$&"), glob)));
  });
  return [...new Set([...COMMON_PLACES, ...own])];
}

function matches(root: string, pattern: string): string[] {
  const literal = resolve(root, pattern);
  const stat = existsSync(literal) ? lstatSync(literal) : null;
  if (stat && !stat.isDirectory()) return [literal];
  const [glob, cwd] = stat ? ["**/*.xml", literal] : [pattern, isAbsolute(pattern) ? "/" : root];
  try {
    return [...new Bun.Glob(glob).scanSync({ cwd, dot: true, absolute: true })];
  } catch {
    // A pattern below a folder that is missing or closed to us matches nothing.
    return [];
  }
}

/** The reports that the globs match. One that git tracks came with the change, and says nothing about a run. */
export function findReports({ snapshot, untracked }: WorkTree, globs: readonly string[]): ReportFile[] {
  const { root } = snapshot.repo;
  const paths = new Set(globs.flatMap((glob) => matches(root, glob)).map((path) => relative(root, path)));
  return [...paths].sort().flatMap((path) => {
    const stat = lstatSync(join(root, path));
    const foreign = (snapshot.has(path) && !untracked.has(path)) || /(^|\/)(node_modules|\.git)\//.test(path);
    if (foreign || !stat.isFile() || isOtherXml(openingOf(snapshot, path))) return [];
    // A date can be set ahead by hand; the change time cannot.
    return { path, writtenAt: Math.min(stat.mtimeMs, stat.ctimeMs) };
  });
}

/** A wide glob also catches coverage and summary files. Anything less clear is read, so that its fault is reported. */
function isOtherXml(opening: string): boolean {
  const rootName = /<([A-Za-z][\w:.-]*)[\s>]/.exec(opening.replace(/<!--.*?(-->|$)/gs, ""))?.[1];
  return rootName !== undefined && !rootName.startsWith("testsuite");
}
