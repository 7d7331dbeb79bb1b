// The names that a change takes out of the product's code.

import { memo } from "../../core/memo";
import type { Facts } from "../../languages/facts";
import type { Project } from "../../languages/project";
import { languageIdOf } from "../../languages/registry";
import { isTestCode } from "../../languages/test-code";
import type { Comparison } from "./comparison";
import { sourceOf } from "./test-text";
import { overlap, wordsIn } from "./words";

/** How much of its wording a function must keep under a new name, to count as the same function. */
const SAME_FUNCTION = 0.75;

export interface Vanished {
  /** The changed files of the product, on either side. */
  before: Facts[];
  after: Facts[];
  /** Functions, types and values that are defined no more under their name. */
  undefinedNow: ReadonlySet<string>;
  /** Those, and every other word that the changed code lost, such as a parameter or a field. */
  unknownNow: ReadonlySet<string>;
  /** The new names of those that live on under one. */
  renamed: ReadonlyMap<string, string>;
}

export const isProductSource = (path: string): boolean => !!languageIdOf(path) && !isTestCode(path);

export const productFiles = (project: Project, paths: readonly (string | null)[]): Facts[] =>
  paths.flatMap((path) => (path && !isTestCode(path) && project.facts(path)) || []);

const outerFunctions = ({ functions }: Facts) =>
  functions.filter(({ name, parent, testOnly }) => name && parent === null && !testOnly);

export function namesDefinedIn(facts: Facts): string[] {
  const { language, declarations, exports, imports } = facts;
  // Python exports all that it imports, and Rust its inline tests.
  const isOwn = (name: string) =>
    !(language === "python" && imports.some(({ names }) => names.some(({ local }) => local === name))) &&
    !facts.functions.some((fn) => fn.testOnly && fn.name === name);
  const parts = [...outerFunctions(facts), ...declarations.filter(({ testOnly }) => !testOnly)];
  return [...parts.map(({ name }) => name), ...exports.names.filter(isOwn)];
}

/** A function that is gone, and a new one that reads much like it. */
function renamedInCode(before: Facts[], after: Facts[], gone: Set<string>, come: Set<string>): [string, string][] {
  const bodies = (files: Facts[], names: Set<string>) =>
    files.flatMap((facts) =>
      outerFunctions(facts).flatMap(({ name, body }) =>
        body && names.has(name) ? { name, words: new Set(wordsIn(facts.source.slice(body.start, body.end))) } : [],
      ),
    );
  const fresh = bodies(after, come);
  return bodies(before, gone).flatMap((old): [string, string][] => {
    const heir = fresh.find(({ words }) => overlap(old.words, words) >= SAME_FUNCTION);
    return heir ? [[old.name, heir.name]] : [];
  });
}

/** A kept test gives up one word that the product lost, for one that the product gained. */
function renamedInTests({ base, head, touched }: Comparison, gone: Set<string>, come: Set<string>): [string, string][] {
  return touched.flatMap((pair): [string, string][] => {
    const [was, is] = [new Set(wordsIn(sourceOf(base, pair.base))), new Set(wordsIn(sourceOf(head, pair.head)))];
    const [lost, gained] = [[...was.difference(is).intersection(gone)], [...is.difference(was).intersection(come)]];
    return lost.length === 1 && gained.length === 1 ? [[lost[0] as string, gained[0] as string]] : [];
  });
}

export const vanishedIn = memo((comparison: Comparison): Vanished => {
  const { change, base, head } = comparison;
  const [oldPaths, newPaths] = [change.files.map(({ basePath }) => basePath), change.files.map(({ path }) => path)];
  const [before, after] = [productFiles(base, oldPaths), productFiles(head, newPaths)];
  const onBothSides = (read: (facts: Facts) => string[]) => {
    const [was, is] = [new Set(before.flatMap(read)), new Set(after.flatMap(read))];
    return { gone: was.difference(is), come: is.difference(was) };
  };
  const names = onBothSides(namesDefinedIn);
  const words = onBothSides(({ source }) => wordsIn(source));
  const unknownNow = names.gone.union(words.gone);
  const renamed = new Map([
    ...renamedInTests(comparison, unknownNow, names.come.union(words.come)),
    ...renamedInCode(before, after, names.gone, names.come),
  ]);
  return { before, after, undefinedNow: names.gone, unknownNow, renamed };
});
