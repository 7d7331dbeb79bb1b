// A scan of everything, shared among copies of this program. With no base, no file's findings depend on another's
// being scanned. Each copy has a core to itself, and what it held is freed when it ends.

import pLimit from "p-limit";
import { type Change, openChange } from "../change/change";
import type { Repository } from "../change/git";
import { sortFindings } from "../core/finding";
import { byPath } from "../core/paths";
import { runTool } from "../core/process";
import { type Policy, trustedPolicy } from "../policy/policy";
import type { Config } from "../policy/schema";
import { isSource, scanLanguageOf } from "./file";
import { type ScanResult, scan } from "./scan";

/** Set for a copy, which reads a `Part` on standard input and prints its `ScanResult`. */
export const PART_VARIABLE = "SHIPMOOR_SCAN_PART";

interface Part {
  repo: Repository;
  config: Config;
  paths: string[];
}

const MOST_AT_ONCE = 8;
/** A smaller part would not repay starting a copy, and a larger one would take too much memory. */
const [LEAST_BYTES, MOST_BYTES] = [256 << 10, 8 << 20];
/** What any file costs, however short, in bytes of source. */
const FILE_BYTES = 2000;

interface Weighed {
  path: string;
  bytes: number;
}

const totalOf = (files: Weighed[]): number => files.reduce((sum, { bytes }) => sum + bytes, 0);

/** Each part gets a like share of each language. Neighbours stay together, since they import the same modules. */
function divide(files: Weighed[], count: number): string[][] {
  const parts = Array.from({ length: count }, (): string[] => []);
  for (const alike of Map.groupBy(files, ({ path }) => scanLanguageOf(path)).values()) {
    const share = totalOf(alike) / count;
    let dealt = 0;
    for (const { path, bytes } of alike) {
      parts[Math.floor((dealt + bytes / 2) / share)]?.push(path);
      dealt += bytes;
    }
  }
  return parts;
}

async function scanInCopy(part: Part): Promise<ScanResult> {
  const self = Bun.isStandaloneExecutable ? [process.execPath] : [process.execPath, Bun.main];
  const options = { cwd: ".", env: { ...process.env, [PART_VARIABLE]: "1" }, stdin: JSON.stringify(part) };
  return JSON.parse((await runTool([...self, "scan"], options)).stdout.toString());
}

/** The same as `scan`, for the selection `all`. */
export async function scanInParts(change: Change, policy: Policy): Promise<ScanResult> {
  const files = change.files
    .filter(({ path }) => change.inTarget(path) && !policy.ignores(path))
    .map(({ path }) => ({ path, bytes: FILE_BYTES + (isSource(path) ? change.head.size(path) : 0) }));
  const total = totalOf(files);
  const atOnce = Math.min(navigator.hardwareConcurrency, MOST_AT_ONCE, Math.floor(total / LEAST_BYTES) || 1);
  const count = atOnce * Math.ceil(total / (atOnce * MOST_BYTES));
  if (count <= 1) return scan(change, policy);

  // The last part is done here, and so is one that a copy could not do, so that its error is explained.
  const results = await pLimit(atOnce).map(divide(files, count), (paths, at) => {
    const scanHere = () => scan(change, policy, { paths });
    return at === count - 1
      ? scanHere()
      : scanInCopy({ repo: change.repo, config: policy.config, paths }).catch(scanHere);
  });
  return {
    findings: sortFindings(results.flatMap(({ findings }) => findings)),
    skipped: results.flatMap(({ skipped }) => skipped).sort(byPath),
    suppressions: results.flatMap(({ suppressions }) => suppressions).sort(byPath),
    scanned: results.reduce((sum, { scanned }) => sum + scanned, 0),
  };
}

export async function scanPart({ repo, config, paths }: Part): Promise<ScanResult> {
  return scan(await openChange({ repo, target: "" }, { kind: "all" }), trustedPolicy(config), { paths });
}
