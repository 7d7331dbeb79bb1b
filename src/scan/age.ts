// Tells what a change brought in from what was there already, wherever in the change that now stands.

import type { Change } from "../change/change";
import { collectingEvery } from "../core/garbage";
import { memo } from "../core/memo";
import { pairUp } from "../languages/pairing";
import { projectOf } from "../languages/project";
import { openFile, openVersions, type ScannedFile, scanLanguageOf } from "./file";

/** Something seen at one place in one file. */
export interface Sighting {
  /** Equal for things that are alike, wherever they stand. */
  kind: string;
  /** The function around it. */
  scope: string;
  /** The text of its line. */
  text: string;
  /** What else must match for it to be the same thing in another function. */
  context: string;
}

const COLLECT_AFTER_BYTES = 8 << 20;

const inFunction = ({ kind, scope }: Sighting): string => `${kind}\0${scope}`;
const inContext = ({ kind, context }: Sighting): string => `${kind}\0${context}`;

const pairSightings = <T extends Sighting>(base: T[], head: T[]) =>
  pairUp(base, head, (seen) => inFunction(seen) + seen.text + seen.context, inContext, inFunction);

/**
 * What `look` sees in `files`, split by age. Each thing that the base had accounts for one at head and no more, so a
 * second copy of an old fault is new. The base is read only for files in which the head has something.
 */
export async function byAge<T extends Sighting>(
  change: Change,
  files: readonly ScannedFile[],
  look: (file: ScannedFile) => Promise<T[]>,
): Promise<{ introduced: T[]; preexisting: T[] }> {
  const seenIn = memo(async (file: ScannedFile | null) => (file ? look(file) : []));
  const affected: ScannedFile[] = [];
  const noteSeen = collectingEvery(COLLECT_AFTER_BYTES);
  // One at a time, so that what a rule builds for one file is garbage before the next.
  for (const file of files) {
    if ((await seenIn(file)).length > 0) affected.push(file);
    noteSeen(file.source.length);
  }
  const basePaths = new Map(change.files.map(({ path, basePath }) => [path, basePath]));
  await change.base.preload(affected.map(({ path }) => basePaths.get(path) ?? path));
  const inPlace = await Promise.all(
    affected.map(async (file) => pairSightings(await seenIn(file.before()), await seenIn(file))),
  );

  const arrived = inPlace.flatMap(({ added }) => added);
  const elsewhere = await departures(change, new Set(affected.map(({ path }) => path)), arrived, seenIn);
  const moved = pairUp([...inPlace.flatMap(({ removed }) => removed), ...elsewhere], arrived, inContext);
  const preexisting = [...inPlace, moved].flatMap(({ pairs }) => pairs.map(({ head }) => head));
  return { introduced: moved.added, preexisting };
}

/** What left the change's other files. Only those that lost one of the arrivals' lines are parsed. */
async function departures<T extends Sighting>(
  change: Change,
  compared: ReadonlySet<string>,
  arrived: readonly T[],
  seenIn: (file: ScannedFile | null) => Promise<T[]>,
): Promise<T[]> {
  if (arrived.length === 0) return [];
  const { base, head } = change;
  const languages = new Set([...compared].map(scanLanguageOf));
  const others = change.files.flatMap(({ path, basePath }) =>
    basePath !== null && !compared.has(path) && languages.has(scanLanguageOf(basePath)) ? { path, basePath } : [],
  );
  await Promise.all([
    base.preload(others.map(({ basePath }) => basePath)),
    head.preload(others.map(({ path }) => path)),
  ]);

  const texts = [...new Set(arrived.map(({ text }) => text))];
  const origins = others.filter(({ path, basePath }) => {
    const old = base.text(basePath) ?? "";
    const held = texts.filter((text) => old.includes(text));
    const now = held.length > 0 ? (head.text(path) ?? "") : "";
    return held.some((text) => now.split(text).length < old.split(text).length);
  });
  const left = origins.map(async (origin) => {
    const old = await seenIn(openFile(projectOf(base), origin.basePath));
    return pairSightings(old, await seenIn(openVersions(change, origin))).removed;
  });
  return (await Promise.all(left)).flat();
}
