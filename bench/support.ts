// What the benchmarks share.

import { existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { onExit } from "../src/core/cleanup";
import type { Finding } from "../src/core/finding";
import type { SkippedFile } from "../src/scan/scan";

export const BINARY = process.env.SHIPMOOR_BINARY ?? join(import.meta.dir, "../dist/shipmoor");

/** The clones that paths name: each is a clone, or a folder of clones. */
export function clonesIn(paths: string[], usage: string): string[] {
  const isClone = (path: string): boolean => existsSync(join(path, ".git"));
  const clones = paths
    .map((path) => resolve(path))
    .flatMap((path) => (isClone(path) ? path : readdirSync(path).map((name) => join(path, name))))
    .filter(isClone);
  if (clones.length > 0) return clones.sort();
  console.error(`usage: ${usage}`);
  process.exit(2);
}

export function git(cwd: string, ...args: string[]): string {
  const { exitCode, stdout, stderr } = Bun.spawnSync(["git", ...args], { cwd });
  if (exitCode !== 0) throw new Error(`git ${args[0]} failed in ${cwd}: ${stderr}`);
  return stdout.toString().trim();
}

/** Removed when the benchmark ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "shipmoor-bench-"));
  onExit(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A clone that may be edited. */
export function throwawayClone(clone: string): string {
  const folder = scratchFolder();
  git(folder, "clone", "--quiet", "--shared", clone, basename(clone));
  return join(folder, basename(clone));
}

export interface ScanOutput {
  findings: Finding[];
  skipped: SkippedFile[];
  blocked: boolean;
}

/** Runs the built binary. Anything but a verdict comes back as the text of the crash. */
export function runScan(cwd: string, ...args: string[]): ScanOutput | string {
  const { exitCode, stdout, stderr } = Bun.spawnSync([BINARY, "scan", "--json", ...args], { cwd, timeout: 120_000 });
  if (exitCode !== 0 && exitCode !== 1) return `exit ${exitCode}: ${stderr.toString().trim()}`;
  return { ...JSON.parse(stdout.toString()), blocked: exitCode === 1 };
}

/** Up to `count` items, the same ones for the same seed. */
export function sample<T>(items: readonly T[], count: number, seed: string): T[] {
  const ranked = items.map((item, at) => ({ item, rank: Bun.hash.xxHash32(`${seed}:${at}`) }));
  return ranked
    .sort((a, b) => a.rank - b.rank)
    .slice(0, count)
    .map(({ item }) => item);
}

export const percent = (part: number, whole: number): string => `${((100 * part) / (whole || 1)).toFixed(1)}%`;

export const median = (values: readonly number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;
