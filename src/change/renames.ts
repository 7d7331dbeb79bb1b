import { nameOf } from "../core/paths";
import type { Snapshot } from "./snapshot";

const MIN_SIMILARITY = 0.5;
const MAX_BYTES = 2 << 20;
/** A line that this many removed files share, such as a licence header, says nothing about which one moved. */
const COMMON_LINE = 50;

function linesOf(snapshot: Snapshot, path: string): Set<string> {
  const text = snapshot.size(path) > MAX_BYTES ? "" : (snapshot.text(path) ?? "");
  const lines = text.split("\n").map((line) => line.trim());
  return new Set(lines.filter(Boolean));
}

/** Maps added paths to the removed paths they came from. Git cannot do this for untracked files. */
export async function findRenames(
  base: Snapshot,
  head: Snapshot,
  removed: string[],
  added: string[],
): Promise<Map<string, string>> {
  const renames = new Map<string, string>();
  if (removed.length === 0 || added.length === 0) return renames;
  await Promise.all([base.preload(removed), head.preload(added)]);

  const oldLines = new Map(removed.map((path) => [path, linesOf(base, path)]));
  const holders = new Map<string, string[]>();
  for (const [path, lines] of oldLines) {
    for (const line of lines) holders.get(line)?.push(path) ?? holders.set(line, [path]);
  }
  const byName = Map.groupBy(removed, nameOf);

  const candidates = added.flatMap((to) => {
    const lines = linesOf(head, to);
    const related = [...lines].map((line) => holders.get(line) ?? []);
    const sources = new Set(
      [...related, byName.get(nameOf(to)) ?? []].filter((paths) => paths.length < COMMON_LINE).flat(),
    );
    return [...sources].flatMap((from) => {
      const old = oldLines.get(from) as Set<string>;
      const similarity = lines.intersection(old).size / Math.max(lines.size, old.size, 1);
      const sameName = nameOf(from) === nameOf(to);
      return similarity >= MIN_SIMILARITY ? [{ from, to, score: similarity + (sameName ? 0.1 : 0) }] : [];
    });
  });

  const taken = new Set<string>();
  for (const { from, to } of candidates.sort((a, b) => b.score - a.score)) {
    if (renames.has(to) || taken.has(from)) continue;
    renames.set(to, from);
    taken.add(from);
  }
  return renames;
}
