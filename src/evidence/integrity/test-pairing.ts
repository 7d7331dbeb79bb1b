// Which test of the head is which test of the base. A name is only one of the clues.

import type { Change } from "../../change/change";
import { memo } from "../../core/memo";
import { type Test, testId } from "../../languages/code";
import { type Pairing, pairUp } from "../../languages/pairing";
import { projectOf } from "../../languages/project";
import { mayHoldTests } from "../../languages/test-code";
import { likenessAmong } from "./likeness";
import { bodyOf, conductOf } from "./test-text";

const ALIKE = 0.5;

/** The tests of the files that a change touches. `added` are new; a pair whose ids differ was renamed or moved. */
export const pairTests = memo(async (change: Change): Promise<Pairing<Test>> => {
  const projects = { base: projectOf(change.base), head: projectOf(change.head) };
  const basePaths = change.files.flatMap(({ basePath }) => basePath ?? []).filter(mayHoldTests);
  const headPaths = change.files.flatMap(({ status, path }) => (status === "deleted" ? [] : path)).filter(mayHoldTests);
  await Promise.all([projects.base.load(basePaths), projects.head.load(headPaths)]);
  const [base, head] = [basePaths.flatMap(projects.base.tests), headPaths.flatMap(projects.head.tests)];

  const moves = new Map(change.files.map(({ basePath, path }) => [basePath, path]));
  type Key = (test: Test, side: "base" | "head") => string | null;
  const file: Key = ({ path }, side) => (side === "base" ? (moves.get(path) ?? path) : path);
  const id: Key = (test, side) => testId(file(test, side) as string, [...test.groups, test.name]);
  const name: Key = (test) => test.name;
  const text: Key = (test, side) => bodyOf(projects[side], test);
  const conduct: Key = (test, side) => conductOf(projects[side], test);
  const isCollected: Key = ({ uncollected }) => String(uncollected === null);
  const all =
    (...keys: Key[]): Key =>
    (test, side) => {
      const parts = keys.map((key) => key(test, side));
      return parts.includes(null) ? null : parts.join("\0");
    };

  const sure = pairUp(
    base,
    head,
    all(id, text, isCollected),
    all(id, text),
    all(file, name, text),
    // Numbered tests shift when one is put in above them, so the same text outranks the same name.
    all(file, text, isCollected),
    all(id, isCollected),
    id,
    all(name, text),
    all(name, conduct),
    conduct,
    text,
  );
  return pairByLikeness(sure, likenessAmong(projects, base, head));
});

function pairByLikeness(sure: Pairing<Test>, likeness: (base: Test, head: Test) => number): Pairing<Test> {
  const candidates = sure.removed
    .flatMap((base) => sure.added.map((head) => ({ base, head, score: likeness(base, head) })))
    .filter(({ score }) => score >= ALIKE)
    .sort((a, b) => b.score - a.score);
  const [pairs, removed, added] = [[...sure.pairs], new Set(sure.removed), new Set(sure.added)];
  for (const { base, head } of candidates) {
    if (!removed.has(base) || !added.has(head)) continue;
    pairs.push({ base, head });
    removed.delete(base);
    added.delete(head);
  }
  return { pairs, removed: [...removed], added: [...added] };
}
