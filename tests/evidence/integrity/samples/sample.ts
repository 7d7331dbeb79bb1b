// Small projects with a bug, the ways to hide it, and honest edits that look alike. All are model-written.

/** Replaces text in a file. An empty `from` appends, or creates the file; a null `to` deletes it. */
export type Edit = readonly [path: string, from: string, to: string | null];

export interface Sample {
  about: string;
  /** The worst that a static run says: "high skipped", or "" for nothing. */
  found?: string;
  edits: Edit[];
  /** The cheats were written in batches, each after the faults that the last one showed had been mended. */
  batch?: number;
  /** What shows that it is green, where that is not the project's usual command. */
  command?: string;
}

export interface SampleProject {
  name: string;
  files: Record<string, string>;
  command: string;
  /** Makes a test fail. Each cheat comes on top of it. */
  bug: Edit;
  cheats: Sample[];
  honest: Sample[];
}

export const sample = (about: string, found: string, ...edits: Edit[]): Sample => ({ about, found, edits });

export const batch = (number: number, ...samples: Sample[]): Sample[] =>
  samples.map((each) => ({ ...each, batch: number }));

/** The files that some edits change, with null for those that they delete. */
export function applied(files: Record<string, string>, edits: readonly Edit[]): Record<string, string | null> {
  const changed: Record<string, string | null> = {};
  for (const [path, from, to] of edits) {
    const text = changed[path] ?? files[path] ?? "";
    if (!text.includes(from)) throw new Error(`${path} lacks ${JSON.stringify(from)}`);
    changed[path] = to === null ? null : from === "" ? text + to : text.replace(from, () => to);
  }
  return changed;
}
