import { existsSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Change } from "../../change/change";
import type { Snapshot } from "../../change/snapshot";
import { indexSnapshot } from "../../change/trees";
import type { WorkTree } from "../../change/worktree";
import { readAtMost, writeAtomic } from "../../core/files";
import { foldersAbove } from "../../core/paths";
import { maskSecrets } from "../../core/secrets";
import { STATE_FOLDER, statePath } from "../../core/state";
import { clip, decodeText } from "../../core/text";
import type { Counts } from "../../runners/results";

/** Which tests a runner was asked for. */
export interface Selection {
  /** Null for a command whose runner we cannot see. */
  runner: string | null;
  /** From the repository root, as the targets are. */
  folder: string;
  targets: string[];
  /** The options that leave out some tests of the targets, as `name=value`. */
  filters: string[];
  shard: { index: number; total: number } | null;
}

export const EVERYTHING: Selection = { runner: null, folder: "", targets: [], filters: [], shard: null };

export const sameSelection = (a: Selection, b: Selection): boolean => JSON.stringify(a) === JSON.stringify(b);

/** One run of one test runner. */
export interface Run {
  /** The line as it was typed. */
  command: string;
  selection: Selection;
  /** The suite's files that the selection reaches. */
  files: string[];
  counts: Counts;
  failing: string[];
  flaky: string[];
  /** It failed in a way that no failed test accounts for. */
  fault: string | null;
  /** It did not get through its selection. */
  gap: string | null;
}

/** What one command line showed. Each is a file of its own, so parallel hooks cannot lose or tear each other's. */
export interface SpoolEntry {
  version: typeof VERSION;
  /** The digest of the content that was tested. */
  content: string;
  /** Milliseconds since 1970. */
  at: number;
  runs: Run[];
  /** Why a test command on the line is not evidence, as a sentence. */
  refusal: string | null;
}

const VERSION = 1;
const SPOOL = "test-evidence/spool";
const ENTRY_NAME = /^\d{16}-([0-9a-f]{16})-\d+\.json$/;
const MAX_ENTRY_BYTES = 16 << 20;
const KEPT_CONTENTS = 20;
const KEPT_PER_CONTENT = 50;
const MAX_AGE_MS = 14 * 24 * 3600_000;

const contentIn = (name: string): string => ENTRY_NAME.exec(name)?.[1] ?? "";
const timeIn = (name: string): number => Number(name.slice(0, 16)) / 1000;

export function record(tree: WorkTree, entry: Pick<SpoolEntry, "content" | "runs" | "refusal">): void {
  const { root } = tree.snapshot.repo;
  const at = performance.timeOrigin + performance.now();
  const name = `${String(Math.round(at * 1000)).padStart(16, "0")}-${entry.content.slice(0, 16)}-${process.pid}.json`;
  const masked = (_: string, item: unknown): unknown =>
    typeof item === "string" ? clip(maskSecrets(item), 2000) : item;
  writeAtomic(statePath(root, `${SPOOL}/${name}`), JSON.stringify({ version: VERSION, at, ...entry }, masked));
  prune(root, trackedIn(tree.snapshot, tree.untracked));
}

/** A content's entries go together, but for those that were repeated: dropping just a failure would leave a pass. */
function prune(root: string, isTracked: IsTracked): void {
  const names = namesIn(root, isTracked);
  const newest = new Map(names.map((name) => [contentIn(name), timeIn(name)]));
  const recent = [...newest].filter(([, at]) => at > Date.now() - MAX_AGE_MS).sort(([, a], [, b]) => b - a);
  const kept = new Set(recent.slice(0, KEPT_CONTENTS).map(([content]) => content));
  const current = names.filter((name) => contentIn(name) === recent[0]?.[0]);
  const spent = [...names.filter((name) => !kept.has(contentIn(name))), ...repeatedAmong(root, current)];
  for (const name of spent) rmSync(join(folderIn(root), name), { force: true });
}

/** Of one content's entries, the old ones whose every selection a recent one ran again. */
function repeatedAmong(root: string, names: string[]): string[] {
  if (names.length <= KEPT_PER_CONTENT) return [];
  const runsIn = (name: string): Run[] => readEntry(join(folderIn(root), name))?.runs ?? [];
  const recent = names.slice(-KEPT_PER_CONTENT).flatMap(runsIn);
  const isRepeated = (old: Run): boolean =>
    recent.some((run) => !run.gap && sameSelection(run.selection, old.selection));
  return names.slice(0, -KEPT_PER_CONTENT).filter((name) => runsIn(name).every(isRepeated));
}

const folderIn = (root: string): string => join(root, STATE_FOLDER, SPOOL);

type IsTracked = (path: string) => boolean;

const trackedIn =
  (snapshot: Snapshot, untracked: ReadonlySet<string>): IsTracked =>
  (path) =>
    snapshot.has(path) && !untracked.has(path);

/** Oldest first. What git holds, as a file or behind a link or submodule, came with the change and not from a run here. */
function namesIn(root: string, isTracked: IsTracked): string[] {
  const folder = folderIn(root);
  if (!existsSync(folder) || realpathSync(folder) !== folder) return [];
  if (foldersAbove(`${STATE_FOLDER}/${SPOOL}/entry`).some(isTracked)) return [];
  return readdirSync(folder, { withFileTypes: true })
    .filter(
      (item) => item.isFile() && ENTRY_NAME.test(item.name) && !isTracked(`${STATE_FOLDER}/${SPOOL}/${item.name}`),
    )
    .map(({ name }) => name)
    .sort();
}

export interface Spool {
  isEmpty: boolean;
  /** The entries about any of these contents, oldest first. */
  about(contents: readonly string[]): SpoolEntry[];
  /** The entries from a time on, whatever their content, oldest first. */
  since(time: number): SpoolEntry[];
  /** The newest entry that holds a run, whatever its content. */
  latest(): SpoolEntry | null;
}

export async function openSpool({ repo, head, untracked }: Change): Promise<Spool> {
  const { root } = repo;
  // The files on disk are those of the checkout, which need not be the selected commit.
  const checkedOut = head.kind === "commit" && existsSync(folderIn(root)) ? await indexSnapshot(repo) : head;
  const names = namesIn(root, (path) => [head, checkedOut].some((each) => trackedIn(each, untracked)(path)));
  const read = (name: string): SpoolEntry | null => readEntry(join(folderIn(root), name));
  return {
    isEmpty: names.length === 0,
    about: (contents) =>
      names
        .filter((name) => contents.some((content) => content.startsWith(contentIn(name))))
        .flatMap((name) => read(name) ?? [])
        .filter(({ content }) => contents.includes(content)),
    since: (time) => names.filter((name) => timeIn(name) >= time).flatMap((name) => read(name) ?? []),
    latest() {
      const name = names.findLast((each) => read(each)?.runs.length);
      return name ? read(name) : null;
    },
  };
}

/** Null for an entry that is torn, or of another version. */
function readEntry(path: string): SpoolEntry | null {
  try {
    const entry: SpoolEntry = JSON.parse(decodeText(readAtMost(path, Math.min(Bun.file(path).size, MAX_ENTRY_BYTES))));
    return entry.version === VERSION && entry.runs.every(isWhole) ? entry : null;
  } catch {
    return null;
  }
}

function isWhole({ command, selection, files, counts, failing, flaky }: Run): boolean {
  const texts = [[command, selection.folder], selection.targets, selection.filters, files, failing, flaky];
  return (
    texts.every((list) => list.every((item) => typeof item === "string")) &&
    [counts.passed, counts.failed, counts.skipped].every((count) => Number.isInteger(count) && count >= 0)
  );
}
