import { memo } from "../core/memo";
import type { Project } from "../languages/project";
import { isSource } from "./file";

const searcherOf = memo(({ snapshot }: Project) => {
  let batch: { words: string[]; found: Promise<string[]> } | undefined;
  async function search(words: string[]): Promise<string[]> {
    await new Promise(setImmediate);
    batch = undefined;
    const paths = (await snapshot.search(words)).filter(isSource);
    await snapshot.preload(paths);
    return paths;
  }
  const textOf = memo((path: string) => snapshot.text(path) ?? "");
  return async (wanted: string[]): Promise<string[]> => {
    const words = batch?.words ?? [];
    words.push(...wanted.slice(0, 1));
    batch ??= { words, found: search(words) };
    return (await batch.found).filter((path) => wanted.every((word) => textOf(path).includes(word)));
  };
});

/** The source files that hold all of the words; give the rarest first. Questions asked together share one search. */
export const filesMentioning = (project: Project, ...words: string[]): Promise<string[]> => searcherOf(project)(words);
