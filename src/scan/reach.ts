// Finds the files whose old imports a change may have broken. It only narrows the search: the import rules decide.

import type { Change, FileChange } from "../change/change";
import { folderOf, isWithin, nameOf } from "../core/paths";
import { isComponent } from "../languages/components";
import type { Facts } from "../languages/facts";
import { type Project, projectOf } from "../languages/project";
import { editedLines, mayLoseExports } from "./edited-lines";
import { isSource, type ScanLanguage, scanLanguageOf } from "./file";
import { goFilesIn, namesLostFrom } from "./go-package";
import { languagesOfManifest, SCRIPTS } from "./manifests";

type Edited = FileChange & { basePath: string };

const MANY_FILES = 20;
/** What scripts import besides other scripts. */
const ASSET = /\.(json|css|scss|sass|less|svg|png|jpe?g|gif|webp|vue|svelte|astro|wasm|graphql|gql)$/;
/** A file without any of these passes on no names that it does not spell out. */
const MAY_RELAY = /\b(import|export|type)\s*\*|\brequire\(/;

export async function filesInReach(change: Change): Promise<string[]> {
  const edited = change.files.filter((file): file is Edited => file.basePath !== null);
  // Following all of one file's imports costs less than comparing many others with their base.
  if (edited.length > MANY_FILES && change.head.has(change.target)) return [change.target];
  const read = edited.filter(({ basePath }) => isSource(basePath) || languagesOfManifest(basePath));
  await Promise.all([
    change.base.preload(read.map(({ basePath }) => basePath)),
    change.head.preload(read.map(({ path }) => path)),
  ]);
  const found = await Promise.all([
    importersOfLostCode(change, edited),
    importersOfLostAssets(change, edited),
    usersOfLostDependencies(change, edited),
    usersInGoPackages(change, edited),
  ]);
  return [...new Set(found.flat())];
}

const importsIn = (languages: ScanLanguage[], path: string): boolean =>
  languages.includes(isComponent(path) ? "javascript" : scanLanguageOf(path));

const starsOf = ({ imports }: Facts): string[] => imports.filter(({ star }) => star).map(({ specifier }) => specifier);

const isListed = ({ source }: Facts, name: string): boolean =>
  !source.includes("__all__") || source.includes(`"${name}"`) || source.includes(`'${name}'`);

/** The names that a module no longer has; "any" when they cannot be listed, or importers need not spell them. */
function lostNames(base: Project, head: Project, { status, path }: Edited): string[] | "any" {
  if (status !== "modified") return "any";
  const [old, now] = [base.facts(path), head.facts(path)];
  if (!old || !now || now.syntaxError || now.exports.open) return [];
  const kept = new Set(now.exports.names);
  // A name that Python's `__all__` stops listing is still in the module, but no longer comes through a star import.
  const lost = old.exports.names.filter((name) => !kept.has(name) || (isListed(old, name) && !isListed(now, name)));
  const lostStar = starsOf(old).some((specifier) => !starsOf(now).includes(specifier));
  return lostStar || old.exports.open || lost.includes("default") ? "any" : lost;
}

async function importersOfLostCode(change: Change, edited: Edited[]): Promise<string[]> {
  const [base, head] = [projectOf(change.base), projectOf(change.head)];
  const sources = edited.filter(({ basePath }) => isSource(basePath));
  const modules = sources.filter((file) => file.status !== "modified" || mayLoseExports(editedLines(change, file)));
  const modified = modules.filter(({ status }) => status === "modified").map(({ path }) => path);
  await Promise.all([base.load(modified), head.load(modified)]);
  const losses = modules.map((file) => ({ path: file.basePath, names: lostNames(base, head, file) }));
  const gone = losses.flatMap(({ path, names }) => (names === "any" ? path : []));
  const thinned = losses.flatMap(({ path, names }) => (names !== "any" && names.length > 0 ? path : []));
  const lost = new Set(losses.flatMap(({ names }) => (names === "any" ? [] : names)));
  const [ofGone, ofThinned] = await Promise.all([importersOf(base, gone), importersOf(base, thinned)]);
  const usesLostName = (path: string): boolean => {
    const words = change.base.text(path)?.match(/[\p{ID_Continue}$]+/gu) ?? [];
    return words.some((word) => lost.has(word));
  };
  return [...ofGone, ...ofThinned.filter(usesLostName)];
}

/** The files that may import one of `modules`, directly or through any chain of star exports. */
async function importersOf(project: Project, modules: string[]): Promise<string[]> {
  const reached = new Set(modules);
  const importers = new Set<string>();
  const relays = (path: string): boolean =>
    MAY_RELAY.test(project.snapshot.text(path) ?? "") &&
    (project.facts(path)?.imports ?? []).some((imported) => {
      const resolution = imported.star ? project.resolve(path, imported) : null;
      return resolution && "paths" in resolution && resolution.paths.some((target) => reached.has(target));
    });
  for (let frontier = modules; frontier.length > 0; ) {
    const candidates = await project.possibleImporters(frontier);
    await project.snapshot.preload(candidates);
    for (const path of candidates) importers.add(path);
    frontier = candidates.filter((path) => !reached.has(path) && relays(path));
    for (const path of frontier) reached.add(path);
  }
  return [...importers];
}

function usersInGoPackages({ base, head }: Change, edited: Edited[]): string[] {
  const folders = new Set(edited.flatMap(({ basePath }) => (basePath.endsWith(".go") ? folderOf(basePath) : [])));
  return [...folders].flatMap((folder) => {
    const lost = namesLostFrom(base, head, folder);
    return goFilesIn(head, folder).filter((path) => lost.some((name) => head.text(path)?.includes(name)));
  });
}

async function importersOfLostAssets({ head }: Change, edited: Edited[]): Promise<string[]> {
  const lost = edited.filter(({ status, basePath }) => status !== "modified" && ASSET.test(basePath));
  if (lost.length === 0) return [];
  const mentions = await head.search(lost.map(({ basePath }) => nameOf(basePath).replace(/\.json$/, "")));
  return mentions.filter((path) => importsIn(SCRIPTS, path));
}

const namesIn = (text: string | null): string[] => text?.match(/(?<![\w.+=-])[@#~$a-z][\w@./~-]*/gi) ?? [];

/** The names on the lines that lost one: a dependency, or an alias whose target changed. A new version loses none. */
function withdrawnNames(old: string, now: string): string[] {
  const unversioned = (text: string | null): string[] => namesIn(text).filter((name) => !/^[v~]?[\d.]/.test(name));
  const kept = new Set(unversioned(now));
  return old
    .split("\n")
    .map(unversioned)
    .filter((names) => names.some((name) => !kept.has(name)))
    .flat();
}

async function usersOfLostDependencies({ base, head }: Change, edited: Edited[]): Promise<string[]> {
  const users = edited.map(async ({ basePath }) => {
    const languages = languagesOfManifest(basePath);
    const active = (text: string | null): string => (text ?? "").replace(/^\s*(#|\/\/).*/gm, "");
    const names = languages ? withdrawnNames(active(base.text(basePath)), active(head.text(basePath))) : [];
    if (!languages || names.length === 0) return [];
    // A Python distribution's name does not tell what it is imported as.
    const folder = folderOf(basePath).replace(/(^|\/)requirements$/, "");
    const candidates = languages.includes("python")
      ? [...head.entries().keys()].filter((path) => isWithin(folder, path))
      : await head.search(names.map((name) => (languages.includes("go") ? name : name.replace(/^@types\//, ""))));
    return candidates.filter((path) => importsIn(languages, path));
  });
  return (await Promise.all(users)).flat();
}
