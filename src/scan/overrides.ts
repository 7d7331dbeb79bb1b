import { memo } from "../core/memo";
import type { Facts, FunctionFact } from "../languages/facts";
import type { Project } from "../languages/project";
import { isTestCode } from "../languages/test-code";
import { isSource, type ScannedFile } from "./file";

/** Searches the project for a word. Questions that are asked together share one search. */
const searcherOf = memo(({ snapshot }: Project) => {
  let batch: { words: string[]; found: Promise<string[]> } | undefined;
  async function search(words: string[]): Promise<string[]> {
    await new Promise(setImmediate);
    batch = undefined;
    const paths = (await snapshot.search(words)).filter((path) => isSource(path) && !isTestCode(path));
    await snapshot.preload(paths);
    return paths;
  }
  const textOf = memo((path: string) => snapshot.text(path) ?? "");
  return async (word: string, alongside: string): Promise<string[]> => {
    const words = batch?.words ?? [];
    words.push(word);
    batch ??= { words, found: search(words) };
    return (await batch.found).filter((path) => textOf(path).includes(word) && textOf(path).includes(alongside));
  };
});

/** Whether a class in this file descends from `owner` and has its own `method`. */
function overrides(
  { declarations, functions }: Pick<Facts, "declarations" | "functions">,
  owner: string,
  method: string,
) {
  const family = new Set([owner]);
  const isHeir = (bases: string[]): boolean =>
    bases.some((base) => family.has(/(\w+)\s*(?:[[<(].*)?$/s.exec(base)?.[1] ?? ""));
  for (const { name, bases } of declarations) if (isHeir(bases)) family.add(name);
  family.delete(owner);
  return functions.some((fn) => fn.name === method && family.has(fn.owner ?? "") && fn.shape !== "not_implemented");
}

/** Whether a subclass outside the tests supplies this method, which makes the base's version a default. */
export async function isOverridden(file: ScannedFile, { owner, name }: FunctionFact): Promise<boolean> {
  if (!owner || file.language === "go") return false;
  if (overrides(file, owner, name)) return true;
  const candidates = await searcherOf(file.project)(owner, name);
  return candidates.some((path) => {
    const facts = file.project.facts(path);
    return facts !== null && overrides(facts, owner, name);
  });
}
