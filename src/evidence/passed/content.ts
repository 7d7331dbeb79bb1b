import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Change } from "../../change/change";
import { contentDigest } from "../../change/digest";
import { isRegular, type Snapshot } from "../../change/snapshot";
import { readAtMost } from "../../core/files";
import { isStatePath } from "../../core/state";
import { decodeText } from "../../core/text";

const COVERAGE_OUTPUT =
  /(^|\/)(\.coverage(\.[^/]+)?|lcov\.info|cover(age)?\.out|coverage-final\.json|\.nyc_output\/[^/]+|lcov-report\/.+)$|\.(sarif|sigstore\.json)$/;
const REPORT_FORMATS = /\.(xml|json|md)$/;
const OUR_SUMMARY = /^## \S+ shipmoor [\w-]+: /;
const REPORT_OPENING =
  /<(testsuites?|coverage)[\s>/]|"(numFailedTestSuites|schema_version"\s*:\s*"shipmoor\.[^"]*|_type"\s*:\s*"https:\/\/in-toto\.io[^"]*)"/;
/** A report that tests read is an input like any other. */
const TEST_DATA = /(^|\/)(_*fixtures?_*|test_?data|data|resources|samples|__snapshots__)\//i;

/** The first lines of a file, which are enough to tell its format. */
export function openingOf(snapshot: Snapshot, path: string): string {
  const file = join(snapshot.repo.root, path);
  // A sparse checkout leaves files off the disk.
  const onDisk = (snapshot.entry(path)?.onDisk ?? true) && existsSync(file);
  const bytes = onDisk ? readAtMost(file, 2048) : snapshot.bytes(path)?.subarray(0, 2048);
  return bytes ? decodeText(bytes) : "";
}

/** Whether a new file is something that a test run, or one of our commands, wrote about the project. */
export function isRunOutput(snapshot: Snapshot, path: string): boolean {
  const entry = snapshot.entry(path);
  if (!entry || !isRegular(entry) || TEST_DATA.test(path)) return false;
  if (COVERAGE_OUTPUT.test(path)) return true;
  if (!REPORT_FORMATS.test(path)) return false;
  const opening = openingOf(snapshot, path);
  if (path.endsWith(".md")) return OUR_SUMMARY.test(opening);
  // A shell makes the file for `shipmoor … > out.json` before we start.
  return opening === "" || REPORT_OPENING.test(opening);
}

/** Every file of a snapshot that looks like run output, new or not. */
export async function runOutputsIn(snapshot: Snapshot): Promise<string[]> {
  const paths = [...snapshot.entries().keys()].filter((path) => !isStatePath(path));
  await snapshot.preload(paths.filter((path) => REPORT_FORMATS.test(path) && !TEST_DATA.test(path)));
  return paths.filter((path) => isRunOutput(snapshot, path));
}

/** Names what a test run depends on: the snapshot, less the reports among its `fresh` files. */
export const testedContent = (snapshot: Snapshot, fresh: ReadonlySet<string>): Promise<string> =>
  contentDigest(snapshot, (path) => fresh.has(path) && isRunOutput(snapshot, path));

/** The digests under which a run of the head may be recorded. A report that was untracked then may be committed now. */
export async function contentsOf({ head, untracked, files }: Change): Promise<string[]> {
  const added = files.filter(({ status, path }) => status === "added" && !untracked.has(path)).map(({ path }) => path);
  const now = await testedContent(head, untracked);
  if (!added.some((path) => isRunOutput(head, path))) return [now];
  return [now, await testedContent(head, new Set([...untracked, ...added]))];
}
