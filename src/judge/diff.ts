import { diffArrays } from "diff";
import type { Change, FileChange } from "../change/change";
import type { Snapshot } from "../change/snapshot";
import { memo } from "../core/memo";
import { maskSecrets } from "../core/secrets";
import { isStatePath } from "../core/state";
import { sourceOf } from "../languages/project";

/** One line of a file's diff. A removed line is numbered as in the base, any other as in the head. */
export interface Row {
  mark: "+" | "-" | " ";
  line: number;
  text: string;
}

/** A changed file as a judge may see it: masked before it is compared, cut or quoted. */
export interface FileDiff extends FileChange {
  /** The whole file, with the removed lines in their places. */
  rows: Row[];
  /** Why none of it is sent. */
  withheld: string | null;
}

const LOCK_FILE = /(^|\/)([^/]*\.lockb?|[^/]*[-.]lock\.(json|yaml)|npm-shrinkwrap\.json|go\.(work\.)?sum)$/;
/** Masking knows secrets by their form, and the values in these files need not have one. */
const SECRETS_FILES = [
  /(^|\/)\.env\.(?!example$|sample$|template$)[\w.-]+$/i,
  /\.(env|envrc|npmrc|pypirc|netrc|pgpass|htpasswd|git-credentials|pem|key|p12|pfx|tfvars|tfstate)$/i,
  /(^|\/)(id_(rsa|dsa|ecdsa|ed25519)|\.?(secrets?|credentials)(\.(json|ya?ml|toml|ini|properties|txt))?)$/i,
];
/** Comparing takes time in the square of this. Past it, a file is shown as rewritten. */
const MOST_EDITS = 3000;

/** Our own folder is left out: it holds the other criteria, which are not the judge's business. */
export const diffOf = memo(async (change: Change): Promise<FileDiff[]> => {
  const files = change.files.filter(({ path }) => !isStatePath(path));
  await Promise.all([
    change.base.preload(files.flatMap(({ basePath }) => basePath ?? [])),
    change.head.preload(files.map(({ path }) => path)),
  ]);
  return files.map((file) => {
    const rows = rowsOrReason(change, file);
    return typeof rows === "string" ? { ...file, rows: [], withheld: rows } : { ...file, rows, withheld: null };
  });
});

function rowsOrReason({ base, head }: Change, { path, basePath }: FileChange): Row[] | string {
  if (SECRETS_FILES.some((name) => name.test(path) || name.test(basePath ?? ""))) return "may hold secrets";
  if (LOCK_FILE.test(path)) return "lock file";
  const [before, after] = [linesIn(base, basePath), linesIn(head, path)];
  if (typeof after === "string") return after;
  return typeof before === "string" ? align([], after) : align(before, after);
}

function linesIn(snapshot: Snapshot, path: string | null): string[] | string {
  if (path === null || !snapshot.has(path)) return [];
  const read = sourceOf(snapshot, path);
  if (typeof read === "string") return read;
  return read.source === "" ? [] : maskSecrets(read.source).replace(/\n$/, "").split("\n");
}

/** The places in each side of the lines that the two have in common. */
function commonLines(before: string[], after: string[]): [number, number][] {
  // A line that the other side lacks cannot match, and leaving those out makes a large rewrite quick to compare.
  const placesShared = (lines: string[], others: Set<string>): number[] =>
    lines.flatMap((text, at) => (others.has(text) ? [at] : []));
  const [left, right] = [placesShared(before, new Set(after)), placesShared(after, new Set(before))];
  const parts = diffArrays(
    left.map((at) => before[at]),
    right.map((at) => after[at]),
    { maxEditLength: MOST_EDITS },
  );
  const pairs: [number, number][] = [];
  let [l, r] = [0, 0];
  for (const { added, removed, count } of parts ?? []) {
    if (added) r += count;
    else if (removed) l += count;
    else for (let n = 0; n < count; n++) pairs.push([left[l++] as number, right[r++] as number]);
  }
  return pairs;
}

export function align(before: string[], after: string[]): Row[] {
  const rows: Row[] = [];
  let [b, a] = [0, 0];
  const take = (mark: Row["mark"], lines: string[], at: number): void =>
    void rows.push({ mark, line: at + 1, text: lines[at] as string });
  const catchUp = (toBefore: number, toAfter: number): void => {
    while (b < toBefore) take("-", before, b++);
    while (a < toAfter) take("+", after, a++);
  };
  for (const [inBefore, inAfter] of commonLines(before, after)) {
    catchUp(inBefore, inAfter);
    take(" ", after, a++);
    b++;
  }
  catchUp(before.length, after.length);
  return rows;
}
